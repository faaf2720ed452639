// What the bytes in and around a buffer say of the kernels that used it.
#pragma once

#include <span>

#include "check/finding.hpp"

namespace puzzler::check {

/// A buffer, as one parameter of a kernel.
struct Use {
  std::string kernel;
  std::string parameter;
  Buffer buffer;
};

/// `byte` counts from the buffer's start.
Finding stray_write(const Use& use, std::int64_t byte);
/// The first change is somewhere in `bytes`.
Finding read_only_write(const Use& use, Part bytes);

/// Repeated, it fills a fresh buffer.
using Poison = std::array<std::uint8_t, 8>;

/// The runs of whole elements in `data` that are still poison, counted in elements of the buffer.
/// `offset` is the byte of the buffer at which `data` starts.
std::vector<Part> poisoned_runs(std::span<const std::byte> data, std::uint64_t offset,
                                std::uint64_t element_bytes, const Poison& poison);

/// Those of `runs` that real data would hardly match by chance. `downloaded` are the elements that
/// were searched, and `searched_so_far` counts those of every download up to this one.
std::vector<Part> beyond_chance(const std::vector<Part>& runs, Part downloaded,
                                std::uint64_t element_bytes, std::uint64_t searched_so_far);

/// The elements that are in both.
std::vector<Part> common_runs(const std::vector<Part>& a, const std::vector<Part>& b);

Finding never_written(const std::vector<Part>& runs, std::uint64_t elements_downloaded,
                      const Buffer& buffer);

}  // namespace puzzler::check
