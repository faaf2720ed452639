// A vector of sites takes its bonds from two vectors of hashes. Each run of bonded sites then takes
// the label of its first site, or of the site above that, by one permutation. Only where a later
// site of a run is bonded to a different label above are two trees joined, one at a time.
#include "puzzles/ising/strip.hpp"

#include <algorithm>
#include <array>

#include "puzzles/shared/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/ising/strip.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::ising::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Words =
    hn::CappedTag<std::uint32_t, std::min<std::size_t>(row_step, HWY_LANES(std::uint32_t))>;
using Vector = hn::Vec<Words>;
constexpr std::uint32_t lanes = hn::MaxLanes(Words());

/// By which lanes are bonded to their left: the first lane of each one's run.
alignas(32) constexpr auto run_starts = [] {
  std::array<std::array<std::uint32_t, lanes>, 1U << lanes> table{};
  for (std::uint32_t bonds = 0; bonds < table.size(); ++bonds) {
    for (std::uint32_t i = 1; i < lanes; ++i)
      table[bonds][i] = (bonds >> i & 1) != 0 ? table[bonds][i - 1] : i;
  }
  return table;
}();

/// Hash::operator(), from its state plus the site's multiple, and but for a last step that keeps
/// the top bits.
HWY_INLINE Vector stir(Vector z) {
  const Words d;
  z = hn::Mul(hn::RotateRight<19>(z), hn::Set(d, 2654435761U));
  z = hn::Mul(hn::Xor(z, hn::ShiftRight<15>(z)), hn::Set(d, 2246822519U));
  return hn::Mul(hn::Xor(z, hn::ShiftRight<13>(z)), hn::Set(d, 3266489917U));
}

HWY_INLINE std::uint32_t bits_of(hn::Mask<Words> mask) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(Words(), mask, bits.data());
  return bits[0];
}

HWY_INLINE Vector spins_at(const std::uint8_t* spins) {
  return hn::PromoteTo(Words(), hn::LoadU(hn::Rebind<std::uint8_t, Words>(), spins));
}

/// What a row's sites draw. In loops of their own, many of the long chains of multiplications
/// overlap.
class Draws {
 public:
  Draws(const Input& input, std::uint32_t step, std::size_t pitch)
      : left(pitch), up(pitch), input_(input), step_(step) {}

  /// `row` and `above` are spins, with a 2, which equals no spin, wherever there is no site.
  void draw(std::uint32_t y, const std::uint8_t* row, const std::uint8_t* above,
            std::uint8_t* both_spins) {
    const std::uint32_t first = y * input_.n;
    draw_bonds(Kind::bond_right, first - 1, row, row - 1, left.data());
    draw_bonds(Kind::bond_down, first - input_.n, row, above, up.data());
    const Words d;
    Vector z = start(Kind::flip, first);
    for (std::size_t x = 0, end = left.size(); x < end; x += lanes, z = hn::Add(z, stride())) {
      const Vector spin = hn::And(spins_at(row + x), hn::Set(d, 1));
      const Vector next = hn::Xor(spin, hn::ShiftRight<31>(stir(z)));
      hn::StoreU(hn::U8FromU32(hn::Add(hn::Add(next, next), spin)),
                 hn::Rebind<std::uint8_t, Words>(), both_spins + x);
    }
  }

  /// All ones where a site is bonded that way.
  List<std::uint32_t> left;
  List<std::uint32_t> up;

 private:
  static constexpr std::uint32_t per_site = 2246822519U;
  static Vector stride() { return hn::Set(Words(), lanes * per_site); }

  [[nodiscard]] Vector start(Kind kind, std::uint32_t site) const {
    const Words d;
    return hn::Add(hn::Set(d, Hash(input_.seed, kind, step_).state + site * per_site),
                   hn::Mul(hn::Iota(d, 0), hn::Set(d, per_site)));
  }

  void draw_bonds(Kind kind, std::uint32_t first, const std::uint8_t* ours,
                  const std::uint8_t* theirs, std::uint32_t* bonds) const {
    const Words d;
    const Vector cutoff = hn::Set(d, input_.cutoff);
    Vector z = start(kind, first);
    for (std::size_t x = 0, end = left.size(); x < end; x += lanes, z = hn::Add(z, stride())) {
      const Vector hash = stir(z);
      const auto drawn = hn::Lt(hn::Xor(hash, hn::ShiftRight<16>(hash)), cutoff);
      hn::Store(
          hn::VecFromMask(d, hn::And(drawn, hn::Eq(spins_at(ours + x), spins_at(theirs + x)))), d,
          bonds + x);
    }
    std::fill(bonds + input_.n, bonds + left.size(), 0);
  }

  const Input& input_;
  std::uint32_t step_;
};

HWY_INLINE std::uint32_t shortcut(std::uint32_t* parents, std::uint32_t site) {
  return parents[site] = parents[parents[site]];
}

