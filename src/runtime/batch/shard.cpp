// Runs one thread for each device, fed by a ShardPlan.
#include <future>

#include "base/trace.hpp"
#include "layer/layer.hpp"
#include "puzzler/opencl.hpp"
#include "runtime/batch/shard_plan.hpp"

namespace puzzler {

std::optional<Part> Shard::next() {
  // The plan times a part from one call to the next, so its kernels must have run.
  if (std::exchange(has_part_, false)) device_->finish();
  const std::optional<Part> part = plan_->next(index_, now_seconds());
  has_part_ = part.has_value();
  return part;
}

void Devices::shard(std::uint64_t items, const std::function<void(Device&, Shard&)>& work) {
  // Debug mode may run an engine twice, and compares the two runs' downloads.
  ocl::ShardPlan plan(items, devices_.size(), layer::checking());
  const auto run = [&](std::size_t index) {
    try {
      const double start = now_seconds();
      Shard shard(plan, index, devices_[index]);
      work(devices_[index], shard);
      trace_host_span("shard", start);
    } catch (...) {
      plan.abandon();
      throw;
    }
  };

  std::vector<std::future<void>> others;  // Their destructors wait, should this thread throw.
  for (std::size_t index = 1; index < devices_.size(); ++index) {
    others.push_back(std::async(std::launch::async, run, index));
  }
  run(0);
  for (std::future<void>& other : others) other.get();

  if (plan.items_left() > 0) {
    fail(ErrorKind::launch,
         "shard() ended with {} of its {} items not done: call next() until it returns nothing",
         plan.items_left(), items);
  }
}

}  // namespace puzzler
