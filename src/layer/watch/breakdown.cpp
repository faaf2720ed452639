#include "layer/watch/breakdown.hpp"

#include <algorithm>
#include <map>

#include "base/numbers.hpp"
#include "layer/command.hpp"

namespace puzzler::layer {
namespace {

// Never destroyed, since a journal is written as the process exits.
std::vector<Span>* spans = nullptr;

}  // namespace

void begin_spans() {
  delete spans;
  spans = new std::vector<Span>;
}

void start_breakdown() {
  const Inside inside;
  collect_commands();
  begin_spans();
}

void note_span(Span span) {
  if (spans != nullptr) spans->push_back(std::move(span));
}

Pause::Pause(std::string_view kind) : kind_(kind), start_(spans != nullptr ? now_seconds() : 0) {}

Pause::~Pause() {
  constexpr double least_seconds = 20e-6;
  if (start_ > 0 && !kind_.empty() && now_seconds() > start_ + least_seconds)
    note_span({std::string(kind_), "", 0, start_, start_, now_seconds()});
}

std::vector<Span> take_spans() {
  const Inside inside;
  collect_commands();
  const std::unique_ptr<std::vector<Span>> taken(std::exchange(spans, nullptr));
  return std::move(*taken);
}

Breakdown break_down(std::vector<Span> all) {
  std::erase_if(all, [](const Span& span) { return !span.is_command(); });
  std::ranges::sort(all, {}, &Span::start);
  Breakdown breakdown;
  std::map<std::pair<std::string, std::string>, Activity> activities;
  double covered = 0;
  for (const Span& span : all) {
    Activity& activity =
        activities.try_emplace({span.kind, span.name}, Activity{span.kind, span.name})
            .first->second;
    ++activity.count;
    activity.bytes += span.bytes;
    activity.seconds += span.end - span.start;
    breakdown.busy_seconds += std::max(0.0, span.end - std::max(span.start, covered));
    covered = std::max(covered, span.end);
  }
  for (const auto& [key, activity] : activities) breakdown.activities.push_back(activity);
  std::ranges::sort(breakdown.activities, std::greater(), &Activity::seconds);
  return breakdown;
}

}  // namespace puzzler::layer
