// Trying an engine on awkward sizes, to find a small case that it gets wrong.
#pragma once

#include <functional>

#include "host/settings.hpp"
#include "model/document.hpp"
#include "model/registry.hpp"
#include "run/case_plan.hpp"

namespace puzzler {

/// The reference's; or nothing for the few tiny inputs that prove invalid only while being solved.
std::optional<Document> answer_to(const Document& input);

struct TrialProgress {
  std::uint32_t scale = 0;  ///< Of the case in hand.
  std::uint32_t seed = 0;
  std::uint32_t passed = 0;
  std::uint32_t skipped = 0;
  /// Below the case in hand, until the last has passed.
  std::uint32_t largest_passed = 0;
  /// The least size whose answer was only sampled, or 0.
  std::uint32_t first_sampled = 0;
  bool used_opencl = false;
  /// Why no larger size was tried, unless it was for lack of time or there was none.
  std::string obstacle{};
};

/// Solves and checks the cases from the smallest up, and throws at the first failure. Calls `note`
/// before each, and at the end.
void run_trials(const EngineEntry& engine, const Settings& settings, const Trials& trials,
                const std::function<void(const TrialProgress&)>& note);

}  // namespace puzzler
