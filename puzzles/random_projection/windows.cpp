#include "puzzles/random_projection/windows.hpp"

#include <algorithm>

#include "puzzler/error.hpp"
#include "puzzles/shared/radix_sort.hpp"

namespace puzzler::random_projection {

std::uint64_t window_width(std::uint32_t n) {
  return std::min(circle, ((std::uint64_t{1} << 28) + n - 1) / n * 256);
}

List<std::uint32_t> window_starts(const List<std::uint32_t>& keys) {
  const std::size_t n = keys.size();
  List<std::uint32_t> starts(n);
  std::transform(keys.begin(), keys.end(), starts.begin(), window_start);
  sort_scattered(starts);

  constexpr std::size_t most_overlapping = 0xffff / 255;
  if (n <= most_overlapping) return starts;
  const auto width = static_cast<std::uint32_t>(window_width(n));
  unsigned crowded = 0;
  for (std::size_t k = most_overlapping; k < n; ++k) {
    crowded |= static_cast<unsigned>(starts[k] - starts[k - most_overlapping] < width);
  }
  for (std::size_t k = 0; k < most_overlapping; ++k) {
    crowded |= static_cast<unsigned>(circle + starts[k] - starts[n + k - most_overlapping] < width);
  }
  if (crowded != 0) {
    fail(ErrorKind::input, "more than {} matrices share a non-zero cell: use random_projection.ref",
         most_overlapping);
  }
  return starts;
}

List<std::uint32_t> column_offsets(const List<std::uint8_t>& vector) {
  List<std::uint32_t> offsets(vector.size());
  std::size_t count = 0;
  for (std::uint32_t j = 0; j < vector.size(); ++j) {
    offsets[count] = column_step * j;
    count += vector[j];
  }
  offsets.resize(count);
  return offsets;
}

}  // namespace puzzler::random_projection
