#include "check/contents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace puzzler::check {
namespace {

Finding wrote(Kind kind, const Use& use, std::string_view how, std::string_view where) {
  return {kind,
          fmt::format("kernel '{}' wrote {} {}, first {}", use.kernel, how, use.buffer.describe(),
                      where),
          use.kernel, use.buffer.name};
}

std::string element_at(const Use& use, std::int64_t byte) {
  const auto size = static_cast<std::int64_t>(use.buffer.element_bytes);
  if (use.buffer.element == "bytes") return fmt::format("byte {} of {}", byte, use.parameter);
  return fmt::format("{}[{}]", use.parameter, byte >= 0 ? byte / size : (byte + 1) / size - 1);
}

/// Whether any of the eight bytes at `data` equals its twin in `poison`.
bool any_byte_matches(const std::byte* data, const Poison& poison) {
  std::uint64_t word = 0;
  std::uint64_t twin = 0;
  std::memcpy(&word, data, sizeof word);
  std::memcpy(&twin, poison.data(), sizeof twin);
  const std::uint64_t difference = word ^ twin;
  return ((difference - 0x0101010101010101) & ~difference & 0x8080808080808080) != 0;
}

}  // namespace

Finding stray_write(const Use& use, std::int64_t byte) {
  Finding found =
      wrote(Kind::out_of_bounds, use, byte < 0 ? "before the start of" : "past the end of",
            "at " + element_at(use, byte));
  found.message += "\n  --sanitize names the line.";
  if (byte >= 0)
    found.message +=
        " If a test should have stopped that item, look for a return before a barrier.";
  return found;
}

Finding read_only_write(const Use& use, Part bytes) {
  const std::string first = element_at(use, bytes.first);
  const std::string last = element_at(use, bytes.first + bytes.count - 1);
  return wrote(Kind::read_only, use, "to the read-only",
               first == last ? "at " + first : fmt::format("between {} and {}", first, last));
}

std::vector<Part> poisoned_runs(std::span<const std::byte> data, std::uint64_t offset,
                                std::uint64_t element_bytes, const Poison& poison) {
  const auto matches = [&](std::uint64_t at) {
    return data[at] == std::byte{poison[(offset + at) % poison.size()]};
  };
  std::vector<Part> runs;
  for (std::uint64_t at = 0; at < data.size(); ++at) {
    if ((offset + at) % poison.size() == 0) {
      while (at + poison.size() < data.size() && !any_byte_matches(&data[at], poison))
        at += poison.size();
    }
    if (!matches(at)) continue;
    const std::uint64_t start = at;
    while (at < data.size() && matches(at)) ++at;
    if (at - start < element_bytes) continue;
    const std::uint64_t first = divide_up(offset + start, element_bytes);
    const std::uint64_t end = (offset + at) / element_bytes;
    if (first < end) runs.push_back({first, end - first});
  }
  return runs;
}

// Random data matches b bytes of poison at one place in 2^8b. Eight bytes are proof anywhere. Four
// are proof at either end of a download, or while few places have been searched, or when far more
// match than chance would give. A program that downloads nothing but random words then has about
// one chance in 4,000 of a false alarm, however long it runs.
std::vector<Part> beyond_chance(const std::vector<Part>& runs, Part downloaded,
                                std::uint64_t element_bytes, std::uint64_t searched_so_far) {
  std::vector<Part> kept;
  std::copy_if(runs.begin(), runs.end(), std::back_inserter(kept),
               [&](Part run) { return run.count * element_bytes >= 4; });
  const auto is_proof = [&](Part run) {
    return run.count * element_bytes >= 8 || run.first == downloaded.first ||
           run.first + run.count == downloaded.first + downloaded.count;
  };
  const bool proved = searched_so_far <= 1 << 20 || kept.size() >= 8 + (downloaded.count >> 30) ||
                      std::any_of(kept.begin(), kept.end(), is_proof);
  return proved ? kept : std::vector<Part>{};
}

std::vector<Part> common_runs(const std::vector<Part>& a, const std::vector<Part>& b) {
  std::vector<Part> both;
  for (auto i = a.begin(), j = b.begin(); i != a.end() && j != b.end();) {
    const std::uint64_t first = std::max(i->first, j->first);
    const std::uint64_t end = std::min(i->first + i->count, j->first + j->count);
    if (first < end) both.push_back({first, end - first});
    ++(i->first + i->count == end ? i : j);
  }
  return both;
}

Finding never_written(const std::vector<Part>& runs, std::uint64_t elements_downloaded,
                      const Buffer& buffer) {
  std::uint64_t count = 0;
  for (const Part& run : runs) count += run.count;
  return {Kind::uninitialised,
          fmt::format("{1} of the {2} {0}s downloaded from {3} were never written (or were copied "
                      "from memory that never was), first at {0} {4}",
                      buffer.element == "bytes" ? "byte" : "element", count, elements_downloaded,
                      buffer.describe(), runs.front().first),
          "", buffer.name};
}

}  // namespace puzzler::check
