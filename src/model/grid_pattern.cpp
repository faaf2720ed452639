// Each pattern is named only if it holds every wrong cell. It need not be full, since a faulty
// kernel gets some values right by chance, or to within the tolerance.
#include "model/grid_pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"

namespace puzzler {
namespace {

using Cell = std::array<std::uint64_t, 2>;

/// The least share of a block or a line that must be wrong.
constexpr double dense = 0.25;
/// The same for a band along an edge, where errors often fade.
constexpr double faint = 0.1;
constexpr std::uint64_t max_period = 1024;
constexpr std::size_t max_listed_lines = 6;

struct Tally {
  std::uint64_t wrong = 0;
  std::uint64_t checked = 0;

  void add(bool is_wrong) {
    wrong += is_wrong ? 1 : 0;
    ++checked;
  }
  [[nodiscard]] double share() const {
    return static_cast<double>(wrong) / static_cast<double>(std::max<std::uint64_t>(checked, 1));
  }
  [[nodiscard]] std::string percent() const {
    if (share() < 0.01) return "under 1%";
    return fmt::format("{}%", wrong * 100 / checked);
  }
};

/// The columns, or the rows.
struct Axis {
  char letter;
  std::string_view noun;
  std::vector<Tally> lines;
  /// The first and last of them that have a wrong cell.
  std::uint64_t low = UINT64_MAX;
  std::uint64_t high = 0;

  [[nodiscard]] std::uint64_t size() const { return lines.size(); }
  [[nodiscard]] std::uint64_t spared() const { return size() - (high - low + 1); }
  [[nodiscard]] double spared_share() const {
    return static_cast<double>(spared()) / static_cast<double>(size());
  }
  /// The outermost line of a grid is often fixed, and so never wrong.
  [[nodiscard]] std::uint64_t slack() const { return size() > 4 ? 1 : 0; }
  [[nodiscard]] bool reaches_start() const { return low <= slack(); }
  [[nodiscard]] bool reaches_end() const { return high + 1 + slack() >= size(); }
  [[nodiscard]] bool is_spanned() const { return reaches_start() && reaches_end(); }
  [[nodiscard]] bool is_mostly_spanned() const { return is_spanned() || spared_share() <= 0.25; }

  [[nodiscard]] std::string extent() const {
    return low == high ? fmt::format("{} = {}", letter, low)
                       : fmt::format("{} = {} to {}", letter, low, high);
  }
  [[nodiscard]] std::string edge(bool is_last, std::uint64_t depth) const {
    const std::string_view end = is_last ? "last" : "first";
    return depth == 1 ? fmt::format("the {} {}", end, noun)
                      : fmt::format("the {} {} {}s", end, depth, noun);
  }
  [[nodiscard]] std::string band() const {
    if (reaches_end()) return edge(true, size() - low);
    if (reaches_start()) return edge(false, high + 1);
    return low == high ? fmt::format("one {}", noun) : fmt::format("a band of {}s", noun);
  }

  /// The lines that are far more wrong than the rest; none if most are alike.
  [[nodiscard]] std::vector<bool> worst_lines() const {
    const double worst = std::ranges::max(lines, {}, &Tally::share).share();
    std::vector<bool> chosen;
    chosen.reserve(lines.size());
    for (const Tally& line : lines) chosen.push_back(line.share() > std::max(dense, 0.6 * worst));
    if (static_cast<std::uint64_t>(std::ranges::count(chosen, true)) > size() * 3 / 4)
      chosen.assign(size(), false);
    return chosen;
  }

  /// "the columns x = 15, 31, 47, which repeat every 16"
  [[nodiscard]] std::string list(const std::vector<bool>& chosen) const {
    std::vector<std::string> numbers;
    for (std::uint64_t i = 0; i < size() && numbers.size() <= max_listed_lines; ++i) {
      if (chosen[i])
        numbers.push_back(numbers.size() < max_listed_lines ? std::to_string(i) : "...");
    }
    std::string text = fmt::format("the {}{} {} = {}", noun, numbers.size() > 1 ? "s" : "", letter,
                                   join(numbers, ", "));
    for (std::uint64_t period = 2; period <= std::min({max_period, size() / 2, high - low});
         ++period) {
      const auto first = chosen.begin() + 1;
      if (numbers.size() > 2 &&
          std::equal(first + static_cast<std::ptrdiff_t>(period), chosen.end() - 1, first))
        return fmt::format("{}, which repeat every {}", text, period);
    }
    return text;
  }
};

class Pattern {
 public:
  explicit Pattern(const GridVerdicts& grid)
      : grid_(grid),
        axes_{Axis{'x', "column", std::vector<Tally>(grid.width)},
              Axis{'y', "row", std::vector<Tally>(grid.wrong.size() / grid.width)}} {
    each_checked([&](Cell cell, bool is_wrong) {
      all_.add(is_wrong);
      for (std::size_t d = 0; d < 2; ++d) {
        axes_[d].lines[cell[d]].add(is_wrong);
        if (!is_wrong) continue;
        axes_[d].low = std::min(axes_[d].low, cell[d]);
        axes_[d].high = std::max(axes_[d].high, cell[d]);
      }
    });
  }