/// Returns 1 if the two sites were in different trees. Most are a step from their roots.
HWY_INLINE std::uint32_t join(std::uint32_t* parents, std::uint32_t one, std::uint32_t other) {
  std::uint32_t a = parents[parents[one]];
  std::uint32_t b = parents[parents[other]];
  while (((parents[a] ^ a) | (parents[b] ^ b)) != 0) {
    a = shortcut(parents, a);
    b = shortcut(parents, b);
  }
  const std::uint32_t root = std::min(a, b);
  parents[a ^ b ^ root] = parents[one] = parents[other] = root;
  return static_cast<std::uint32_t>(a != b);
}

/// Returns how many times two trees, or a site and a tree, became one.
HWY_INLINE std::uint32_t label_row(const Draws& draws, std::uint32_t* parents, std::uint32_t first,
                                   std::uint32_t first_above, std::uint64_t* clashes) {
  const Words d;
  const std::size_t pitch = draws.left.size();
  const std::uint32_t* const lefts = draws.left.data();
  const std::uint32_t* const ups = draws.up.data();
  const auto last_lane = hn::IndicesFromVec(d, hn::Set(d, lanes - 1));
  Vector carried = hn::Zero(d);
  Vector joins = hn::Zero(d);
  Vector own = hn::Add(hn::Iota(d, 0), hn::Set(d, first));
  for (std::size_t word = 0; word * 64 < pitch; ++word) {
    std::uint64_t clashing = 0;
    for (std::size_t x = word * 64; x < std::min(pitch, word * 64 + 64); x += lanes) {
      const auto left = hn::MaskFromVec(hn::Load(d, lefts + x));
      const auto up = hn::MaskFromVec(hn::Load(d, ups + x));
      const Vector above = hn::Load(d, parents + first_above + x);
      const Vector labels =
          hn::TableLookupLanes(hn::IfThenElse(left, carried, hn::IfThenElse(up, above, own)),
                               hn::SetTableIndices(d, run_starts[bits_of(left)].data()));
      hn::Store(labels, d, parents + first + x);
      carried = hn::TableLookupLanes(labels, last_lane);
      own = hn::Add(own, hn::Set(d, lanes));
      joins = hn::Sub(joins, hn::VecFromMask(d, hn::Or(left, up)));
      clashing |= std::uint64_t{bits_of(hn::AndNot(hn::Eq(labels, above), up))} << x % 64;
    }
    clashes[word] = clashing;
  }

  std::uint32_t count = hn::GetLane(hn::SumOfLanes(d, joins));
  for (std::uint32_t word = 0; word * 64 < pitch; ++word) {
    for (std::uint64_t clashing = clashes[word]; clashing != 0; clashing &= clashing - 1) {
      const std::uint32_t x = word * 64 + std::countr_zero(clashing);
      count += join(parents, first + x, first_above + x);
    }
  }
  return count;
}

std::uint32_t label_strip(Lattice& lattice, std::uint32_t step, std::uint32_t first_row,
                          std::uint32_t end_row) {
  const std::uint32_t n = lattice.input.n;
  const auto pitch = static_cast<std::uint32_t>(lattice.pitch);
  const Hash right(lattice.input.seed, Kind::bond_right, step);
  Draws draws(lattice.input, step, pitch);
  List<std::uint8_t> two_rows(2 * (pitch + 1), 2);
  std::uint8_t* row = &two_rows[1];
  std::uint8_t* above = &two_rows[pitch + 2];
  List<std::uint64_t> clashes(pitch / 64 + 1);

  std::uint32_t trees = 0;
  for (std::uint32_t y = first_row; y < end_row; ++y, std::swap(row, above)) {
    const std::uint32_t first = y * pitch;
    std::uint8_t* const spins = &lattice.spins[first];
    std::transform(spins, spins + n, row, [](std::uint8_t both) { return both >> 1; });
    draws.draw(y, row, above, spins);
    trees += n - label_row(draws, lattice.parents.data(), first,
                           y == first_row ? first : first - pitch, clashes.data());
    if (row[0] == row[n - 1] && right(y * n + n - 1) < lattice.input.cutoff) {
      trees -= join(lattice.parents.data(), first, first + n - 1);
    }
  }
  return trees;
}

}  // namespace puzzler::ising::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::ising {

void spread_spins(Lattice& lattice, std::uint32_t first_row, std::uint32_t end_row) {
  std::uint8_t* const spins = lattice.spins.data();
  const std::uint32_t* const parents = lattice.parents.data();
  const std::size_t end = end_row * lattice.pitch;
  for (std::size_t first = first_row * lattice.pitch; first < end; first += row_step) {
    for (std::size_t i = 0; i < row_step; ++i) spins[first + i] = spins[parents[first + i]];
  }
}

std::uint32_t label_strip(Lattice& lattice, std::uint32_t step, std::uint32_t first_row,
                          std::uint32_t end_row) {
  return PUZZLER_WIDEST(label_strip)(lattice, step, first_row, end_row);
}

}  // namespace puzzler::ising
#endif
