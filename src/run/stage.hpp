// A step of a run: it is named in the crash record, and timed in the trace.
#pragma once

#include <string>

#include "base/numbers.hpp"
#include "base/trace.hpp"
#include "layer/record.hpp"

namespace puzzler {

class Stage {
 public:
  /// `activity` completes "while ...".
  explicit Stage(std::string activity) : activity_(std::move(activity)) {
    layer::record_activity(activity_);
    start_ = now_seconds();
  }

  /// Returns the seconds since the stage began.
  double end() {
    const double seconds = now_seconds() - start_;
    trace_host_span(activity_, start_);
    return seconds;
  }

 private:
  std::string activity_;
  double start_;
};

}  // namespace puzzler