  [[nodiscard]] std::string describe() const {
    if (all_.wrong == 1) return "in one cell: " + extent();
    const Tally box = tally([&](Cell at) {
      return at[0] >= axes_[0].low && at[0] <= axes_[0].high && at[1] >= axes_[1].low &&
             at[1] <= axes_[1].high;
    });
    const auto boxed = [&](const std::string& name) {
      return fmt::format("{}: {}{}", name, extent(), fullness(box));
    };
    if (const std::string name = solid(); !name.empty() && box.share() >= 0.9) return boxed(name);
    if (std::string text = along_edges(); !text.empty()) return text;
    if (std::string text = along_lines(); !text.empty()) return text;
    if (const std::string name = solid(); !name.empty() && box.share() >= dense) return boxed(name);
    return boxed(box.share() >= 0.5 ? "everywhere" : "in scattered cells");
  }

 private:
  void each_checked(auto visit) const {
    for (std::uint64_t y = 0, i = 0; y < axes_[1].size(); ++y) {
      for (std::uint64_t x = 0; x < grid_.width; ++x, ++i) {
        if (grid_.checked[i]) visit(Cell{x, y}, grid_.wrong[i]);
      }
    }
  }

  [[nodiscard]] Tally tally(auto is_inside) const {
    Tally inside;
    each_checked([&](Cell cell, bool is_wrong) {
      if (is_inside(cell)) inside.add(is_wrong);
    });
    return inside;
  }

  [[nodiscard]] std::string extent() const { return axes_[0].extent() + ", " + axes_[1].extent(); }
  [[nodiscard]] bool is_sample() const { return all_.checked < grid_.wrong.size(); }
  [[nodiscard]] std::string fullness(const Tally& part) const {
    return fmt::format(" ({} of the values {}there)", part.percent(),
                       is_sample() ? "checked " : "");
  }

  /// What to call the box round the wrong cells, or "" if it is all but the whole grid.
  [[nodiscard]] std::string solid() const {
    for (std::size_t d = 0; d < 2; ++d) {
      const Axis& across = axes_[1 - d];
      if (across.is_mostly_spanned() && !axes_[d].is_spanned() &&
          (across.is_spanned() || axes_[d].spared_share() > 2 * across.spared_share()))
        return "in " + axes_[d].band();
    }
    return axes_[0].is_mostly_spanned() && axes_[1].is_mostly_spanned() ? "" : "in one block";
  }

  /// For each axis, how many lines at its start and at its end it takes to hold every wrong cell.
  /// Near a corner, a cell goes with whichever of its row and its column is the more wrong.
  [[nodiscard]] std::array<Cell, 2> edge_depths() const {
    std::array<Cell, 2> depths{};
    each_checked([&](Cell cell, bool is_wrong) {
      if (!is_wrong) return;
      const auto depth = [&](std::size_t d) {
        return std::min(cell[d] + 1, axes_[d].size() - cell[d]);
      };
      const auto cost = [&](std::size_t d) {
        return static_cast<double>(depth(d)) / std::pow(axes_[d].lines[cell[d]].share(), 2);
      };
      const std::size_t d = cost(0) < cost(1) ? 0 : 1;
      std::uint64_t& known = depths[d][2 * cell[d] >= axes_[d].size() ? 1 : 0];
      known = std::max(known, depth(d));
    });
    return depths;
  }

  [[nodiscard]] std::string along_edges() const {
    const std::array<Cell, 2> depths = edge_depths();
    std::vector<std::string> edges;
    for (const std::size_t d : {1, 0}) {
      for (std::size_t end = 0; end < 2; ++end) {
        if (depths[d][end] > (axes_[d].size() + 1) / 4) return "";
        if (depths[d][end] > 0) edges.push_back(axes_[d].edge(end == 1, depths[d][end]));
      }
    }
    const Tally bands = tally([&](Cell at) {
      return at[0] < depths[0][0] || at[0] + depths[0][1] >= axes_[0].size() ||
             at[1] < depths[1][0] || at[1] + depths[1][1] >= axes_[1].size();
    });
    if (bands.share() < faint || all_.wrong < 4) return "";
    if (edges.size() == 1) return fmt::format("in {}{}: {}", edges[0], fullness(bands), extent());
    if (edges.size() < 4) return "in " + join(edges, " and ") + fullness(bands);
    return fmt::format("in a border: x below {} or above {}, y below {} or above {}{}",
                       depths[0][0], axes_[0].size() - 1 - depths[0][1], depths[1][0],
                       axes_[1].size() - 1 - depths[1][1], fullness(bands));
  }

  /// Such as the seams between tiles.
  [[nodiscard]] std::string along_lines() const {
    if (is_sample()) return "";
    const std::array chosen{axes_[0].worst_lines(), axes_[1].worst_lines()};
    // Either the columns or the rows may be enough.
    for (const auto uses : {std::array{true, false}, {false, true}, {true, true}}) {
      const Tally lines = tally(
          [&](Cell at) { return (uses[0] && chosen[0][at[0]]) || (uses[1] && chosen[1][at[1]]); });
      if (lines.wrong < all_.wrong) continue;
      std::vector<std::string> lists;
      for (std::size_t d = 0; d < 2; ++d) {
        if (!uses[d]) continue;
        const auto count = static_cast<std::uint64_t>(std::ranges::count(chosen[d], true));
        if (count == axes_[d].high - axes_[d].low + 1) return "";  // One band, with no gaps.
        lists.push_back(axes_[d].list(chosen[d]));
      }
      return "in " + join(lists, ", and ") + fullness(lines);
    }
    return "";
  }

  const GridVerdicts& grid_;
  std::array<Axis, 2> axes_;
  Tally all_;
};

}  // namespace

std::string describe_pattern(const GridVerdicts& grid) { return Pattern(grid).describe(); }

}  // namespace puzzler
