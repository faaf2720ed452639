#include "runtime/batch/shard_plan.hpp"

#include <algorithm>

#include "base/numbers.hpp"

namespace puzzler::ocl {

ShardPlan::ShardPlan(std::uint64_t items, std::size_t devices, bool repeatable)
    : items_(items), workers_(devices), equal_parts_(repeatable || devices == 1) {}

std::uint64_t ShardPlan::size_for(const Worker& worker) const {
  if (worker.items_per_second == 0) return divide_up(items_, 32 * workers_.size());
  double total_speed = 0;
  for (const Worker& other : workers_) {
    total_speed += other.items_per_second > 0 ? other.items_per_second : worker.items_per_second;
  }
  // Parts stop shrinking at 1/64 of the job's duration: smaller ones are mostly overhead.
  const std::uint64_t round = std::max((items_ - handed_out_) / 2, items_ / 64);
  return 1 + static_cast<std::uint64_t>(static_cast<double>(round) * worker.items_per_second /
                                        total_speed);
}

std::optional<Part> ShardPlan::next(std::size_t device, double now_seconds) {
  const std::lock_guard lock(mutex_);
  Worker& worker = workers_.at(device);
  if (abandoned_ || (equal_parts_ && worker.items > 0)) return std::nullopt;

  Part part{};
  if (equal_parts_) {
    const std::uint64_t each = divide_up(items_, workers_.size());
    part.first = std::min(items_, device * each);
    part.count = std::min(each, items_ - part.first);
  } else {
    worker.items_per_second =
        static_cast<double>(worker.items) / std::max(now_seconds - worker.started, 1e-9);
    part = {handed_out_, std::min(size_for(worker), items_ - handed_out_)};
  }
  if (part.count == 0) return std::nullopt;
  worker.items = part.count;
  worker.started = now_seconds;
  handed_out_ += part.count;
  return part;
}

void ShardPlan::abandon() {
  const std::lock_guard lock(mutex_);
  abandoned_ = true;
}

std::uint64_t ShardPlan::items_left() const {
  const std::lock_guard lock(mutex_);
  return items_ - handed_out_;
}

}  // namespace puzzler::ocl
