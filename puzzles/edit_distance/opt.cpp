// The forecasts are fitted to the measurements in docs/performance.md.
#include <algorithm>
#include <string_view>

#include "puzzler/engine.hpp"
#include "puzzles/edit_distance/table.hpp"

namespace puzzler::edit_distance {
namespace {

/// Whether some short pieces of a turn up at about the same place in b.
bool look_alike(Table table) {
  constexpr std::int64_t samples = 8;
  constexpr std::int64_t piece = 24;
  constexpr std::int64_t reach = 8192;
  const auto chars = [](Text text) {
    return std::string_view(reinterpret_cast<const char*>(text.data()), text.size());
  };
  int found = 0;
  for (std::int64_t i = 0; i < samples && found < 2; ++i) {
    const std::int64_t at = table.columns() * i / samples;
    const std::string_view near = chars(table.b).substr(std::max(at, reach) - reach, 2 * reach);
    if (near.find(chars(table.a).substr(at, piece)) != std::string_view::npos) ++found;
  }
  return found == 2 && table.rows() - table.columns() < reach;
}

Forecast forecast(const Input& input) {
  const Table table = Table{input.a, input.b}.upright();
  const auto length = static_cast<double>(table.rows());
  if (look_alike(table)) {
    return {.tbb_seconds = 3e-9 * length,
            .opencl_cpu_seconds = 4e-7 * length,
            .opencl_gpu_seconds = 1e-3 + 1.3e-9 * length};
  }
  const double cells = length * static_cast<double>(table.columns());
  return {.tbb_seconds = 3e-9 * length + 1.5e-11 * cells,
          .opencl_cpu_seconds = 1e-8 * length + 1e-10 * cells,
          .opencl_gpu_seconds = 2e-4 + 1.3e-7 * length + 4e-14 * cells};
}

const Engine engine("edit_distance.opt", "whichever of .tbb and .opencl will finish first",
                    forecast);

}  // namespace
}  // namespace puzzler::edit_distance
