#include "run/placement.hpp"

#include "base/text.hpp"
#include "host/machine.hpp"
#include "puzzler/log.hpp"
#include "run/rates.hpp"
#include "runtime/device/runtime.hpp"
#include "runtime/device/selection.hpp"

namespace puzzler {
namespace {

/// Prices an `.opt` engine's account of an input, which may take a while to give, on any hardware.
class Prices {
 public:
  Prices(const EngineEntry& opt, const Document& input, const Settings& settings)
      : cache_folder_(settings.cache_folder) {
    if (opt.work) work_ = opt.work(input.body);
    if (opt.forecast) stated_ = opt.forecast(input.body);
  }

  [[nodiscard]] double on_host() const {
    if (work_) return seconds_on_host(work_->tbb, known_rates(cache_folder_), thread_count());
    return stated_.tbb_serial_seconds + stated_.tbb_parallel_seconds / thread_count();
  }

  /// Null stands for a GPU that has not been looked for yet.
  [[nodiscard]] double on_device(const ocl::Hardware* hardware) const {
    if (hardware == nullptr || hardware->info.is_gpu) {
      return work_ ? seconds_on_gpu(work_->opencl, known_rates(cache_folder_, hardware),
                                    thread_count())
                   : stated_.opencl_gpu_seconds;
    }
    const auto threads = static_cast<int>(hardware->info.compute_units);
    return work_ ? seconds_on_cpu_device(work_->opencl, known_rates(cache_folder_), threads)
                 : stated_.opencl_cpu_seconds / threads;
  }

 private:
  std::string cache_folder_;
  std::optional<Work> work_;
  Forecast stated_{};
};

Placement on_devices(const EngineEntry& engine, const Settings& settings) {
  std::vector<ocl::Hardware> hardware = ocl::select_hardware(settings);
  if (!engine.on_devices) hardware.resize(1);
  return {&engine, settings, std::move(hardware)};
}

Placement place_fastest(const EngineEntry& opt, const Document& input, const Settings& settings,
                        Startup startup) {
  const std::string& puzzle = input.puzzle->name;
  const EngineEntry& opencl = find_engine(puzzle + ".opencl");
  Placement host{&find_engine(puzzle + ".tbb"), settings};

  const ocl::DeviceChoice::Kind choice = ocl::parse_device_choice(settings.device).kind;
  if (choice == ocl::DeviceChoice::cpu) return host;
  if (choice != ocl::DeviceChoice::automatic || settings.debug == DebugMode::deep) {
    return on_devices(opencl, settings);
  }

  const Prices prices(opt, input, settings);
  const double opening = startup == Startup::counted && !ocl::any_gpu_open()
                             ? known_rates(settings.cache_folder).opening
                             : 0;
  log_line(LogLevel::verbose, "{} forecasts {} on the host, and {} on a GPU that opens in {}",
           opt.name, format_seconds(prices.on_host()), format_seconds(prices.on_device(nullptr)),
           format_seconds(opening));
  if (prices.on_host() <= prices.on_device(nullptr) + opening) return host;
  // Much of the opening is loading the drivers, so that is now spent whichever is chosen.
  for (const ocl::Hardware& hardware : ocl::find_hardware(settings.limits)) {
    if (hardware.info.is_gpu && !hardware.is_too_old() &&
        prices.on_device(&hardware) + opening / 2 < prices.on_host())
      return {&opencl, settings, {hardware}, true};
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

Placement place(const EngineEntry& engine, const Document& input, const Settings& settings,
                Startup startup) {
  if (engine.puzzle_name() != input.puzzle->name) {
    fail(ErrorKind::usage, "the engine {} cannot solve an input of {}", engine.name,
         input.puzzle->name);
  }
  if (engine.is_opt()) return place_fastest(engine, input, settings, startup);
  return engine.uses_opencl() ? on_devices(engine, settings) : Placement{&engine, settings};
}

std::jthread open_devices_meanwhile(const EngineEntry* engine, const Settings& settings) {
  const ocl::DeviceChoice::Kind choice = ocl::parse_device_choice(settings.device).kind;
  const bool is_sent = choice != ocl::DeviceChoice::automatic && choice != ocl::DeviceChoice::cpu;
  const bool is_certain = engine == nullptr || engine->is_opt() ? is_sent : engine->uses_opencl();
  if (!is_certain || settings.checks()) return {};
  return std::jthread([settings] {
    try {
      ocl::open_context(ocl::select_hardware(settings).front());
    } catch (const Error& error) {
      log_line(LogLevel::verbose, "the device was not opened early: {}", error.what());
    }
  });
}

std::optional<double> forecast_seconds(const Placement& placement, const Document& input) {
  const EngineEntry* const opt = engine_variant(*input.puzzle, "opt");
  if (opt == nullptr || !opt->is_opt()) return std::nullopt;
  const Prices prices(*opt, input, placement.settings);
  return placement.hardware.empty() ? prices.on_host()
                                    : prices.on_device(placement.hardware.data());
}

}  // namespace puzzler
