// Puts into words where a grid is wrong. The shape of the fault often tells its cause.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace puzzler {

/// The verdict on each cell, row by row. A sample checks only some of them.
struct GridVerdicts {
  std::uint64_t width;
  std::vector<bool> checked;
  std::vector<bool> wrong;
};

/// "in the last 3 rows: x = 0 to 63, y = 61 to 63 (100% of the values there)". At least one cell
/// must be wrong.
std::string describe_pattern(const GridVerdicts& grid);

}  // namespace puzzler
