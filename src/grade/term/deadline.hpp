// Who had until when, and what being late costs.
#pragma once

#include "grade/intake/source.hpp"
#include "grade/people/extensions.hpp"
#include "grade/plan.hpp"

namespace puzzler::grade {

struct Dates {
  std::optional<Moment> deadline{};
  bool is_extended = false;
  /// The date of the last commit that can be graded: the deadline, and any days of lateness.
  std::optional<std::int64_t> cutoff{};
  /// The instructor's word on when it was handed in.
  std::optional<Moment> submitted{};
};

/// One for each of `people`. Adds the deadline, and any extension that fits nobody, to the notes.
std::vector<Dates> dates_of(Plan& plan, const std::vector<Person>& people);

struct Lateness {
  /// Each day that has begun counts.
  double days = 0;
  /// The marks, out of 100, that come off the total. 100 if the work is too late to count.
  double penalty = 0;
  /// For the student and the instructor; "" if there is no deadline.
  std::string note{};
};

Lateness lateness_of(const Plan& plan, const std::string& name);

}  // namespace puzzler::grade
