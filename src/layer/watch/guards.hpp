// A guarded buffer is a sub-buffer of a hidden one, with a zone of known bytes on each side.
#pragma once

#include <optional>
#include <span>

#include "check/contents.hpp"
#include "driver/api.hpp"

namespace puzzler::layer {

/// In bytes. The zones shrink, to nothing if need be, for a buffer near the device's size limit.
struct GuardLayout {
  GuardLayout(std::uint64_t bytes, std::uint64_t max_bytes, std::uint64_t alignment_bytes);

  std::uint64_t front;
  std::uint64_t data;
  std::uint64_t rear;

  [[nodiscard]] std::uint64_t total() const { return front + data + rear; }
};

class Guards {
 public:
  /// Makes the hidden buffer. Between the zones it has a copy of `contents`, or else the poison.
  Guards(cl_context context, cl_command_queue queue, cl_mem_flags flags, const GuardLayout& layout,
         const void* contents, const check::Poison& poison);

  [[nodiscard]] cl_mem whole() const { return whole_.get(); }
  [[nodiscard]] const GuardLayout& layout() const { return layout_; }

  /// Where the nearest changed byte is, relative to the buffer's start, if any has changed. The
  /// zones are then mended, so that the next kernel is not blamed.
  [[nodiscard]] std::optional<std::int64_t> find_damage(cl_command_queue queue) const;

  /// Moves the contents to the start of the hidden buffer, which then has no zone in front.
  void drop_front(cl_command_queue queue);

 private:
  void write(cl_command_queue queue, std::uint64_t offset, const void* from,
             std::size_t bytes) const;
  void write_zones(cl_command_queue queue) const;

  ocl::MemoryHandle whole_;
  GuardLayout layout_;
  std::span<const std::uint8_t> front_;
  std::span<const std::uint8_t> rear_;
};

/// Waits for the bytes.
std::vector<std::uint8_t> read_bytes(cl_command_queue queue, cl_mem memory, Part bytes);

}  // namespace puzzler::layer
