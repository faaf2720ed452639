#include "runtime/program/piece_calls.hpp"

#include <algorithm>
#include <set>

#include "base/process.hpp"
#include "base/text.hpp"
#include "puzzler/error.hpp"
#include "puzzler/log.hpp"

namespace puzzler::ocl {
namespace {

constexpr std::array<std::string_view, 5> piece_functions{
    "get_global_id", "get_group_id", "get_global_size", "get_num_groups", "get_global_offset"};

using CallGraph = std::map<std::string, std::set<std::string>>;

/// From LLVM's text, where a definition and a call each name their function as `@name(`.
CallGraph read_calls(std::string_view llvm) {
  CallGraph graph;
  std::string caller;
  for (const std::string_view line : split(llvm, '\n')) {
    const std::size_t at = line.find('@');
    if (at == line.npos || line.starts_with("declare")) continue;
    const std::string name(line.substr(at + 1, line.find('(', at) - at - 1));
    if (line.starts_with("define")) caller = name;
    if (line.find("call ") < at) graph[caller].insert(name);
  }
  graph.erase("group_index");  // The prelude's own, which allows for the piece.
  return graph;
}

std::string piece_call(const CallGraph& graph, const std::string& caller,
                       std::set<std::string>& seen) {
  for (const std::string_view name : piece_functions) {
    if (caller == fmt::format("_Z{}{}j", name.size(), name)) return std::string(name);
  }
  if (!graph.contains(caller) || !seen.insert(caller).second) return {};
  for (const std::string& callee : graph.at(caller)) {
    if (std::string found = piece_call(graph, callee, seen); !found.empty()) return found;
  }
  return {};
}

}  // namespace

bool may_have_piece_calls(const KernelSource& source) {
  const auto mentions = [&](std::string_view name) {
    return source.users_text.find(name) != std::string::npos;
  };
  return !source.is_fingerprint_whole ||
         (mentions("LaunchRange") && std::ranges::any_of(piece_functions, mentions));
}

std::string clang_program() { return find_program("clang"); }

std::optional<PieceCalls> find_piece_calls(const SourceTree& tree, const std::string& options) {
  Words words{"clang", "-x", "cl",         "-target", "spir64", "-O0",
              "-w",    "-S", "-emit-llvm", "-o",      "-",      "-"};
  const std::string all = tree.from_inside(tree.include_options()) + " " + options;
  for (const std::string_view word : split(all, ' ')) {
    if (!word.empty() && !word.starts_with("-cl-nv")) words.emplace_back(word);
  }
  try {
    const CallGraph graph = read_calls(
        output_of({.words = words, .folder = tree.folder()}, 60, tree.from_inside(tree.text())));
    PieceCalls calls;
    for (const auto& [caller, callees] : graph) {
      std::set<std::string> seen;
      if (const std::string found = piece_call(graph, caller, seen); !found.empty())
        calls[caller] = found;
    }
    return calls;
  } catch (const Error& error) {
    log_line(LogLevel::verbose, "the kernels' calls are unknown: {}", error.what());
    return std::nullopt;
  }
}

}  // namespace puzzler::ocl
