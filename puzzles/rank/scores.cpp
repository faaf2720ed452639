#include "puzzles/rank/scores.hpp"

#include <atomic>
#include <cmath>
#include <numeric>

#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/simd.hpp"
#include "puzzles/shared/sizes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/rank/scores.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::rank::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Adds up `term(tag, i)` over whole vectors of doubles, and then over single ones.
template <class Term>
HWY_INLINE double sum_terms(std::size_t count, const Term& term) {
  const hn::ScalableTag<double> many;
  const hn::CappedTag<double, 1> one;
  auto sums = hn::Zero(many);
  std::size_t i = 0;
  for (; i + hn::Lanes(many) <= count; i += hn::Lanes(many)) sums = hn::Add(sums, term(many, i));
  double sum = hn::GetLane(hn::SumOfLanes(many, sums));
  for (; i < count; ++i) sum += hn::GetLane(term(one, i));
  return sum;
}

/// Turns the sums into scores that are not yet normalised, and returns their total.
double damp(const float* scores, float* sums, std::size_t count) {
  return sum_terms(count, [&](auto d, std::size_t i) HWY_ATTR {
    const hn::Rebind<float, decltype(d)> f;
    const auto kept = hn::Mul(hn::Set(d, 0.3), hn::PromoteTo(d, hn::LoadU(f, scores + i)));
    const auto given = hn::Mul(hn::Set(d, 0.7), hn::PromoteTo(d, hn::LoadU(f, sums + i)));
    const auto damped = hn::DemoteTo(f, hn::Add(kept, given));
    hn::StoreU(damped, f, sums + i);
    return hn::PromoteTo(d, damped);
  });
}

/// Returns the sum of the squares of the changes to the scores.
double normalise(const float* damped, double total, const std::uint64_t* offsets, float* scores,
                 float* shares, std::size_t count, std::size_t& sharing) {
  return sum_terms(count, [&](auto d, std::size_t i) HWY_ATTR {
    const hn::Rebind<float, decltype(d)> f;
    const hn::RebindToUnsigned<decltype(d)> u;
    const auto score =
        hn::DemoteTo(f, hn::Div(hn::PromoteTo(d, hn::LoadU(f, damped + i)), hn::Set(d, total)));
    const auto change = hn::PromoteTo(d, hn::Sub(score, hn::LoadU(f, scores + i)));
    // An integer in the low bits of 2^52 is that much more than it. No one reads a share of no
    // edges.
    const auto edges =
        hn::BitCast(d, hn::Sub(hn::LoadU(u, offsets + i + 1), hn::LoadU(u, offsets + i)));
    const auto degree = hn::Sub(hn::Or(edges, hn::Set(d, 0x1p52)), hn::Set(d, 0x1p52));
    hn::StoreU(score, f, scores + i);
    hn::StoreU(hn::DemoteTo(f, hn::Div(hn::PromoteTo(d, score), hn::Max(degree, hn::Set(d, 1)))), f,
               shares + i);
    sharing += hn::CountTrue(f, hn::Gt(score, hn::Zero(f)));
    return hn::Mul(change, change);
  });
}

}  // namespace puzzler::rank::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::rank {
namespace {

/// Adds up `part(first, count)` over fixed blocks, so that the result does not depend on the
/// threads.
double sum_blocks(std::size_t n, const std::function<double(std::size_t, std::size_t)>& part) {
  constexpr std::size_t block = 16384;
  if (n <= block) return part(0, n);
  std::vector<double> sums(ceil_div(n, block));
  for_each_index(sums.size(),
                 [&](std::size_t i) { sums[i] = part(i * block, std::min(block, n - i * block)); });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace

Output settle(const Input& input, const SumShares& sum_shares) {
  const std::size_t n = input.links.size();
  List<float> scores(n, 0);
  List<float> shares(n, 0);
  List<float> sums(n);
  scores[0] = 1;
  shares[0] = static_cast<float>(1 / std::max<double>(1, input.links[0].size()));
  std::atomic<std::size_t> sharing = 1;

  Patience patience(input.epsilon);
  for (float moved = 1; moved > input.epsilon;) {
    sum_shares(shares, sharing.exchange(0), sums);
    const double total = sum_blocks(n, [&](std::size_t first, std::size_t count) {
      return PUZZLER_WIDEST(damp)(&scores[first], &sums[first], count);
    });
    moved = static_cast<float>(std::sqrt(sum_blocks(n, [&](std::size_t first, std::size_t count) {
      std::size_t found = 0;
      const double squares =
          PUZZLER_WIDEST(normalise)(&sums[first], total, &input.links.offsets[first],
                                    &scores[first], &shares[first], count, found);
      sharing += found;
      return squares;
    })));
    if (moved > input.epsilon) patience.note_step(moved, [&] { return scores; });
  }
  return {std::move(scores)};
}

}  // namespace puzzler::rank
#endif
