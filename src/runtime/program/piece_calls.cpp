#include "runtime/program/piece_calls.hpp"

#include <algorithm>

#include "runtime/program/call_graph.hpp"

namespace puzzler::ocl {
namespace {

constexpr std::array<std::string_view, 5> piece_functions{
    "get_global_id", "get_group_id", "get_global_size", "get_num_groups", "get_global_offset"};

}  // namespace

bool may_have_piece_calls(const KernelSource& source) {
  const auto mentions = [&](std::string_view name) {
    return source.users_text.find(name) != std::string::npos;
  };
  return !source.is_fingerprint_whole ||
         (mentions("LaunchRange") && std::ranges::any_of(piece_functions, mentions));
}

std::optional<PieceCalls> find_piece_calls(const SourceTree& tree, const std::string& options) {
  const std::optional<CallGraph> graph = find_calls(tree, options + " -O0");
  if (!graph) return std::nullopt;
  PieceCalls calls;
  for (const auto& [caller, callees] : *graph) {
    for (const std::string_view name : piece_functions) {
      if (callees.contains(fmt::format("_Z{}{}j", name.size(), name))) calls.emplace(caller, name);
    }
  }
  return calls;
}

}  // namespace puzzler::ocl
