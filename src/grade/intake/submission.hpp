// Who is in the class, and where their work is.
#pragma once

#include <filesystem>

#include "grade/people/person.hpp"

namespace puzzler::grade {

/// A file or folder within a source, and its path in the copy. Either may be "", for the top.
struct Piece {
  std::string path;
  std::string name;
};

struct Submission {
  /// What the results call it. No other in the class has it, once the class is enrolled.
  std::string name;
  Person person{};
  /// The absolute path of a folder or an archive, or a git URL; "" if the roster gives none.
  std::string source{};
  /// A branch, a tag or a commit.
  std::string branch{};
  /// Which parts of the source are this student's, unless it all is.
  std::vector<Piece> pieces{};
  /// When it was handed in, as the roster wrote it.
  std::string submitted{};
  bool is_flagged_late = false;

  [[nodiscard]] bool is_url() const { return !source.empty() && !source.starts_with('/'); }
};

struct Class {
  std::vector<Submission> submissions{};
  /// Whatever was passed over, in sentences.
  std::vector<std::string> notes{};
  /// It is no class, but one student's project.
  bool is_project = false;
};

inline constexpr std::size_t max_submissions = 10000;

/// `path` is a roster; or a folder or an archive, of submissions or of one project. The folder
/// `out` is passed over.
Class read_class(const std::filesystem::path& path, const std::filesystem::path& out);

Class read_roster(const std::filesystem::path& path);

}  // namespace puzzler::grade
