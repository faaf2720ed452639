// How a submission's build went.
#pragma once

#include "grade/records.hpp"

namespace puzzler::grade {

struct BuildRecord {
  std::string kind{};  ///< "project" or "course"; "" if there is nothing to run.
  std::string commit{};
  std::string verdict{};  ///< Why there is nothing to run; otherwise "".
  std::string message{};
  std::string log{};
  bool is_set_aside = false;

  void fields(RecordFields& field) {
    field.or_null("kind", kind);
    field.or_null("commit", commit);
    field.or_null("verdict", verdict);
    field("message", message);
    field("log", log);
    field.added("set_aside", is_set_aside);
  }
};

}  // namespace puzzler::grade
