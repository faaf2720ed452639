#include "runtime/launch/geometry.hpp"

#include <bit>

#include "base/numbers.hpp"
#include "runtime/memory/allocation.hpp"

namespace puzzler::ocl {
namespace {

constexpr std::uint64_t usual_group_size = 256;
constexpr std::string_view declare_splittable =
    "If its groups are independent, make `LaunchRange range` its first parameter, index with "
    "item_index(range, d) and test in_range(range)";

Sides choose_group(const Launch& launch) {
  const Extent& items = launch.range.items;
  Sides group{1, 1, 1};
  std::uint64_t room = std::min(usual_group_size, launch.kernel.max_group_size);
  for (std::size_t d = 0; d < items.dimensions; ++d) {
    std::uint64_t side = std::min(room, launch.hardware().max_group_sides[d]);
    if (!launch.kernel.splittable) {
      while (items.sides[d] % side != 0) --side;
    } else if (d + 1 < items.dimensions && items.sides[d] < side) {
      // Few distinct shapes, because PoCL compiles again for each.
      side = std::min(side, std::bit_ceil(items.sides[d]));
    }
    group[d] = side;
    room /= side;
  }
  if (!launch.kernel.splittable && room >= 64 && volume(items.sides) > 10000) {
    launch.warn(
        fmt::format("the largest group that divides its range of {} is {}, which is slow.\n{}.",
                    to_string(items.sides, items.dimensions), to_string(group, items.dimensions),
                    declare_splittable));
  }
  return group;
}

Sides group_of(const Launch& launch) {
  const std::optional<Extent>& asked = launch.range.group;
  const std::optional<Sides>& required = launch.kernel.required_group;
  if (!asked) return required ? *required : choose_group(launch);
  if (asked->dimensions != launch.range.items.dimensions) {
    launch.refuse("the range has {} dimensions but the group has {}", launch.range.items.dimensions,
                  asked->dimensions);
  }
  if (required && asked->sides != *required) {
    launch.refuse("its reqd_work_group_size is {}, but the group is {}", to_string(*required, 3),
                  to_string(asked->sides, asked->dimensions));
  }
  return asked->sides;
}

void check_group(const Launch& launch, const Sides& group) {
  const Hardware& hardware = launch.hardware();
  const Extent& items = launch.range.items;
  const auto shape = [&] { return to_string(group, items.dimensions); };
  if (volume(group) == 0) launch.refuse("a group of {} is empty", shape());
  if (volume(group) > launch.kernel.max_group_size) {
    launch.refuse("a group of {} items is too large: {} allows {}{}. Ask Device::max_group_size.",
                  shape(), hardware.label(), launch.kernel.max_group_size,
                  launch.kernel.max_group_size < hardware.max_group_size ? " for this kernel" : "");
  }
  for (std::size_t d = 0; d < 3; ++d) {
    if (d >= items.dimensions && group[d] != 1) {
      launch.refuse("its reqd_work_group_size is {}, but the range has only {} dimensions",
                    to_string(group, 3), items.dimensions);
    }
    if (group[d] > hardware.max_group_sides[d]) {
      launch.refuse("a group of {} is too long in dimension {}: {} allows {}", shape(), d,
                    hardware.label(), hardware.max_group_sides[d]);
    }
    if (!launch.kernel.splittable && items.sides[d] % group[d] != 0) {
      launch.refuse(
          "the group size {} does not divide the range {}.\n{}: the range is then rounded up.",
          shape(), to_string(items.sides, items.dimensions), declare_splittable);
    }
  }
}

/// The limit that one launch of the whole range would break, or "".
std::string broken_limit(const Geometry& geometry, const LaunchLimits& limits) {
  for (std::size_t d = 0; d < 3; ++d) {
    if (geometry.groups[d] > limits.items_per_side / geometry.group[d]) {
      return fmt::format("{} items in one dimension, since ids may be 32 bits wide",
                         limits.items_per_side);
    }
    if (geometry.groups[d] > limits.groups_per_side[d]) {
      return fmt::format("{} groups in dimension {}, and this has {}", limits.groups_per_side[d], d,
                         geometry.groups[d]);
    }
  }
  if (volume(geometry.groups) > limits.groups) return fmt::format("{} groups", limits.groups);
  if (volume(geometry.groups) > limits.items / volume(geometry.group)) {
    return fmt::format("{} items", limits.items);
  }
  return {};
}

}  // namespace

Geometry plan_geometry(const Launch& launch) {
  const Extent& items = launch.range.items;
  if (volume(items.sides) > INT64_MAX) {
    launch.refuse("a range of {} has 2^63 items or more", to_string(items.sides, items.dimensions));
  }
  Geometry geometry{group_of(launch), {}, true};
  check_group(launch, geometry.group);
  for (std::size_t d = 0; d < 3; ++d)
    geometry.groups[d] = divide_up(items.sides[d], geometry.group[d]);

  const std::string limit = broken_limit(geometry, launch.hardware().launch);
  geometry.fits_one_launch = limit.empty();
  if (!geometry.fits_one_launch && !launch.kernel.splittable) {
    launch.refuse(
        "a range of {} is too large: one launch on {} holds at most {}.\n{}: the launch is then "
        "split.",
        to_string(items.sides, items.dimensions), launch.hardware().label(), limit,
        declare_splittable);
  }
  return geometry;
}

}  // namespace puzzler::ocl
