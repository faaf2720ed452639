// `puzzler doctor`. Every driver call is made in a child process, so that a driver which hangs or
// crashes is a finding, and the other devices are still tested.
#include "runtime/device/doctor.hpp"

#include "base/json.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/program.hpp"
#include "host/machine.hpp"
#include "measure/rates.hpp"
#include "run/stage.hpp"
#include "runtime/device/runtime.hpp"

namespace puzzler::cli {
namespace {

constexpr double default_timeout_seconds = 30;

void survey(const Post& post) {
  const Stage stage("asking the drivers for their devices");
  const std::vector<ocl::Hardware> devices = ocl::find_hardware();
  Json found{{"devices", Json::array()}, {"advice", ""}, {"faults", 0}};
  for (const ocl::Hardware& hardware : devices) {
    found["devices"].push_back(
        fmt::format("{}  {}  {}", hardware.index(), hardware.type(), hardware.info.name));
  }
  for (const ocl::Diagnosis& diagnosis : ocl::diagnose(devices)) {
    found["advice"].get_ref<std::string&>() +=
        fmt::format("{}: {}\n  Fix: {}\n", diagnosis.is_fault ? "Problem" : "Note",
                    diagnosis.problem, diagnosis.fix);
    if (diagnosis.is_fault) found["faults"] = found["faults"].get<int>() + 1;
  }
  post(to_text(found));
}

void test_device(std::size_t position, const Post& post) {
  Stage stage("building and running the test kernel");
  ocl::run_self_test(ocl::find_hardware().at(position), {});
  post(format_seconds(stage.end()));
}

void measure_machine(const Settings& settings, const Post& post) {
  const Stage stage("measuring this machine");
  const double start = now_seconds();
  std::vector<ocl::Hardware> gpus = ocl::find_hardware(settings.limits);
  std::erase_if(gpus, [](const ocl::Hardware& hardware) { return !hardware.info.is_gpu; });
  if (!gpus.empty()) ocl::open_context(gpus[0]);
  ocl::close_devices();
  const double opening = now_seconds() - start;
  Rates rates = measure_rates(gpus.empty() ? nullptr : gpus.data(), settings);
  rates.opening = opening;
  keep_rates(settings.cache_folder, rates);
  post(fmt::format("Measured the rates of {}{}{}, by which .opt engines now choose.\n", cpu_name(),
                   gpus.empty() ? "" : " and ", rates.gpu));
}

}  // namespace

void doctor_command(const PuzzlerArguments& arguments) {
  const double timeout = parse_timeout(arguments.timeout).value_or(default_timeout_seconds);
  const Supervised listing = supervise(
      [&](const Post& post) {
        apply(arguments.options);
        survey(post);
      },
      timeout);
  rethrow(listing);
  const Json found = Json::parse(listing.post);

  int faults = found["faults"];
  for (std::size_t i = 0; i < found["devices"].size(); ++i) {
    const Supervised test = supervise([i](const Post& post) { test_device(i, post); }, timeout);
    if (test.interrupt != 0) rethrow(test);
    if (test.failure) ++faults;
    results().write(fmt::format("{}\n  {}\n", plain(found["devices"][i]),
                                test.failure ? fmt::format("FAILED: {}", test.failure->what())
                                             : "ok: built and ran a test kernel in " + test.post));
  }
  results().write(plain(found["advice"]));
  if (faults > 0) fail(ErrorKind::device, "found {} problem{}", faults, faults == 1 ? "" : "s");
  if (cache_folder(arguments.options).empty()) return;
  const Supervised measuring = supervise(
      [&](const Post& post) { measure_machine(apply(arguments.options), post); }, timeout);
  if (measuring.interrupt != 0) rethrow(measuring);
  results().write(measuring.failure
                      ? fmt::format("Note: .opt engines will assume typical rates: {}\n",
                                    measuring.failure->what())
                      : measuring.post);
}

}  // namespace puzzler::cli
