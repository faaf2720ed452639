// Which cases to try in the time that there is. The sizes just past each power of two are the
// rungs, and are climbed with one seed for as long as the next is expected to end in time. Every
// other case is an extra, and the extras share an allowance, so they never hold the climb back.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

namespace puzzler {

/// Every size up to 20; then primes, and sizes on and either side of the powers of two.
std::vector<std::uint32_t> awkward_sizes(std::uint32_t least, std::uint32_t most);

struct Trials {
  std::vector<std::uint32_t> sizes;
  std::uint32_t first_seed;
  std::uint32_t seeds;
  double seconds = INFINITY;
  /// How much of that the extras may have.
  double extra_seconds = INFINITY;
};

struct Case {
  std::uint32_t scale = 0;
  std::uint32_t seed = 0;
};

class CasePlan {
 public:
  explicit CasePlan(Trials trials) : trials_(std::move(trials)) {}

  /// In order of size. `seconds` is how long the last case took, and is 0 at first.
  std::optional<Case> next(double seconds);
  /// How many cases below the last one's size were left out.
  [[nodiscard]] std::uint32_t skipped() const { return skipped_; }

 private:
  struct Timing {
    double scale = 1;
    double seconds = 0;
  };

  void account(double seconds);
  [[nodiscard]] double exponent() const;
  [[nodiscard]] double forecast(std::uint32_t scale) const;
  [[nodiscard]] double room_for(std::uint32_t scale, bool is_rung) const;
  [[nodiscard]] std::optional<std::uint32_t> lower_rung(std::uint32_t scale) const;
  Case begin(Case chosen, bool is_rung);

  Trials trials_;
  /// Counts through the sizes, and the seeds of each.
  std::size_t position_ = 0;
  double spent_seconds_ = 0;
  std::uint32_t begun_ = 0;
  std::uint32_t skipped_ = 0;
  std::uint32_t just_skipped_ = 0;
  Case last_;
  bool last_was_rung_ = false;
  /// The last two rungs.
  Timing lower_;
  Timing upper_;
};

}  // namespace puzzler
