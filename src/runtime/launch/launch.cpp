// Sends a checked launch to the device, in pieces if it is large or slow.
#include "runtime/launch/launch.hpp"

#include "base/numbers.hpp"
#include "runtime/device/runtime.hpp"
#include "runtime/launch/arguments.hpp"
#include "runtime/launch/geometry.hpp"
#include "runtime/launch/split_plan.hpp"

namespace puzzler {
namespace ocl {
namespace {

// Display watchdogs allow about two seconds. The margin is for groups of uneven cost.
constexpr double seconds_per_piece = 0.1;
constexpr std::uint64_t max_growth = 32;
constexpr std::uint64_t resident_items_per_unit = 2048;

/// The prelude's LaunchRange.
struct RangeArgument {
  Sides first_group;
  Sides groups;
  Sides items;
};

std::string describe(const Launch& launch, const Geometry& geometry, const Piece& piece) {
  const unsigned dimensions = launch.range.items.dimensions;
  std::string text =
      fmt::format("{} items in groups of {}", to_string(launch.range.items.sides, dimensions),
                  to_string(geometry.group, dimensions));
  if (piece.groups != geometry.groups) {
    text += fmt::format(", a piece of {} groups from group {}", to_string(piece.groups, dimensions),
                        to_string(piece.first, dimensions));
  }
  return fmt::format("{}; {}", text, describe_arguments(launch));
}

void enqueue_piece(const Launch& launch, const Geometry& geometry, const Piece& piece) {
  cl_kernel kernel = launch.kernel.handle.get();
  if (launch.kernel.splittable) {
    const RangeArgument range{piece.first, geometry.groups, launch.range.items.sides};
    check(clSetKernelArg(kernel, 0, sizeof range, &range), "clSetKernelArg");
  }
  std::array<std::size_t, 3> global{};
  std::array<std::size_t, 3> local{};
  for (std::size_t d = 0; d < 3; ++d) {
    local[d] = geometry.group[d];
    global[d] = piece.groups[d] * local[d];
  }
  bool is_last = true;
  for (std::size_t d = 0; d < 3; ++d)
    is_last = is_last && piece.first[d] + piece.groups[d] == geometry.groups[d];
  const layer::Piece place{piece.first, geometry.groups, launch.range.items.sides, is_last};
  const auto description = [&] { return describe(launch, geometry, piece); };
  const auto enqueue = [&](cl_command_queue queue, cl_event* event) {
    return clEnqueueNDRangeKernel(queue, kernel, launch.range.items.dimensions, nullptr,
                                  global.data(), local.data(), 0, nullptr, event);
  };
  // By reference, which saves std::function an allocation.
  launch.program.context().queue.submit(
      "clEnqueueNDRangeKernel",
      {launch.kernel.name, launch.site, std::ref(description), nullptr, &place}, false,
      std::ref(enqueue));
}

/// Nothing says how slow a kernel is but running it. So a large launch begins with enough groups to
/// fill the device twice, and each piece's duration sizes the next.
void enqueue_paced(const Launch& launch, const Geometry& geometry) {
  const std::uint64_t total = volume(geometry.groups);
  const std::uint64_t least = std::uint64_t{2} * launch.hardware().info.compute_units *
                              divide_up(resident_items_per_unit, volume(geometry.group));
  Pace& pace = launch.kernel.pace;
  const bool is_familiar = total <= pace.total_groups && 2 * total > pace.total_groups;
  std::uint64_t allowed = is_familiar ? pace.groups_per_launch : least;
  // Pieces are cut evenly, so can be as small as half of what is allowed.
  if (geometry.fits_one_launch && total <= 2 * allowed) {
    return enqueue_piece(launch, geometry, {{0, 0, 0}, geometry.groups});
  }

  if (!launch.kernel.doubt.empty()) launch.warn(launch.kernel.doubt);
  Queue& queue = launch.program.context().queue;
  queue.finish();
  SplitPlan plan(geometry.groups, geometry.group, launch.hardware().limits.launch);
  while (const std::optional<Piece> piece = plan.next(allowed)) {
    const double start = now_seconds();
    enqueue_piece(launch, geometry, *piece);
    if (plan.done()) break;
    queue.finish();
    const double groups_per_second =
        static_cast<double>(volume(piece->groups)) / std::max(now_seconds() - start, 1e-6);
    pace = {total,
            std::max(least, static_cast<std::uint64_t>(groups_per_second * seconds_per_piece))};
    allowed = std::min(pace.groups_per_launch, allowed * max_growth);
  }
}

void enqueue_all(const Launch& launch, const Geometry& geometry) {
  // PoCL miscounts the users of a kernel that two devices run at once over different ranges, and
  // aborts. Its devices share one pool of threads, so they lose little by taking turns.
  static std::mutex pocl_turn;
  std::unique_lock turn(pocl_turn, std::defer_lock);
  if (launch.hardware().is_pocl && several_pocl_devices_open()) turn.lock();

  if (launch.kernel.splittable) {
    enqueue_paced(launch, geometry);
  } else {
    enqueue_piece(launch, geometry, {{0, 0, 0}, geometry.groups});
  }
  if (turn) launch.program.context().queue.finish();
}

/// It is no finding, since the items in range may never come to that barrier either. But it
/// explains one: PoCL runs the items that returned, so they seem to ignore their test.
void enqueue_with_warning(const Launch& launch, const Geometry& geometry) {
  const Extent& items = launch.range.items;
  const std::string warning = fmt::format(
      "its range of {} is rounded up to whole groups of {}, and the extra items return early or "
      "branch past a barrier:{}\n  Every item of a group must reach the same barriers. Keep them "
      "running, and skip only their loads and stores.",
      to_string(items.sides, items.dimensions), to_string(geometry.group, items.dimensions),
      launch.kernel.skipped_barrier);
  if (!layer::checking()) launch.warn(warning);  // First, in case it crashes.
  try {
    enqueue_all(launch, geometry);
  } catch (const Error& error) {
    const bool is_named = std::string_view(error.what()).find("reached a barrier") != warning.npos;
    if (error.kind() != ErrorKind::debug || is_named) throw;
    fail(ErrorKind::debug, "{}\nThe likely cause is that {}", error.what(), warning);
  }
  launch.warn(warning);
}

bool may_skip_a_barrier(const Launch& launch, const Geometry& geometry) {
  return !launch.kernel.skipped_barrier.empty() &&
         volume(geometry.groups) * volume(geometry.group) > volume(launch.range.items.sides);
}

}  // namespace
}  // namespace ocl

void Device::launch_kernel(Name kernel, const Range& range,
                           std::span<const detail::Argument> arguments) {
  const std::lock_guard lock(program_->context().mutex);
  const ocl::Launch launch{*program_, program_->kernel(kernel), kernel.site, range, arguments};
  if (!launch.kernel.fault.empty()) launch.refuse("{}", launch.kernel.fault);
  const layer::Label label{kernel.text, kernel.site};
  const layer::Labelled labelled(label);
  ocl::bind_arguments(launch);
  if (ocl::volume(range.items.sides) == 0) return;
  const ocl::Geometry geometry = ocl::plan_geometry(launch);
  if (ocl::may_skip_a_barrier(launch, geometry)) return ocl::enqueue_with_warning(launch, geometry);
  ocl::enqueue_all(launch, geometry);
}

}  // namespace puzzler
