// The forecasts are fitted to the times that run/placement.cpp prints.
#include <algorithm>
#include <string_view>

#include "puzzler/engine.hpp"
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

Forecast forecast(const Input& input) {
  const Table table = Table{input.a, input.b}.upright();
  const auto length = static_cast<double>(table.rows());
  const double run = typical_run(table);
  if (run < 16) {
    const double cells = length * static_cast<double>(table.columns());
    return {.tbb_serial_seconds = 3e-9 * length + 2e-9 * std::min(cells / 64, 100 * length),
            .tbb_parallel_seconds = 1.5e-11 * cells,
            .opencl_cpu_seconds = 1e-8 * length + 1e-10 * cells,
            .opencl_gpu_seconds = 2e-4 + 1.3e-7 * length + 4e-14 * cells};
  }
  const double edits = length / run;
  // Shorter runs have too few seeds to be anchors.
  const bool has_anchors = run > 800;
  const double wavefronts = std::min(4e-6 * edits + 2e-8 * edits * edits, 1.5e-7 * length);
  return {.tbb_serial_seconds = has_anchors ? 1.1e-10 * length : wavefronts,
          .tbb_parallel_seconds = 1e-9 * length,
          .opencl_cpu_seconds = 4e-7 * length,
          .opencl_gpu_seconds = 3e-4 + 6e-10 * length + 2.5e-6 * edits};
}

const Engine engine("edit_distance.opt", "whichever of .tbb and .opencl will finish first",
                    forecast);

}  // namespace
}  // namespace puzzler::edit_distance
