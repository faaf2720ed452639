// Debug mode puts a zone of known bytes on each side of a buffer, and poison inside it.
#pragma once

#include <optional>

#include "runtime/device/hardware.hpp"

namespace puzzler::ocl {

/// In bytes. The zones shrink, to nothing if need be, for a buffer near the device's size limit.
struct GuardLayout {
  GuardLayout(std::uint64_t bytes, const Hardware& hardware);

  std::uint64_t front;
  std::uint64_t data;
  std::uint64_t rear;

  [[nodiscard]] std::uint64_t total() const { return front + data + rear; }
};

class Guards {
 public:
  /// Lays out and fills `whole`, which must outlive this.
  Guards(cl_command_queue queue, cl_mem whole, const GuardLayout& layout);

  /// The sub-buffer between the zones.
  [[nodiscard]] cl_mem interior() const { return interior_.get(); }

  /// Where the nearest changed byte is, relative to the buffer's start, if any has changed.
  [[nodiscard]] std::optional<std::int64_t> find_damage() const;

 private:
  [[nodiscard]] std::vector<std::uint8_t> read(std::uint64_t offset, std::uint64_t bytes) const;

  cl_command_queue queue_;
  cl_mem whole_;
  GuardLayout layout_;
  std::span<const std::uint8_t> front_;
  std::span<const std::uint8_t> rear_;
  MemoryHandle interior_;
};

}  // namespace puzzler::ocl
