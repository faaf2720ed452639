#include "run/solve.hpp"

#include <unistd.h>

#include "base/errors.hpp"
#include "host/machine.hpp"
#include "layer/layer.hpp"
#include "model/field_arrays.hpp"
#include "puzzler/log.hpp"
#include "run/endings.hpp"
#include "run/parameters.hpp"
#include "run/stage.hpp"
#include "runtime/device/runtime.hpp"

namespace puzzler {
namespace {

/// What to add to a failed solve's message, or "".
std::string advice_on(const Error& error, const Settings& settings) {
  const layer::Flight flight = layer::flight_of(getpid());
  const std::string index = index_advice(flight);
  const auto* const call = dynamic_cast<const ocl::CallError*>(&error);
  if (call != nullptr && ocl::may_be_kernel_fault(call->status)) {
    return fmt::format(
        "{}\nA GPU reports a kernel's stray read or write this way, often in a later call. "
        "--sanitize names the line.{}",
        flight.enqueues, index);
  }
  if (error.kind() == ErrorKind::device_memory && settings.debug == DebugMode::deep)
    return "\nOclgrind has little memory; --sanitize checks on the real device." + index;
  return error.kind() == ErrorKind::debug && !settings.sanitize.any() ? index : "";
}

}  // namespace

Solver::Solver(const EngineEntry& engine, const Document& input, const Settings& settings,
               Startup startup, Answer answer)
    : input_(input), defines_(answer == Answer::expected ? Values() : settings.defines) {
  Stage stage("setting up " + engine.name);
  placement_ = place(engine, input, settings, startup);
  values_ = values_for(placement_, defines_);
  try {
    layer::begin_run();
    open_devices();
    layer::throw_any_finding();
  } catch (const Error& error) {
    if (!placement_.is_guess || error.kind() == ErrorKind::build) throw;
    turn_to_host(error);
  }
  setup_seconds_ = stage.end();
  if (answer != Answer::unchecked && !placement_.engine->plugin.empty()) copy_ = input;
}

void Solver::open_devices() {
  const EngineEntry& engine = *placement_.engine;
  if (!engine.uses_opencl()) return;
  const ocl::KernelSource source = kernel_source_of(engine, placement_.settings, values_);
  for (const ocl::Hardware& hardware : placement_.hardware) {
    devices_.push_back(ocl::open_device(hardware, source));
  }
  if (!engine.set_up) return;
  state_ = ocl::engine_state(engine.name, values_, placement_.hardware.front(), [&] {
    put_in_effect(values_);
    std::shared_ptr<void> state = engine.set_up(devices_.front());
    devices_.front().finish();
    return state;
  });
}

void Solver::turn_to_host(const Error& reason) {
  log_line(LogLevel::info, "using the CPU, because the GPU cannot be used: {}", reason.what());
  placement_ = {&find_engine(input_.puzzle->name + ".tbb"), placement_.settings};
  devices_.clear();
}

void Solver::restore_copy() {
  if (!copy_) return;
  const auto same = [](const FieldArray& a, const FieldArray& b) {
    return std::ranges::equal(a.bytes(), b.bytes());
  };
  if (std::ranges::equal(arrays_of(copy_->fields()), arrays_of(input_.fields()), same)) return;
  log_line(LogLevel::error, "{} changed its input; its answer is checked against the original",
           placement_.engine->name);
  copy_ = input_;
}

Solution Solver::run_engine() {
  const EngineEntry& engine = *placement_.engine;
  const std::any& input = copy_ ? copy_->body : input_.body;
  const std::uint64_t commands = layer::commands_seen();
  Devices devices(devices_);
  ocl::forget_paces();
  put_in_effect(values_);
  Solution solution{output_for(input_, {}), 0};
  with_threads([&] {
    Stage stage("solving with " + engine.name);
    std::any& body = solution.output.body;
    if (engine.on_host) body = engine.on_host(input);
    if (engine.on_device) body = engine.on_device(input, devices_.front());
    if (engine.on_devices) body = engine.on_devices(input, devices);
    if (engine.on_prepared) body = engine.on_prepared(input, devices_.front(), state_);
    layer::end_run();
    if (engine.uses_opencl()) ocl::finish_devices();
    solution.seconds = stage.end();
  });
  solution.used_opencl = engine.uses_opencl() || layer::commands_seen() > commands;
  restore_copy();
  warn_of_unused(placement_, std::exchange(defines_, {}));
  return solution;
}

Solution Solver::run_and_debug() {
  layer::begin_run();
  try {
    Solution solution = run_engine();
    layer::throw_any_finding();
    while (layer::begin_confirming_run()) {
      log_line(LogLevel::info,
               "some downloaded data looks unwritten: running again with other poison");
      run_engine();
      layer::throw_any_finding();
    }
    return solution;
  } catch (...) {
    if (current_error().kind() == ErrorKind::debug) throw;  // The runtime may have added to it.
    layer::throw_any_finding();                             // It is likely to be the cause.
    throw;
  }
}

Solution Solver::solve() {
  try {
    return placement_.settings.checks() ? run_and_debug() : run_engine();
  } catch (const Error& error) {
    if (const std::string advice = advice_on(error, placement_.settings); !advice.empty())
      throw Error(error.kind(), error.what() + advice);
    if (!placement_.is_guess || error.kind() != ErrorKind::device_memory) throw;
    turn_to_host(error);
  }
  return run_engine();
}

}  // namespace puzzler
