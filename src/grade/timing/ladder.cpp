#include "grade/timing/ladder.hpp"

#include <cmath>
#include <map>

#include "base/text.hpp"
#include "grade/machine/load.hpp"
#include "grade/timing/arrays.hpp"
#include "model/field_arrays.hpp"
#include "puzzler/log.hpp"

namespace puzzler::grade {
namespace {

/// One failure should not cost a whole ladder, since the p² rule prices it.
constexpr std::uint32_t max_failures = 5;
constexpr std::uint32_t max_pauses = 5;
/// Keeps the draws that follow a pause apart from those of other climbs.
constexpr std::uint32_t draws_per_pause = 1000;
constexpr double untimed_inputs = 10;
constexpr std::uint64_t largest_guess_bytes = 4096;

double work_of(const Question& question) {
  return std::max(1e-12, question.input.puzzle->reference_seconds(question.input.body));
}

class Ladder {
 public:
  Ladder(const Plan& plan, const PuzzleRules& rules, Contestant& contestant, Outputs outputs,
         std::uint32_t draw)
      : plan_(plan), rules_(rules), contestant_(contestant), outputs_(outputs), draw_(draw) {}

  Outcome climb() {
    const Limits& limits = plan_.config.limits;
    const double last = std::min(std::ceil(limits.inputs), rules_.is_timed ? 1e9 : untimed_inputs);
    const double generous = startup_seconds(plan_, outputs_) + 1.5 * plan_.config.budget_seconds;
    take_step(0, generous);
    for (std::uint32_t step = 1; score_.end == LadderEnd::unfinished; ++step) {
      if (step > last) {
        score_.end = LadderEnd::cap;
      } else if (plan_.marking_rule != first_rule && bytes_ > mebibytes(limits.ladder_mib)) {
        score_.end = LadderEnd::size;
      } else {
        // The scale needs a speed from our own engines, and speed is nothing to an untimed part.
        const bool is_spared = !rules_.is_timed || (step == 1 && outputs_ == Outputs::trusted);
        take_step(step, is_spared ? generous : 1.5 * budget_ - score_.seconds);
      }
    }
    read_meter();
    if (outcome_.accepted > 0) conclude();
    return outcome_;
  }

 private:
  /// A solve.
  struct Sample {
    double work;
    double seconds;
  };

  void take_step(std::uint32_t step, double limit_seconds) {
    for (std::uint32_t draw = draw_;; draw += draws_per_pause) {
      std::optional<Question> question = pose(plan_, rules_, {step, draw});
      if (!question || (outputs_ == Outputs::checked && !find_answer(plan_, *question)))
        return run_out(step);
      Reply reply = contestant_.ask(*question, limit_seconds);
      if (reply.was_paused && step > 0 && rules_.is_timed) {
        meter_ = {};
        if (++pauses_ <= max_pauses) {
          log_line(LogLevel::info, "the grader was paused, so that size is timed again");
          continue;
        }
        outcome_.pace.disturbance = "paused";
      }
      return judge(*question, std::move(reply), limit_seconds);
    }
  }

  void run_out(std::uint32_t step) {
    if (step <= 1)
      fail(ErrorKind::memory,
           "even the first input of {} is too large for limits.file_mib or for memory",
           rules_.name);
    score_.end = LadderEnd::size;
  }

  void judge(const Question& question, Reply reply, double limit_seconds) {
    const std::uint32_t step = question.rung.step;
    if (reply.kind != Reply::answered) {
      meter_ = {};  // The time that it used went with its processes.
    } else if (outputs_ == Outputs::trusted) {
      if (bytes_in(*reply.output) > mebibytes(plan_.config.limits.file_mib)) return run_out(step);
      return accept(question, reply);
    } else {
      const std::optional<std::string> fault = fault_in(plan_, question, *reply.output);
      remember(*reply.output, !fault);
      if (!fault) return accept(question, reply);
      reply.kind = Reply::malformed;
      reply.text = *fault;
    }

    const bool has_begun = outcome_.accepted > 0;
    if (reply.kind == Reply::late) {
      // An untimed part allows each input so long that only a hang is late.
      if (!has_begun || !rules_.is_timed) blame("timeout", question, reply);
      if (has_begun && !rules_.is_timed) ++outcome_.tested;
      // It would have taken at least this long, and longer if it kept its pace.
      const double work = work_of(question);
      if (has_begun) count({work, std::max(limit_seconds, work * score_.seconds / work_)});
      score_.end = LadderEnd::budget;
    } else if (reply.kind == Reply::no_memory && has_begun && rules_.is_timed) {
      score_.end = LadderEnd::memory;
      if (outcome_.verdict == "correct")
        outcome_.message += fmt::format(". At n = {} memory ran out: {}", question.input.scale,
                                        shorten(reply.text, 300));
    } else if (reply.kind == Reply::no_engine && step == 0) {
      blame("missing", question, reply);
      score_.end = LadderEnd::failures;
    } else {
      blame(reply.kind == Reply::malformed ? "wrong" : "crashed", question, reply);
      if (step > 0) score_.seconds += reply.seconds;
      if (score_.seconds >= budget_) score_.end = LadderEnd::budget;
      if (++outcome_.tested - outcome_.accepted == max_failures) score_.end = LadderEnd::failures;
    }
  }

