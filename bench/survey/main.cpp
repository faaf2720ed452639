// Every puzzle's engines beside its floor, at its target size and at about ten times the work.
// Prints three tables: the machine's rates, the times and the floors' working. Any argument limits
// the run to one puzzle.
#include "bench/harness.hpp"
#include "bench/survey/floors.hpp"
#include "measure/rates.hpp"

namespace puzzler::bench {
namespace {

constexpr double most_reference_seconds = 12;

const std::map<std::string, std::vector<std::uint32_t>> survey_sizes{
    {"decompose", {2000, 4300, 16384}},
    {"edit_distance", {10000000, 100000000}},
    {"gaussian_blur", {5200, 16384}},
    {"heat_world", {4096, 8800}},
    {"hold_time", {10000000, 100000000}},
    {"integral", {1000, 10000}},
    {"ising", {200, 430, 2048}},
    {"ising_spin", {500, 965}},
    {"julia", {8000, 25300}},
    {"logic_sim", {3000, 9500}},
    {"mining", {8000, 20000}},
    {"random_projection", {20000, 65535}},
    {"random_walk", {30000, 95000}},
    {"rank", {1000000, 7000000}},
};

void print_rates(const Rates& rates) {
  print_head({"Unit", "Measured as", "Rate or time"}, 2);
  const auto bytes = [](double each) { return fmt::format("{:.0f} GB/s", 1e-9 / each); };
  const auto rate = [](double each) { return fmt::format("{:.3g}/s", 1 / each); };
  const auto wait = [](double each) { return fmt::format("{:.0f} ns", 1e9 * each); };
  print_row({"host steps", "simple instructions, on all threads", rate(rates.host_step)});
  print_row({"", "on one thread", rate(rates.lone_step)});
  print_row({"host bytes", "read plus written, copying on all threads", bytes(rates.host_byte)});
  print_row({"", "on one thread", bytes(rates.lone_byte)});
  print_row({"host misses", "random loads from 256 MiB, on all threads", rate(rates.host_miss)});
  print_row({"", "on one thread", rate(rates.lone_miss)});
  print_row({"meeting", "a parallel loop that reaches every thread", time_cell(rates.meeting)});
  print_row({"bus bytes", "from pinned memory to the device", bytes(rates.bus_byte)});
  print_row({"device bytes", "read plus written, copying", bytes(rates.device_byte)});
  print_row({"instructions", "multiply-adds, in all work-items together", rate(rates.instruction)});
  print_row({"local loads", "without bank conflicts", rate(rates.local_load)});
  print_row({"atomics", "on one address in global memory", rate(rates.atomic)});
  print_row({"gathers", "random loads from 16 MiB on the device", rate(rates.gather)});
  print_row({"", "one of those, alone", wait(rates.load_wait)});
  print_row({"exchange", "a store, a barrier and a load in local memory", wait(rates.exchange)});
  print_row({"launch", "an empty kernel in a queue of them", time_cell(rates.launch)});
  print_row({"round trip", "a launch and the download of a word", time_cell(rates.round_trip)});
}

/// Prints a row, and returns the floor's working.
std::string survey_one(const Document& input, const Rates& rates) {
  Verifier verifier(input, Verify::engine, INFINITY, true);
  const auto timed = [&](std::string_view variant) {
    return time_cell(median(measure_engine(variant, input, verifier).seconds));
  };
  const bool is_feasible = input.puzzle->reference_seconds(input.body) < most_reference_seconds;
  const Measurement best = measure_engine("opt", input, verifier);

  Solver solver = solver_for("opt", input);
  double floor = 0;
  std::vector<std::string> working;
  for (const Term& term : floor_terms(input, solver.solve().output)) {
    const double seconds = term.count * rates.*term.cost;
    floor += seconds;
    working.push_back(fmt::format("{} ({})", term.working, time_cell(seconds)));
  }
  const auto mebibytes = [](std::uint64_t bytes) {
    return fmt::format("{:.1f}", static_cast<double>(bytes) * 0x1p-20);
  };
  print_row({input.puzzle->name, count_cell(input.scale), is_feasible ? timed("ref") : "",
             timed("tbb"), timed("opencl"), time_cell(median(best.seconds)), time_cell(floor),
             ratio_cell(median(best.seconds) / floor), mebibytes(best.peak_host_bytes.value_or(0)),
             mebibytes(best.peak_device_bytes)});
  return join(working, " + ");
}

void survey(std::string_view only) {
  const ocl::Hardware hardware = ocl::select_hardware(settings_from_variables()).front();
  const Rates rates = measure_rates(&hardware, settings_from_variables());
  print_rates(rates);

  fmt::print("\n");
  print_head({"Puzzle", "n", "`.ref`", "`.tbb`", "`.opencl`", "`.opt`", "Floor", "Distance",
              "Host, MiB", "Device, MiB"},
             1);
  std::vector<std::vector<std::string>> workings;
  for (const auto& [puzzle, sizes] : survey_sizes) {
    if (!only.empty() && only != puzzle) continue;
    for (const std::uint32_t n : sizes) {
      const std::string working = survey_one(generate_input(find_puzzle(puzzle), n, 1), rates);
      if (n == sizes.front()) workings.push_back({puzzle, count_cell(n), working});
    }
  }

  fmt::print("\n");
  print_head({"Puzzle", "n", "Floor"}, 3);
  for (const std::vector<std::string>& row : workings) print_row(row);
}

}  // namespace
}  // namespace puzzler::bench

int main(int argc, char** argv) {
  return puzzler::bench::run([&] { puzzler::bench::survey(argc > 1 ? argv[1] : ""); });
}
