#include "check/memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "check/codes.hpp"

namespace puzzler::check {
namespace {

std::string_view unit_of(const Access& access, const Buffer& buffer) {
  return access.unit_bytes == 1 && buffer.element != "uchar" && buffer.element != "char"
             ? "byte"
             : "element";
}

}  // namespace

Verdict buffer_too_large(std::string_view request, std::uint64_t bytes, const Device& device) {
  if (bytes <= device.max_buffer_bytes) return {};
  return Fault{CL_INVALID_BUFFER_SIZE,
               fmt::format("{}, but one buffer on {} can hold at most {}", request, device.label,
                           format_bytes(device.max_buffer_bytes))};
}

Verdict device_full(std::string_view request, std::uint64_t bytes, std::vector<Buffer> live,
                    const Device& device) {
  std::uint64_t free = device.global_bytes;
  for (const Buffer& buffer : live) free -= std::min(free, buffer.bytes);
  if (bytes <= free) return {};

  constexpr std::size_t shown = 10;
  std::sort(live.begin(), live.end(), [](const Buffer& a, const Buffer& b) {
    return a.bytes != b.bytes ? a.bytes > b.bytes : a.name < b.name;
  });
  std::string reason =
      fmt::format("{}, but {} has only {} free of its {}. These buffers hold the rest:", request,
                  device.label, format_bytes(free), format_size(device.global_bytes));
  for (std::size_t i = 0; i < std::min(shown, live.size()); ++i)
    reason += fmt::format("\n  {:>10}  {}", format_size(live[i].bytes), live[i].describe());
  if (live.size() > shown) reason += fmt::format("\n  and {} more", live.size() - shown);
  return Fault{CL_MEM_OBJECT_ALLOCATION_FAILURE, reason};
}

Verdict wrong_creation(std::uint64_t bytes, bool has_host_pointer, bool wants_host_pointer) {
  if (bytes == 0) return Fault{CL_INVALID_BUFFER_SIZE, "a buffer cannot have 0 bytes"};
  if (has_host_pointer == wants_host_pointer) return {};
  return Fault{CL_INVALID_HOST_PTR,
               has_host_pointer
                   ? "a host pointer needs CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR in the flags"
                   : "the flags ask for a host pointer, but it is NULL"};
}

Verdict misaligned(std::uint64_t origin, std::uint64_t alignment_bytes) {
  if (origin % alignment_bytes == 0) return {};
  return Fault{CL_MISALIGNED_SUB_BUFFER_OFFSET,
               fmt::format("it starts at byte {}, but the device needs a multiple of {}", origin,
                           alignment_bytes)};
}

Verdict wrong_pattern(std::uint64_t pattern_bytes, const Part& bytes) {
  if (std::has_single_bit(pattern_bytes) && pattern_bytes <= 128 &&
      (bytes.first | bytes.count) % pattern_bytes == 0) {
    return {};
  }
  return Fault{CL_INVALID_VALUE,
               fmt::format("the pattern's size, {}, must be a power of two up to 128 that divides "
                           "the offset, {}, and the size, {}",
                           pattern_bytes, bytes.first, bytes.count)};
}

Verdict past_buffer(const Access& access, const Buffer& buffer) {
  const auto [first, count] = access.part;
  const std::uint64_t room = buffer.bytes / access.unit_bytes;
  if (first <= room && count <= room - first) return {};
  return Fault{
      CL_INVALID_VALUE,
      fmt::format("{0} {1} {2}s from {2} {3} runs past the end of {4}, which has {5}", access.verb,
                  count, unit_of(access, buffer), first, buffer.describe(), room)};
}

Verdict past_host(const Access& access, const Buffer& buffer, std::uint64_t host_bytes) {
  const std::uint64_t room = host_bytes / access.unit_bytes;
  if (access.part.count <= room) return {};
  return Fault{
      CL_INVALID_VALUE,
      fmt::format("{} {} {}s of {} runs past the end of the host array, which has {}", access.verb,
                  access.part.count, unit_of(access, buffer), buffer.describe(), room)};
}

Verdict overlap(const Part& to, std::uint64_t from, const Buffer& buffer) {
  if (from >= to.first + to.count || to.first >= from + to.count) return {};
  return Fault{CL_MEM_COPY_OVERLAP,
               fmt::format("the two ends of a copy within {} overlap", buffer.describe())};
}

}  // namespace puzzler::check
