// A tile is advanced in place: each step writes a pair of rows two places above where it read them.
// Successive steps follow each other down the tile one pair apart, so the rows in use stay in the
// first-level cache.
#include "puzzles/heat_world/tile.hpp"

#include <algorithm>

#include "puzzles/shared/flush_subnormals.hpp"
#include "puzzles/shared/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/heat_world/tile.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::heat_world::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Reals = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Reals>;

constexpr std::size_t side = tile_side + 2 * halo;
constexpr std::size_t steps_in_flight = 8;

template <bool IsWild>
HWY_INLINE Vector update(const Rule& rule, const float* cell, Vector above, Vector self,
                         Vector below, const float* factor) {
  const Reals reals;
  const Vector left = hn::LoadU(reals, cell - 1);
  const Vector right = hn::LoadU(reals, cell + 1);
  const Vector scale = hn::Load(reals, factor);
  Vector next;
  if constexpr (IsWild) {
    const Vector rate = hn::Set(reals, rule.rate);
    Vector sum = hn::Mul(hn::Set(reals, rule.keep), self);
    sum = hn::Add(hn::Add(sum, hn::Mul(rate, above)), hn::Mul(rate, below));
    sum = hn::Add(hn::Add(sum, hn::Mul(rate, left)), hn::Mul(rate, right));
    next =
        hn::IfThenElseZero(hn::Gt(scale, hn::Zero(reals)),
                           hn::Clamp(hn::Div(sum, scale), hn::Set(reals, -1), hn::Set(reals, 1)));
  } else {
    const Vector around = hn::Add(hn::Add(above, below), hn::Add(left, right));
    next = hn::Mul(hn::MulAdd(hn::Set(reals, rule.ratio), self, around), scale);
  }
  return hn::IfThenElse(hn::Lt(scale, hn::Zero(reals)), self, next);
}

template <bool IsWild>
HWY_INLINE void step_pair(const Rule rule, float* rows, const float* factors) {
  const Reals reals;
  for (std::size_t x = 0; x < side; x += hn::Lanes(reals)) {
    float* const cell = rows + x;
    const Vector above = hn::Load(reals, cell - side);
    const Vector upper = hn::Load(reals, cell);
    const Vector lower = hn::Load(reals, cell + side);
    const Vector below = hn::Load(reals, cell + 2 * side);
    const Vector first = update<IsWild>(rule, cell, above, upper, lower, factors + x);
    const Vector second =
        update<IsWild>(rule, cell + side, upper, lower, below, factors + side + x);
    hn::Store(first, reals, cell - 2 * side);
    hn::Store(second, reals, cell - side);
  }
}

void advance(const Rule& rule, const Tile& tile, std::size_t steps) {
  alignas(64) std::array<float, (side + 2 * halo) * side> space;
  const auto row = [&](std::size_t steps_done, std::size_t y) {
    return &space[(y + 2 * (halo - steps_done)) * side];
  };
  alignas(64) std::array<float, side * side> factors;
  for (std::size_t y = 0; y < side; ++y) {
    for (std::size_t x = 0; x < side; x += hn::Lanes(Reals())) {
      hn::Store(hn::Load(Reals(), tile.heat + y * tile.pitch + x), Reals(), row(0, y) + x);
      hn::Store(hn::Load(Reals(), tile.factors + y * tile.pitch + x), Reals(),
                &factors[y * side + x]);
    }
  }

  // After s steps, the rows from s up to side - s are right; and likewise the columns.
  for (std::size_t leader = 1; leader <= steps; leader += steps_in_flight) {
    const std::size_t in_flight = std::min(steps_in_flight, steps + 1 - leader);
    for (std::size_t pair = 0; pair < side / 2 - leader; ++pair) {
      for (std::size_t lag = 0; lag < std::min(in_flight, pair + 1); ++lag) {
        const std::size_t step = leader + lag;
        const std::size_t y = step + 2 * (pair - lag);

        if (rule.is_wild != 0) {
          step_pair<true>(rule, row(step - 1, y), &factors[y * side]);
        } else {
          step_pair<false>(rule, row(step - 1, y), &factors[y * side]);
        }
      }
    }
  }
  for (std::size_t y = halo; y < halo + tile_side; ++y) {
    for (std::size_t x = halo; x < halo + tile_side; x += hn::Lanes(Reals())) {
      hn::Store(hn::Load(Reals(), row(steps, y) + x), Reals(), tile.next + y * tile.pitch + x);
    }
  }
}

bool is_quiet(const Rule& rule, const Tile& tile) {
  const Reals reals;
  for (std::size_t y = 0; y < side; ++y) {
    Vector peak = hn::Zero(reals);
    for (std::size_t x = 0; x < side; x += hn::Lanes(reals)) {
      peak = hn::Max(peak, hn::Abs(hn::Load(reals, tile.heat + y * tile.pitch + x)));
    }
    if (!hn::AllFalse(reals, hn::Gt(peak, hn::Set(reals, rule.quiet)))) return false;
  }
  return true;
}

}  // namespace puzzler::heat_world::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::heat_world {

bool is_quiet(const Rule& rule, const Tile& tile) { return PUZZLER_WIDEST(is_quiet)(rule, tile); }

void advance(const Rule& rule, const Tile& tile, std::size_t steps) {
  [[maybe_unused]] const FlushSubnormals flush;
  PUZZLER_WIDEST(advance)(rule, tile, steps);
}

}  // namespace puzzler::heat_world
#endif
