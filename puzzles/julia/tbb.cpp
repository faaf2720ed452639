// The CPU engine steps four vectors of pixels at once, which hides their latency, and gives up on a
// pixel as soon as it can be shown never to escape (trap.hpp).
#include <array>

#include "puzzler/engine.hpp"
#include "puzzles/julia/trap.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/julia/tbb.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::julia::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Reals = hn::CappedTag<float, 16>;
using Counts = hn::RebindToSigned<Reals>;
using Real = hn::Vec<Reals>;

constexpr std::size_t vectors = 4;
constexpr std::size_t most_at_once = vectors * hn::MaxLanes(Reals());

/// A vector of pixels. One that has escaped goes on being stepped, but is no longer counted.
struct Orbits {
  Real a;
  Real b;
  hn::Vec<Counts> steps_inside = hn::Zero(Counts());
  hn::Mask<Reals> is_inside = hn::FirstN(Reals(), hn::Lanes(Reals()));
  hn::Mask<Reals> is_caught = hn::FirstN(Reals(), 0);
  Real saved_a = a;
  Real saved_b = b;

  HWY_INLINE void step(Real c_re, Real c_im) {
    const Real aa = hn::Mul(a, a);
    const Real bb = hn::Mul(b, b);
    is_inside = hn::And(is_inside, hn::Le(hn::Add(aa, bb), hn::Set(Reals(), escape_square)));
    steps_inside =
        hn::Sub(steps_inside, hn::BitCast(Counts(), hn::VecFromMask(Reals(), is_inside)));
    b = hn::MulAdd(hn::Mul(a, b), hn::Set(Reals(), 2),
                   c_im);  // Doubling is exact, so this may fuse.
    a = hn::Add(hn::Sub(aa, bb), c_re);
  }

  /// Returns the pixels that are still undecided.
  HWY_INLINE hn::Mask<Reals> try_to_catch(const Trap& trap) {
    const Real across = hn::Sub(a, hn::Set(Reals(), trap.re));
    const Real down = hn::Sub(b, hn::Set(Reals(), trap.im));
    const auto trapped = hn::Lt(hn::MulAdd(across, across, hn::Mul(down, down)),
                                hn::Set(Reals(), trap.radius_squared));
    is_caught = hn::Or(is_caught, hn::Or(trapped, hn::And(hn::Eq(a, saved_a), hn::Eq(b, saved_b))));
    return hn::AndNot(is_caught, is_inside);
  }
};

HWY_INLINE void settle(const Input& input, const Trap& trap, std::array<Orbits, vectors>& all) {
  const Real c_re = hn::Set(Reals(), input.c_re);
  const Real c_im = hn::Set(Reals(), input.c_im);
  for (std::uint32_t block = 1; block <= input.limit / block_steps; ++block) {
    for (std::uint32_t k = 0; k < block_steps; ++k) {
      for (Orbits& orbits : all) orbits.step(c_re, c_im);
    }
    if (hn::AllFalse(Reals(), hn::Or(hn::Or(all[0].is_inside, all[1].is_inside),
                                     hn::Or(all[2].is_inside, all[3].is_inside))))
      return;
    auto undecided = hn::FirstN(Reals(), 0);
    for (Orbits& orbits : all) undecided = hn::Or(undecided, orbits.try_to_catch(trap));
    if (hn::AllFalse(Reals(), undecided)) return;
    if ((block & (block - 1)) != 0) continue;
    for (Orbits& orbits : all) {
      orbits.saved_a = orbits.a;
      orbits.saved_b = orbits.b;
    }
  }
  for (std::uint32_t k = 0; k < input.limit % block_steps; ++k) {
    for (Orbits& orbits : all) orbits.step(c_re, c_im);
  }
}

/// Pixels `first` up to `end`, counted row by row.
void draw(const Input& input, const Trap& trap, std::uint64_t first, std::uint64_t end,
          std::uint8_t* image) {
  const std::size_t lanes = hn::Lanes(Reals());
  const hn::Rebind<std::uint8_t, Reals> bytes;
  const float across = spacing(input.w);
  const float down = spacing(input.h);
  auto x = static_cast<std::uint32_t>(first % input.w);
  auto y = static_cast<std::uint32_t>(first / input.w);
  for (; first < end; first += vectors * lanes) {
    std::array<float, most_at_once> xs;
    std::array<float, most_at_once> ys;
    if (x + vectors * lanes < std::min<std::uint32_t>(input.w, INT32_MAX)) {
      for (std::size_t at = 0; at < vectors * lanes; at += lanes, x += lanes) {
        hn::StoreU(hn::ConvertTo(Reals(), hn::Iota(Counts(), x)), Reals(), &xs[at]);
        hn::StoreU(hn::Set(Reals(), static_cast<float>(y)), Reals(), &ys[at]);
      }
    } else {
      for (std::size_t i = 0; i < vectors * lanes; ++i) {
        xs[i] = static_cast<float>(x);
        ys[i] = static_cast<float>(y);
        if (++x == input.w) x = 0, ++y;
      }
    }
    const auto start = [&](const float* index, float step) HWY_ATTR {
      return hn::Sub(hn::Mul(hn::LoadU(Reals(), index), hn::Set(Reals(), step)),
                     hn::Set(Reals(), 1.5F));
    };
    const auto begin = [&](std::size_t v) HWY_ATTR {
      return Orbits{start(&xs[v * lanes], across), start(&ys[v * lanes], down)};
    };
    std::array<Orbits, vectors> all{begin(0), begin(1), begin(2), begin(3)};
    settle(input, trap, all);

    std::array<std::uint8_t, most_at_once> last;
    const bool is_whole = first + vectors * lanes <= end;
    for (std::size_t v = 0; v < vectors; ++v) {
      const auto value =
          hn::And(hn::Add(all[v].steps_inside, hn::Set(Counts(), 1)), hn::Set(Counts(), 255));
      hn::StoreU(hn::DemoteTo(
                     bytes, hn::IfThenZeroElse(hn::RebindMask(Counts(), all[v].is_inside), value)),
                 bytes, (is_whole ? image + first : last.data()) + v * lanes);
    }
    if (!is_whole) std::copy_n(last.begin(), end - first, image + first);
  }
}

}  // namespace puzzler::julia::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::julia {
namespace {

Output solve(const Input& input) {
  List<std::uint8_t> image(std::size_t{input.w} * input.h);
  if (image.empty()) return {};
  const Trap trap = find_trap(input);
  for_pieces(image.size(), 2048, [&](std::size_t first, std::size_t end) {
    PUZZLER_WIDEST(draw)(input, trap, first, end, image.data());
  });
  return {std::move(image)};
}

const Engine engine("julia.tbb", "vectors of pixels, stopped once they are shown never to escape",
                    solve);

}  // namespace
}  // namespace puzzler::julia
#endif
