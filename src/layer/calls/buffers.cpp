// Making buffers, with guards where they can have them, and hiding that from the program.
#include <bit>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "check/memory.hpp"
#include "layer/calls/calls.hpp"
#include "layer/watch/breakdown.hpp"
#include "layer/watch/oclgrind.hpp"
#include "layer/watch/poison.hpp"

namespace puzzler::layer::calls {
namespace {

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags host_access =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags host_memory =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

const Device& roomiest(const Context& context) {
  return *std::ranges::max_element(
      context.devices, {}, [](const Device& device) { return device.real.max_buffer_bytes; });
}

void check_size(const Context& context, size_t bytes) {
  const Device& device = roomiest(context);
  const std::string request = "the buffer needs " + format_bytes(bytes);
  const check::Verdict too_large = check::buffer_too_large(request, bytes, device.real);
  call().forbid(too_large);
  if (device.shown.max_buffer_bytes < device.real.max_buffer_bytes)
    call().refuse(check::buffer_too_large(request, bytes, device.shown));
  if (device.shown.global_bytes < device.real.global_bytes)
    call().refuse(check::device_full(request, bytes, live_buffers(context), device.shown));
}

/// Whether the flags are right, and all of them known.
bool can_guard(cl_mem_flags flags, size_t bytes, const void* host) {
  return checking() && !simulating() && bytes > 0 && std::popcount(flags & kernel_access) <= 1 &&
         std::popcount(flags & host_access) <= 1 &&
         (flags & ~(kernel_access | host_access | CL_MEM_ALLOC_HOST_PTR)) ==
             (host != nullptr ? CL_MEM_COPY_HOST_PTR : 0);
}

cl_mem create_part(cl_mem whole, cl_mem_flags flags, cl_buffer_region region) {
  return ocl::create("clCreateSubBuffer", clCreateSubBuffer, whole,
                     flags & (kernel_access | host_access), CL_BUFFER_CREATE_TYPE_REGION, &region);
}

/// Null if that fails. `data_bytes` is less than `bytes` only for our runtime's empty buffers.
std::shared_ptr<Memory> create_guarded(Context& context, cl_mem_flags flags, size_t bytes,
                                       size_t data_bytes, const void* host) {
  const Device& device = roomiest(context);
  if (bytes > device.real.max_buffer_bytes) return nullptr;
  std::uint64_t alignment = 1;
  for (const Device& each : context.devices) alignment = std::max(alignment, each.alignment_bytes);
  const GuardLayout layout(data_bytes, device.real.max_buffer_bytes, alignment);
  const auto poison = current_poison();
  std::shared_ptr<Memory> memory;
  attempt("a buffer that could not be guarded", [&] {
    Guards guards(context.handle, context.own_queue(device.id), flags & CL_MEM_ALLOC_HOST_PTR,
                  layout, host, poison.second);
    memory = adopt(create_part(guards.whole(), flags, {layout.front, bytes}));
    memory->guards = std::move(guards);
    memory->flags = flags;
    if (host == nullptr) memory->poison = poison;
  });
  return memory;
}

/// `create` takes the description. Some drivers will not make an image of a sub-buffer.
cl_mem make_image(const cl_image_desc* description, const cl_int* status, auto create) {
  cl_mem image = create(description);
  const std::shared_ptr<Memory> parent = description != nullptr && description->buffer != nullptr
                                             ? record_of(description->buffer)
                                             : nullptr;
  if (parent && parent->guards && !parent->has_parts &&
      (parent->is_moved || *status == CL_INVALID_MEM_OBJECT)) {
    if (!std::exchange(parent->is_moved, true))
      parent->guards->drop_front(parent->context->own_queue(parent->context->devices.at(0).id));
    report_unchecked("writes before " + parent->describe());
    cl_image_desc moved = *description;
    moved.buffer = parent->for_driver();
    image = create(&moved);
  }
  if (*status == CL_SUCCESS) adopt(image)->parent = parent;
  if (parent) {
    note_all_written(*parent);
    parent->root().shadow.is_hidden = true;
  }
  return image;
}

}  // namespace

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                     cl_int* status) {
  const std::shared_ptr<Context> known = record_of(context);
  const check::Buffer* const named = call().label != nullptr ? call().label->buffer : nullptr;
  std::shared_ptr<std::vector<std::byte>> padded;
  if (call().label == nullptr) {
    call().expect(check::wrong_creation(bytes, host != nullptr,
                                        (flags & host_memory & ~CL_MEM_ALLOC_HOST_PTR) != 0));
    check_size(*known, bytes);
    const size_t real = check_host_block("taking", host, bytes, {"", bytes, call().place()});
    if (real < bytes && (flags & CL_MEM_COPY_HOST_PTR) != 0) {
      padded = padded_copy(host, real, bytes);
      host = padded->data();
    }
  }

  const double start = now_seconds();
  std::shared_ptr<Memory> memory;
  if (can_guard(flags, bytes, host))
    memory = create_guarded(*known, flags, bytes, named != nullptr ? named->bytes : bytes, host);
  if (!memory) {
    cl_mem plain = clCreateBuffer(context, flags, bytes, host, status);
    if (*status != CL_SUCCESS) return plain;
    memory = adopt(plain);
    if (simulating())
      attempt("a buffer's unwritten parts", [&] { prepare_simulated(*memory, host == nullptr); });
  }
  if ((flags & CL_MEM_COPY_HOST_PTR) != 0)
    note_span({"upload", "a new buffer", bytes, start, start, now_seconds()});
  memory->shadow.has_gaps = config().sanitize.uninit && host == nullptr;
  if (named != nullptr) {
    memory->buffer = *named;
    memory->is_named = true;
  }
  return memory->handle;
}

