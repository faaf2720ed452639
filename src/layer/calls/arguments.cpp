// Setting a kernel's arguments. Drivers compare only sizes, and some not even those.
#include "base/text.hpp"
#include "check/launch.hpp"
#include "layer/calls/calls.hpp"

namespace puzzler::layer::calls {
namespace {

using check::Fault;
using check::Parameter;
using check::Space;

// No driver takes more, and a wrong size must not be read.
constexpr size_t max_value_bytes = 1 << 15;

template <class T>
T load(const void* value) {
  T loaded{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): it may be a handle.
  std::memcpy(static_cast<void*>(&loaded), value, sizeof loaded);
  return loaded;
}

/// A buffer takes its name and its type from the first parameter that it is given to.
void name_after(Memory& memory, const Parameter* parameter) {
  if (memory.is_named) return;
  if (parameter == nullptr || (parameter->bytes == 0 && !memory.is_image))
    memory.root().is_untyped = true;
  if (parameter == nullptr) return;
  memory.is_named = true;
  memory.buffer.name = parameter->name;
  if (parameter->bytes == 0) return;
  memory.buffer.element = parameter->element();
  memory.buffer.element_bytes = parameter->bytes;
  record_buffer(parameter->name, memory.buffer.bytes / parameter->bytes);
  if (memory.root().is_named) return;
  memory.root().buffer.element = memory.buffer.element;
  memory.root().buffer.element_bytes = parameter->bytes;
}

/// Null if the value is not a memory object, as far as can be told.
std::shared_ptr<Life> memory_in(const Parameter* parameter, size_t bytes, const void* value) {
  if (bytes != sizeof(cl_mem) || value == nullptr) return nullptr;
  const void* const handle = load<const void*>(value);
  std::shared_ptr<Life> life = life_of(handle);
  if (life && life->type != Type<cl_mem>::name) life = nullptr;
  if (parameter == nullptr) return life && !life->is_over() ? life : nullptr;
  if (parameter->space == Space::value || parameter->space == Space::local || handle == nullptr)
    return nullptr;
  check_alive(handle, Type<cl_mem>::name, CL_INVALID_MEM_OBJECT);
  if (!life && all_objects_known() && call().label == nullptr) {
    call().prevent(check::Kind::call,
                   Fault{CL_INVALID_MEM_OBJECT,
                         "the value is not a cl_mem. Pass the address of the buffer's handle, not "
                         "the handle or a host array"});
  }
  return life;
}

void check_value(const Parameter& parameter, size_t bytes, const void* value) {
  if (parameter.space == Space::local) {
    if (value != nullptr)
      call().expect(
          Fault{CL_INVALID_ARG_VALUE, "local memory takes a size, and NULL as its value"});
    if (bytes == 0) call().expect(Fault{CL_INVALID_ARG_SIZE, "its size is 0"});
    return;
  }
  if (parameter.space == Space::value && value == nullptr)
    call().expect(Fault{CL_INVALID_ARG_VALUE, "its value is NULL"});
  call().forbid(check::wrong_size(parameter, bytes));
}

}  // namespace

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t bytes, const void* value) {
  const std::shared_ptr<Kernel> known = record_of(kernel);
  call().kernel = known->name;
  if (index >= known->arguments.size()) {
    call().expect(Fault{
        CL_INVALID_ARG_INDEX,
        fmt::format("kernel '{}' has no argument {}: it takes {}, counted from 0 {}", known->name,
                    index, known->arguments.size(), check::list_of(known->parameters))});
    return clSetKernelArg(kernel, index, bytes, value);
  }
  const Parameter* const parameter = known->parameter(index);
  call().preamble =
      fmt::format("{} of kernel '{}': ", known->describe_argument(index), known->name);
  if (parameter != nullptr) check_value(*parameter, bytes, value);

  Argument argument{.is_set = true, .memory = memory_in(parameter, bytes, value)};
  if (const auto* const start = static_cast<const std::byte*>(value);
      start != nullptr && instrumenting() && bytes <= max_value_bytes)
    argument.value.assign(start, start + bytes);
  if (const std::shared_ptr<Memory> memory = argument.buffer()) {
    if (parameter != nullptr)
      call().prevent(check::Kind::call, check::wrong_object(*parameter, memory->is_image));
    name_after(*memory, parameter);
    argument.text = memory->buffer.brief();
  } else if (value == nullptr && (parameter == nullptr || parameter->space == Space::local)) {
    argument.local_bytes = bytes;
    argument.text = format_size(bytes);
  } else if (parameter != nullptr && value != nullptr && parameter->space == Space::value) {
    argument.text =
        check::value_text(parameter->scalar, {static_cast<const std::byte*>(value), bytes});
  }

  const cl_int status = clSetKernelArg(kernel, index, bytes, value);
  if (status == CL_SUCCESS) known->arguments[index] = std::move(argument);
  return status;
}

cl_int set_shared_argument(cl_kernel kernel, cl_uint index, const void* pointer) {
  const cl_int status = clSetKernelArgSVMPointer(kernel, index, pointer);
  if (status != CL_SUCCESS) return status;
  record_of(kernel)->arguments.at(index) = {.is_set = true,
                                            .text = std::string(shared_memory_text)};
  report_unchecked("shared virtual memory");
  return status;
}

}  // namespace puzzler::layer::calls
