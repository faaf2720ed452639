#include "grade/timing/diagnosis_report.hpp"

#include "base/text.hpp"
#include "layer/report.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

constexpr std::size_t max_findings = 8;
constexpr std::size_t max_text_bytes = 3000;

struct Report {
  std::vector<Finding> findings{};
  std::vector<std::string> unchecked{};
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

}  // namespace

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

std::optional<Diagnosis> read_diagnosis(const std::string& text, double seconds, bool was_timeout) {
  std::optional<Report> report = read_report(text);
  if (!report) return std::nullopt;
  Diagnosis diagnosis;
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
