// What a marking run was asked to do. It is saved, for Slurm's tasks and for resuming.
#pragma once

#include "grade/config.hpp"
#include "grade/store.hpp"

namespace puzzler::grade {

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

  void save() const;
  /// Refuses to go on from a saved plan whose scores would not compare, and takes over its device.
  void continue_saved();
  /// Also loads its plugins.
  static Plan load(const Store& store);
};

}  // namespace puzzler::grade
