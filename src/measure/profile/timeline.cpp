#include "measure/profile/timeline.hpp"

#include <algorithm>

namespace puzzler {
namespace {

// A host that is no longer than this between two commands is only queueing the next.
constexpr double longest_gap = 50e-6;
// A command that waits longer than this on an idle device waits for the driver's compiler.
constexpr double longest_wait = 5e-3;

enum Cause : std::uint8_t { in_kernel, in_transfer, in_counting, in_set_up, in_queue, causes };

Cause cause_of(const layer::Span& span) {
  if (span.is_command()) return span.kind == "kernel" ? in_kernel : in_transfer;
  return span.kind == "counting" ? in_counting : in_set_up;
}

}  // namespace

Timeline timeline_of(const layer::Journal& journal) {
  std::vector<std::tuple<double, int, Cause>> changes{{journal.end, 0, in_queue}};
  const auto add = [&](double start, double end, Cause cause) {
    start = std::clamp(start, journal.start, journal.end);
    changes.emplace_back(start, 1, cause);
    changes.emplace_back(std::clamp(end, start, journal.end), -1, cause);
  };
  for (const layer::Span& span : journal.spans) {
    add(span.start, span.end, cause_of(span));
    if (span.is_command()) add(span.queued, span.start, in_queue);
  }
  std::ranges::sort(changes);

  Timeline time;
  std::array<int, causes> open{};
  double last = journal.start;
  for (const auto& [moment, change, cause] : changes) {
    const double seconds = moment - std::exchange(last, moment);
    if (open[in_kernel] > 0) {
      time.kernels += seconds;
    } else if (open[in_transfer] > 0) {
      time.transfers += seconds;
    } else if (open[in_counting] == 0) {
      const bool waits = open[in_queue] > 0;
      if (open[in_set_up] > 0 || (waits && seconds > longest_wait)) {
        time.set_up += seconds;
      } else {
        (waits || (seconds < longest_gap && changes.size() > 1) ? time.gaps : time.host) += seconds;
      }
    }
    open.at(cause) += change;
  }
  return time;
}

}  // namespace puzzler
