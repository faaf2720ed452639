// Putting an input to an engine, and timing its reply from outside.
#pragma once

#include <memory>

#include "grade/machine/watched.hpp"
#include "grade/timing/questions.hpp"

namespace puzzler::grade {

struct Reply {
  enum Kind { answered, late, crashed, over_limit, malformed, no_engine, no_memory } kind;
  std::string text{};                ///< What happened, in words, unless it answered.
  std::optional<Document> output{};  ///< Not yet checked.
  double seconds = 0;
  /// The grader or the machine stood still meanwhile, so the seconds mean nothing.
  bool was_paused = false;
  std::string log{};
};

class Contestant {
 public:
  virtual ~Contestant() = default;
  virtual Reply ask(const Question& question, double limit_seconds) = 0;
};

/// How to start an engine, and what to hold it to.
struct Entrant {
  Invocation invocation;
  Limits limits;
  /// Where it may write; "" for one of our own engines, which is trusted.
  fs::path cell{};
};

/// An engine in the runner, which stays up from one input to the next; see protocol.hpp.
std::unique_ptr<Contestant> hosted_engine(Entrant runner, bool times_pipes);

/// A course-style bin/execute_puzzle. The clock runs for the whole of each process. `lister` is the
/// run_puzzle that can say whether it has `engine`.
std::unique_ptr<Contestant> course_program(Entrant program, Invocation lister, std::string engine);

// For those two to share.

Reply lateness(double limit_seconds);
Reply flood(const Question& question);
/// For a process that broke a limit, or ended in failure.
Reply downfall(const Watched& watched);
/// `bytes` should be an output file.
Reply read_output(std::string_view bytes);

}  // namespace puzzler::grade
