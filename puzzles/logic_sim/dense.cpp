#include "puzzles/logic_sim/dense.hpp"

#include <bit>

#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/logic_sim/dense.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::logic_sim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Words = hn::CappedTag<std::uint64_t, Block::bits / 64>;

/// A block in registers.
class Sum {
 public:
  HWY_INLINE Sum() {
    for (auto& part : parts_) part = hn::Zero(Words());
  }
  HWY_INLINE void add(const Block& block) {
    for (std::size_t i = 0; i < parts_.size(); ++i) parts_[i] = hn::Xor(parts_[i], load(block, i));
  }
  HWY_INLINE void add_masked(const Block& block, const Block& mask) {
    for (std::size_t i = 0; i < parts_.size(); ++i)
      parts_[i] = hn::Xor(parts_[i], hn::And(load(block, i), load(mask, i)));
  }
  HWY_INLINE void store(Block& block) const {
    for (std::size_t i = 0; i < parts_.size(); ++i)
      hn::Store(parts_[i], Words(), &block.words[i * lanes]);
  }

 private:
  static constexpr std::size_t lanes = hn::MaxLanes(Words());
  static HWY_INLINE hn::Vec<Words> load(const Block& block, std::size_t i) {
    return hn::Load(Words(), &block.words[i * lanes]);
  }
  std::array<hn::Vec<Words>, Block::bits / 64 / lanes> parts_;
};

HWY_INLINE void sum_rows(const Lists& rows, std::size_t first, std::size_t end, const Block* from,
                         Block* to) {
  const std::uint64_t* const offsets = rows.offsets.data();
  const std::uint32_t* const items = rows.items.data();
  for (std::size_t row = first, at = offsets[first]; row < end; ++row) {
    Sum sum;
    for (const std::uint64_t stop = offsets[row + 1]; at < stop; ++at) sum.add(from[items[at]]);
    sum.store(to[row]);
  }
}

void tick_strip(const Network& network, std::uint32_t ticks, std::size_t strip, Block* result) {
  const std::size_t registers = network.registers.size();
  List<Block> now(network.slots(), Block{});
  List<Block> next(network.slots());
  for (std::size_t bit = 0; bit < Block::bits && strip * Block::bits + bit < registers; ++bit)
    now[strip * Block::bits + bit].words[bit / 64] = std::uint64_t{1} << bit % 64;
  for (; ticks > 0; --ticks, now.swap(next)) {
    sum_rows(network.rows, registers, network.slots(), now.data(), now.data());
    sum_rows(network.rows, 0, registers, now.data(), ticks == 1 ? result : next.data());
  }
}

/// By the method of four Russians: every sum of 8 rows is tabled, for 32 rows at a time.
void square_strip(const Matrix& matrix, std::size_t strip, Block* result) {
  constexpr std::size_t tables = 4;
  std::array<std::array<Block, 256>, tables> sums{};
  std::fill_n(result, matrix.size, Block{});
  for (std::size_t first = 0; first < matrix.size; first += 8 * tables) {
    for (std::size_t t = 0; t < tables; ++t) {
      for (unsigned subset = 1; subset < 256; ++subset) {
        Sum sum;
        sum.add(sums[t][subset & (subset - 1)]);
        if (const std::size_t row = first + 8 * t + std::countr_zero(subset); row < matrix.size)
          sum.add(matrix.strip(strip)[row]);
        sum.store(sums[t][subset]);
      }
    }
    const Block* const choices = matrix.strip(first / Block::bits);
    for (std::size_t row = 0; row < matrix.size; ++row) {
      const std::uint64_t choice = choices[row].words[first % Block::bits / 64] >> first % 64;
      Sum sum;
      sum.add(result[row]);
      for (std::size_t t = 0; t < tables; ++t) sum.add(sums[t][choice >> 8 * t & 255]);
      sum.store(result[row]);
    }
  }
}

void multiply_rows(const Matrix& matrix, const Block* vector, std::size_t first, std::size_t end,
                   std::uint8_t* result) {
  std::array<Block, 256> sums;
  for (; first < end; first += sums.size()) {
    const std::size_t count = std::min(sums.size(), end - first);
    std::fill_n(sums.begin(), count, Block{});
    for (std::size_t strip = 0; strip < matrix.strips; ++strip) {
      const Block* const rows = matrix.strip(strip) + first;
      const Block mask = vector[strip];
      for (std::size_t i = 0; i < count; ++i) {
        Sum sum;
        sum.add(sums[i]);
        sum.add_masked(rows[i], mask);
        sum.store(sums[i]);
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      const auto& [a, b, c, d] = sums[i].words;
      result[first + i] = std::popcount(a ^ b ^ c ^ d) % 2;
    }
  }
}

}  // namespace puzzler::logic_sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::logic_sim {

Matrix power_of(const Network& network, std::uint32_t ticks) {
  Matrix power(network.registers.size());
  tbb::parallel_for(std::size_t{0}, power.strips, [&](std::size_t s) {
    PUZZLER_WIDEST(tick_strip)(network, ticks, s, power.strip(s));
  });
  return power;
}

Matrix square(const Matrix& matrix) {
  Matrix result(matrix.size);
  tbb::parallel_for(std::size_t{0}, matrix.strips, [&](std::size_t s) {
    PUZZLER_WIDEST(square_strip)(matrix, s, result.strip(s));
  });
  return result;
}

State multiply(const Matrix& matrix, const State& state) {
  List<Block> vector(matrix.strips, Block{});
  for (std::size_t first = 0; first < state.size(); first += 64) {
    std::uint64_t word = 0;
    for (std::size_t i = first; i < std::min(first + 64, state.size()); ++i)
      word |= std::uint64_t{state[i]} << (i - first);
    vector[first / Block::bits].words[first % Block::bits / 64] = word;
  }
  State result(state.size());
  for_pieces(matrix.size, 256 + (1 << 15) / matrix.strips, [&](std::size_t first, std::size_t end) {
    PUZZLER_WIDEST(multiply_rows)(matrix, vector.data(), first, end, result.data());
  });
  return result;
}

}  // namespace puzzler::logic_sim
#endif
