// Who is in the class, and where their work is.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace puzzler::grade {

struct Submission {
  std::string name;
  /// An absolute path or a git URL; "" if the roster gives none.
  std::string source{};
  std::string branch{};

  [[nodiscard]] bool is_url() const { return !source.empty() && !source.starts_with('/'); }
};

inline constexpr std::size_t max_submissions = 10000;

/// `path` is a folder of submissions, among which `out` is passed over, or a roster.
std::vector<Submission> read_class(const std::filesystem::path& path,
                                   const std::filesystem::path& out);

}  // namespace puzzler::grade
