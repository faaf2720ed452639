#include "check/faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

#include "base/numbers.hpp"
#include "base/text.hpp"

namespace puzzler::check {
namespace {

constexpr std::size_t max_quoted_bytes = 160;
constexpr std::size_t max_quoted_calls = 4;

using Record = std::span<const std::uint64_t, pz_record_words>;

std::string place_of(const SourceLine& line) { return Place{line.file, line.line}.text(); }

std::string quoted(const Site& site) {
  std::string text;
  for (std::size_t i = 0; i < std::min(site.lines.size(), max_quoted_calls + 1); ++i) {
    text += fmt::format("\n    {}{}: {}", i > 0 ? "  called from " : "", place_of(site.lines[i]),
                        shorten(site.lines[i].text, max_quoted_bytes));
  }
  return text;
}

class Reader {
 public:
  Reader(const Watched& launch, std::span<const std::uint64_t> report)
      : launch_(launch), report_(report) {
    for (std::size_t d = 0; d < 3; ++d) {
      group_[d] = std::max<std::uint64_t>(1, report[pz_header_group + d]);
      own_groups_[d] = divide_up(launch.items[d], group_[d]);
    }
    groups_ = launch.groups.value_or(own_groups_);
    local_bits_ = std::bit_width(volume(group_) - 1);
  }

  [[nodiscard]] Record record(std::size_t site) const {
    return report_.subspan(pz_records_at + site * pz_record_words).first<pz_record_words>();
  }

  /// Of the other access in a race. Null if that is not known.
  [[nodiscard]] const Site* other_site(Record fault) const {
    const std::size_t mark = fault[pz_second] >> pz_cell_mark & pz_unknown_mark;
    const InstrumentedKernel& plan = *launch_.plan;
    return fault[pz_second] != 0 && mark < plan.marks.size() ? &plan.sites[plan.marks[mark]]
                                                             : nullptr;
  }

  [[nodiscard]] Finding finding(const Site& site, Record fault) const {
    Finding found{site.kind,      "", launch_.kernel, "", {site.lines[0].file, site.lines[0].line},
                  fault[pz_count]};
    if (site.kind != Kind::arithmetic && site.kind != Kind::barrier)
      found.buffer = buffer(fault).name;
    if (site.kind == Kind::out_of_bounds) found.message = stray(site, fault);
    if (site.kind == Kind::uninitialised) {
      found.message = fmt::format("{} {} {}, which nothing had written, in {}{}", subject(fault),
                                  site.verb, element(fault), region(fault), quoted(site));
    }
    if (site.kind == Kind::race) describe_race(site, fault, found);
    if (site.kind == Kind::barrier) describe_barrier(site, fault, found);
    if (site.kind == Kind::arithmetic) found.message = arithmetic(site, fault);
    found.message += "\n  The kernel was launched at " + launch_.launched_at.text();
    return found;
  }

 private:
  [[nodiscard]] std::string coordinates(const Sides& at) const {
    if (launch_.dimensions == 1) return std::to_string(at[0]);
    return launch_.dimensions == 2 ? fmt::format("({}, {})", at[0], at[1])
                                   : fmt::format("({}, {}, {})", at[0], at[1], at[2]);
  }

  static Sides unfold(std::uint64_t number, const Sides& sides) {
    return {number % sides[0], number / sides[0] % sides[1], number / sides[0] / sides[1]};
  }

  /// Its number in the whole launch, as a cell would have it.
  [[nodiscard]] std::uint64_t item_of(Record fault) const {
    Sides group = unfold(fault[pz_item] >> local_bits_, own_groups_);
    for (std::size_t d = 0; d < 3; ++d) group[d] += launch_.first_group[d];
    return (group[0] + groups_[0] * (group[1] + groups_[1] * group[2])) << local_bits_ |
           (fault[pz_item] & ((std::uint64_t{1} << local_bits_) - 1));
  }

  [[nodiscard]] std::string group_of(std::uint64_t item) const {
    return coordinates(unfold(item >> local_bits_, groups_));
  }

