// Every engine returns the earliest try that succeeds, so a search does the same work each time.
#pragma once

#include <atomic>
#include <cstdint>

namespace puzzler::mining {

class Earliest {
 public:
  void offer(std::uint64_t attempt) {
    std::uint64_t known = attempt_;
    while (attempt < known && !attempt_.compare_exchange_weak(known, attempt)) {
    }
  }

  [[nodiscard]] bool found_before(std::uint64_t attempt) const { return attempt_ < attempt; }
  [[nodiscard]] std::uint64_t attempt() const { return attempt_; }

 private:
  std::atomic<std::uint64_t> attempt_ = UINT64_MAX;
};

}  // namespace puzzler::mining
