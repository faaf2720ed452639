// Where a puzzle's acceptance rule reports what it finds.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace puzzler {

namespace detail {
class Locator;
}

class Check {
 public:
  explicit Check(bool strict) : strict_(strict) {}

  /// Whether to apply the puzzle's strict rule as well as the course's.
  [[nodiscard]] bool strict() const { return strict_; }

  /// Rejects the output for a reason that is not about one value.
  void reject(std::string reason);

  /// Rejects the output unless the list `field` has the length it should.
  void length(std::string_view field, std::uint64_t expected, std::uint64_t got);

  /// Records the verdict on a field that holds one number.
  template <class T>
  void value(std::string_view field, T expected, T got, bool accepted) {
    if (count(accepted)) {
      examples_.push_back(fmt::format("{}: expected {}, got {}", field, expected, got));
    }
  }

  /// Records the verdict on one item of a list.
  template <class T>
  void item(std::string_view field, std::uint64_t index, T expected, T got, bool accepted) {
    if (count(accepted)) {
      examples_.push_back(fmt::format("{}[{}]: expected {}, got {}", field, index, expected, got));
    }
    if (on_item_) on_item_(field, index, accepted);
  }

  [[nodiscard]] bool passed() const { return reasons_.empty() && differing_ == 0; }
  [[nodiscard]] std::uint64_t compared() const { return compared_; }

  /// Why the output was rejected: the reasons, how many values differ, and the first few.
  [[nodiscard]] std::string report() const;

 private:
  /// Returns whether this value is one of the differences to show.
  bool count(bool accepted) {
    constexpr std::uint64_t shown = 5;
    ++compared_;
    return !accepted && ++differing_ <= shown;
  }

  bool strict_;
  std::uint64_t compared_ = 0;
  std::uint64_t differing_ = 0;
  std::vector<std::string> reasons_;
  std::vector<std::string> examples_;

  // For saying where a grid is wrong. It comes last, since older plugins know only the above.
  friend class detail::Locator;
  std::function<void(std::string_view field, std::uint64_t index, bool accepted)> on_item_;
};

}  // namespace puzzler
