#include "run/solve.hpp"

#include "base/trace.hpp"
#include "host/machine.hpp"
#include "host/settings.hpp"
#include "layer/findings.hpp"
#include "layer/poison.hpp"
#include "puzzler/log.hpp"
#include "runtime/device/runtime.hpp"

namespace puzzler {

Solver::Solver(const EngineEntry& engine, const Document& input, Startup startup) : input_(input) {
  Stage stage("setting up " + engine.name);
  placement_ = place(engine, input, startup);
  try {
    open_devices();
  } catch (const Error& error) {
    if (!placement_.is_guess || error.kind() == ErrorKind::build) throw;
    turn_to_host(error);
  }
  setup_seconds_ = stage.end();
}

void Solver::open_devices() {
  const EngineEntry& engine = *placement_.engine;
  if (!engine.uses_opencl()) return;
  ocl::KernelSource source = ocl::find_kernel_source(engine.kernel_file.name, engine.folder());
  source.options = engine.kernel_file.options;
  for (const ocl::Hardware& hardware : placement_.hardware) {
    devices_.push_back(ocl::open_device(hardware, source));
  }
}

void Solver::turn_to_host(const Error& reason) {
  log_line(LogLevel::info, "using the CPU, because the GPU cannot be used: {}", reason.what());
  placement_ = {&find_engine(input_.puzzle->name + ".tbb")};
  devices_.clear();
}

Solution Solver::run_engine() {
  const EngineEntry& engine = *placement_.engine;
  Devices devices(devices_);
  ocl::forget_paces();
  Solution solution{output_for(input_, {}), 0};
  with_threads([&] {
    Stage stage("solving with " + engine.name);
    std::any& body = solution.output.body;
    if (engine.on_host) body = engine.on_host(input_.body);
    if (engine.on_device) body = engine.on_device(input_.body, devices_.front());
    if (engine.on_devices) body = engine.on_devices(input_.body, devices);
    if (engine.uses_opencl()) ocl::finish_devices();
    solution.seconds = stage.end();
  });
  return solution;
}

Solution Solver::run_and_debug() {
  ocl::take_finding();
  ocl::begin_poisoned_run();
  Solution solution = run_engine();
  while (ocl::begin_confirming_run()) {
    log_line(LogLevel::info,
             "some downloaded data looks unwritten: running again with other poison");
    run_engine();
  }
  if (const auto finding = ocl::take_finding()) throw Error(ErrorKind::debug, *finding);
  return solution;
}

Solution Solver::solve() {
  try {
    return settings().debug == DebugMode::off ? run_engine() : run_and_debug();
  } catch (const Error& error) {
    if (!placement_.is_guess || error.kind() != ErrorKind::device_memory) throw;
    turn_to_host(error);
  }
  return run_engine();
}

}  // namespace puzzler
