// What a marking run was asked to do. It is saved, for Slurm's tasks and for resuming.
#pragma once

#include "grade/config.hpp"
#include "grade/store.hpp"
#include "host/settings.hpp"

namespace puzzler::grade {

/// By the first release's rule, a mark is a share of the best score in the class.
inline constexpr int first_rule = 1;
inline constexpr int present_rule = 2;

struct Plan {
  Store store;
  Json config_json;  ///< As the instructor gave it, with any --budget.
  Config config;
  Words names;    ///< Of the submissions.
  Words plugins;  ///< Absolute paths.
  Words hidden;   ///< Folders that hold submissions.
  std::string device_choice;
  std::string threads;
  bool confined;
  /// The device of the first run on one machine, which a resumed run must have too.
  std::string device{};
  /// A folder keeps the rule that it was begun with.
  int marking_rule = present_rule;
  /// --deadline, which holds for later runs too. "none" lifts the deadline.
  std::string deadline_flag{};
  /// What this run has to tell the instructor, in sentences. They are not saved.
  Words notes{};
  /// Those of the grader's own solves, which are not saved either.
  Settings settings{};

  /// Logs it too.
  void note(const std::string& sentence);
  /// As it was typed; "" if there is none.
  [[nodiscard]] std::string deadline() const;

  /// Whether a project is charged for passing its input and output, as it was by the first rule.
  [[nodiscard]] bool times_pipes() const {
    return marking_rule == first_rule || config.timing.includes_pipes;
  }

  void save() const;
  /// Those that an earlier run into this folder had.
  [[nodiscard]] Words parts_left_out() const;
  /// Refuses to go on from a saved plan whose scores would not compare. Takes over its device,
  /// its students and its deadline.
  void continue_saved();
  /// Also loads its plugins.
  static Plan load(const Store& store);
};

}  // namespace puzzler::grade
