#include "model/locator.hpp"

#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "model/field_arrays.hpp"
#include "model/grid_pattern.hpp"

namespace puzzler::detail {
namespace {

using Grids = std::map<std::string, GridVerdicts, std::less<>>;

Grids grids_of(const std::any& input, const Document& got) {
  const Picture picture = got.puzzle->draw_output(input, got.body);
  const std::size_t cells = picture.values.size();
  Grids grids;
  if (picture.width == 0 || cells % picture.width != 0) return grids;
  for (const FieldArray& array : arrays_of(got.fields())) {
    if (array.is_scalar || array.size() != cells) continue;
    grids[array.name] = {picture.width, std::vector<bool>(cells), std::vector<bool>(cells)};
  }
  return grids;
}

}  // namespace

Check Locator::judge(const std::any& input, const Document& got, bool strict,
                     const std::function<void(Check&)>& rule) {
  Check check(strict);
  rule(check);
  if (check.differing_ == 0 || !got.puzzle->draw_output) return check;
  try {
    locate(input, got, rule, check);
  } catch (...) {  // The verdict stands without a picture.
    check.examples_.back() +=
        fmt::format("\nWhere they lie is not known: {}", current_error().what());
  }
  return check;
}

void Locator::locate(const std::any& input, const Document& got,
                     const std::function<void(Check&)>& rule, Check& check) {
  Grids grids = grids_of(input, got);
  if (grids.empty()) return;
  Check again(check.strict());
  again.on_item_ = [&](std::string_view field, std::uint64_t index, bool accepted) {
    const auto found = grids.find(field);
    if (found == grids.end() || index >= found->second.wrong.size()) return;
    GridVerdicts& grid = found->second;
    grid.checked[index] = true;
    if (accepted) return;
    grid.wrong[index] = true;
    if (again.differing_ == again.examples_.size()) {
      again.examples_.back() +=
          fmt::format(", at (x, y) = ({}, {})", index % grid.width, index / grid.width);
    }
  };
  rule(again);
  if (!again.examples_.empty()) check.examples_ = again.examples_;
  for (const auto& [field, grid] : grids) {
    if (std::ranges::count(grid.wrong, true) == 0) continue;
    check.examples_.back().append(fmt::format("\n{} ({} x {}) is wrong {}", field, grid.width,
                                              grid.wrong.size() / grid.width,
                                              describe_pattern(grid)));
  }
}

}  // namespace puzzler::detail
