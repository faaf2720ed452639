// Sizes of buffers and launches. They are 64-bit, and their products are checked.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>

namespace puzzler {

namespace detail {
[[noreturn]] void refuse_negative_size(std::int64_t size);

template <std::integral T>
std::uint64_t to_size(T size) {
  if constexpr (std::is_signed_v<T>) {
    if (size < 0) refuse_negative_size(size);
  }
  return static_cast<std::uint64_t>(size);
}
}  // namespace detail

/// A size in one to three dimensions: `n`, or `{width, height}`.
struct Extent {
  template <std::integral X>
  Extent(X x)
      : sides{detail::to_size(x), 1, 1},
        dimensions(1),
        may_have_wrapped(std::same_as<X, unsigned>) {}
  Extent(std::integral auto x, std::integral auto y)
      : sides{detail::to_size(x), detail::to_size(y), 1}, dimensions(2) {}
  Extent(std::integral auto x, std::integral auto y, std::integral auto z)
      : sides{detail::to_size(x), detail::to_size(y), detail::to_size(z)}, dimensions(3) {}

  std::array<std::uint64_t, 3> sides;
  unsigned dimensions;
  /// The caller worked the size out in 32 bits.
  bool may_have_wrapped = false;
};

/// The work-items of a launch: `n`, `{width, height}`, or `Range(n).in_groups_of(64)`.
struct Range {
  template <std::integral... Sides>
  Range(Sides... sides) : items(sides...) {}
  Range(const Extent& items) : items(items) {}

  /// Fixes the shape of a work-group. Otherwise puzzler chooses one.
  [[nodiscard]] Range in_groups_of(std::integral auto... sides) const {
    Range grouped = *this;
    grouped.group = Extent(sides...);
    return grouped;
  }

  Extent items;
  std::optional<Extent> group;
};

/// `count` consecutive items of a larger job, starting at `first`.
struct Part {
  std::uint64_t first;
  std::uint64_t count;
};

}  // namespace puzzler
