// A local search with a model to order its moves. The candidates are the neighbours of the fastest
// variants, which differ from one in one parameter, and some drawn at random. A Gaussian process
// fitted to the speeds so far ranks them by an upper confidence bound.
#include "measure/tune/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "base/numbers.hpp"

namespace puzzler::tune {
namespace {

constexpr std::size_t blind_tries = 12;
constexpr std::size_t leaders = 8;
constexpr std::size_t strangers = 128;
constexpr std::size_t max_batch = 256;
/// Fitting takes the cube of this.
constexpr std::size_t max_observations = 160;

using Ranking = std::vector<std::pair<double, Variant>>;
using Vector = std::vector<double>;

double dot(const Vector& shorter, const Vector& longer) {
  return std::inner_product(shorter.begin(), shorter.end(), longer.begin(), 0.0);
}

/// Of speed as a fraction of the best, which is 0 for a failure.
class SpeedModel {
 public:
  SpeedModel(const Shape& shape, const Ranking& fastest_first) : shape_(shape) {
    constexpr double noise = 0.02;  // Its share of the variance.
    // The fastest, and an even spread of the rest.
    const std::size_t stride = divide_up(fastest_first.size(), max_observations / 2 + 1);
    Vector speeds;
    for (std::size_t i = 0; i < fastest_first.size(); i += i < max_observations / 2 ? 1 : stride) {
      Vector row = whitened(fastest_first[i].second);
      row.push_back(std::sqrt(1 + noise - dot(row, row)));
      cholesky_.push_back(std::move(row));
      points_.push_back(digits_of(shape, fastest_first[i].second));
      speeds.push_back(fastest_first[0].first / fastest_first[i].first);
    }
    const double mean = std::reduce(speeds.begin(), speeds.end()) / speeds.size();
    for (double& speed : speeds) speed -= mean;
    spread_ = std::sqrt(dot(speeds, speeds) / speeds.size());
    whitened_speeds_ = divided(speeds);
  }

  [[nodiscard]] double promise(Variant variant) const {
    constexpr double optimism = 1;  // In standard deviations.
    const Vector likeness = whitened(variant);
    const double doubt = std::sqrt(std::max(0.0, 1 - dot(likeness, likeness)));
    return dot(likeness, whitened_speeds_) + optimism * spread_ * doubt;
  }

 private:
  /// By the Cholesky factor of the observations' correlations.
  [[nodiscard]] Vector divided(const Vector& values) const {
    Vector result;
    for (const Vector& row : cholesky_)
      result.push_back((values[result.size()] - dot(result, row)) / row.back());
    return result;
  }

  /// Any change to a parameter lowers the correlation, and one to a distant value lowers it more.
  [[nodiscard]] Vector whitened(Variant variant) const {
    constexpr double any_change = 0.1;
    constexpr double widest_change = 0.6;
    const std::vector<std::size_t> digits = digits_of(shape_, variant);
    Vector correlations;
    for (const std::vector<std::size_t>& point : points_) {
      double distance = 0;
      for (std::size_t d = 0; d < shape_.size(); ++d) {
        const double apart = std::abs(static_cast<double>(digits[d]) - point[d]);
        if (apart > 0) distance += any_change + widest_change * std::pow(apart / shape_[d], 2);
      }
      correlations.push_back(std::exp(-distance));
    }
    return divided(correlations);
  }

  const Shape& shape_;
  std::vector<std::vector<std::size_t>> points_;
  std::vector<Vector> cholesky_;
  Vector whitened_speeds_;
  double spread_;
};

void add_neighbours(const Shape& shape, Variant variant, std::vector<Variant>& all) {
  std::uint64_t place = variants_in(shape);
  for (const std::size_t side : shape) {
    place /= side;
    const Variant first = variant - variant / place % side * place;
    for (std::size_t digit = 0; digit < side; ++digit) all.push_back(first + digit * place);
  }
}

}  // namespace

std::uint64_t variants_in(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, saturating_product);
}

std::vector<std::size_t> digits_of(const Shape& shape, Variant variant) {
  std::vector<std::size_t> digits(shape.size());
  for (std::size_t d = shape.size(); d-- > 0; variant /= shape[d]) digits[d] = variant % shape[d];
  return digits;
}

std::vector<Variant> next_variants(const Shape& shape, const Times& times, std::size_t width,
                                   std::uint32_t seed) {
  const std::uint64_t total = variants_in(shape);
  const std::uint64_t left = total - times.size();
  // Later on there is less to learn from each try, and longer batches keep the builders busier.
  const std::size_t count = std::max({width, std::min(times.size() / 6, max_batch), 1UL});

  Ranking ranking;
  for (const auto& [variant, seconds] : times)
    ranking.emplace_back(std::max(seconds, 1e-9), variant);
  std::ranges::sort(ranking);
  const bool is_blind = times.size() < blind_tries || std::isinf(ranking[0].first);

  std::vector<Variant> candidates;
  std::set<Variant> taken;
  const auto take = [&](Variant variant) {
    const bool is_new = !times.contains(variant) && taken.insert(variant).second;
    if (is_new) candidates.push_back(variant);
    return is_new;
  };
  std::mt19937_64 random(std::uint64_t{seed} << 32 | times.size());
  while (candidates.size() < std::min(left, is_blind ? count : count + strangers)) {
    for (Variant variant = random() % total; !take(variant);) variant = (variant + 1) % total;
  }
  if (is_blind || candidates.empty()) return candidates;

  std::vector<Variant> near;
  for (std::size_t i = 0; i < leaders; ++i) add_neighbours(shape, ranking[i].second, near);
  std::ranges::for_each(near, take);

  const SpeedModel model(shape, ranking);
  ranking.clear();
  for (const Variant variant : candidates) ranking.emplace_back(-model.promise(variant), variant);
  std::ranges::sort(ranking, {}, &Ranking::value_type::first);
  candidates.resize(std::min(count, candidates.size()));
  for (std::size_t i = 0; i < candidates.size(); ++i) candidates[i] = ranking[i].second;
  return candidates;
}

}  // namespace puzzler::tune
