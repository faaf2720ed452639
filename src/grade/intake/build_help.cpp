#include "grade/intake/build_help.hpp"

#include "base/text.hpp"
#include "grade/intake/build.hpp"
#include "grade/intake/fetch.hpp"
#include "host/installation.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

/// Whatever of the student's is in the way goes, so that no link of theirs is written through.
/// The files are new, so that make builds them again.
void lay_over(const fs::path& from, const fs::path& to) {
  if (!is_directory(from) || !is_directory(symlink_status(to))) remove_tree(to);
  if (!is_directory(from)) {
    copy_file(from, to);
    permissions(to, fs::perms::owner_write, fs::perm_options::add);
    return;
  }
  create_directory(to);
  for (const fs::path& entry : fs::directory_iterator(from)) {
    if (entry.filename() != ".git") lay_over(entry, to / entry.filename());
  }
}

/// One header has all that oneTBB dropped. The old headers' names lead to it.
void write_old_tbb(const fs::path& folder) {
  copy_file(data_folder() / "templates/old_tbb.hpp", folder / "old_tbb.hpp");
  create_directories(folder / "tbb/compat");
  for (const char* name : {"atomic.h", "task_scheduler_init.h", "mutex.h", "recursive_mutex.h",
                           "parallel_do.h", "tbb_thread.h", "tbb_stddef.h", "compat/thread"})
    File::create(folder / "tbb" / name).write("#include <old_tbb.hpp>\n");
}

/// A Makefile may set CXXFLAGS to what it likes, so the flags go in a script that stands in for
/// each compiler. They come last, so that they win, and so that libraries are in their place.
void write_compilers(const fs::path& folder, const std::string& flags) {
  for (const char* name : {"g++", "c++", "clang++"}) {
    File::create(folder / name)
        .write(fmt::format("#!/bin/sh\nPATH=$PATH_WITHOUT_HELP exec {} \"$@\"{}\n", name, flags));
    permissions(folder / name, fs::perms::owner_all);
  }
}

}  // namespace

std::string fingerprint_of_help(const TermRules& rules) {
  const BuildHelp& help = rules.build;
  if (!help.is_for_old_tbb && help.variables.empty() && help.flags.empty() && help.overlay.empty())
    return {};
  if (!help.overlay.empty() && !is_directory(fs::path(help.overlay)))
    fail(ErrorKind::usage, "build.overlay must be a folder, and {} is not", quote(help.overlay));
  return checksum_of(
      to_text(Json::array({help.is_for_old_tbb, help.variables, help.flags,
                           help.overlay.empty() ? "" : fingerprint_of(help.overlay)})));
}

std::string lend_help(const BuildHelp& help, const fs::path& cell) {
  if (!help.overlay.empty()) lay_over(help.overlay, cell / "work");
  std::string command = build_command;
  for (const std::string& variable : help.variables) command += " " + shell_word(variable);
  if (!help.is_for_old_tbb && help.flags.empty()) return command;

  const fs::path folder = cell / "cache/help";
  remove_tree(folder);
  for (const char* inner : {"bin", "include"}) create_directories(folder / inner);
  std::string flags;
  if (help.is_for_old_tbb) {
    write_old_tbb(folder / "include");
    flags = R"( -idirafter "$HOME/help/include" -include old_tbb.hpp)";
  }
  for (const std::string& flag : help.flags) flags += " " + shell_word(flag);
  write_compilers(folder / "bin", flags);
  return R"(export PATH_WITHOUT_HELP="$PATH" PATH="$HOME/help/bin:$PATH"; )" + command;
}

}  // namespace puzzler::grade
