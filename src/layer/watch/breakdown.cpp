#include "layer/watch/breakdown.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "layer/command.hpp"

namespace puzzler::layer {
namespace {

struct Tally {
  std::map<std::pair<std::string_view, std::string>, Activity> activities;
  std::vector<std::pair<double, double>> spans;
};

std::unique_ptr<Tally> tally;

}  // namespace

void start_breakdown() {
  const Inside inside;
  collect_commands();
  tally = std::make_unique<Tally>();
}

void note_command(std::string_view kind, const std::string& subject, std::uint64_t bytes,
                  double start, double end) {
  if (!tally) return;
  Activity& activity = tally->activities[{kind, subject}];
  ++activity.count;
  activity.bytes += bytes;
  activity.seconds += end - start;
  tally->spans.emplace_back(start, end);
}

Breakdown take_breakdown() {
  const Inside inside;
  collect_commands();
  const std::unique_ptr<Tally> taken = std::move(tally);
  Breakdown breakdown;
  for (auto& [key, activity] : taken->activities) {
    std::tie(activity.kind, activity.name) = key;
    breakdown.activities.push_back(activity);
  }
  std::sort(breakdown.activities.begin(), breakdown.activities.end(),
            [](const Activity& a, const Activity& b) { return a.seconds > b.seconds; });

  std::sort(taken->spans.begin(), taken->spans.end());
  double covered = 0;
  for (const auto& [start, end] : taken->spans) {
    breakdown.busy_seconds += std::max(0.0, end - std::max(start, covered));
    covered = std::max(covered, end);
  }
  return breakdown;
}

}  // namespace puzzler::layer
