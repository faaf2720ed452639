#include "instrument/body.hpp"

#include <regex>

#include "base/process.hpp"
#include "base/text.hpp"
#include "instrument/builtins.hpp"

namespace puzzler::instrument {
namespace {

bool silences(const check::SourceLine& line, check::Kind kind) {
  static const std::regex comment(R"((?://|/\*).*puzzler: *ignore +([\w-]+(?: *, *[\w-]+)*))",
                                  std::regex::icase);
  std::smatch found;
  if (line.text.size() > 2000 || !std::regex_search(line.text, found, comment)) return false;
  const std::string kinds = found[1];
  try {
    return std::ranges::count(split(kinds, ','), kind, check::parse_kind) > 0;
  } catch (const Error& error) {
    refuse("in the comment on line {}, {}", line.line, error.what());
  }
}

}  // namespace

bool Body::is_silenced(const llvm::Instruction& at, check::Kind kind) const {
  return std::ranges::any_of(source.lines_of(at),
                             [&](const auto& line) { return silences(line, kind); });
}

std::size_t Body::unshared_site(const llvm::Instruction& at, check::Site site) {
  site.lines = source.lines_of(at);
  sites.push_back(std::move(site));
  return sites.size() - 1;
}

std::size_t Body::site(const llvm::Instruction& at, check::Site site) {
  site.lines = source.lines_of(at);
  const auto [known, is_new] = numbers_.try_emplace(site, sites.size());
  if (is_new) sites.insert(sites.end(), site.kind == check::Kind::race ? 2 : 1, site);
  return known->second;
}

std::size_t Body::site(const Access& access, check::Kind kind, std::uint64_t length) {
  const char* const verb = access.sort == check::pz_writes ? "wrote"
                           : access.changes()              ? "atomically changed"
                                                           : "read";
  return site(*access.instruction, {kind, verb, {}, access.bytes, length});
}

std::size_t Body::mark(std::size_t site) {
  const std::size_t known = std::ranges::find(marks, site) - marks.begin();
  if (known == marks.size() && known < check::pz_unknown_mark) marks.push_back(site);
  return known;
}

void Body::on_fault(const std::string& condition, const std::string& statement) {
  faults_.emplace_back(values.declare("bool"), statement);
  line("{} = {};", faults_.back().first, condition);
}

void Body::flush_faults() {
  if (faults_.empty()) return;
  Words conditions;
  for (const auto& [condition, statement] : faults_) conditions.push_back(condition);
  line("if (PZ_RARELY({})) {{", join(conditions, " | "));
  for (const auto& [condition, statement] : faults_) line("if ({}) {{ {} }}", condition, statement);
  if (stops_strays) line("if (pz_strays > pz_max_strays) goto pz_end;");
  line("}}");
  faults_.clear();
}

void Body::on_stray(const std::string& condition, std::size_t site, const Clue& clue) {
  const auto report = [&](const std::string& number) {
    return fmt::format("++pz_strays; PZ_FAULT({}, {}, 0);", site, clue.fault(number));
  };
  if (!held_from_ || !clue.can_wait) return on_fault(condition, report(clue.value));
  const std::string last = values.declare(clue.type);
  line("{0} = {1} ? {2} : {0};", last, condition, clue.value);
  held_.emplace_back(last, report(last));
}

void Body::release_strays() {
  const std::string loop = text.substr(*held_from_);
  text.resize(*std::exchange(held_from_, std::nullopt));
  for (const auto& [last, report] : held_) {
    line("{} = pz_no_stray;", last);
    faults_.emplace_back(fmt::format("({} != pz_no_stray)", last), report);
  }
  held_.clear();
  const std::string before = std::exchange(text, "");
  flush_faults();
  text = before + replace_all(loop, loop_exit, text);
}

}  // namespace puzzler::instrument
