// The CPU engine takes one vectorised exponential at each of the nodes of nodes.hpp.
#include <numeric>

#include "puzzler/engine.hpp"
#include "puzzles/integral/method.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/simd.hpp"
#include "puzzles/shared/sizes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "puzzles/integral/tbb.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace puzzler::integral::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::CappedTag<double, 8>;
using Floats = hn::Rebind<float, Doubles>;
using Vector = hn::Vec<Doubles>;

/// exp(-squares / 2), to a relative error of 8e-9; but never below 2^-1000.
HWY_INLINE Vector density(Vector squares) {
  const Doubles d;
  const Vector power =
      hn::Max(hn::Mul(squares, hn::Set(d, -0.7213475204444817)), hn::Set(d, -1000));
  // Adding this leaves the nearest integer, with the exponent's bias, in the low bits.
  const Vector rounder = hn::Set(d, 0x1.8p52 + 1023);
  const Vector rounded = hn::Add(power, rounder);
  const Vector rest =
      hn::Mul(hn::Sub(power, hn::Sub(rounded, rounder)), hn::Set(d, 0.6931471805599453));
  Vector series = hn::Set(d, 1.0 / 5040);
  for (const double factorial : {720, 120, 24, 6, 2, 1, 1})
    series = hn::MulAdd(series, rest, hn::Set(d, 1 / factorial));
  return hn::Mul(
      series,
      hn::BitCast(d, hn::ShiftLeft<52>(hn::BitCast(hn::RebindToUnsigned<Doubles>(), rounded))));
}

/// The innermost axis is padded to whole vectors.
double sum_plane(const Input& input, float x0, const Axis& middle, const Axis& inner) {
  const Doubles doubles;
  const Floats floats;
  const List<float>& m = input.matrix;
  const std::array slopes{hn::Set(floats, m[2]), hn::Set(floats, m[5]), hn::Set(floats, m[8])};
  Vector plane = hn::Zero(doubles);
  for (std::size_t j = 0; j < middle.places.size(); ++j) {
    std::array<hn::Vec<Floats>, 3> starts;
    for (std::size_t i = 0; i < 3; ++i)
      starts[i] = hn::Set(floats, input.shift[i] + m[3 * i] * x0 + m[3 * i + 1] * middle.places[j]);
    Vector row = hn::Zero(doubles);
    for (std::size_t k = 0; k < inner.places.size(); k += hn::Lanes(doubles)) {
      const auto square = [&](std::size_t i) HWY_ATTR {
        const auto y = hn::Add(starts[i], hn::Mul(slopes[i], hn::Load(floats, &inner.places[k])));
        return hn::PromoteTo(doubles, hn::Mul(y, y));
      };
      row = hn::MulAdd(density(hn::Add(hn::Add(square(0), square(1)), square(2))),
                       hn::PromoteTo(doubles, hn::Load(floats, &inner.weights[k])), row);
    }
    plane = hn::MulAdd(row, hn::Set(doubles, middle.weights[j]), plane);
  }
  return hn::GetLane(hn::SumOfLanes(doubles, plane));
}

}  // namespace puzzler::integral::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace puzzler::integral {
namespace {

Output solve(const Input& input) {
  return integrate(input, [&](const Nodes& nodes) {
    Axis inner = nodes[2];
    inner.places.resize(round_up(inner.places.size(), 8), 0);
    inner.weights.resize(inner.places.size(), 0);
    List<double> planes(nodes[0].places.size());
    for_pieces(planes.size(), 16384 / (nodes[1].places.size() * inner.places.size()) + 1,
               [&](std::size_t first, std::size_t end) {
                 for (std::size_t i = first; i < end; ++i) {
                   planes[i] =
                       nodes[0].weights[i] *
                       PUZZLER_WIDEST(sum_plane)(input, nodes[0].places[i], nodes[1], inner);
                 }
               });
    return std::accumulate(planes.begin(), planes.end(), 0.0);
  });
}

const Engine engine("integral.tbb",
                    "three nodes for each block of the grid, with SIMD exponentials", solve);

}  // namespace
}  // namespace puzzler::integral
#endif
