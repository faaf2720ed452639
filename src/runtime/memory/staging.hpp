// A ring of pinned host memory. A GPU reads it several times faster than ordinary memory, and in
// the background; but pinning is slow, so the ring is small and is kept.
#pragma once

#include <array>

#include "runtime/batch/batch_plan.hpp"
#include "runtime/device/queue.hpp"

namespace puzzler::ocl {

class StagingRing {
 public:
  struct Slot {
    MemoryHandle memory;
    std::span<std::byte> host;
    EventHandle transfer;  ///< The last one to use the slot.

    void wait();
  };

  /// Enough for the inputs and outputs of a stream.
  static constexpr std::size_t slot_count = std::size_t{2} * overlapped_batches;

  StagingRing(cl_context context, Queue& queue) : context_(context), queue_(queue) {}
  StagingRing(const StagingRing&) = delete;
  StagingRing& operator=(const StagingRing&) = delete;
  ~StagingRing();

  /// Slot `index`, idle and with room for `bytes`.
  Slot& acquire(std::size_t index, std::size_t bytes);

  /// A stream has the ring to itself.
  bool streaming = false;

 private:
  void unpin(Slot& slot);

  cl_context context_;
  Queue& queue_;
  std::array<Slot, slot_count> slots_;
};

}  // namespace puzzler::ocl
