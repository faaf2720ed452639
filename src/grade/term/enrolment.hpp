// Bringing the output folder up to date with the class.
#pragma once

#include "grade/intake/submission.hpp"
#include "grade/plan.hpp"

namespace puzzler::grade {

/// Students, by name, id, email or login.
struct Requests {
  Words regrade{};
  Words remove{};
};

/// The plan's names are those of earlier runs, and all of them stay unless they are removed. Adds
/// the class to them, fetches whoever has no copy yet, and notes who has changed or is late.
void enrol(Plan& plan, Class read, const Requests& requests);

}  // namespace puzzler::grade
