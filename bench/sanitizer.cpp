// How much longer kernels take under --sanitize, by the device's own clock. Every answer must be
// the one that the unchecked kernels gave, and every launch must be free of findings.
// Arguments name the kernels and puzzles to time, in place of all.
#include <set>

#include "bench/harness.hpp"
#include "layer/record.hpp"
#include "layer/watch/breakdown.hpp"

namespace puzzler::bench {
namespace {

/// For a GPU, and for a CPU.
const std::map<std::string, std::pair<std::uint32_t, std::uint32_t>> sizes{
    {"decompose", {4300, 600}},
    {"edit_distance", {10000000, 300000}},
    {"gaussian_blur", {5200, 1500}},
    {"heat_world", {4096, 300}},
    {"hold_time", {10000000, 1000000}},
    {"integral", {1000, 300}},
    {"ising", {430, 100}},
    {"ising_spin", {500, 150}},
    {"julia", {8000, 2000}},
    {"logic_sim", {3000, 1000}},
    {"mining", {8000, 1000}},
    {"random_projection", {20000, 3000}},
    {"random_walk", {30000, 2000}},
    {"rank", {1000000, 100000}}};

/// Calls `measure` without checks, with bounds, and with all. It runs something under the settings,
/// and is given the function that times it.
using Timer = std::function<void(const std::function<void()>&)>;

std::array<double, 3> times_of(const std::function<void(const Settings&, const Timer&)>& measure) {
  std::array<double, 3> least{INFINITY, INFINITY, INFINITY};
  for (std::size_t mode = 0; mode < least.size(); ++mode) {
    ocl::close_devices();
    Settings settings = settings_from_variables();
    settings.sanitize = check::parse_checks(std::array{"none", "bounds", "all"}[mode]);
    settings.profile = true;
    ocl::prepare_process(settings);
    measure(settings, [&](const std::function<void()>& work) {
      for (int run = 0; run < 3; ++run) {
        layer::start_breakdown();
        work();
        double seconds = 0;
        for (const layer::Activity& each : layer::take_breakdown().activities)
          seconds += each.kind == "kernel" ? each.seconds : 0;
        least[mode] = std::min(least[mode], seconds);
      }
    });
    for (const layer::Remark& remark : layer::tally().remarks) {
      if (remark.sort == layer::Remark::unchecked)
        fail(ErrorKind::debug, "the times mean nothing, as this was not checked: {}",
             remark.what.message);
    }
  }
  return least;
}

std::array<double, 3> time_common(const std::string& kernel, bool is_gpu) {
  const bool is_product = kernel.ends_with("product");
  const int n = (is_gpu ? 2048 : 512) * (is_product ? 1 : 4);
  List<float> values(std::size_t{1} * n * n);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i % 7);
  List<float> expected;
  return times_of([&](const Settings& settings, const Timer& time) {
    Device device = ocl::open_device(ocl::select_hardware(settings).front(),
                                     ocl::find_kernel_source("common.cl", settings));
    const auto in = device.upload("in", values);
    const auto out =
        device.allocate<float>("out", kernel == "reduction" ? values.size() / 256 : values.size());
    time([&] {
      if (is_product)
        device.launch(kernel.c_str(), Range(n, n).in_groups_of(16, 16), in, in, out, n);
      if (kernel == "stencil")
        device.launch("stencil", Range(n, n).in_groups_of(32, 8), in, out, n);
      if (kernel == "reduction")
        device.launch("reduction", Range(values.size()).in_groups_of(256), in, out,
                      Local<float>(256));
      device.finish();
    });
    if (expected.empty()) expected = out.download();
    if (out.download() != expected) fail(ErrorKind::mismatch, "{} gave another answer", kernel);
  });
}

/// Without the runs that only confirm a suspicion of poison.
std::array<double, 3> time_puzzle(const std::string& puzzle, std::uint32_t n) {
  const Document input = generate_input(find_puzzle(puzzle), n, 1);
  std::optional<Document> expected;
  return times_of([&](const Settings& settings, const Timer& time) {
    Solver solver = solver_for("opencl", input, settings);
    const Document output = solver.solve().output;
    if (!expected) expected = output;
    require_agreement(input, *expected, output);
    time([&] { solver.run_engine(); });
  });
}

void compare(const std::set<std::string>& names) {
  const bool is_gpu = ocl::select_hardware(settings_from_variables()).front().info.is_gpu;
  print_head({"Kernels", "Unchecked", "`bounds`", "All checks"}, 1);
  std::array<double, 3> logs{};
  const auto add = [&](const std::string& name, const std::array<double, 3>& times) {
    print_row({name, time_cell(times[0]), fmt::format("{:.2f}×", times[1] / times[0]),
               ratio_cell(times[2] / times[0])});
    logs = {logs[0] + 1, logs[1] + std::log(times[1] / times[0]),
            logs[2] + std::log(times[2] / times[0])};
  };
  const auto is_wanted = [&](const std::string& name) {
    return names.empty() || names.contains(name);
  };
  for (const char* kernel : {"naive_product", "tiled_product", "stencil", "reduction"}) {
    if (is_wanted(kernel)) add(replace_all(kernel, "_", " "), time_common(kernel, is_gpu));
  }
  for (const auto& [puzzle, size] : sizes) {
    const std::uint32_t n = is_gpu ? size.first : size.second;
    if (is_wanted(puzzle))
      add(fmt::format("{}, n = {}", puzzle, count_cell(n)), time_puzzle(puzzle, n));
  }
  print_row({"Geometric mean", "", fmt::format("{:.2f}×", std::exp(logs[1] / logs[0])),
             ratio_cell(std::exp(logs[2] / logs[0]))});
}

}  // namespace
}  // namespace puzzler::bench

int main(int argc, char** argv) {
  return puzzler::bench::run([&] { puzzler::bench::compare({argv + 1, argv + argc}); });
}
