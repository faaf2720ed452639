// Deals a job out among devices by their measured speed. Pure arithmetic: callers give the time.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "puzzler/range.hpp"

namespace puzzler::ocl {

/// Each device first gets a small part, to be timed by. From then on it gets half of its fair share
/// of what is left, so the parts shrink and the devices finish together. Safe from any thread.
class ShardPlan {
 public:
  /// A `repeatable` plan ignores speed, and gives each device one equal part.
  ShardPlan(std::uint64_t items, std::size_t devices, bool repeatable);

  /// Called when `device` has finished its last part, if it had one.
  std::optional<Part> next(std::size_t device, double now_seconds);

  /// Hands out nothing more.
  void abandon();
  [[nodiscard]] std::uint64_t items_left() const;

 private:
  struct Worker {
    std::uint64_t items = 0;  ///< In its current part.
    double started = 0;
    double items_per_second = 0;
  };

  [[nodiscard]] std::uint64_t size_for(const Worker& worker) const;

  mutable std::mutex mutex_;
  std::uint64_t items_;
  std::uint64_t handed_out_ = 0;
  std::vector<Worker> workers_;
  bool equal_parts_;
  bool abandoned_ = false;
};

}  // namespace puzzler::ocl
