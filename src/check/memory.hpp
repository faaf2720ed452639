// What can be wrong with making a buffer, or with either end of a transfer.
#pragma once

#include "check/finding.hpp"

namespace puzzler::check {

/// `request` says what is wanted, such as "the buffer needs 4096 bytes".
Verdict buffer_too_large(std::string_view request, std::uint64_t bytes, const Device& device);
/// `live` are the device's other buffers. The largest are listed.
Verdict device_full(std::string_view request, std::uint64_t bytes, std::vector<Buffer> live,
                    const Device& device);

/// An empty buffer, or a host pointer that is given or wanted but not both.
Verdict wrong_creation(std::uint64_t bytes, bool has_host_pointer, bool wants_host_pointer);
/// For a sub-buffer.
Verdict misaligned(std::uint64_t origin, std::uint64_t alignment_bytes);
/// For a fill.
Verdict wrong_pattern(std::uint64_t pattern_bytes, const Part& bytes);

/// A stretch of a buffer, counted in units of `unit_bytes`, and what is being done to it.
struct Access {
  std::string_view verb;  ///< "reading"
  Part part;
  std::uint64_t unit_bytes;
};

Verdict past_buffer(const Access& access, const Buffer& buffer);
/// `host_bytes` is the room from the host's pointer to the end of its array.
Verdict past_host(const Access& access, const Buffer& buffer, std::uint64_t host_bytes);
/// For a copy from `from` to `to` in one buffer.
Verdict overlap(const Part& to, std::uint64_t from, const Buffer& buffer);

}  // namespace puzzler::check
