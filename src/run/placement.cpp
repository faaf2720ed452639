#include "run/placement.hpp"

#include "base/text.hpp"
#include "host/machine.hpp"
#include "host/settings.hpp"
#include "puzzler/log.hpp"
#include "runtime/device/runtime.hpp"
#include "runtime/device/selection.hpp"

namespace puzzler {
namespace {

// Loading the drivers, making a context and loading a cached program; docs/performance.md.
constexpr double gpu_startup_seconds = 0.27;

double host_seconds(const Forecast& forecast) {
  return forecast.tbb_serial_seconds + forecast.tbb_parallel_seconds / thread_count();
}

Placement on_devices(const EngineEntry& engine, std::vector<ocl::Hardware> hardware) {
  if (!engine.on_devices) hardware.resize(1);
  return {&engine, std::move(hardware)};
}

Placement place_fastest(const EngineEntry& opt, const Document& input, Startup startup) {
  const std::string& puzzle = input.puzzle->name;
  const EngineEntry& opencl = find_engine(puzzle + ".opencl");
  Placement host{&find_engine(puzzle + ".tbb")};

  const ocl::DeviceChoice::Kind choice = ocl::parse_device_choice(settings().device).kind;
  if (choice == ocl::DeviceChoice::cpu) return host;
  if (choice != ocl::DeviceChoice::automatic || settings().debug == DebugMode::deep) {
    return on_devices(opencl, ocl::select_hardware());
  }

  const Forecast forecast = opt.forecast(input.body);
  const double opening =
      startup == Startup::counted && !ocl::any_gpu_open() ? gpu_startup_seconds : 0;
  if (host_seconds(forecast) <= forecast.opencl_gpu_seconds + opening) return host;
  for (const ocl::Hardware& hardware : ocl::find_hardware()) {
    if (hardware.info.is_gpu) return {&opencl, {hardware}, true};
  }
  return host;
}

}  // namespace

std::string Placement::device() const {
  if (hardware.empty()) {
    const int threads = thread_count();
    return fmt::format("{} (host, {} thread{})", cpu_name(), threads, threads == 1 ? "" : "s");
  }
  std::vector<std::string> labels;
  labels.reserve(hardware.size());
  for (const ocl::Hardware& each : hardware) labels.push_back(each.label());
  return join(labels, " + ");
}

std::string Placement::driver() const {
  std::vector<std::string> drivers;
  drivers.reserve(hardware.size());
  for (const ocl::Hardware& each : hardware) drivers.push_back(each.platform + " " + each.driver);
  return join(drivers, " + ");
}

Placement place(const EngineEntry& engine, const Document& input, Startup startup) {
  if (engine.puzzle_name() != input.puzzle->name) {
    fail(ErrorKind::usage, "the engine {} cannot solve an input of {}", engine.name,
         input.puzzle->name);
  }
  if (engine.forecast) return place_fastest(engine, input, startup);
  return engine.uses_opencl() ? on_devices(engine, ocl::select_hardware()) : Placement{&engine};
}

std::jthread open_devices_meanwhile(const EngineEntry* engine) {
  const ocl::DeviceChoice::Kind choice = ocl::parse_device_choice(settings().device).kind;
  const bool is_sent = choice != ocl::DeviceChoice::automatic && choice != ocl::DeviceChoice::cpu;
  const bool is_certain = engine == nullptr || engine->forecast ? is_sent : engine->uses_opencl();
  if (!is_certain || settings().checks()) return {};
  return std::jthread([] {
    try {
      ocl::open_context(ocl::select_hardware().front());
    } catch (const Error& error) {
      log_line(LogLevel::verbose, "the device was not opened early: {}", error.what());
    }
  });
}

std::optional<double> forecast_seconds(const Placement& placement, const Document& input) {
  const EngineEntry* const opt = engine_variant(*input.puzzle, "opt");
  if (opt == nullptr || !opt->forecast) return std::nullopt;
  const Forecast forecast = opt->forecast(input.body);
  if (placement.hardware.empty()) return host_seconds(forecast);
  const DeviceInfo& info = placement.hardware.front().info;
  return info.is_gpu ? forecast.opencl_gpu_seconds
                     : forecast.opencl_cpu_seconds / info.compute_units;
}

}  // namespace puzzler
