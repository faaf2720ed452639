// The instructor's choices: the config file, and the flags that override it.
#pragma once

#include "base/json.hpp"
#include "base/process.hpp"
#include "grade/parts.hpp"
#include "grade/term/rules.hpp"

namespace puzzler::grade {

struct Timing {
  double climbs = 3;  ///< The most for one job, on a quiet machine.
  double patience_seconds = 20;
  bool includes_pipes = false;
};

/// docs/grading.md says what each is for.
struct Limits {
  double build_seconds = 600;
  double startup_seconds = 30;
  double memory_mib = 0;  ///< 0 means half of the machine's.
  double processes = 256;
  double disk_mib = 2048;
  double log_mib = 16;
  double inputs = 1000;
  double file_mib = 1024;
  double ladder_mib = 16384;
  double reference_seconds = 2;
  double appeal_seconds = 60;
};

constexpr std::uint64_t mebibytes(double count) {
  return static_cast<std::uint64_t>(count * (1 << 20));
}

struct Config {
  double budget_seconds = 60;
  std::vector<PuzzleRules> puzzles{};
  std::vector<ManualPart> manual{};
  std::string marks_file{};
  Timing timing{};
  Limits limits{};
  Words expose{};
  Words sbatch{};
  TermRules term{};
};

/// Throws ErrorKind::usage, naming `source` and the key at fault. `chosen` picks the puzzles;
/// without it they are those in `json`, or else all.
Config parse_config(const Json& json, const std::string& source, const Words& chosen = {});

}  // namespace puzzler::grade
