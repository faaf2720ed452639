#include "grade/timing/diagnosis.hpp"

#include "base/text.hpp"
#include "grade/machine/watched.hpp"
#include "grade/timing/diagnosis_report.hpp"

namespace puzzler::grade {
namespace {

constexpr std::size_t max_report_bytes = 1 << 20;
/// For the sanitizer to end the program and write its report.
constexpr double closing_seconds = 10;

/// The report leaves by a pipe, so that the grader opens no file that submitted code can replace.
constexpr const char* script = R"(runner=$1 seconds=$2 report=$HOME/findings.json; shift 2
rm -f "$report"; "$runner" debug "$seconds" "$report" "$@" > /dev/null; cat "$report")";

}  // namespace

Diagnosis diagnose(const Machine& machine, const fs::path& cell, const Words& command,
                   const Question& question, bool was_timeout) {
  const Sandbox& sandbox = machine.sandbox;
  const double seconds = sandbox.limits().startup_seconds;
  Words words{"sh", "-c", script, "sh", sandbox.runner(), fmt::format("{}", seconds)};
  words.insert(words.end(), command.begin(), command.end());
  const std::string input = question.file();
  Watched run(sandbox.invoke(cell, words, &machine.access), sandbox.limits(), cell);
  run.process.send(input, true);
  const Process::Stop stop = run.run_until(now_seconds() + seconds + closing_seconds, [&] {
    return run.process.output.size() > max_report_bytes;
  });

  const std::string report = stop == Process::Stop::ended ? run.process.output : "";
  const std::string obstacle = run.breach().empty() ? "no report was left" : "it " + run.breach();
  Diagnosis diagnosis =
      read_diagnosis(report, seconds, was_timeout)
          .value_or(Diagnosis{.coverage = "Nothing was checked, since " + obstacle + "."});
  diagnosis.failed_calls = failed_calls_in(run.process.log.text());
  return diagnosis;
}

}  // namespace puzzler::grade
