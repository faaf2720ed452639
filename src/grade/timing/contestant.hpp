// Putting an input to submitted code, and timing its reply from outside.
#pragma once

#include <memory>

#include "grade/machine/machine.hpp"
#include "grade/timing/questions.hpp"

namespace puzzler::grade {

struct Reply {
  enum Kind { output, late, crashed, malformed, no_engine, no_memory } kind;
  /// The output's bytes, which are not yet checked; or else what happened, in words.
  std::string text;
  double seconds = 0;
  std::string log{};
};

class Contestant {
 public:
  virtual ~Contestant() = default;
  virtual Reply ask(const Question& question, double limit_seconds) = 0;
};

/// An engine in the runner, which stays up from one input to the next. The clock runs from the
/// first byte of the input to the last of the output. `cell` is "" for one of our own engines.
std::unique_ptr<Contestant> hosted_engine(Invocation runner, const Limits& limits, fs::path cell);

/// A course-style bin/execute_puzzle. The clock runs for the whole of each process.
std::unique_ptr<Contestant> course_program(const Machine& machine, const fs::path& cell,
                                           const PuzzleEntry& puzzle);
/// What follows `execute_puzzle` to ask for the fast engine, in the puzzle's year.
Words course_arguments(const PuzzleEntry& puzzle);

}  // namespace puzzler::grade
