#include "grade/intake/layout.hpp"

#include <algorithm>

namespace puzzler::grade {
namespace {

constexpr int max_project_depth = 4;

}  // namespace

bool is_litter(std::string_view name) {
  // Moodle's folder for a student with one name may begin with the full stop that stands for
  // another.
  if (name.find("_assignsubmission_") != std::string_view::npos) return name.starts_with("._");
  return (name.starts_with('.') && name != "..") || name == "__MACOSX" || name == "Thumbs.db" ||
         name == "desktop.ini";
}

bool is_makefile_name(std::string_view name) {
  return name == "Makefile" || name == "makefile" || name == "GNUmakefile";
}

bool has_entry(const fs::path& folder, const fs::path& name) {
  std::error_code absent;
  return exists(symlink_status(folder / name, absent));
}

bool has_makefile(const fs::path& folder) {
  return has_entry(folder, "Makefile") || has_entry(folder, "makefile") ||
         has_entry(folder, "GNUmakefile");
}

std::vector<fs::directory_entry> entries_of(const fs::path& folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (!is_litter(entry.path().filename().native())) entries.push_back(entry);
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

std::vector<fs::path> project_folders(const fs::path& root) {
  std::vector<fs::path> level{root};
  for (int depth = 0; depth <= max_project_depth; ++depth) {
    std::vector<fs::path> found;
    std::copy_if(level.begin(), level.end(), std::back_inserter(found), has_makefile);
    if (!found.empty()) return found;
    for (const fs::path& folder : std::exchange(level, {})) {
      for (const fs::directory_entry& entry : entries_of(folder)) {
        if (std::error_code absent; is_directory(entry.symlink_status(absent)))
          level.push_back(entry);
      }
    }
  }
  return {};
}

fs::path innermost(const fs::path& root) {
  fs::path folder = root;
  for (int depth = 0; depth < max_project_depth; ++depth) {
    const std::vector<fs::directory_entry> entries = entries_of(folder);
    std::error_code absent;
    if (entries.size() != 1 || !is_directory(entries.front().symlink_status(absent))) break;
    folder = entries.front();
  }
  return folder;
}

}  // namespace puzzler::grade
