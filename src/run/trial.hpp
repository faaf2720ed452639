// Trying an engine on awkward sizes, to find a small case that it gets wrong.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "model/document.hpp"
#include "model/registry.hpp"

namespace puzzler {

/// The reference's; or nothing for the few tiny inputs that prove invalid only while being solved.
std::optional<Document> answer_to(const Document& input);

/// Every size up to 20; then primes, and sizes on and either side of the powers of two.
std::vector<std::uint32_t> awkward_sizes(std::uint32_t least, std::uint32_t most);

struct Trials {
  std::vector<std::uint32_t> sizes;
  std::uint32_t first_seed;
  std::uint32_t seeds;
  /// No further size is begun after a case that took this long.
  double patience_seconds;
};

struct TrialProgress {
  std::uint32_t scale = 0;  ///< Of the case in hand.
  std::uint32_t seed = 0;
  std::uint32_t passed = 0;
  std::uint32_t largest_passed = 0;  ///< With every seed.
  bool used_opencl = false;
};

/// Solves and checks the cases from the smallest up, and throws at the first failure. Calls `note`
/// before each, and at the end.
void run_trials(const EngineEntry& engine, const Trials& trials,
                const std::function<void(const TrialProgress&)>& note);

}  // namespace puzzler
