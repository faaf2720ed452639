// `puzzler debug`
#include <cstdio>
#include <filesystem>

#include "base/json.hpp"
#include "base/text.hpp"
#include "base/trace.hpp"
#include "cli/commands/commands.hpp"
#include "cli/program.hpp"
#include "layer/report.hpp"
#include "run/watched_program.hpp"

namespace puzzler::cli {
namespace {

using layer::Remark;

layer::Orders orders_from(const PuzzlerArguments& arguments) {
  layer::Orders orders{.limits = parse_limits(arguments.options.limits),
                       .log = arguments.debug.log};
  orders.sanitize = check::parse_checks(arguments.options.sanitize);
  if (const std::string folder = cache_folder(arguments.options); !folder.empty())
    orders.cache_folder.set(std::filesystem::absolute(folder).string());
  orders.saves.set(saves(arguments.options));
  if (orders.limits.host_mem != unlimited)
    fail(ErrorKind::usage,
         "--limits host_mem applies only to engines; for a program, use `ulimit -v`");
  for (const std::string& kind : arguments.debug.ignored) {
    if (!trim(kind).empty())
      orders.ignored_kinds |= 1U << static_cast<unsigned>(check::parse_kind(kind));
  }
  if (const std::string& trace = arguments.options.trace; !trace.empty()) {
    orders.trace_origin = create_trace(trace);
    orders.trace.set(std::filesystem::absolute(trace).string());
  }
  return orders;
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

void say(std::string_view text) { fmt::print(stderr, "{}{}\n", layer::line_prefix, text); }

Json to_json(const check::Finding& finding) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const bool has_line = finding.place.line != 0;
  return {{"kind", name_of(finding.kind)},
          {"message", finding.message},
          {"kernel", or_null(finding.kernel)},
          {"file", has_line ? Json(finding.place.file) : Json()},
          {"line", has_line ? Json(finding.place.line) : Json()},
          {"buffer", or_null(finding.buffer)},
          {"count", finding.count}};
}

std::string last_line(const layer::Tally& tally, std::size_t findings, const Words& unchecked) {
  constexpr std::size_t shown = 4;
  std::string line =
      fmt::format("{} checked, {}", counted(tally.launches, "launch", "launches"),
                  findings == 0 ? "no findings" : counted(findings, "finding", "findings"));
  if (unchecked.empty()) return line;
  line += "; not checked: " +
          join({unchecked.begin(), unchecked.begin() + std::min(shown, unchecked.size())}, "; ");
  if (unchecked.size() > shown)
    line += fmt::format("; and {} more, listed above", unchecked.size() - shown);
  for (std::size_t i = shown; i < unchecked.size(); ++i) say("not checked: " + unchecked[i]);
  return line;
}

/// Prints what the program's processes could not, and returns the report.
Json conclude(const layer::Orders& orders, const Words& ignored) {
  const layer::Tally tally = layer::tally();
  Words unchecked;
  if (!tally.saw_calls) unchecked.emplace_back("anything, since no OpenCL call was seen");
  if (!ignored.empty()) unchecked.push_back("the kinds given to --ignore: " + join(ignored, ", "));
  if (tally.dropped_findings > 0)
    unchecked.push_back(fmt::format("{} more findings, which did not fit", tally.dropped_findings));

  Json findings = Json::array();
  for (const Remark& remark : tally.remarks) {
    const check::Finding& what = remark.what;
    if (remark.sort == Remark::unchecked) unchecked.push_back(what.message);
    if (remark.sort == Remark::unchecked ||
        (remark.sort == Remark::finding && orders.ignores(what.kind)))
      continue;
    if (!remark.printed) say(text_of(remark));
    if (remark.sort != Remark::finding) continue;
    findings.push_back(to_json(what));
    if (what.count > 1)
      say(fmt::format("the {} finding at {} occurred {} times", name_of(what.kind),
                      what.place.text(), what.count));
  }
  say(last_line(tally, findings.size(), unchecked));
  return {{"format", "puzzler.findings"},
          {"version", 1},
          {"launches", tally.launches},
          {"unchecked", unchecked},
          {"findings", findings}};
}

}  // namespace

void debug_command(const PuzzlerArguments& arguments) {
  const DebugArguments& debug = arguments.debug;
  if (debug.report) require_destination(*debug.report, "--report", "");
  const WatchedProgram program{debug.words, orders_from(arguments),
                               parse_timeout(arguments.timeout), results().descriptor()};
  run_watched(program, [&](int status) {
    const Json report = conclude(program.orders, debug.ignored);
    if (debug.report) File::create(*debug.report).write(to_text(report, 2) + "\n");
    std::exit(report["findings"].empty() ? status : 1);
  });
}

}  // namespace puzzler::cli
