#include "layer/breakdown.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

namespace puzzler::ocl {
namespace {

struct Tally {
  std::mutex mutex;
  std::map<std::pair<std::string_view, std::string>, Activity> activities;
  std::vector<std::pair<double, double>> spans;
};

std::unique_ptr<Tally> tally;

std::string_view kind_of(std::string_view call) {
  if (call == "clEnqueueWriteBuffer") return "upload";
  if (call == "clEnqueueReadBuffer") return "download";
  if (call == "clEnqueueCopyBuffer") return "copy";
  return call == "clEnqueueFillBuffer" ? "fill" : "kernel";
}

}  // namespace

void start_breakdown() { tally = std::make_unique<Tally>(); }
bool breaking_down() { return tally != nullptr; }

void note_command(std::string_view call, const std::string& subject, std::uint64_t bytes,
                  double start, double end) {
  if (!tally) return;
  const std::lock_guard lock(tally->mutex);
  Activity& activity = tally->activities[{kind_of(call), subject}];
  ++activity.count;
  activity.bytes += bytes;
  activity.seconds += end - start;
  tally->spans.emplace_back(start, end);
}

Breakdown take_breakdown() {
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

}  // namespace puzzler::ocl
