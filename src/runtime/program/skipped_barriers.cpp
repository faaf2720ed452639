// Clang optimises the file twice, once with in_range true and once with it false. A barrier that
// is left only the first time is one that no item outside the range can reach.
#include "runtime/program/skipped_barriers.hpp"

#include <algorithm>

#include "runtime/program/call_graph.hpp"

namespace puzzler::ocl {
namespace {

/// Each use becomes a call of a function of its own, whose name is "barrier:LINE:FILE".
constexpr std::string_view marking_macros = R"(
#define PUZZLER_MARK_AT(what, line, number) ({ \
  void puzzler_mark##number(void) __asm__(what ":" #line ":" __FILE__); puzzler_mark##number(); })
#define PUZZLER_MARK(what, line, number) PUZZLER_MARK_AT(what, line, number)
#define barrier(flags) PUZZLER_MARK("barrier", __LINE__, __COUNTER__)
#define in_range(range) (PUZZLER_MARK("in_range", __LINE__, __COUNTER__), PUZZLER_IN_RANGE)
)";

using Lines = std::set<std::pair<std::string, int>>;

Lines marks(const std::set<std::string>& callees, const std::string& what) {
  Lines lines;
  for (const std::string& callee : callees) {
    if (!callee.starts_with(what + ":")) continue;
    const std::string rest = callee.substr(what.size() + 1);
    lines.emplace(rest.substr(rest.find(':') + 1), std::stoi(rest));
  }
  return lines;
}

}  // namespace

bool may_skip_barriers(const KernelSource& source) {
  return source.users_text.find("in_range") != std::string::npos &&
         source.users_text.find("barrier") != std::string::npos;
}

SkippedBarriers find_skipped_barriers(const KernelSource& source, const SourceTree& tree,
                                      const std::string& options) {
  const auto calls_if = [&](bool in_range) {
    return find_calls(tree,
                      fmt::format("{} -O1 -mllvm -inline-threshold=5000 -D PUZZLER_IN_RANGE={}",
                                  options, in_range),
                      marking_macros);
  };
  const auto quoted = [&](const Lines::value_type& at) {
    const auto path = (std::filesystem::path(tree.root()) / at.first).lexically_normal();
    return "\n    " + quote_line(source, {path, at.second});
  };
  const std::optional<CallGraph> inside = calls_if(true);
  std::optional<CallGraph> outside = inside ? calls_if(false) : std::nullopt;
  if (!inside || !outside) return {};

  SkippedBarriers skipped;
  for (const auto& [kernel, callees] : *inside) {
    const Lines reached = marks((*outside)[kernel], "barrier");
    const Lines all = marks(callees, "barrier");
    const auto missed =
        std::ranges::find_if(all, [&](const auto& at) { return !reached.contains(at); });
    if (missed == all.end()) continue;
    for (const auto& test : marks((*outside)[kernel], "in_range")) skipped[kernel] += quoted(test);
    skipped[kernel] += quoted(*missed);
  }
  return skipped;
}

}  // namespace puzzler::ocl
