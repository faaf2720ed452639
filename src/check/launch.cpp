#include "check/launch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "check/codes.hpp"

namespace puzzler::check {
namespace {

constexpr double watchdog_seconds = 2;

template <class... Args>
Fault fault(cl_int status, fmt::format_string<Args...> format, Args&&... args) {
  return {status, fmt::format(format, std::forward<Args>(args)...)};
}

std::string group_text(const Shape& shape) { return to_string(shape.group, shape.dimensions); }

/// The limit that one launch of the whole range would break, or "".
std::string broken_limit(const Shape& shape, const LaunchLimits& limits) {
  Sides groups{};
  for (std::size_t d = 0; d < 3; ++d) {
    groups[d] = divide_up(shape.items[d], shape.group[d]);
    if (groups[d] > limits.items_per_side / shape.group[d]) {
      return fmt::format("{} items in one dimension, since ids may be 32 bits wide",
                         limits.items_per_side);
    }
    if (groups[d] > limits.groups_per_side[d]) {
      return fmt::format("{} groups in dimension {}, and this has {}", limits.groups_per_side[d], d,
                         groups[d]);
    }
  }
  if (volume(groups) > limits.groups) return fmt::format("{} groups", limits.groups);
  if (volume(groups) > limits.items / volume(shape.group))
    return fmt::format("{} items", limits.items);
  return {};
}

}  // namespace

std::string no_such_kernel(std::string_view name, const std::vector<std::string>& names) {
  // PoCL renames the built-in functions with macros, which catch a kernel of the same name.
  const bool is_builtin = std::count(names.begin(), names.end(), fmt::format("_cl_{}", name)) > 0;
  return fmt::format("has no kernel {}; {}", quote(name),
                     is_builtin ? "that is the name of a built-in function of OpenCL C, so give "
                                  "the kernel another"
                                : suggest(name, names));
}

std::string list_of(std::span<const Parameter> parameters) {
  std::vector<std::string> declarations;
  declarations.reserve(parameters.size());
  for (const Parameter& each : parameters) declarations.push_back(each.declaration());
  return fmt::format("({})", join(declarations, ", "));
}

Verdict wrong_size(const Parameter& parameter, std::uint64_t given_bytes) {
  const std::uint64_t bytes = parameter.space == Space::value ? parameter.bytes : sizeof(cl_mem);
  if (parameter.space == Space::local || bytes == 0 || bytes == given_bytes) return {};
  return fault(CL_INVALID_ARG_SIZE, "their sizes differ: it takes {} bytes{}, and was given {}",
               bytes, parameter.space == Space::value ? "" : ", which is sizeof(cl_mem)",
               given_bytes);
}

Verdict wrong_object(const Parameter& parameter, bool given_an_image) {
  if (parameter.is_image() == given_an_image) return {};
  return fault(CL_INVALID_MEM_OBJECT, "it takes {}",
               given_an_image ? "a buffer, not an image" : "an image, not a buffer");
}

Verdict too_large_for_constant(std::uint64_t bytes, const Device& device) {
  if (bytes <= device.constant_bytes) return {};
  return fault(CL_OUT_OF_RESOURCES, "its {} exceed the {} of constant memory. Use `global const`.",
               format_bytes(bytes), format_bytes(device.constant_bytes));
}

Verdict too_many_constants(std::uint64_t count, const Device& device) {
  if (count <= device.max_constant_arguments) return {};
  return fault(CL_OUT_OF_RESOURCES, "it has {} constant parameters, but {} allows {}", count,
               device.label, device.max_constant_arguments);
}

Verdict too_much_local(std::uint64_t argument_bytes, std::uint64_t declared_bytes,
                       const Device& device) {
  const std::uint64_t bytes = saturating_sum(argument_bytes, declared_bytes);
  if (bytes <= device.local_bytes) return {};
  return fault(CL_OUT_OF_RESOURCES,
               "each group needs {} of local memory ({} in arguments, {} declared in the kernel), "
               "but {} has {}. Work on smaller tiles.",
               format_bytes(bytes), format_size(argument_bytes), format_size(declared_bytes),
               device.label, format_bytes(device.local_bytes));
}

Verdict wrong_group(const Shape& shape, const Kernel& kernel) {
  if (volume(shape.group) == 0)
    return fault(CL_INVALID_WORK_GROUP_SIZE, "a group of {} is empty", group_text(shape));
  if (!kernel.required_group) return {};
  const Sides& required = *kernel.required_group;
  if (shape.group != required) {
    return fault(CL_INVALID_WORK_GROUP_SIZE, "its reqd_work_group_size is {}, but the group is {}",
                 to_string(required, 3), group_text(shape));
  }
  for (std::size_t d = shape.dimensions; d < 3; ++d) {
    if (required[d] == 1) continue;
    return fault(CL_INVALID_WORK_GROUP_SIZE,
                 "its reqd_work_group_size is {}, but the range has only {} dimensions",
                 to_string(required, 3), shape.dimensions);
  }
  return {};
}

Verdict group_too_large(const Shape& shape, const Kernel& kernel, const Device& device) {
  const std::uint64_t most = std::min(kernel.max_group_size, device.max_group_size);
  if (volume(shape.group) > most) {
    return fault(CL_INVALID_WORK_GROUP_SIZE, "a group of {} items is too large: {} allows {}{}",
                 group_text(shape), device.label, most,
                 most < device.max_group_size ? " for this kernel" : "");
  }
  for (std::size_t d = 0; d < 3; ++d) {
    if (shape.group[d] <= device.max_group_sides[d]) continue;
    return fault(CL_INVALID_WORK_ITEM_SIZE,
                 "a group of {} is too long in dimension {}: {} allows {}", group_text(shape), d,
                 device.label, device.max_group_sides[d]);
  }
  return {};
}

Verdict group_does_not_divide(const Shape& shape) {
  for (std::size_t d = 0; d < 3; ++d) {
    if (shape.items[d] % shape.group[d] == 0) continue;
    return fault(CL_INVALID_WORK_GROUP_SIZE, "the group size {} does not divide the range {}",
                 group_text(shape), to_string(shape.items, shape.dimensions));
  }
  return {};
}

Verdict range_too_large(const Shape& shape, const Device& device) {
  const std::string limit = broken_limit(shape, device.launch);
  if (limit.empty()) return {};
  return fault(CL_INVALID_GLOBAL_WORK_SIZE,
               "a range of {} is too large: one launch on {} holds at most {}",
               to_string(shape.items, shape.dimensions), device.label, limit);
}

Sides dividing_group(const Sides& items, std::uint64_t room, const Device& device) {
  Sides group{};
  for (std::size_t d = 0; d < 3; ++d) {
    group[d] = std::max<std::uint64_t>(1, std::min({room, device.max_group_sides[d], items[d]}));
    while (items[d] % group[d] != 0) --group[d];
    room /= group[d];
  }
  return group;
}

std::optional<std::string> too_slow_for_a_watchdog(std::string_view kernel, double seconds) {
  if (seconds <= watchdog_seconds) return {};
  return fmt::format(
      "kernel '{}' ran for {} in one launch. A GPU that drives a display has a watchdog, which "
      "ends a launch after about {}.",
      kernel, format_seconds(seconds), format_seconds(watchdog_seconds));
}

}  // namespace puzzler::check
