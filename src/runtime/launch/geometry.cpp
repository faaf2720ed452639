#include "runtime/launch/geometry.hpp"

#include <bit>

#include "base/numbers.hpp"
#include "check/launch.hpp"

namespace puzzler::ocl {
namespace {

constexpr std::uint64_t usual_group_size = 256;
constexpr std::string_view declare_splittable =
    "If its groups are independent, make `LaunchRange range` its first parameter, index with "
    "item_index(range, d) and test in_range(range)";

Sides choose_group(const Launch& launch) {
  const Extent& items = launch.range.items;
  const check::Device& limits = launch.hardware().limits;
  const std::uint64_t most = std::min(usual_group_size, launch.kernel.limits.max_group_size);
  Sides group{1, 1, 1};
  if (launch.kernel.splittable) {
    for (std::size_t d = 0; d < items.dimensions; ++d) {
      // Few distinct shapes, because PoCL compiles again for each.
      const bool is_last = d + 1 == items.dimensions;
      group[d] = std::min({most / volume(group), limits.max_group_sides[d],
                           is_last ? unlimited : std::bit_ceil(items.sides[d])});
    }
    return group;
  }
  group = check::dividing_group(items.sides, most, limits);
  if (most / volume(group) >= 64 && volume(items.sides) > 10000) {
    launch.warn(
        fmt::format("the largest group that divides its range of {} is {}, which is slow.\n{}.",
                    to_string(items.sides, items.dimensions), to_string(group, items.dimensions),
                    declare_splittable));
  }
  return group;
}

Sides group_of(const Launch& launch) {
  const std::optional<Extent>& asked = launch.range.group;
  const std::optional<Sides>& required = launch.kernel.limits.required_group;
  if (!asked) return required ? *required : choose_group(launch);
  if (asked->dimensions != launch.range.items.dimensions) {
    launch.refuse("the range has {} dimensions but the group has {}", launch.range.items.dimensions,
                  asked->dimensions);
  }
  return asked->sides;
}

}  // namespace

Geometry plan_geometry(const Launch& launch) {
  const Extent& items = launch.range.items;
  if (volume(items.sides) > INT64_MAX) {
    launch.refuse("a range of {} has 2^63 items or more", to_string(items.sides, items.dimensions));
  }
  const check::Shape shape{items.dimensions, items.sides, group_of(launch)};
  const check::Device& limits = launch.hardware().limits;
  launch.require(check::wrong_group(shape, launch.kernel.limits));
  launch.require(check::group_too_large(shape, launch.kernel.limits, limits),
                 ". Ask Device::max_group_size.");
  const check::Verdict too_large = check::range_too_large(shape, limits);
  if (!launch.kernel.splittable) {
    if (const check::Verdict uneven = check::group_does_not_divide(shape))
      launch.refuse("{}.\n{}: the range is then rounded up.", uneven->reason, declare_splittable);
    if (too_large)
      launch.refuse("{}.\n{}: the launch is then split.", too_large->reason, declare_splittable);
  }

  Geometry geometry{shape.group, {}, !too_large};
  for (std::size_t d = 0; d < 3; ++d)
    geometry.groups[d] = divide_up(items.sides[d], shape.group[d]);
  return geometry;
}

}  // namespace puzzler::ocl
