#include "runtime/launch/arguments.hpp"

#include <bit>
#include <cstring>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "runtime/launch/wrapped_sizes.hpp"
#include "runtime/memory/allocation.hpp"

namespace puzzler::ocl {
namespace {

using detail::Argument;
using detail::ValueType;
using Wide = __int128;

static_assert(std::endian::native == std::endian::little, "integers are narrowed by their address");

bool is_integer(ValueType type) {
  return type.bytes <= sizeof(std::uint64_t) &&
         (type.kind == ValueType::signed_integer || type.kind == ValueType::unsigned_integer);
}

Wide value_count(ValueType type) { return Wide{1} << (8 * type.bytes); }

Wide least_value(ValueType type) {
  return type.kind == ValueType::signed_integer ? -value_count(type) / 2 : 0;
}

Wide integer_value(const Argument& argument) {
  Wide value = 0;
  std::memcpy(&value, argument.value, argument.type.bytes);
  const bool negative = value >= least_value(argument.type) + value_count(argument.type);
  return negative ? value - value_count(argument.type) : value;
}

std::string value_text(const Argument& argument) {
  if (argument.kind == Argument::buffer) {
    return fmt::format("'{}' ({} {})", argument.memory->name, argument.memory->count(),
                       type_name(argument.type));
  }
  if (argument.kind == Argument::local) {
    return fmt::format("Local<{}>({})", type_name(argument.type), argument.local_count);
  }
  if (is_integer(argument.type)) return fmt::format("{}", integer_value(argument));
  if (argument.type == detail::value_type<float>()) {
    return fmt::format("{}", *static_cast<const float*>(argument.value));
  }
  if (argument.type == detail::value_type<double>()) {
    return fmt::format("{}", *static_cast<const double*>(argument.value));
  }
  return "{...}";
}

/// Whether host elements of `type` are what the parameter is, or points to.
bool same_layout(ValueType type, const Parameter& parameter) {
  if (parameter.scalar.kind == ValueType::other) return true;  // A struct or typedef: unknown.
  if (type.kind == ValueType::other) return type.bytes == parameter.scalar.bytes * parameter.lanes;
  return type == parameter.scalar;
}

class Binder {
 public:
  explicit Binder(const Launch& launch) : launch_(launch) {}

  void bind_all() {
    const std::vector<Parameter>& parameters = launch_.kernel.parameters;
    if (launch_.arguments.size() != parameters.size()) wrong_count();
    for (index_ = 0; index_ < parameters.size(); ++index_) {
      if (parameter().space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        bind_value();
      } else if (parameter().space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        bind_local();
      } else {
        bind_buffer();
      }
    }
    check_totals();
    check_wrapped_sizes(launch_);
  }

 private:
  [[nodiscard]] const Parameter& parameter() const { return launch_.kernel.parameters[index_]; }
  [[nodiscard]] const Argument& argument() const { return launch_.arguments[index_]; }

  [[noreturn]] void wrong_count() const {
    std::vector<std::string> declarations;
    declarations.reserve(launch_.kernel.parameters.size());
    for (const Parameter& each : launch_.kernel.parameters)
      declarations.push_back(each.declaration());
    launch_.refuse("it takes {} arguments but was given {}. Its parameters{} are ({})",
                   declarations.size(), launch_.arguments.size(),
                   launch_.kernel.splittable ? " after the LaunchRange" : "",
                   join(declarations, ", "));
  }

  [[noreturn]] void mismatch(std::string_view advice) const {
    std::string given = value_text(argument());
    if (argument().kind == Argument::buffer) given = argument().memory->describe();
    if (argument().kind == Argument::scalar) {
      given = fmt::format("the {} {}", type_name(argument().type), given);
    }
    launch_.refuse("argument {} is {}, but the parameter is `{}`; {}", index_ + 1, given,
                   parameter().declaration(), advice);
  }

