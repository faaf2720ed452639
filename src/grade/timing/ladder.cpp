#include "grade/timing/ladder.hpp"

#include "base/text.hpp"

namespace puzzler::grade {
namespace {

/// One failure should not cost a whole ladder, since the p² rule prices it.
constexpr std::uint32_t max_failures = 5;

class Ladder {
 public:
  Ladder(const Plan& plan, const PuzzleEntry& puzzle, Contestant& contestant)
      : plan_(plan),
        puzzle_(puzzle),
        contestant_(contestant),
        budget_(plan.config.budget_seconds) {}

  Outcome climb(std::uint32_t first, std::uint32_t last) {
    take_step(0, plan_.config.limits.startup_seconds + 1.5 * budget_);
    for (std::uint32_t step = first; score_.end == LadderEnd::unfinished; ++step) {
      if (step > last) {
        score_.end = LadderEnd::cap;
      } else {
        take_step(step, 1.5 * budget_ - score_.seconds);
      }
    }
    return outcome_;
  }

 private:
  void take_step(std::uint32_t step, double limit_seconds) {
    const std::optional<Question> question = pose(plan_, puzzle_, step);
    if (!question) {
      if (step <= 1)
        fail(ErrorKind::memory,
             "even the first input of {} is too large for limits.file_mib or for memory",
             puzzle_.name);
      score_.end = LadderEnd::size;
      return;
    }
    Reply reply = contestant_.ask(*question, limit_seconds);
    if (reply.kind == Reply::output) {
      const std::optional<std::string> fault = fault_in(plan_, *question, reply.text);
      if (!fault) return accept(*question, reply.seconds);
      reply = {Reply::malformed, *fault, reply.seconds, reply.log};
    }

    const bool has_begun = outcome_.accepted > 0;
    if (reply.kind == Reply::late) {
      if (!has_begun) blame("timeout", *question, reply);
      score_.end = LadderEnd::budget;
    } else if (reply.kind == Reply::no_memory && has_begun) {
      score_.end = LadderEnd::memory;
    } else if (reply.kind == Reply::no_engine && step == 0) {
      blame("missing", *question, reply);
      score_.end = LadderEnd::failures;
    } else {
      blame(reply.kind == Reply::malformed ? "wrong" : "crashed", *question, reply);
      if (step > 0) score_.seconds += reply.seconds;
      if (score_.seconds >= budget_) score_.end = LadderEnd::budget;
      if (++outcome_.tested - outcome_.accepted == max_failures) score_.end = LadderEnd::failures;
    }
  }

  void accept(const Question& question, double seconds) {
    if (question.step == 0) return;
    ++outcome_.tested;
    ++outcome_.accepted;
    outcome_.times.push_back({question.step, question.input.scale, seconds});
    score_.add(question.input.scale, seconds, budget_);
    if (outcome_.verdict != "correct") return;
    outcome_.scale = question.input.scale;
    outcome_.seed = question.seed;
    outcome_.message = fmt::format("every output was accepted; the last, at n = {}, took {}",
                                   outcome_.scale, format_seconds(seconds));
  }

  void blame(const char* verdict, const Question& question, const Reply& reply) {
    if (outcome_.verdict != "correct") return;
    outcome_.verdict = verdict;
    outcome_.scale = question.input.scale;
    outcome_.seed = question.seed;
    outcome_.message = reply.kind == Reply::no_engine
                           ? reply.text
                           : fmt::format("at n = {}: {}", outcome_.scale, reply.text);
    outcome_.log = reply.log;
  }

  const Plan& plan_;
  const PuzzleEntry& puzzle_;
  Contestant& contestant_;
  const double budget_;
  Outcome outcome_;
  Score& score_ = outcome_.score;
};

}  // namespace

Outcome climb(const Plan& plan, const PuzzleEntry& puzzle, Contestant& contestant,
              std::uint32_t first, std::uint32_t last) {
  return Ladder(plan, puzzle, contestant).climb(first, last);
}

}  // namespace puzzler::grade
