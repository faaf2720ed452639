// The instructor's own marks, overrides and comments: the file that the config names as "marks".
#pragma once

#include <map>

#include "grade/plan.hpp"

namespace puzzler::grade {

struct Supplied {
  std::optional<double> mark{};  ///< Out of 100.
  std::string comment{};
};

/// The part that stands for a student's whole mark.
inline constexpr const char* whole = "total";

struct SuppliedMarks {
  /// By student and part.
  std::map<std::pair<std::string, std::string>, Supplied> cells{};
  /// On the rows and columns that were not used.
  Words notes{};

  [[nodiscard]] Supplied find(const std::string& name, const std::string& part) const {
    const auto found = cells.find({name, part});
    return found == cells.end() ? Supplied{} : found->second;
  }
};

/// Throws ErrorKind::input, naming the row and the column at fault.
SuppliedMarks read_supplied_marks(const Plan& plan);

}  // namespace puzzler::grade
