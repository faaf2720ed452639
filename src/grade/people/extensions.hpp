// The instructor's table of students who have a deadline of their own.
#pragma once

#include "grade/people/moment.hpp"
#include "grade/people/person.hpp"

namespace puzzler::grade {

struct Extension {
  Person person;
  std::string where;
  std::optional<Moment> deadline{};
  /// When the work was handed in, if the instructor knows better than the submission.
  std::optional<Moment> submitted{};
};

/// Days and hours count from the class's `deadline`, whose zone is that of times without one.
/// What is passed over is added to `notes`.
std::vector<Extension> read_extensions(const std::string& path, const Moment& deadline,
                                       std::vector<std::string>& notes);

}  // namespace puzzler::grade
