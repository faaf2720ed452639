#include "runtime/device/runtime.hpp"

#include <algorithm>

#include "base/trace.hpp"
#include "host/host_memory.hpp"
#include "host/machine.hpp"
#include "layer/watch/oclgrind.hpp"
#include "runtime/device/context.hpp"
#include "runtime/program/program.hpp"

namespace puzzler {
namespace ocl {
namespace {

std::map<cl_device_id, std::shared_ptr<Context>>& contexts() {
  // Never destroyed: OpenCL does not define calls made from static destructors.
  static auto* const open = new std::map<cl_device_id, std::shared_ptr<Context>>;
  return *open;
}

auto& engine_states() {
  static auto* const kept =
      new std::map<std::pair<std::string, cl_device_id>, std::pair<Values, std::shared_ptr<void>>>;
  return *kept;
}

void print_for_the_layer(LogLevel level, std::string_view text) { log_line(level, "{}", text); }

}  // namespace

void prepare_process(const Settings& chosen) {
  set_thread_count(chosen.threads);
  limit_host_capacity(chosen.limits.host_mem);
  poison_new_host_memory(chosen.checks());
  layer::configure({.checks = chosen.checks(),
                    .log = chosen.debug != DebugMode::off,
                    .times = chosen.profile || tracing(),
                    .limits = chosen.limits,
                    .sanitize = chosen.sanitize,
                    .cache_folder = chosen.cache_folder,
                    .saves = chosen.saves,
                    .print = print_for_the_layer});
  if (chosen.debug == DebugMode::deep) layer::use_oclgrind();
}

void* engine_state(const std::string& engine, const Values& values, const Hardware& hardware,
                   const std::function<std::shared_ptr<void>()>& set_up) {
  auto& [made_with, state] = engine_states()[{engine, hardware.id}];
  if (std::exchange(made_with, values) != values && state) {
    // The new state would get the old one's memory, and perhaps its answer.
    state.reset();
    scrub_host_pool();
    scrub_device_pools();
  }
  if (!state) state = set_up();
  return state.get();
}

void open_context(const Hardware& hardware) {
  if (!contexts().contains(hardware.id)) {
    contexts().emplace(hardware.id, std::make_shared<Context>(hardware));
  }
}

Device open_device(const Hardware& hardware, const KernelSource& source) {
  open_context(hardware);
  return Device(contexts().at(hardware.id)->program(source));
}

void forget_paces() {
  for (const auto& [id, context] : contexts()) context->forget_paces();
}

bool any_gpu_open() {
  return std::any_of(contexts().begin(), contexts().end(),
                     [](const auto& entry) { return entry.second->hardware.info.is_gpu; });
}

bool several_pocl_devices_open() {
  return std::count_if(contexts().begin(), contexts().end(),
                       [](const auto& entry) { return entry.second->hardware.is_pocl; }) > 1;
}

void finish_devices() {
  for (const auto& [id, context] : contexts()) context->finish();
}

std::uint64_t take_peak_device_bytes() {
  std::uint64_t bytes = 0;
  for (const auto& [id, context] : contexts()) {
    bytes += std::exchange(context->live.peak_bytes, context->live.bytes);
  }
  return bytes;
}

std::uint64_t pooled_device_bytes() {
  std::uint64_t bytes = 0;
  for (const auto& [id, context] : contexts()) bytes += context->pool.idle_bytes();
  return bytes;
}

void empty_device_pools() {
  for (const auto& [id, context] : contexts()) context->pool.drain();
}

void scrub_device_pools() {
  for (const auto& [id, context] : contexts()) context->scrub();
}

void close_devices() {
  engine_states().clear();
  contexts().clear();
}

}  // namespace ocl

const DeviceInfo& Device::info() const { return program_->context().hardware.info; }

std::uint64_t Device::free_bytes() const {
  ocl::Context& context = program_->context();
  const std::lock_guard lock(context.mutex);
  return info().global_bytes - context.live.bytes;
}

std::uint64_t Device::max_group_size(Name kernel) const {
  return std::min(program_->kernel(kernel).limits.max_group_size,
                  program_->context().hardware.limits.max_group_sides[0]);
}

std::uint64_t Device::group_multiple(Name kernel) const {
  return std::min(program_->kernel(kernel).group_multiple, max_group_size(kernel));
}

Native Device::native() const {
  const ocl::Context& context = program_->context();
  return {context.handle.get(), context.hardware.id, context.queue.handle(), program_->handle()};
}

void Device::finish() { program_->context().finish(); }

}  // namespace puzzler
