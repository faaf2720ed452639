// What a run under `puzzler debug` left behind. A submission can forge all of it.
#pragma once

#include "grade/timing/job.hpp"

namespace puzzler::grade {

/// From the layer's JSON report of a run that had `seconds`. Nothing if it is not such a report.
std::optional<Diagnosis> read_diagnosis(const std::string& text, double seconds, bool was_timeout);

/// The layer's remarks on calls that returned an error, which are not in its report.
std::string failed_calls_in(const std::string& log);

}  // namespace puzzler::grade
