// The definition of rank, written plainly.
#pragma once

#include <algorithm>
#include <cmath>

#include "puzzler/log.hpp"
#include "puzzles/rank/puzzle.hpp"

namespace puzzler::rank::plain {

inline float distance(const List<float>& a, const List<float>& b) {
  double squares = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double difference = a[i] - b[i];
    squares += difference * difference;
  }
  return static_cast<float>(std::sqrt(squares));
}

inline List<float> step(const Lists& links, const List<float>& scores) {
  List<float> next(scores.size(), 0);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (links[i].empty()) continue;
    const auto share = static_cast<float>(scores[i] / static_cast<double>(links[i].size()));
    for (const std::uint32_t target : links[i]) next[target] += share;
  }
  double total = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    next[i] = static_cast<float>(0.3 * scores[i] + 0.7 * next[i]);
    total += next[i];
  }
  for (float& score : next) score = static_cast<float>(score / total);
  return next;
}

inline Output solve(const Input& input) {
  List<float> scores(input.links.size(), 0);
  scores[0] = 1;
  Patience patience(input.epsilon);
  for (float moved = 1; moved > input.epsilon;) {
    List<float> next = step(input.links, scores);
    moved = distance(next, scores);
    scores.swap(next);
    if (moved > input.epsilon) patience.note_step(moved, [&] { return scores; });
    const double fraction =
        std::log(std::clamp(moved, input.epsilon, 1.0F)) / std::log(input.epsilon);
    report_progress(static_cast<std::uint64_t>(1000 * fraction), 1000);
  }
  return {std::move(scores)};
}

}  // namespace puzzler::rank::plain
