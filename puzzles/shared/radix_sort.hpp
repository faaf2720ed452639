// A sort for integer keys, several times faster than std::sort from a few hundred items up.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>

#include "puzzler/list.hpp"

namespace puzzler {

/// Stable, by `key(item)`, which is below 2^`key_bits`. There must be fewer than 2^32 items.
/// Returns the sorted items, which end up in either `items` or the equally long `spare`.
template <class T, class Key>
std::span<T> radix_sort(std::span<T> items, std::span<T> spare, unsigned key_bits, Key key) {
  constexpr unsigned widest_digit = 11;  // Its counters still fit the first-level cache.
  const unsigned digit_limit = items.size() < 1024 ? 8 : widest_digit;
  const unsigned passes = (key_bits + digit_limit - 1) / digit_limit;
  if (passes == 0) return items;
  const unsigned digit_bits = (key_bits + passes - 1) / passes;
  const std::uint32_t mask = (1U << digit_bits) - 1;

  std::array<std::uint32_t, 1U << widest_digit> all_places;
  const std::span places(all_places.data(), mask + 1);
  for (unsigned shift = 0; shift < key_bits; shift += digit_bits) {
    std::fill(places.begin(), places.end(), 0);
    for (const T& item : items) ++places[key(item) >> shift & mask];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const T item : items) spare[places[key(item) >> shift & mask]++] = item;
    std::swap(items, spare);
  }
  return items;
}

template <class T, class Key>
void radix_sort(List<T>& items, unsigned key_bits, Key key) {
  List<T> spare(items.size());
  if (radix_sort<T>(items, spare, key_bits, key).data() != items.data()) items.swap(spare);
}

/// For values spread evenly over 32 bits: the top 22 nearly order them, and insertion finishes.
inline void sort_scattered(List<std::uint32_t>& values) {
  const unsigned skipped = values.size() < (1U << 20) ? 10 : 0;
  radix_sort(values, 32 - skipped, [skipped](std::uint32_t value) { return value >> skipped; });
  for (auto at = values.begin(); (at = std::is_sorted_until(at, values.end())) != values.end();) {
    for (auto back = at; back != values.begin() && back[-1] > *back; --back)
      std::iter_swap(back - 1, back);
  }
}

}  // namespace puzzler
