#include "run/case_plan.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

namespace puzzler {
namespace {

/// Up to here a case's time is mostly the compiler's. These rungs are always climbed.
constexpr std::uint32_t max_tiny_size = 33;
/// So many faults begin just past 256 that a rung up to here may run late.
constexpr std::uint32_t max_pressing_size = 257;
/// A rung short of the next power of two is worth its time only if it is this much higher.
constexpr double least_step = 1.25;

std::uint64_t prime_from(std::uint64_t n) {
  for (std::uint64_t factor = 2; factor * factor <= n; ++factor) {
    if (n % factor == 0) return prime_from(n + 1);
  }
  return n;
}

}  // namespace

std::vector<std::uint32_t> awkward_sizes(std::uint32_t least, std::uint32_t most) {
  std::set<std::uint64_t> all{least, most};
  for (std::uint64_t n = 1; n <= 20; ++n) all.insert(n);
  for (std::uint64_t power = 32; power / 2 <= most; power *= 2)
    all.insert({prime_from(power / 4 * 3), power - 1, power, power + 1});
  if (least > most) return {};
  return {all.find(least), ++all.find(most)};
}

void CasePlan::account(double seconds) {
  if (begun_ <= 1) return;  // The first builds the kernels, which is not counted.
  spent_seconds_ += seconds;
  if (!last_was_rung_) trials_.extra_seconds -= seconds;
  if (last_was_rung_) {
    lower_ = std::exchange(upper_, {static_cast<double>(last_.scale), seconds});
  } else if (last_.scale == upper_.scale) {
    upper_.seconds = std::min(upper_.seconds, seconds);  // A driver may compile for each size.
  }
}

/// Of the size, in the time. It errs high, since fixed costs hide the growth.
double CasePlan::exponent() const {
  if (lower_.seconds <= 0 || upper_.seconds <= 0) return 3;
  const double seen =
      std::log(upper_.seconds / lower_.seconds) / std::log(upper_.scale / lower_.scale);
  return std::clamp(seen + 0.25, 2.0, 4.25);
}

double CasePlan::forecast(std::uint32_t scale) const {
  return scale <= max_tiny_size ? 0 : upper_.seconds * std::pow(scale / upper_.scale, exponent());
}

std::optional<std::uint32_t> CasePlan::lower_rung(std::uint32_t scale) const {
  const double left = trials_.seconds - spent_seconds_;
  if (left <= 0) return std::nullopt;
  const double fits = scale * std::pow(0.9 * left / forecast(scale), 1 / exponent());
  if (fits < least_step * upper_.scale || fits <= last_.scale + 1.0) return std::nullopt;
  return static_cast<std::uint32_t>(fits) | 1;
}

double CasePlan::room_for(std::uint32_t scale, bool is_rung) const {
  const double left = trials_.seconds - spent_seconds_;
  if (!is_rung) return std::min(left, trials_.extra_seconds);
  return scale <= max_pressing_size ? trials_.seconds : left;
}

Case CasePlan::begin(Case chosen, bool is_rung) {
  ++begun_;
  skipped_ += std::exchange(just_skipped_, 0);
  last_was_rung_ = is_rung;
  return last_ = chosen;
}

std::optional<Case> CasePlan::next(double seconds) {
  account(seconds);
  const std::vector<std::uint32_t>& sizes = trials_.sizes;
  while (position_ < sizes.size() * trials_.seeds) {
    const auto k = static_cast<std::uint32_t>(position_ % trials_.seeds);
    const Case wanted{sizes[position_ / trials_.seeds], trials_.first_seed + k};
    const bool is_rung = k == 0 && (position_ == 0 || wanted.scale == sizes.back() ||
                                    std::has_single_bit(wanted.scale - 1));
    const bool fits = position_ == 0 || (is_rung && wanted.scale <= max_tiny_size) ||
                      forecast(wanted.scale) < room_for(wanted.scale, is_rung);
    if (is_rung && !fits) {
      const std::optional<std::uint32_t> lower = lower_rung(wanted.scale);
      just_skipped_ = 0;
      return lower ? std::optional(begin({*lower, wanted.seed}, true)) : std::nullopt;
    }
    ++position_;
    if (fits) return begin(wanted, is_rung);
    ++just_skipped_;
  }
  skipped_ += std::exchange(just_skipped_, 0);
  return std::nullopt;
}

}  // namespace puzzler
