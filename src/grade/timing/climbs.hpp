// Climbing a ladder until its time can be trusted.
#pragma once

#include "grade/timing/ladder.hpp"

namespace puzzler::grade {

using Entry = std::function<std::unique_ptr<Contestant>()>;

/// Climbs with a fresh contestant each time, until the two fastest climbs agree. Noise only ever
/// slows a solve, so the result is the fastest; of those with a failure, if there are any. On a
/// busy machine it waits and climbs again, if `is_patient`.
Outcome best_climb(const Plan& plan, const PuzzleRules& rules, const Entry& enter, Outputs outputs,
                   bool is_patient);

}  // namespace puzzler::grade
