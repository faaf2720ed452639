#include "runtime/launch/arguments.hpp"

#include <bit>
#include <cstring>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "check/launch.hpp"
#include "runtime/launch/wrapped_sizes.hpp"
#include "runtime/memory/allocation.hpp"

namespace puzzler::ocl {
namespace {

using check::Parameter;
using check::Space;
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
  if (argument.kind == Argument::buffer) return argument.memory->record().brief();
  if (argument.kind == Argument::local) {
    return fmt::format("Local<{}>({})", type_name(argument.type), argument.local_count);
  }
  return check::value_text(argument.type,
                           {static_cast<const std::byte*>(argument.value), argument.type.bytes});
}

/// Whether host elements of `type` are what the parameter is, or points to.
bool same_layout(ValueType type, const Parameter& parameter) {
  if (parameter.scalar.kind == ValueType::other) return true;  // A struct: see check_struct.
  if (type.kind == ValueType::other) return type.bytes == parameter.bytes;
  return type == parameter.scalar;
}

class Binder {
 public:
  explicit Binder(const Launch& launch) : launch_(launch) {}

  void bind_all() {
    const std::vector<Parameter>& parameters = launch_.kernel.parameters;
    if (launch_.arguments.size() != parameters.size()) wrong_count();
    for (index_ = 0; index_ < parameters.size(); ++index_) {
      if (parameter().space == Space::value) {
        bind_value();
      } else if (parameter().space == Space::local) {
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
    launch_.refuse("it takes {} arguments but was given {}. Its parameters{} are {}",
                   launch_.kernel.parameters.size(), launch_.arguments.size(),
                   launch_.kernel.splittable ? " after the LaunchRange" : "",
                   check::list_of(launch_.kernel.parameters));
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

  void require(const check::Verdict& fault) const {
    if (fault) mismatch(fault->reason);
  }

  /// Memory may be given as bytes or words for the kernel to cut up, so this is seldom certain.
  void check_struct() const {
    const ValueType given = argument().type;
    const std::uint64_t wanted = parameter().bytes;
    if (given.kind != ValueType::other || wanted == 0 || wanted == given.bytes) return;
    const std::string sizes = fmt::format(
        "the host's struct has {} bytes and the kernel's {} has {}. OpenCL aligns each vector to "
        "its size, and a float3 is as large as a float4.",
        given.bytes, parameter().element(), wanted);
    if (layer::checking() && wanted % given.bytes != 0 && given.bytes % wanted != 0)
      mismatch(sizes);
    launch_.warn(fmt::format("for `{}`, {}", parameter().declaration(), sizes));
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
    if (is_integer(given) && is_integer(wanted) && parameter().bytes == wanted.bytes) {
      const Wide value = integer_value(argument());
      if (value < least_value(wanted) || value >= least_value(wanted) + value_count(wanted)) {
        mismatch("the value does not fit");
      }
      warn_of_wrapped_square(launch_, static_cast<std::uint64_t>(value));
      return set(wanted.bytes, &value);
    }
    if (!same_layout(given, parameter()) ||
        (wanted.kind != ValueType::other && given.bytes != parameter().bytes)) {
      mismatch("convert it with static_cast, or change the parameter");
    }
    require(check::wrong_size(parameter(), given.bytes));
    set(given.bytes, argument().value);
  }

  void bind_local() {
    if (argument().kind != Argument::local) mismatch("pass Local<T>(count)");
    if (!same_layout(argument().type, parameter())) mismatch("their element types differ");
    check_struct();
    // OpenCL refuses an empty one.
    const std::uint64_t bytes = saturating_product(
        std::max<std::uint64_t>(argument().local_count, 1), argument().type.bytes);
    local_bytes_ = saturating_sum(local_bytes_, bytes);
    if (local_bytes_ <= launch_.hardware().info.local_bytes) set(bytes, nullptr);
  }

  void bind_buffer() {
    if (argument().kind != Argument::buffer) mismatch("pass a Buffer, from allocate() or upload()");
    require(check::wrong_object(parameter(), false));
    const Allocation& buffer = *argument().memory;
    if (!same_layout(buffer.type, parameter())) mismatch("their element types differ");
    check_struct();
    if (&buffer.context() != &launch_.program.context()) {
      mismatch(fmt::format("the buffer is on {} and the kernel on {}",
                           buffer.context().hardware.label(), launch_.hardware().label()));
    }
    if (parameter().space == Space::constant) {
      ++constant_arguments_;
      require(check::too_large_for_constant(buffer.bytes(), launch_.hardware().limits));
    }

    cl_mem memory = buffer.memory();
    set(sizeof(cl_mem), &memory);
  }

  void check_totals() const {
    const check::Device& limits = launch_.hardware().limits;
    launch_.require(check::too_much_local(local_bytes_, launch_.kernel.local_bytes, limits));
    launch_.require(check::too_many_constants(constant_arguments_, limits));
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
