#include "puzzles/random_projection/sweep.hpp"

#include <algorithm>

#include "puzzles/shared/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/random_projection/sweep.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::random_projection::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

const Edge* run_visits(std::span<const Visit> visits, const Edge* edge,
                       const std::uint32_t* changes, std::uint32_t* table, std::uint32_t length,
                       std::uint32_t* all_sums, std::size_t stride) {
  const hn::CappedTag<std::uint32_t, vector_padding> words;
  const auto low_half = hn::Set(words, 0xffff);
  for (const Visit visit : visits) {
    // Four edges for each test, and the last few without a branch, which would be mispredicted.
    for (; edge[edge_lookahead - 1].phase <= visit.phase; edge += edge_lookahead) {
      for (std::size_t i = 0; i < edge_lookahead; ++i) table[edge[i].slot] += changes[edge[i].code];
    }
    std::size_t passed = 0;
    for (std::size_t i = 0; i + 1 < edge_lookahead; ++i) {
      const auto due = static_cast<std::uint32_t>(edge[i].phase <= visit.phase);
      table[edge[i].slot] += changes[edge[i].code] & (0 - due);
      passed += due;
    }
    edge += passed;

    const std::uint32_t* const values = table + (visit.chain_and_slot & ((1U << slot_bits) - 1));
    std::uint32_t* const sums = all_sums + (visit.chain_and_slot >> slot_bits) * stride;
    const auto shift = hn::Set(words, (visit.phase & sweep_count) != 0 ? 16 : 0);
    for (std::size_t link = 0; link < length; link += hn::Lanes(words)) {
      const auto f = hn::And(hn::Shr(hn::LoadU(words, values + link), shift), low_half);
      hn::StoreU(hn::Add(hn::LoadU(words, sums + link), f), words, sums + link);
    }
  }
  return edge;
}

}  // namespace puzzler::random_projection::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::random_projection {

Sweep::Sweep(std::uint32_t index, const Edge* edges, std::span<std::uint32_t> table)
    : next_edge_(edges), table_(table.data()) {
  std::fill(table.begin(), table.end(), 0);
  for (std::uint32_t start = 0; start < 256; ++start) {
    const std::uint32_t value = (index - start) % 256;
    change_by_code_[start] = value | (value ^ sweep_count) << 16;
    change_by_code_[256 + start] = 0 - change_by_code_[start];
  }
}

void Sweep::advance(std::span<const Visit> visits, std::uint32_t length, std::uint32_t* sums,
                    std::size_t stride) {
  next_edge_ = PUZZLER_WIDEST(run_visits)(visits, next_edge_, change_by_code_.data(), table_,
                                          length, sums, stride);
}

}  // namespace puzzler::random_projection
#endif