cl_mem create_buffer_with_properties(cl_context context, const cl_mem_properties* properties,
                                     cl_mem_flags flags, size_t bytes, void* host, cl_int* status) {
  if (properties == nullptr) return create_buffer(context, flags, bytes, host, status);
  check_size(*record_of(context), bytes);
  cl_mem memory = clCreateBufferWithProperties(context, properties, flags, bytes, host, status);
  if (*status == CL_SUCCESS) adopt(memory);
  return memory;
}

cl_mem create_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* info, cl_int* status) {
  const std::shared_ptr<Memory> parent = record_of(buffer);
  if (type != CL_BUFFER_CREATE_TYPE_REGION || info == nullptr)
    return clCreateSubBuffer(buffer, flags, type, info, status);
  const auto region = *static_cast<const cl_buffer_region*>(info);
  call().refuse(check::past_buffer({"taking", {region.origin, region.size}, 1}, parent->buffer));
  call().expect(check::misaligned(region.origin, parent->context->devices.at(0).alignment_bytes));

  // What it does not choose for itself, it takes from the program's buffer.
  cl_mem_flags inherited = flags;
  for (const cl_mem_flags group : {kernel_access, host_access}) {
    if ((flags & group) == 0) inherited |= parent->flags & group;
  }
  const std::optional<Guards>& guards = parent->guards;
  const cl_buffer_region hidden{region.origin + (guards ? guards->layout().front : 0), region.size};
  cl_mem part = clCreateSubBuffer(guards ? guards->whole() : buffer, guards ? inherited : flags,
                                  type, &hidden, status);
  if (*status != CL_SUCCESS) return part;
  const std::shared_ptr<Memory> memory = adopt(part);
  memory->origin = region.origin;
  memory->flags |= parent->flags & host_memory;
  memory->parent = parent;
  parent->has_parts = true;
  if (guards && clRetainMemObject(buffer) == CL_SUCCESS) memory->held_parent.reset(buffer);
  return part;
}

cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                    const cl_image_desc* description, void* host, cl_int* status) {
  return make_image(description, status, [&](const cl_image_desc* shape) {
    return clCreateImage(context, flags, format, shape, host, status);
  });
}

cl_mem create_image_with_properties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, const cl_image_format* format,
                                    const cl_image_desc* description, void* host, cl_int* status) {
  return make_image(description, status, [&](const cl_image_desc* shape) {
    return clCreateImageWithProperties(context, properties, flags, format, shape, host, status);
  });
}

cl_int get_memory_info(cl_mem memory, cl_mem_info name, size_t room, void* value, size_t* bytes) {
  const cl_int status = clGetMemObjectInfo(memory, name, room, value, bytes);
  if (status != CL_SUCCESS) return status;
  const std::shared_ptr<Memory> known = record_of(memory);
  const Answer answer{room, value, bytes};
  if (known->root().guards && !known->is_image) {
    if (name == CL_MEM_FLAGS) answer.amend<cl_mem_flags>([&](auto) { return known->flags; });
    if (name == CL_MEM_OFFSET) answer.amend<size_t>([&](auto) { return known->origin; });
    if (name == CL_MEM_ASSOCIATED_MEMOBJECT)
      answer.amend<cl_mem>([&](auto) { return known->held_parent.get(); });
  }
  if (name == CL_MEM_CONTEXT || name == CL_MEM_ASSOCIATED_MEMOBJECT) answer.lend();
  return status;
}

}  // namespace puzzler::layer::calls
