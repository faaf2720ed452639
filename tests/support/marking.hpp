// Grading a made-up class, with the real program.
#pragma once

#include "base/json.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {

/// The class is in `class`, the config in `config` and the results in `out`, all in one scratch
/// folder.
class Marking : public testing::Test {
 protected:
  Marking() { configure("{}"); }

  /// `roles` are as in tests/class/, with spaces between.
  void enrol(const std::string& roles) const;
  /// Lays `json` over a small budget and small limits.
  void configure(const std::string& json) const;

  /// A command, to run in the scratch folder.
  [[nodiscard]] std::string here(const std::string& command) const;
  [[nodiscard]] Json results(const std::string& name) const;
  [[nodiscard]] Json job(const std::string& name, std::size_t puzzle = 0) const {
    return results(name)["jobs"].at(puzzle);
  }
  /// Whether the job has this verdict, and these words in its message, hint or log.
  [[nodiscard]] testing::AssertionResult judged(
      const std::string& name, const std::string& verdict,
      std::initializer_list<std::string> words = {}) const;

  const Scratch scratch;
  const std::string grade = "puzzler grade class --out out --config config ";
};

}  // namespace puzzler::test
