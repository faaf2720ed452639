// Dense matrices over GF(2) on the CPU, in SIMD.
#pragma once

#include <array>

#include "puzzles/logic_sim/method.hpp"

namespace puzzler::logic_sim {

/// 256 columns of one row.
struct alignas(32) Block {
  static constexpr std::size_t bits = 256;
  std::array<std::uint64_t, bits / 64> words;
};

/// Square, and held as strips of one block's width, each of which fits a cache.
struct Matrix {
  explicit Matrix(std::size_t size)
      : size(size), strips((size + Block::bits - 1) / Block::bits), blocks(strips * size) {}
  Block* strip(std::size_t s) { return &blocks[s * size]; }
  [[nodiscard]] const Block* strip(std::size_t s) const { return &blocks[s * size]; }

  std::size_t size;
  std::size_t strips;
  List<Block> blocks;
};

/// M^`ticks`.
Matrix power_of(const Network& network, std::uint32_t ticks);
Matrix square(const Matrix& matrix);
State multiply(const Matrix& matrix, const State& state);

}  // namespace puzzler::logic_sim
