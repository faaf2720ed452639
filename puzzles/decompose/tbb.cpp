// The CPU engine eliminates 64 columns at a time (panel.hpp), and applies them to the rest as one
// product of byte matrices (update.cpp). One thread works ahead on the next panel meanwhile.
#include <tbb/parallel_invoke.h>

#include <optional>

#include "puzzler/engine.hpp"
#include "puzzles/decompose/update.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::decompose {
namespace {

Matrix make_matrix(const Input& input) {
  const std::size_t n = input.n;
  // An odd number of blocks keeps neighbouring columns in different sets of the cache.
  const std::size_t pitch = (ceil_div(n, row_block) | 1) * row_block;
  const std::size_t columns = round_up(n, column_group);
  require_memory(columns, pitch, fmt::format("decompose at n = {}", n));
  Matrix matrix{n, pitch, List<std::uint8_t>(columns * pitch)};
  for_pieces(columns, 65536 / pitch + 1, [&](std::size_t first, std::size_t end) {
    for (std::size_t c = first; c < end; ++c) fill_column(matrix, c, input.seed);
  });
  return matrix;
}

struct Step {
  Step(Matrix& matrix, std::size_t first_column, std::size_t first_row)
      : panel(eliminate_panel(matrix, first_column, first_row)),
        packed(pack_panel(matrix, panel)) {}
  Panel panel;
  List<std::uint16_t> packed;
};

Output solve(const Input& input) {
  Matrix matrix = make_matrix(input);
  const std::size_t columns = round_up(input.n, column_group);
  Step step(matrix, 0, 0);
  std::uint64_t checksum = step.panel.checksum;
  for (std::size_t c = panel_width; c < input.n; c += panel_width) {
    std::optional<Step> next;
    const auto update = [&](std::size_t first, std::size_t end) {
      if (!step.panel.pivots.empty()) update_columns(matrix, step.panel, step.packed, first, end);
    };
    const std::size_t rest = std::min(columns, c + panel_width);
    tbb::parallel_invoke(
        [&] {
          for_pieces((columns - rest) / column_group, 16, [&](std::size_t first, std::size_t end) {
            update(rest + first * column_group, rest + end * column_group);
          });
        },
        [&] {
          update(c, rest);
          next.emplace(matrix, c, step.panel.first_row + step.panel.pivots.size());
        });
    step = std::move(next).value();
    checksum += step.panel.checksum;
  }
  return {checksum};
}

const Engine engine("decompose.tbb", "blocked elimination with 8-bit dot products", solve);

}  // namespace
}  // namespace puzzler::decompose