  void remember(const Document& output, bool is_accepted) {
    outcome_.had_output_rejected |= !is_accepted;
    if (bytes_in(output) > largest_guess_bytes) return;
    std::string values;
    for (const FieldArray& array : arrays_of(output.fields()))
      values.append(reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size());
    const auto [entry, is_new] = answers_.emplace(values, false);
    entry->second |= is_accepted;
    outcome_.repeated_an_answer |= !is_new && entry->second;
  }

  /// The solve that passes the budget counts for the share of it that came before.
  void count(const Sample& sample) {
    work_ += sample.work * std::min(1.0, (budget_ - score_.seconds) / sample.seconds);
  }

  void accept(const Question& question, const Reply& reply) {
    const std::uint32_t scale = question.input.scale;
    if (question.rung.step == 0) {
      meter_ = {};
      return;
    }
    ++outcome_.tested;
    ++outcome_.accepted;
    bytes_ += bytes_in(question.input) + bytes_in(*reply.output);
    outcome_.pace.times.emplace_back(question.rung.step, scale, reply.seconds);
    count(samples_.emplace_back(Sample{work_of(question), std::max(reply.seconds, 1e-9)}));
    score_.add(scale, reply.seconds, budget_);
    unmetered_seconds_ += reply.seconds;
    if (meter_.seconds() >= LoadMeter::least_seconds) read_meter();
    if (outcome_.verdict != "correct") return;
    point_at(question);
    outcome_.message = fmt::format("every output was accepted; the last, at n = {}, took {}", scale,
                                   format_seconds(reply.seconds));
  }

  void read_meter() {
    if (meter_.was_busy()) busy_seconds_ += unmetered_seconds_;
    unmetered_seconds_ = 0;
    meter_ = {};
  }

  void point_at(const Question& question) {
    outcome_.rung = question.rung;
    outcome_.scale = question.input.scale;
    outcome_.seed = question.seed;
  }

  void blame(const char* verdict, const Question& question, const Reply& reply) {
    if (outcome_.verdict != "correct") return;
    outcome_.verdict = verdict;
    point_at(question);
    outcome_.broke_a_limit = reply.kind == Reply::over_limit || reply.kind == Reply::no_memory;
    outcome_.message = reply.kind == Reply::no_engine
                           ? reply.text
                           : fmt::format("at n = {}: {}", outcome_.scale, reply.text);
    outcome_.log = reply.log;
  }

  /// The standard error of the total time, from how far each solve's pace is from its neighbours'.
  [[nodiscard]] double scatter_seconds() const {
    const auto pace = [&](std::size_t i) {
      return std::log(samples_[i].seconds / samples_[i].work);
    };
    if (samples_.size() < 3) return 0;
    double variance = 0;
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      const std::size_t middle = std::clamp<std::size_t>(i, 1, samples_.size() - 2);
      const double bend = pace(middle - 1) - 2 * pace(middle) + pace(middle + 1);
      variance += std::pow(samples_[i].seconds * bend, 2) / 6;
    }
    return std::sqrt(variance);
  }

  void conclude() {
    Pace& pace = outcome_.pace;
    const Sample& last = samples_.back();
    if (score_.end == LadderEnd::cap || score_.end == LadderEnd::size) {
      const double seconds = std::max(score_.seconds, 1e-9);
      pace.speed = work_ / seconds;
      pace.speed_uncertainty = scatter_seconds() / seconds;
    } else {
      pace.speed = work_ / budget_;
      if (score_.end == LadderEnd::budget)
        pace.score_uncertainty = scatter_seconds() / last.seconds;
      pace.speed_uncertainty = pace.score_uncertainty * last.work / work_;
    }
    if (rules_.is_timed && busy_seconds_ > std::max(0.05, 0.1 * score_.seconds))
      pace.disturbance = "busy";
  }

  const Plan& plan_;
  const PuzzleRules& rules_;
  Contestant& contestant_;
  const Outputs outputs_;
  const std::uint32_t draw_;
  /// Being slow must not spare an untimed part any of its inputs.
  const double budget_ = rules_.is_timed ? plan_.config.budget_seconds : 1e9;

  Outcome outcome_;
  Score& score_ = outcome_.score;
  std::vector<Sample> samples_;
  double work_ = 0;
  std::uint64_t bytes_ = 0;
  /// Each small output, and whether it has ever been accepted.
  std::map<std::string, bool> answers_;

  LoadMeter meter_;
  double unmetered_seconds_ = 0;
  double busy_seconds_ = 0;
  std::uint32_t pauses_ = 0;
};

}  // namespace

double startup_seconds(const Plan& plan, Outputs outputs) {
  return std::max(outputs == Outputs::trusted ? 120.0 : 0, plan.config.limits.startup_seconds);
}

Outcome climb(const Plan& plan, const PuzzleRules& rules, Contestant& contestant, Outputs outputs,
              std::uint32_t draw) {
  return Ladder(plan, rules, contestant, outputs, draw).climb();
}

}  // namespace puzzler::grade
