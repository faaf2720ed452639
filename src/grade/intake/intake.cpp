#include "grade/intake/intake.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "grade/machine/watched.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

/// Does not follow links, which could lead to anything of the instructor's.
void copy_tree(const fs::path& from, const fs::path& to, const Limits& limits) {
  output_of({{"cp", "-R", "--no-dereference", "--preserve=timestamps", "--", from / ".", to}},
            limits.build_seconds);
  output_of({{"chmod", "-R", "u+rwX", to}}, limits.build_seconds);
}

void clone(const Submission& submission, const fs::path& to, const Limits& limits) {
  Words words{"env",
              "GIT_TERMINAL_PROMPT=0",
              "GIT_ALLOW_PROTOCOL=file:git:http:https:ssh",
              "git",
              "clone",
              "--quiet",
              "--no-local",
              "--depth=1"};
  if (!submission.branch.empty()) words.push_back("--branch=" + submission.branch);
  words.insert(words.end(), {"--", submission.source, to});
  Watched git({.words = words, .output_is_log = true}, limits, to);
  const Process::Stop stop = git.run_until(now_seconds() + limits.build_seconds);
  if (stop == Process::Stop::deadline)
    fail(ErrorKind::input, "git clone took more than {}", format_seconds(limits.build_seconds));
  if (stop == Process::Stop::satisfied || git.process.status() != 0)
    fail(ErrorKind::input, "git clone {}: {}", git.ending(), trim(git.process.log.text()));
}

/// Throws ErrorKind::input if the fault may be the submission's.
void take_copy(const Submission& submission, const fs::path& to, const Limits& limits) {
  const fs::path source = submission.source;
  if (source.empty()) fail(ErrorKind::input, "the roster gives no path or URL");
  std::error_code unreachable;
  if (!submission.is_url() && !is_directory(source, unreachable))
    fail(ErrorKind::input, "there is no folder {}", quote(submission.source));
  const bool is_bare =
      is_directory(source / "objects", unreachable) && exists(source / "HEAD", unreachable);
  const bool by_git = submission.is_url() || !submission.branch.empty() || is_bare;
  const std::uint64_t most = mebibytes(limits.disk_mib);
  if (!by_git && disk_use(source, most) > most)
    fail(ErrorKind::input, "it is larger than the limit of {}", format_size(most));
  create_directories(to.parent_path());
  try {
    by_git ? clone(submission, to, limits) : copy_tree(source, to, limits);
  } catch (const Error& error) {
    require_room(to, limits, error.what());
    if (by_git) throw;
    throw Error(ErrorKind::input, error.what());
  }
}

bool has_entry(const fs::path& folder, const char* name) {
  std::error_code absent;
  return exists(symlink_status(folder / name, absent));
}

bool has_makefile(const fs::path& folder) {
  return has_entry(folder, "Makefile") || has_entry(folder, "makefile") ||
         has_entry(folder, "GNUmakefile");
}

/// An unpacked archive often has its files one folder down.
fs::path project_folder(const fs::path& snapshot) {
  std::vector<fs::path> inner;
  for (const fs::directory_entry& entry : fs::directory_iterator(snapshot)) {
    if (is_directory(entry.symlink_status()) && has_makefile(entry)) inner.push_back(entry);
  }
  return !has_makefile(snapshot) && inner.size() == 1 ? inner.front() : snapshot;
}

/// A repository's own settings can make git run programs, so it too is confined.
Json commit_of(const Sandbox& sandbox, const fs::path& cell) {
  if (!has_entry(cell / "work", ".git")) return nullptr;
  Watched git(
      sandbox.invoke(cell, {"git", "describe", "--always", "--abbrev=64", "--exclude=*", "--dirty"},
                     nullptr),
      sandbox.limits(), cell);
  const std::string& output = git.process.output;
  const Process::Stop stop = git.run_until(now_seconds() + 60, [&] { return output.size() > 100; });
  return stop == Process::Stop::ended && git.process.status() == 0 ? Json(trim(output)) : Json();
}

/// Makes the folder `inner` of a cell's work the whole of it. Submitted code may have run there, so
/// it is moved out of that code's reach before it is trusted to be a folder and not a link.
void keep_only(const fs::path& cell, const fs::path& inner) {
  std::error_code spoilt;
  rename(cell / "work" / inner, cell / "inner", spoilt);
  remove_tree(cell / "work");
  if (is_directory(symlink_status(cell / "inner"))) rename(cell / "inner", cell / "work");
}

}  // namespace

void fetch(const Plan& plan, const Submission& submission) {
  const Store& store = plan.store;
  const Json known = load_record(store.source_record(submission.name));
  if (!known.is_null() && known["problem"].is_null()) return;
  remove_tree(store.records(submission.name));
  remove_tree(store.snapshot(submission.name));
  Json record{{"source", submission.source}, {"branch", submission.branch}, {"problem", nullptr}};
  try {
    take_copy(submission, store.snapshot(submission.name), plan.config.limits);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input) throw;
    record["problem"] = error.what();
  }
  save_record(store.source_record(submission.name), record);
}

Json build(const Plan& plan, const Sandbox& sandbox, const std::string& name) {
  Json record{
      {"kind", nullptr}, {"commit", nullptr}, {"verdict", nullptr}, {"message", ""}, {"log", ""}};
  const auto judge = [&](const char* verdict, const std::string& message) {
    record.update({{"verdict", verdict}, {"message", message}});
    return record;
  };
  if (const Json problem = load_record(plan.store.source_record(name))["problem"];
      !problem.is_null())
    return judge("missing", problem);

  const fs::path cell = plan.store.cell(name);
  const fs::path work = cell / "work";
  const fs::path snapshot = plan.store.snapshot(name);
  remove_tree(cell);
  create_directories(cell);
  copy_tree(snapshot, work, sandbox.limits());
  sandbox.furnish(cell);
  record["commit"] = commit_of(sandbox, cell);
  if (const fs::path project = project_folder(snapshot); project != snapshot) {
    keep_only(cell, project.filename());
    if (record["commit"].is_null()) record["commit"] = commit_of(sandbox, cell);
  }
  if (!has_makefile(work)) return judge("missing", "it has no Makefile");

  Invocation make = sandbox.invoke(
      cell, {"sh", "-c", fmt::format("rm -f engines.so bin/execute_puzzle; {}", build_command)},
      nullptr);
  make.output_is_log = true;
  const double seconds = sandbox.limits().build_seconds;
  Watched builder(make, sandbox.limits(), cell);
  builder.process.send({}, true);
  const Process::Stop stop = builder.run_until(now_seconds() + seconds);
  record["log"] = builder.process.log.text();
  if (stop == Process::Stop::deadline)
    return judge("build_failed", "make took more than the limit of " + format_seconds(seconds));
  if (stop == Process::Stop::satisfied || builder.process.status() != 0) {
    require_room(cell, sandbox.limits(), "make " + builder.ending());
    return judge("build_failed", "make " + builder.ending());
  }

  if (has_entry(work, "engines.so")) {
    record["kind"] = "project";
  } else if (has_entry(work, "bin/execute_puzzle")) {
    record["kind"] = "course";
  } else {
    return judge("build_failed", "make built neither engines.so nor bin/execute_puzzle");
  }
  return record;
}

}  // namespace puzzler::grade
