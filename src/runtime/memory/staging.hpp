// A ring of pinned host memory. A GPU reads it several times faster than ordinary memory, and in
// the background; but pinning is slow, so the ring is small and is kept.
#pragma once

#include <array>

#include "puzzler/list.hpp"
#include "runtime/batch/batch_plan.hpp"
#include "runtime/device/queue.hpp"

namespace puzzler::ocl {

class StagingRing {
 public:
  struct Slot {
    List<std::byte> own;  ///< Empty if the driver supplied the memory.
    MemoryHandle memory;
    std::span<std::byte> host;
    EventHandle transfer;  ///< The last one to use the slot.

    void wait();
  };

  /// Enough for the inputs and outputs of a stream.
  static constexpr std::size_t slot_count = std::size_t{2} * overlapped_batches;

  /// NVIDIA's driver takes 0.37 ms to supply each MiB of pinned memory, but a fifth of that to pin
  /// huge pages that it is given. That is for a driver that `pins_ours`.
  StagingRing(cl_context context, Queue& queue, bool pins_ours)
      : context_(context), queue_(queue), pins_ours_(pins_ours) {}
  StagingRing(const StagingRing&) = delete;
  StagingRing& operator=(const StagingRing&) = delete;
  ~StagingRing();

  /// Slot `index`, idle and with room for `bytes`.
  Slot& acquire(std::size_t index, std::size_t bytes);

  /// A stream has the ring to itself.
  bool streaming = false;
  /// The pieces sent since the last download. They take the slots in turn, so that none waits for
  /// the one before, and a solve that is repeated pins no more.
  std::size_t uploads = 0;

 private:
  void unpin(Slot& slot);

  cl_context context_;
  Queue& queue_;
  bool pins_ours_;
  std::array<Slot, slot_count> slots_;
};

}  // namespace puzzler::ocl
