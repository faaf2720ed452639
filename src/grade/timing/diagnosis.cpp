#include "grade/timing/diagnosis.hpp"

#include "base/text.hpp"
#include "grade/machine/watched.hpp"
#include "layer/report.hpp"

namespace puzzler::grade {
namespace {

constexpr std::size_t max_findings = 8;
constexpr std::size_t max_report_bytes = 1 << 20;
constexpr std::size_t max_text_bytes = 3000;
/// For the sanitizer to end the program and write its report.
constexpr double closing_seconds = 10;

/// The report leaves by a pipe, so that the grader opens no file that submitted code can replace.
constexpr const char* script = R"(runner=$1 seconds=$2 report=$HOME/findings.json; shift 2
rm -f "$report"; "$runner" debug "$seconds" "$report" "$@" > /dev/null; cat "$report")";

struct Report {
  std::vector<Finding> findings{};
  Words unchecked{};
  std::uint64_t launches = 0;

  void fields(RecordFields& field) {
    field("findings", findings);
    field("unchecked", unchecked);
    field("launches", launches);
  }
};

std::optional<Report> read_report(const std::string& text) {
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    return depth < 8;
  };
  Json json = Json::parse(text, shallow, false);
  try {
    Report report;
    RecordFields fields(json, true);
    report.fields(fields);
    return report;
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// The layer's remarks on calls that returned an error, which are not in its report.
std::string failed_calls_in(const std::string& log) {
  const std::string start = fmt::format("\n{}", layer::line_prefix);
  const std::string text = "\n" + log;
  std::string calls;
  for (std::size_t at = text.find(start); at != std::string::npos;) {
    const std::size_t begin = at + start.size();
    at = text.find(start, begin);
    const std::string_view remark = std::string_view(text).substr(begin, at - begin);
    if (remark.substr(0, remark.find('\n')).find("failed with CL_") != std::string_view::npos)
      calls += fmt::format("{}\n", trim(remark));
  }
  return shorten(trim(calls), max_text_bytes);
}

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

  Diagnosis diagnosis{.failed_calls = failed_calls_in(run.process.log.text())};
  std::optional<Report> report =
      stop == Process::Stop::ended ? read_report(run.process.output) : std::nullopt;
  if (!report) {
    diagnosis.coverage = "Nothing was checked, since " +
                         (run.breach().empty() ? "no report was left" : "it " + run.breach()) + ".";
    return diagnosis;
  }
  for (Finding& finding : report->findings) {
    // The checks are slow, so running out of time under them shows nothing new.
    if (finding.kind == "timeout" && !was_timeout) {
      report->unchecked.push_back("whatever came after the first " + format_seconds(seconds));
    } else if (diagnosis.findings.size() < max_findings) {
      diagnosis.findings.push_back(
          {shorten(finding.kind, 40), shorten(finding.message, max_text_bytes),
           shorten(replace_all(finding.file, "/work/", ""), 400), finding.line});
    }
  }
  diagnosis.launches = report->launches;
  diagnosis.coverage = fmt::format("Kernel launches checked: {}.", report->launches);
  if (!report->unchecked.empty())
    diagnosis.coverage +=
        fmt::format(" Not checked: {}.", shorten(join(report->unchecked, "; "), max_text_bytes));
  return diagnosis;
}

}  // namespace puzzler::grade
