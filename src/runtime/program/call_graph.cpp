#include "runtime/program/call_graph.hpp"

#include "base/process.hpp"
#include "base/text.hpp"
#include "puzzler/error.hpp"
#include "puzzler/log.hpp"

namespace puzzler::ocl {
namespace {

/// From `name(` or `"na\6De"(`.
std::string read_name(std::string_view text) {
  if (!text.starts_with('"')) return std::string(text.substr(0, text.find('(')));
  std::string name(text.substr(1, text.find('"', 1) - 1));
  for (std::size_t at = 0; (at = name.find('\\', at)) != name.npos; ++at) {
    if (name[at + 1] == '\\') {
      name.erase(at, 1);
    } else {
      name.replace(at, 3, 1, static_cast<char>(std::stoi(name.substr(at + 1, 2), nullptr, 16)));
    }
  }
  return name;
}

/// From LLVM's text, where a definition and a call each name their function after an `@`.
CallGraph direct_calls(std::string_view llvm) {
  CallGraph graph;
  std::string caller;
  for (const std::string_view line : split(llvm, '\n')) {
    const std::size_t at = line.find('@');
    if (at == line.npos) continue;
    if (line.starts_with("define")) caller = read_name(line.substr(at + 1));
    if (line.find("call ") < at) graph[caller].insert(read_name(line.substr(at + 1)));
  }
  graph.erase("group_index");  // The prelude's own, which allows for a split launch.
  return graph;
}

void add_callees(const CallGraph& direct, const std::string& caller, std::set<std::string>& all) {
  if (!direct.contains(caller)) return;
  for (const std::string& callee : direct.at(caller)) {
    if (all.insert(callee).second) add_callees(direct, callee, all);
  }
}

}  // namespace

std::string clang_program() { return find_program("clang"); }

std::optional<CallGraph> find_calls(const SourceTree& tree, const std::string& options,
                                    std::string_view macros) {
  Words words{"clang", "-x", "cl", "-target", "spir64", "-w", "-S", "-emit-llvm", "-o", "-", "-"};
  const std::string all = tree.from_inside(tree.include_options()) + " " + options;
  for (const std::string_view word : split(all, ' ')) {
    if (!word.empty() && !word.starts_with("-cl-nv") && word != "-cl-opt-disable")
      words.emplace_back(word);
  }
  std::string text = tree.from_inside(tree.text());
  text.insert(text.rfind("#include \""), macros);
  try {
    const CallGraph direct =
        direct_calls(output_of({.words = words, .folder = tree.folder()}, 60, text));
    CallGraph graph;
    for (const auto& [caller, callees] : direct) add_callees(direct, caller, graph[caller]);
    return graph;
  } catch (const Error& error) {
    log_line(LogLevel::verbose, "the kernels' calls are unknown: {}", error.what());
    return std::nullopt;
  }
}

}  // namespace puzzler::ocl