  [[nodiscard]] std::string name_item(std::uint64_t item) const {
    const Sides group = unfold(item >> local_bits_, groups_);
    Sides at = unfold(item - (item >> local_bits_ << local_bits_), group_);
    for (std::size_t d = 0; d < 3; ++d) at[d] += launch_.offset[d] + group[d] * group_[d];
    return "work-item " + coordinates(at);
  }

  [[nodiscard]] std::string subject(Record fault) const {
    return fmt::format("{} of kernel '{}'", name_item(item_of(fault)), launch_.kernel);
  }

  /// A pointer that was made from a number may claim any region.
  [[nodiscard]] std::size_t number(Record fault) const {
    return fault[pz_object] < launch_.regions.size() ? fault[pz_object] : 0;
  }
  [[nodiscard]] const Region& planned(Record fault) const {
    return launch_.plan->regions[number(fault)];
  }
  [[nodiscard]] const Buffer& buffer(Record fault) const { return launch_.regions[number(fault)]; }

  [[nodiscard]] std::string region(Record fault) const {
    const Region& array = planned(fault);
    if (array.parameter >= 0 && array.space != Space::local) return buffer(fault).describe();
    const std::array spaces{"private", "global", "constant", "local"};
    return fmt::format("the {} array '{}', whose length is {}",
                       spaces.at(static_cast<std::size_t>(array.space)), array.name,
                       buffer(fault).bytes / array.element_bytes);
  }

  [[nodiscard]] std::string element(Record fault) const {
    const auto byte = static_cast<std::int64_t>(fault[pz_first]);
    const auto size = static_cast<std::int64_t>(planned(fault).element_bytes);
    return fmt::format("{}[{}]", planned(fault).name,
                       byte >= 0 ? byte / size : (byte + 1) / size - 1);
  }

  [[nodiscard]] std::string stray(const Site& site, Record fault) const {
    const auto at = static_cast<std::int64_t>(fault[pz_first]);
    const Region& array = planned(fault);
    const std::uint64_t length = buffer(fault).bytes / array.element_bytes;
    const std::string_view side = at < 0 ? "before the start of" : "past the end of";
    std::string what;
    if (buffer(fault).name.empty()) {
      what = array.parameter >= 0
                 ? fmt::format("{}, but the argument '{}' is NULL", element(fault), array.name)
                 : "through a pointer that is null, or points into nothing";
    } else if (site.length == length && array.parameter < 0) {
      what = fmt::format("{}[{}], {} {}", array.name, at, side, region(fault));
    } else if (site.length > 0) {
      what = fmt::format("index {} of an array of length {}, within '{}'", at, site.length,
                         array.name);
    } else {
      what = fmt::format(
          "{}{}, {} {}",
          site.bytes > array.element_bytes ? fmt::format("{} bytes from ", site.bytes) : "",
          element(fault), side, region(fault));
    }
    const bool may_have_wrapped = at < 0 && length > INT32_MAX;
    return fmt::format("{} {} {}{}{}", subject(fault), site.verb, what, quoted(site),
                       may_have_wrapped
                           ? "\n  An int cannot index over 2^31 elements: use a long or a size_t."
                           : "");
  }

