// Arithmetic on sizes, and the checks of them that several puzzles make.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "puzzler/error.hpp"

namespace puzzler {

constexpr std::uint64_t ceil_div(std::uint64_t size, std::uint64_t step) {
  return (size + step - 1) / step;
}

constexpr std::uint64_t round_up(std::uint64_t size, std::uint64_t step) {
  return ceil_div(size, step) * step;
}

/// For pictures: 0 if `cells` is not a square.
inline std::uint64_t side_of_square(std::uint64_t cells) {
  const auto side = static_cast<std::uint64_t>(std::sqrt(cells));
  return side * side == cells ? side : 0;
}

/// For generators: the cells of a square grid, which must fit one list.
inline std::uint64_t square_cells(std::string_view puzzle, std::uint64_t side) {
  if (side * side > UINT32_MAX) {
    fail(ErrorKind::usage,
         "{} at n = {} would have {} cells, but a list holds at most {}: the largest n is 65535",
         puzzle, side, side * side, UINT32_MAX);
  }
  return side * side;
}

}  // namespace puzzler
