// What a mark is made of: the config's "puzzles", "parts" and "bands".
#pragma once

#include <utility>
#include <vector>

#include "base/json.hpp"
#include "base/process.hpp"

namespace puzzler::grade {

/// A speed and its mark. The speed is `factor` times the one that lies `share` of the way, in
/// doublings, from the reference's to the built-in engine's.
struct RelativeBand {
  double share;
  double factor;
  double mark;
  std::string text;
};

/// A part that the grader marks.
struct PuzzleRules {
  std::string name;  ///< Of the puzzle.
  std::string engine;
  double weight = 1;
  /// Scores and their marks, rising. At most one of the two kinds of band is given.
  std::vector<std::pair<double, double>> bands{};
  std::vector<RelativeBand> relative_bands{};
  std::string part = name;  ///< What it is called in the results. Unique, as `name` may not be.
  bool is_timed = true;
  std::string built_in{};  ///< The engine that earns 100, if it is not the usual one.
};

/// A part that the instructor marks.
struct ManualPart {
  std::string part;
  double weight = 1;
  double out_of = 100;
};

struct Parts {
  std::vector<PuzzleRules> puzzles{};
  std::vector<ManualPart> manual{};
};

/// Takes the whole config, and throws ErrorKind::usage, naming the key at fault. `chosen` picks
/// puzzles or parts; without it they are those in the config, or else all the puzzles.
Parts parse_parts(const Json& config, const Words& chosen);

}  // namespace puzzler::grade