  void describe_race(const Site& site, Record fault, Finding& found) const {
    const Site* const other = other_site(fault);
    const bool is_local = planned(fault).space == Space::local;
    const std::uint64_t own_group = item_of(fault) >> local_bits_;
    const std::uint64_t item = (fault[pz_second] & ((1ULL << pz_cell_now) - 1)) |
                               (is_local ? own_group << local_bits_ : 0);
    found.message = fmt::format(
        "{} {} {}, and {} {} it, in no fixed order. That is in {}{}{}", subject(fault), site.verb,
        element(fault), fault[pz_second] != 0 ? name_item(item) : "another work-item",
        other != nullptr ? other->verb : "used", region(fault), quoted(site),
        other != nullptr && other->lines != site.lines ? quoted(*other) : "");
    if (other == nullptr) return;
    if (site.verb == "read") found.place = {other->lines[0].file, other->lines[0].line};
    const std::set verbs{site.verb, other->verb};
    if (verbs.contains("read") && verbs.contains("atomically changed")) {
      found.message +=
          "\n  To watch a value that atomics change, read it through a volatile pointer.";
    } else if (item >> local_bits_ != own_group) {
      found.message += fmt::format(
          "\n  They are in groups {} and {}, which no barrier can order. Use atomics, a second "
          "buffer or a second launch.",
          group_of(item_of(fault)), group_of(item));
    } else {
      found.message +=
          fmt::format("\n  Both are in group {}, with no barrier({}) between them.", group_of(item),
                      is_local ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE");
    }
  }

  void describe_barrier(const Site& site, Record fault, Finding& found) const {
    const Site* met = &launch_.plan->sites.at(fault[pz_first]);
    const Site* missed = &site;
    std::array items{item_of(fault) >> local_bits_ << local_bits_, item_of(fault)};
    if (met->verb == "return") {
      std::swap(met, missed);
      std::swap(items[0], items[1]);
    }
    const bool returned = missed->verb == "return";
    found.place = {met->lines[0].file, met->lines[0].line};
    found.message = fmt::format(
        "only part of group {} of kernel '{}' reached a barrier: {} did, but {} {}{}{}\n  Every "
        "item of a group must reach the same barriers.{} "
        "The group was stopped there.",
        group_of(items[0]), launch_.kernel, name_item(items[0]), name_item(items[1]),
        returned ? "returned without it" : "reached another", quoted(*met), quoted(*missed),
        returned ? " Keep an item that has no work running, and skip only its loads and stores."
                 : "");
  }

  [[nodiscard]] std::string arithmetic(const Site& site, Record fault) const {
    const auto left = static_cast<std::int64_t>(fault[pz_first]);
    const auto right = static_cast<std::int64_t>(fault[pz_second]);
    if (right == 0 && (site.verb == "/" || site.verb == "%"))
      return fmt::format("{} divided by zero, in {} {} 0{}", subject(fault), left, site.verb,
                         quoted(site));
    return fmt::format(
        "{} computed {} {} {}, which overflows {}{}\n  {}", subject(fault), left, site.verb, right,
        site.bytes == 8   ? "a long"
        : site.bytes == 4 ? "an int"
                          : "its type",
        quoted(site),
        site.bytes == 8 ? "If it is meant to wrap, use a ulong."
                        : "Use a long for a large index, or a uint if it is meant to wrap.");
  }

  const Watched& launch_;
  std::span<const std::uint64_t> report_;
  Sides group_{};
  Sides own_groups_{};
  Sides groups_{};
  unsigned local_bits_;
};

}  // namespace

std::vector<Finding> read_faults(const Watched& launch, std::span<const std::uint64_t> report) {
  const Reader reader(launch, report);
  const std::vector<Site>& sites = launch.plan->sites;
  std::vector<Finding> findings;
  std::set<std::set<std::vector<SourceLine>>> races;
  std::set<std::uint64_t> raced_regions;
  // A race whose other access is lost, and a read that comes too soon, add nothing to a whole race.
  for (const auto& [kind, is_partial] : {std::pair{Kind::barrier, false},
                                         {Kind::arithmetic, false},
                                         {Kind::out_of_bounds, false},
                                         {Kind::race, false},
                                         {Kind::race, true},
                                         {Kind::uninitialised, true}}) {
    for (std::size_t i = 0; i < sites.size(); ++i) {
      const Record fault = reader.record(i);
      if (sites[i].kind != kind || fault[pz_count] == 0 ||
          (is_partial && raced_regions.contains(fault[pz_object]))) {
        continue;
      }
      if (kind == Kind::race) {
        const Site* const other = reader.other_site(fault);
        if ((other == nullptr) != is_partial ||
            (other != nullptr && !races.insert({sites[i].lines, other->lines}).second))
          continue;
        raced_regions.insert(fault[pz_object]);
      }
      findings.push_back(reader.finding(sites[i], fault));
    }
  }
  return findings;
}

}  // namespace puzzler::check
