#include "grade/intake/build.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "grade/intake/build_help.hpp"
#include "grade/intake/fetch.hpp"
#include "grade/intake/repository.hpp"
#include "grade/machine/watched.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

/// A repository's own settings can make git run programs, so it too is confined.
std::string commit_of(const Sandbox& sandbox, const fs::path& cell) {
  if (!has_entry(cell / "work", ".git")) return {};
  Watched git(
      sandbox.invoke(cell, {"git", "describe", "--always", "--abbrev=64", "--exclude=*", "--dirty"},
                     nullptr),
      sandbox.limits(), cell);
  const std::string& output = git.process.output;
  const Process::Stop stop = git.run_until(now_seconds() + 60, [&] { return output.size() > 100; });
  return std::string(stop == Process::Stop::ended && git.process.status() == 0 ? trim(output) : "");
}

/// Makes the folder `inner` of a cell's work the whole of it. Submitted code may have run there, so
/// it is moved out of that code's reach before it is trusted to be a folder and not a link.
void keep_only(const fs::path& cell, const fs::path& inner) {
  std::error_code spoilt;
  rename(cell / "work" / inner, cell / "inner", spoilt);
  remove_tree(cell / "work");
  if (is_directory(symlink_status(cell / "inner"))) rename(cell / "inner", cell / "work");
  remove_tree(cell / "inner");
  create_directory(cell / "work");
}

/// Returns what went wrong, or "".
std::string run_make(const Sandbox& sandbox, const fs::path& cell, const std::string& command,
                     BuildRecord& record) {
  Invocation make = sandbox.invoke(
      cell, {"sh", "-c", "rm -f engines.so bin/execute_puzzle; " + command}, nullptr);
  make.output_is_log = true;
  const double seconds = sandbox.limits().build_seconds;
  Watched builder(make, sandbox.limits(), cell);
  builder.process.send({}, true);
  const Process::Stop stop = builder.run_until(now_seconds() + seconds);
  record.log = builder.process.log.text();
  if (stop == Process::Stop::deadline)
    return "make took more than the limit of " + format_seconds(seconds);
  if (stop == Process::Stop::satisfied || builder.process.status() != 0) {
    require_room(cell, sandbox.limits(), "make " + builder.ending());
    return "make " + builder.ending();
  }
  record.kind = has_entry(cell / "work", "engines.so")           ? "project"
                : has_entry(cell / "work", "bin/execute_puzzle") ? "course"
                                                                 : "";
  return record.kind.empty() ? "make built neither engines.so nor bin/execute_puzzle" : "";
}

/// They are not cloned, since a student could name any repository that the instructor can read.
std::string about_submodules(const fs::path& snapshot, const fs::path& project) {
  Words absent = absent_submodules(snapshot);
  if (absent.empty() && project != snapshot) absent = absent_submodules(project);
  if (absent.empty()) return {};
  return fmt::format(". Submodules are not cloned, so it lacks {}: commit those files themselves",
                     shorten(join(absent, ", "), 400));
}

}  // namespace

std::vector<fs::path> candidate_projects(const Plan& plan, const std::string& name) {
  const fs::path snapshot = plan.store.snapshot(name);
  const fs::path overlay = plan.config.term.build.overlay;
  std::vector<fs::path> projects = project_folders(snapshot);
  if (overlay.empty() || !has_makefile(overlay)) return projects;
  // Then a student may hand in only a part, whose folders have the names of the overlay's.
  if (projects.size() != 1) projects = {innermost(snapshot)};
  fs::path project = snapshot;
  for (const fs::path& part : projects.front().lexically_relative(snapshot)) {
    if (part == "." || has_entry(overlay, part)) break;
    project /= part;
  }
  return {project};
}

BuildRecord build(const Plan& plan, const Sandbox& sandbox, const std::string& name) {
  if (const std::string problem = load_source(plan.store, name).problem; !problem.empty())
    return {.verdict = "missing", .message = problem};

  const fs::path cell = plan.store.cell(name);
  const fs::path snapshot = plan.store.snapshot(name);
  remove_tree(cell);
  create_directories(cell);
  copy_tree(snapshot, cell / "work", sandbox.limits());
  sandbox.furnish(cell);
  BuildRecord record{.commit = commit_of(sandbox, cell), .verdict = "missing"};
  const std::vector<fs::path> projects = candidate_projects(plan, name);
  if (projects.size() > 1) {
    Words names;
    for (const fs::path& project : projects)
      names.push_back(quote(project.lexically_relative(snapshot).string()));
    record.message =
        "it has no Makefile at its top, and one in each of " + shorten(join(names, ", "), 400);
    return record;
  }
  const fs::path project = projects.empty() ? snapshot : projects.front();
  for (const fs::path& part : project.lexically_relative(snapshot)) {
    if (part == ".") break;
    keep_only(cell, part);
    if (record.commit.empty()) record.commit = commit_of(sandbox, cell);
  }

  const std::string command = lend_help(plan.config.term.build, cell);
  record.message = "it has no Makefile";
  if (has_makefile(cell / "work")) {
    sandbox.furnish(cell);
    record.message = run_make(sandbox, cell, command, record);
    record.verdict = record.message.empty() ? "" : "build_failed";
  }
  if (!record.message.empty()) record.message += about_submodules(snapshot, project);
  return record;
}

}  // namespace puzzler::grade
