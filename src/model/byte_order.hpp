// Files hold numbers with the most significant byte first.
#pragma once

#include <endian.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace puzzler {

/// Copies `count` numbers of `width` bytes between host order and file order, in either direction.
/// `to` may equal `from`.
template <std::size_t width>
void copy_swapped(std::byte* to, const std::byte* from, std::size_t count) {
  static_assert(width == 1 || width == 4 || width == 8);
  for (std::size_t i = 0; i < count; ++i) {
    std::conditional_t<width == 8, std::uint64_t, std::uint32_t> number = 0;
    std::memcpy(&number, from + i * width, width);
    if constexpr (width == 4) number = htobe32(number);
    if constexpr (width == 8) number = htobe64(number);
    std::memcpy(to + i * width, &number, width);
  }
}

}  // namespace puzzler