  void set(std::size_t bytes, const void* value) const {
    const cl_uint position = index_ + (launch_.kernel.splittable ? 1 : 0);
    const cl_int status = clSetKernelArg(launch_.kernel.handle.get(), position, bytes, value);
    if (status == CL_INVALID_ARG_SIZE) mismatch("their sizes differ");
    if (status != CL_SUCCESS) {
      fail_call(status, "clSetKernelArg",
                fmt::format("`{}` of kernel '{}', {} bytes", parameter().declaration(),
                            launch_.kernel.name, bytes));
    }
  }

  void bind_value() const {
    if (argument().kind != Argument::scalar) mismatch("it takes a value, not memory");
    const ValueType given = argument().type;
    const ValueType wanted = parameter().scalar;
    if (is_integer(given) && is_integer(wanted) && parameter().lanes == 1) {
      const Wide value = integer_value(argument());
      if (value < least_value(wanted) || value >= least_value(wanted) + value_count(wanted)) {
        mismatch("the value does not fit");
      }
      warn_of_wrapped_square(launch_, static_cast<std::uint64_t>(value));
      return set(wanted.bytes, &value);
    }
    if (!same_layout(given, parameter()) ||
        (wanted.kind != ValueType::other && given.bytes != wanted.bytes * parameter().lanes)) {
      mismatch("convert it with static_cast, or change the parameter");
    }
    set(given.bytes, argument().value);
  }

  void bind_local() {
    if (argument().kind != Argument::local) mismatch("pass Local<T>(count)");
    if (!same_layout(argument().type, parameter())) mismatch("their element types differ");
    // OpenCL refuses an empty one.
    const std::uint64_t bytes = saturating_product(
        std::max<std::uint64_t>(argument().local_count, 1), argument().type.bytes);
    local_bytes_ = saturating_sum(local_bytes_, bytes);
    if (local_bytes_ <= launch_.hardware().info.local_bytes) set(bytes, nullptr);
  }

  void bind_buffer() {
    if (argument().kind != Argument::buffer) mismatch("pass a Buffer, from allocate() or upload()");
    const Allocation& buffer = *argument().memory;
    if (!same_layout(buffer.type, parameter())) mismatch("their element types differ");
    if (&buffer.context() != &launch_.program.context()) {
      mismatch(fmt::format("the buffer is on {} and the kernel on {}",
                           buffer.context().hardware.label(), launch_.hardware().label()));
    }
    if (parameter().space == CL_KERNEL_ARG_ADDRESS_CONSTANT) {
      ++constant_arguments_;
      if (const std::uint64_t limit = launch_.hardware().info.constant_bytes;
          buffer.bytes() > limit) {
        mismatch(fmt::format("its {} exceed the {} of constant memory. Use `global const`.",
                             format_bytes(buffer.bytes()), format_bytes(limit)));
      }
    }

    cl_mem memory = buffer.memory();
    set(sizeof(cl_mem), &memory);
  }

  void check_totals() const {
    const Hardware& hardware = launch_.hardware();
    const std::uint64_t local_bytes = saturating_sum(local_bytes_, launch_.kernel.local_bytes);
    if (local_bytes > hardware.info.local_bytes) {
      launch_.refuse(
          "each group needs {} of local memory ({} in arguments, {} declared in the kernel), but "
          "{} has {}. Work on smaller tiles.",
          format_bytes(local_bytes), format_size(local_bytes_),
          format_size(launch_.kernel.local_bytes), hardware.label(),
          format_bytes(hardware.info.local_bytes));
    }
    if (constant_arguments_ > hardware.max_constant_arguments) {
      launch_.refuse("it has {} constant parameters, but {} allows {}", constant_arguments_,
                     hardware.label(), hardware.max_constant_arguments);
    }
  }

  const Launch& launch_;
  std::size_t index_ = 0;
  std::uint64_t local_bytes_ = 0;
  std::uint64_t constant_arguments_ = 0;
};

}  // namespace

void bind_arguments(const Launch& launch) { Binder(launch).bind_all(); }

std::string describe_arguments(const Launch& launch) {
  std::vector<std::string> named;
  named.reserve(launch.arguments.size());
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    named.push_back(launch.kernel.parameters[i].name + "=" + value_text(launch.arguments[i]));
  }
  return join(named, ", ");
}

}  // namespace puzzler::ocl
