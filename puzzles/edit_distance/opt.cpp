// How much work each engine does.
#include <algorithm>
#include <string_view>

#include "puzzler/work.hpp"
#include "puzzles/edit_distance/table.hpp"

namespace puzzler::edit_distance {
namespace {

/// About how far the strings agree between edits, judging by some places; 0 if they are unrelated.
double typical_run(Table table) {
  constexpr std::int64_t samples = 64;
  constexpr std::int64_t longest = 8192;
  const std::int64_t reach = std::min(table.columns() / 64, longest);
  if (table.rows() - table.columns() > std::max<std::int64_t>(8 * reach, 64)) return 0;
  std::int64_t total = 0;
  for (std::int64_t i = 0, diagonal = 0, failures = 0; i < samples && failures < 8; ++i) {
    const std::int64_t row = table.columns() * i / samples;
    const std::optional<std::int64_t> column = find_near(table, row, row + diagonal, reach);
    failures = column ? 0 : failures + 1;
    if (!column) continue;
    diagonal = *column - row;
    total +=
        match_length<false>(&table.a[row], &table.b[*column],
                            std::min({longest, table.rows() - row, table.columns() - *column}));
  }
  return static_cast<double>(total) / samples;
}

Work work(const Input& input) {
  const Table table = Table{input.a, input.b}.upright();
  const auto length = static_cast<double>(table.rows());
  const double run = typical_run(table);
  if (run < 16) {
    const double cells = length * static_cast<double>(table.columns());
    return {.tbb = {.serial_steps = 25 * length + std::min(cells / 4, 1600 * length),
                    .lane_steps = 1.5 * cells},
            .opencl = {
                .round_trips = 10, .bus_bytes = 2 * length, .steps = 1.5 * cells, .waits = length}};
  }
  const double edits = length / run;
  // Shorter runs have too few seeds to be anchors.
  const bool has_anchors = run > 800;
  const double wavefronts = std::min(2e4 * edits + 200 * edits * edits, 1200 * length);
  return {
      .tbb = {.serial_steps = has_anchors ? length : wavefronts,
              .steps = 6 * length,
              .meetings = 20},
      .opencl = {.round_trips = 14, .bus_bytes = 2 * length, .waits = 22 * edits + length / 500}};
}

const Chooser opt("edit_distance.opt", work);

}  // namespace
}  // namespace puzzler::edit_distance
