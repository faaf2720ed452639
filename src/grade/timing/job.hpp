// What is kept of a job, which is one submission's attempt at one part; and of a baseline.
#pragma once

#include <tuple>

#include "grade/records.hpp"

namespace puzzler::grade {

/// How fast a ladder was climbed.
struct Pace {
  /// The step, size and seconds of each accepted output.
  std::vector<std::tuple<std::uint32_t, std::uint32_t, double>> times{};
  /// Work done in a second. An input's work is the puzzle's forecast of the reference's time for
  /// it, so the unit matters only in that it is the same for everyone. The first release has none.
  double speed = 0;
  double speed_uncertainty = 0;  ///< As a fraction of it.
  double score_uncertainty = 0;
  std::uint32_t climbs = 1;
  std::string disturbance{};  ///< "busy" or "paused", if timing it again did not help.

  void fields(RecordFields& field) {
    field("times", times);
    field.added("speed", speed);
    field.added("speed_uncertainty", speed_uncertainty);
    field.added("ladder_score_uncertainty", score_uncertainty);
    field.added("climbs", climbs);
    field.added("disturbance", disturbance);
  }
};

/// One of `puzzler debug`'s.
struct Finding {
  std::string kind{};
  std::string message{};
  std::string file{};
  std::optional<std::uint32_t> line{};

  void fields(RecordFields& field) {
    field("kind", kind);
    field("message", message);
    field.or_null("file", file);
    field("line", line);
  }
};

/// What came of running a failure again under the sanitizer.
struct Diagnosis {
  std::vector<Finding> findings{};
  std::string failed_calls{};  ///< The layer's explanations.
  std::string coverage{};      ///< What it did and did not check.
  std::uint64_t launches = 0;

  void fields(RecordFields& field) {
    field("findings", findings);
    field("failed_calls", failed_calls);
    field("coverage", coverage);
    field("launches", launches);
  }
};

struct JobRecord {
  std::string puzzle{};
  std::string verdict{};
  bool is_set_aside = false;
  std::string engine{};
  std::string device{};
  std::string host{};
  double ladder_score = 0;
  std::string ended_by{};  ///< "" if it never ran.
  bool is_lower_bound = false;
  std::uint32_t tested = 0;
  std::uint32_t accepted = 0;
  std::uint32_t largest_n = 0;
  double seconds = 0;
  std::string message{};
  std::string hint{};
  std::string repeat{};
  std::string log{};
  Pace pace{};
  /// An answer was wrong, where a guess can be right.
  bool is_guess = false;
  std::optional<Diagnosis> diagnosis{};

  /// What the score and the mark are multiplied by: the square of the fraction accepted.
  [[nodiscard]] double credit() const {
    if (accepted == 0 || is_guess) return 0;
    const double fraction = static_cast<double>(accepted) / tested;
    return fraction * fraction;
  }

  void fields(RecordFields& field) {
    field("puzzle", puzzle);
    field("verdict", verdict);
    field("set_aside", is_set_aside);
    field("engine", engine);
    field("device", device);
    field("host", host);
    field("ladder_score", ladder_score);
    field.or_null("ended_by", ended_by);
    field("lower_bound", is_lower_bound);
    field("tested", tested);
    field("accepted", accepted);
    field("largest_n", largest_n);
    field("seconds", seconds);
    field("message", message);
    field("hint", hint);
    field("repeat", repeat);
    field("log", log);
    pace.fields(field);
    field.added("guessed", is_guess);
    field.added("sanitizer", diagnosis);
  }
};

/// One of our own engines, on one kind of machine, by one clock.
struct Baseline {
  double ladder_score = 0;
  bool is_lower_bound = false;
  Pace pace{};

  void fields(RecordFields& field) {
    field.added("ladder_score", ladder_score);
    field.added("lower_bound", is_lower_bound);
    pace.fields(field);
  }
};

}  // namespace puzzler::grade
