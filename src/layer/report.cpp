#include "layer/report.hpp"

#include <mutex>
#include <set>

#include "driver/api.hpp"
#include "layer/profile/counting.hpp"

extern "C" [[gnu::noinline]] void puzzler_finding(const char* message) {
  asm volatile("" : : "r"(message));  // So that the call is not optimised away.
}

namespace puzzler::layer {
namespace {

struct Findings {
  std::mutex mutex;
  std::optional<Error> first;
  std::optional<Error> unthrown;
};

Findings& findings() {
  static auto* const kept = new Findings;
  return *kept;
}

void keep_for_the_engine(const check::Finding& finding) {
  const Error error(finding.kind == check::Kind::crash ? ErrorKind::device : ErrorKind::debug,
                    fmt::format("{}: {}", finding.place.text(), finding.message));
  const std::lock_guard lock(findings().mutex);
  if (!findings().first) findings().first = error;
  if (!findings().unthrown) findings().unthrown = error;
}

/// A process whose standard error leads elsewhere leaves the printing to its supervisor.
void remark(const std::string& key, Remark::Sort sort, const check::Finding& what) {
  const bool prints = orders() == nullptr || (sort != Remark::unchecked && shares_standard_error());
  const Remark made{sort, what, prints};
  if (record_remark(key, made) && prints)
    config().print(sort == Remark::unchecked ? LogLevel::info : LogLevel::error, text_of(made));
}

}  // namespace

std::string text_of(const Remark& remark) {
  const check::Finding& what = remark.what;
  if (remark.sort == Remark::unchecked) return "not checked: " + what.message;
  std::string text = what.place.file.empty() ? "" : what.place.text() + ": ";
  if (remark.sort == Remark::finding) text += fmt::format("{}: ", name_of(what.kind));
  return text + what.message;
}

void report_finding(const check::Finding& finding) {
  if (!checking() || (orders() != nullptr && orders()->ignores(finding.kind))) return;
  if (orders() == nullptr) {
    keep_for_the_engine(finding);
  } else {
    // Without line numbers, one place may be a library's only call of its kind.
    remark(fmt::format(
               "{} {} {} {}", name_of(finding.kind), finding.place.text(), finding.kernel,
               finding.place.line == 0 && finding.kernel.empty() && !finding.buffer.starts_with('#')
                   ? finding.buffer
                   : ""),
           Remark::finding, finding);
  }
  puzzler_finding(finding.message.c_str());
}

void report_findings(const std::vector<check::Finding>& findings) {
  if (findings.empty()) return;
  if (orders() != nullptr) {
    std::ranges::for_each(findings, report_finding);
    return;
  }
  std::set<std::string> seen;
  check::Finding all = findings.front();
  all.message.clear();
  for (const check::Finding& each : findings) {
    if (!seen.insert(fmt::format("{} {}", name_of(each.kind), each.place.text())).second) continue;
    if (seen.size() > 1) all.message += fmt::format("\n{}: ", each.place.text());
    all.message += fmt::format("{}: {}", name_of(each.kind), each.message);
  }
  report_finding(all);
}

void report_note(const check::Place& place, std::string_view topic, const std::string& message) {
  remark(fmt::format("note {} {}", topic, place.text()), Remark::note,
         {.kind = {}, .message = message, .place = place});
}

void warn(const std::string& message) { report_note({}, message, "warning: " + message); }

void report_unchecked(const std::string& what) {
  if (checking() || counting())
    remark("unchecked " + what, Remark::unchecked, {.kind = {}, .message = what});
}

bool attempt(std::string_view what, const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    const std::string message = fmt::format("{}, since {}", what, error.what());
    const bool is_new =
        record_remark(message, {Remark::unchecked, {.kind = {}, .message = message}});
    if (is_new && orders() == nullptr) config().print(LogLevel::info, "not checked: " + message);
    return false;
  }
}

void forget_findings() {
  const std::lock_guard lock(findings().mutex);
  findings().first = findings().unthrown = std::nullopt;
}

void throw_new_finding() {
  if (!checking()) return;
  const std::lock_guard lock(findings().mutex);
  if (findings().unthrown) throw Error(*std::exchange(findings().unthrown, std::nullopt));
}

void throw_any_finding() {
  const std::lock_guard lock(findings().mutex);
  findings().unthrown.reset();
  if (findings().first) throw Error(*std::exchange(findings().first, std::nullopt));
}

}  // namespace puzzler::layer
