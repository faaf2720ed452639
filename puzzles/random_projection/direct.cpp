// The baseline: the definition as a competent kernel. It stores no matrix and skips the unset
// columns, but still works out n^3/2 entries.
#include "puzzler/opencl.hpp"
#include "puzzles/random_projection/puzzle.hpp"
#include "puzzles/shared/groups.hpp"

namespace puzzler::random_projection {
namespace {

Output solve(const Input& input, Device& device) {
  const Draws draws = draw(input);
  List<std::uint32_t> columns;
  for (std::uint32_t j = 0; j < input.n; ++j) {
    if (draws.vector[j] != 0) columns.push_back(j);
  }
  const std::uint64_t group = group_size(device, "project_row", 256);
  const auto totals = device.allocate<std::uint64_t>("totals", input.n);
  device.launch("project_row", Range(input.n * group).in_groups_of(group), input.n,
                device.upload("keys", draws.keys, Access::read_only),
                device.upload("columns", columns, Access::read_only), columns.size(),
                Local<std::uint64_t>(group), totals);
  return {totals.download()};
}

const Engine direct("random_projection.direct", "the plain n^3 kernel, as a baseline",
                    "random_projection_direct.cl", solve);

}  // namespace
}  // namespace puzzler::random_projection
