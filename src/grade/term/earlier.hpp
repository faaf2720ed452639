// Results that have been replaced or removed. They are kept in earlier/NAME/1, 2 and so on.
#pragma once

#include "grade/records.hpp"
#include "grade/store.hpp"

namespace puzzler::grade {

struct EarlierResult {
  /// When it was put by, and why: "regraded", "rebuilt" or "removed".
  std::string when{};
  std::string reason{};
  std::string commit{};
  std::optional<double> mark{};
  /// Within the output folder. It holds the records, and feedback.html.
  std::string folder{};

  void fields(RecordFields& field) {
    field("when", when);
    field("reason", reason);
    field.or_null("commit", commit);
    field("mark", mark);
    field("folder", folder);
  }
};

/// The oldest first.
std::vector<EarlierResult> earlier_results(const Store& store, const std::string& name);

/// Moves a submission's records and its page out of the way, and deletes its build.
void put_by(const Store& store, const std::string& name, const std::string& reason,
            std::optional<double> mark);

}  // namespace puzzler::grade
