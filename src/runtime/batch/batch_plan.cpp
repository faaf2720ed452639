#include "runtime/batch/batch_plan.hpp"

#include <algorithm>

#include "base/numbers.hpp"

namespace puzzler::ocl {
namespace {

// Large enough for the bus to run at full speed, and small enough to pin in a few milliseconds.
constexpr std::uint64_t preferred_bytes = std::uint64_t{16} << 20;

std::uint64_t items_within(std::uint64_t room, std::uint64_t fixed, std::uint64_t each) {
  if (fixed > room) return 0;
  return each == 0 ? unlimited : (room - fixed) / each;
}

}  // namespace

std::uint64_t BatchPlan::batches() const { return divide_up(items, items_per_batch); }

Part BatchPlan::batch(std::uint64_t index) const {
  const std::uint64_t first = index * items_per_batch;
  return {first, std::min(items_per_batch, items - first)};
}

std::optional<BatchPlan> plan_batches(const BatchCosts& costs, std::uint64_t max_buffer_bytes,
                                      std::uint64_t free_bytes) {
  const std::uint64_t item_bytes = saturating_sum(costs.input_bytes, costs.output_bytes);
  const std::uint64_t wanted =
      costs.wanted_per_batch > 0
          ? costs.wanted_per_batch
          : items_within(std::max(preferred_bytes, saturating_product(costs.extra_bytes, 4)), 0,
                         std::max(costs.input_bytes, costs.output_bytes));
  const std::uint64_t most =
      std::min({items_within(max_buffer_bytes, costs.extra_bytes, costs.input_bytes),
                items_within(max_buffer_bytes, 0, costs.output_bytes),
                std::max<std::uint64_t>(1, std::min(wanted, costs.items))});

  // Half of the free memory is left for the buffers that the kernels need besides.
  const std::uint64_t overlapped = std::min(
      most, items_within(free_bytes / 2 / overlapped_batches, costs.extra_bytes, item_bytes));
  if (overlapped > 0) return BatchPlan{costs.items, overlapped, overlapped_batches};
  if (most > 0 && items_within(free_bytes, costs.extra_bytes, item_bytes) > 0) {
    return BatchPlan{costs.items, 1, 1};
  }
  return std::nullopt;
}

}  // namespace puzzler::ocl
