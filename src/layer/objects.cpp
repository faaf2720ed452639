#include "layer/objects.hpp"

#include <unordered_map>

#include "driver/binaries.hpp"
#include "driver/limits.hpp"
#include "layer/profile/counting.hpp"
#include "layer/profile/journal.hpp"
#include "layer/report.hpp"

namespace puzzler::layer {
namespace {

using Lives = std::unordered_map<const void*, std::shared_ptr<Life>>;

Lives& lives() {
  static auto* const all = new Lives;
  return *all;
}

bool objects_known = true;

template <class T>
T ask(cl_context context, cl_context_info name) {
  return ocl::query<T>("clGetContextInfo", clGetContextInfo, context, name);
}

template <class T>
T ask(cl_command_queue queue, cl_command_queue_info name) {
  return ocl::query<T>("clGetCommandQueueInfo", clGetCommandQueueInfo, queue, name);
}

template <class T>
T ask(cl_mem memory, cl_mem_info name) {
  return ocl::query<T>("clGetMemObjectInfo", clGetMemObjectInfo, memory, name);
}

template <class T>
T ask(cl_kernel kernel, cl_kernel_info name) {
  return ocl::query<T>("clGetKernelInfo", clGetKernelInfo, kernel, name);
}

void learn_signatures(Program& program, cl_program handle, cl_context context) {
  if (program.signatures) return;
  ocl::Signatures signatures;
  const auto devices = ocl::devices_of(handle);
  const auto built = std::find_if(devices.begin(), devices.end(), [&](cl_device_id device) {
    return ocl::query<cl_build_status>("clGetProgramBuildInfo", clGetProgramBuildInfo, handle,
                                       device, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_SUCCESS;
  });
  attempt("the types of some kernels' arguments", [&] {
    signatures = ocl::read_signatures(
        handle, built != devices.end() ? *built : record_of(context)->devices.at(0).id,
        program.options.value_or(""));
  });
  program.signatures = std::move(signatures);
}

}  // namespace

Device device_of(cl_device_id id) {
  const check::Device real = ocl::limits_of(id);
  return {id,
          real,
          real.within(config().limits),
          std::max(1U, ocl::ask<cl_uint>(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8),
          (ocl::ask<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0,
          ocl::platform_name(id) == ocl::pocl_name,
          ocl::ask<std::string>(id, CL_DEVICE_EXTENSIONS).find("cl_khr_int64_base_atomics") !=
              std::string::npos};
}

Context::Context(cl_context handle) : handle(handle) {
  note_driver_loaded();
  for (cl_device_id id : ask<std::vector<cl_device_id>>(handle, CL_CONTEXT_DEVICES))
    devices.push_back(device_of(id));
}

cl_command_queue Context::own_queue(cl_device_id device) {
  if (!own_queues.contains(device)) {
    ocl::QueueHandle queue(
        ocl::create("clCreateCommandQueue", clCreateCommandQueue, handle, device, 0));
    own_queues.try_emplace(device, std::move(queue));
  }
  return own_queues.at(device).get();
}

Queue::Queue(cl_command_queue handle)
    : context(record_of(ask<cl_context>(handle, CL_QUEUE_CONTEXT))),
      device(device_of(ask<cl_device_id>(handle, CL_QUEUE_DEVICE))),
      in_order((ask<cl_command_queue_properties>(handle, CL_QUEUE_PROPERTIES) &
                CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0) {
  static std::uint64_t made = 0;
  track = call().label != nullptr ? std::string(call().label->subject)
                                  : fmt::format("{} queue {}", device.real.label, ++made);
}

Memory::Memory(cl_mem handle)
    : handle(handle),
      context(record_of(ask<cl_context>(handle, CL_MEM_CONTEXT))),
      is_image(ask<cl_mem_object_type>(handle, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER),
      flags(ask<cl_mem_flags>(handle, CL_MEM_FLAGS)) {
  static std::uint64_t made = 0;
  const auto bytes = ask<std::size_t>(handle, CL_MEM_SIZE);
  shadow.is_hidden = (flags & CL_MEM_USE_HOST_PTR) != 0;
  buffer = {fmt::format("#{}", ++made), bytes, call().place(), "bytes", 1, is_image};
}

Kernel::Kernel(cl_kernel handle)
    : name(ask<std::string>(handle, CL_KERNEL_FUNCTION_NAME)),
      arguments(ask<cl_uint>(handle, CL_KERNEL_NUM_ARGS)) {
  auto* const built = ask<cl_program>(handle, CL_KERNEL_PROGRAM);
  program = record_of(built);
  if (checking() || counting())
    learn_signatures(*program, built, ask<cl_context>(handle, CL_KERNEL_CONTEXT));
  if (program->signatures && program->signatures->contains(name))
    parameters = program->signatures->at(name);
}

const check::Parameter* Kernel::parameter(std::size_t index) const {
  return index < parameters.size() ? &parameters[index] : nullptr;
}

std::string Kernel::describe_argument(std::size_t index) const {
  const check::Parameter* const known = parameter(index);
  return known != nullptr ? fmt::format("argument {} (`{}`)", index, known->declaration())
                          : fmt::format("argument {}", index);
}

std::shared_ptr<Life> life_of(const void* handle) {
  const auto found = lives().find(handle);
  return found != lives().end() ? found->second : nullptr;
}

void begin_life(const void* handle, std::string_view type, const std::shared_ptr<Object>& object) {
  // The old one goes last: dropping a record may call the driver, and so let other threads in.
  const std::shared_ptr<Life> old = std::exchange(
      lives()[handle],
      std::make_shared<Life>(Life{.type = type, .held = object, .object = object, .ending = ""}));
}

void note_retain(const void* handle) {
  if (const std::shared_ptr<Life> life = life_of(handle)) {
    ++life->references;
    life->held = life->object.lock();
  }
}

std::shared_ptr<Object> note_release(const void* handle) {
  const std::shared_ptr<Life> life = life_of(handle);
  if (!life || life->references == 0) return nullptr;
  if (--life->references > 0) return nullptr;
  const std::string what = life->held ? life->held->describe() : "";
  std::shared_ptr<Object> last = std::move(life->held);
  if (!objects_known) lives().erase(handle);
  life->ending =
      fmt::format("{} was released at {}", what.empty() ? fmt::format("its {}", life->type) : what,
                  call().place().text());
  return last;
}

void note_borrowed(const void* handle) {
  if (const std::shared_ptr<Life> life = life_of(handle)) life->is_borrowed = true;
}

void check_alive(const void* handle, std::string_view type, cl_int invalid) {
  if (handle == nullptr) {
    call().expect(check::Fault{
        invalid, fmt::format("its {} is NULL; did the call that makes it fail?", type)});
    return;
  }
  const std::shared_ptr<Life> life = life_of(handle);
  if (!life || !objects_known || call().label != nullptr) return;
  if (life->is_over()) call().prevent(check::Kind::lifetime, check::Fault{invalid, life->ending});
  if (life->type != type && life->references > 0) {
    call().prevent(check::Kind::lifetime,
                   check::Fault{invalid, fmt::format("its {} has been released, and the handle "
                                                     "now belongs to another object",
                                                     type)});
  }
}

void lose_track_of_objects(std::string_view function) {
  objects_known = false;
  std::erase_if(lives(), [](const auto& entry) { return entry.second->references == 0; });
  report_unchecked(fmt::format("the use of released objects, and calls of {}", function));
}

bool all_objects_known() { return objects_known; }

void forget_objects() { const Lives old = std::exchange(lives(), {}); }

std::vector<check::Buffer> live_buffers(const Context& context) {
  std::vector<check::Buffer> buffers;
  for (const auto& [handle, life] : lives()) {
    const auto* const memory = dynamic_cast<const Memory*>(life->held.get());
    if (memory != nullptr && memory->context.get() == &context && !memory->parent)
      buffers.push_back(memory->buffer);
  }
  return buffers;
}

}  // namespace puzzler::layer
