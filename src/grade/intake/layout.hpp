// Finding a project among a student's files. No link is ever followed.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace puzzler::grade {

namespace fs = std::filesystem;

/// A hidden file, or what Windows or macOS leaves in a folder.
bool is_litter(std::string_view name);
bool is_makefile_name(std::string_view name);
bool has_entry(const fs::path& folder, const fs::path& name);
bool has_makefile(const fs::path& folder);

/// What is in a folder, but for litter, by name. Nothing if it cannot be read.
std::vector<fs::directory_entry> entries_of(const fs::path& folder);

/// The shallowest folders that have a Makefile: `root` itself, or those up to four levels down.
std::vector<fs::path> project_folders(const fs::path& root);

/// `root`, or what it leads to through folders that hold one folder and nothing else.
fs::path innermost(const fs::path& root);

}  // namespace puzzler::grade
