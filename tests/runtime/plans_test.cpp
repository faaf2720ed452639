// The split, batch and shard plans, for jobs far too large to run.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "base/numbers.hpp"
#include "runtime/batch/batch_plan.hpp"
#include "runtime/batch/shard_plan.hpp"
#include "runtime/launch/split_plan.hpp"

namespace puzzler::ocl {
namespace {

std::uint64_t between(std::uint64_t least, std::uint64_t most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

/// From 1 to 2^bits, with every magnitude equally likely.
std::uint64_t up_to_bits(unsigned bits) {
  const std::uint64_t top = std::uint64_t{1} << between(0, bits);
  return between(top / 2 + 1, top);
}

bool overlap(const Piece& a, const Piece& b) {
  for (std::size_t d = 0; d < 3; ++d) {
    if (a.first[d] + a.groups[d] <= b.first[d] || b.first[d] + b.groups[d] <= a.first[d])
      return false;
  }
  return true;
}

RC_GTEST_PROP(SplitPlan, RunsEachGroupOnceWithinTheLimits, ()) {
  const Sides shape{up_to_bits(4), up_to_bits(2), up_to_bits(2)};
  Sides groups{};
  LaunchLimits limits{0xffffffff, {}, 0x7fffffff, 0};
  std::uint64_t room = (std::uint64_t{1} << 40) / volume(shape);
  for (std::size_t d = 0; d < 3; ++d) {
    groups[d] = std::min(room, up_to_bits(40));
    room /= groups[d];
    limits.groups_per_side[d] = divide_up(groups[d], between(1, 4));
  }
  limits.items = divide_up(volume(groups), between(1, 20)) * volume(shape) + between(0, 3);

  SplitPlan plan(groups, shape, limits);
  std::vector<Piece> pieces;
  std::uint64_t covered = 0;
  while (!plan.done()) {
    const std::uint64_t allowed = divide_up(volume(groups), 1 + pieces.size() * 7 % 20);
    const Piece piece = plan.next(allowed).value();
    RC_ASSERT(volume(piece.groups) >= 1U);
    RC_ASSERT(volume(piece.groups) <= std::min(allowed, limits.groups));
    RC_ASSERT(volume(piece.groups) * volume(shape) <= limits.items);
    for (std::size_t d = 0; d < 3; ++d) {
      RC_ASSERT(piece.first[d] + piece.groups[d] <= groups[d]);
      RC_ASSERT(piece.groups[d] <= limits.groups_per_side[d]);
      RC_ASSERT(piece.groups[d] * shape[d] <= limits.items_per_side);
    }
    RC_ASSERT(std::none_of(pieces.begin(), pieces.end(),
                           [&](const Piece& p) { return overlap(p, piece); }));
    pieces.push_back(piece);
    covered += volume(piece.groups);
  }
  RC_ASSERT(covered == volume(groups));
}

RC_GTEST_PROP(SplitPlan, LeavesNoSliver, ()) {
  const std::uint64_t allowed = up_to_bits(24);
  const std::uint64_t total = allowed + between(0, 50 * allowed);
  SplitPlan plan({total, 1, 1}, {256, 1, 1}, {unlimited, {unlimited, 1, 1}, unlimited, unlimited});
  while (const auto piece = plan.next(allowed)) RC_ASSERT(2 * piece->groups[0] >= allowed);
}

RC_GTEST_PROP(BatchPlan, TilesTheJobWithinTheMemory, ()) {
  const BatchCosts costs{up_to_bits(40), up_to_bits(22) - 1, up_to_bits(22) - 1,
                         up_to_bits(22) - 1};
  const std::uint64_t max_buffer = up_to_bits(36);
  const std::uint64_t free = up_to_bits(38);
  const auto fits = [&](std::uint64_t items, std::uint64_t copies) {
    const std::uint64_t in = items * costs.input_bytes + costs.extra_bytes;
    const std::uint64_t out = items * costs.output_bytes;
    return in <= max_buffer && out <= max_buffer && copies * (in + out) <= free;
  };

  const std::optional<BatchPlan> plan = plan_batches(costs, max_buffer, free);
  RC_ASSERT(plan.has_value() == fits(1, 1));
  if (!plan) return;
  RC_ASSERT(fits(plan->items_per_batch, plan->in_flight));
  RC_ASSERT(plan->batch(0).first == 0U);
  const std::uint64_t index = between(0, plan->batches() - 1);
  for (const std::uint64_t i : {index, plan->batches() - 1}) {
    const Part batch = plan->batch(i);
    RC_ASSERT(batch.count >= 1U);
    RC_ASSERT(batch.count <= plan->items_per_batch);
    RC_ASSERT(batch.first + batch.count ==
              (i + 1 < plan->batches() ? plan->batch(i + 1).first : costs.items));
  }
}

/// Plays a plan out on devices of the given speeds, checks that its parts tile the job, and returns
/// the time at which the last device finishes.
double simulate(std::uint64_t items, const std::vector<double>& speeds, bool repeatable) {
  ShardPlan plan(items, speeds.size(), repeatable);
  std::vector<double> free_at(speeds.size(), 0);
  std::uint64_t next_item = 0;
  double finish = 0;
  for (std::size_t stopped = 0; stopped < speeds.size();) {
    const std::size_t device = std::min_element(free_at.begin(), free_at.end()) - free_at.begin();
    if (const std::optional<Part> part = plan.next(device, free_at[device])) {
      RC_ASSERT(part->first == next_item);
      RC_ASSERT(part->count > 0U);
      next_item += part->count;
      free_at[device] += static_cast<double>(part->count) / speeds[device];
      finish = std::max(finish, free_at[device]);
    } else {
      free_at[device] = INFINITY;
      ++stopped;
    }
  }
  RC_ASSERT(next_item == items);
  RC_ASSERT(plan.items_left() == 0U);
  return finish;
}

RC_GTEST_PROP(ShardPlan, HandsOutEachItemOnce, (bool repeatable)) {
  std::vector<double> speeds(between(1, 8));
  for (double& speed : speeds) speed = static_cast<double>(up_to_bits(10));
  simulate(up_to_bits(40) - 1, speeds, repeatable);
}

RC_GTEST_PROP(ShardPlan, SharesBySpeed, ()) {
  std::vector<double> speeds(between(2, 4));
  double total_speed = 0;
  for (double& speed : speeds) total_speed += speed = static_cast<double>(between(1, 20));
  const std::uint64_t items = 100000 + up_to_bits(40);
  RC_ASSERT(simulate(items, speeds, false) < 1.1 * static_cast<double>(items) / total_speed);
}

}  // namespace
}  // namespace puzzler::ocl
