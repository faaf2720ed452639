#include "grade/intake/repository.hpp"

#include <map>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "grade/machine/watched.hpp"
#include "grade/people/moment.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

constexpr std::size_t max_git_output_bytes = 16 << 20;

/// Runs git with none of the hooks that the instructor's own settings might find in a checkout.
/// `folder` is held to the limit on disk.
std::string git(const Words& arguments, const fs::path& folder, const Limits& limits) {
  Words words{"env", "--unset=GIT_DIR", "--unset=GIT_WORK_TREE", "--unset=GIT_INDEX_FILE"};
  words.insert(words.end(), {"GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1",
                             "GIT_ALLOW_PROTOCOL=file:git:http:https:ssh", "git"});
  for (const char* setting : {"core.hooksPath=/dev/null", "core.fsmonitor=false",
                              "submodule.recurse=false", "log.showSignature=false"})
    words.insert(words.end(), {"-c", setting});
  words.insert(words.end(), arguments.begin(), arguments.end());
  Watched git({words}, limits, folder);
  std::string& output = git.process.output;
  const Process::Stop stop = git.run_until(now_seconds() + limits.build_seconds,
                                           [&] { return output.size() > max_git_output_bytes; });
  if (stop == Process::Stop::deadline)
    fail(ErrorKind::input, "git clone took more than {}", format_seconds(limits.build_seconds));
  if (output.size() > max_git_output_bytes)
    fail(ErrorKind::input, "git clone listed more than {}", format_size(max_git_output_bytes));
  if (stop == Process::Stop::satisfied || git.process.status() != 0)
    fail(ErrorKind::input, "git clone {}: {}", git.ending(), trim(git.process.log.text()));
  return std::string(trim(output));
}

/// Adds the repository to a command that reads it. git distrusts a local one of another user's,
/// since its configuration can name programs. But upload-pack, the only command that runs in it,
/// takes none from there, so long as it fetches nothing itself.
Words reading(Words command, const std::string& repository) {
  if (repository.starts_with('/') || repository.starts_with("file://"))
    command.emplace_back("--upload-pack=git -c 'safe.directory=*' upload-pack");
  command.insert(command.end(), {"--", repository});
  return command;
}

bool is_hash(const std::string& text) {
  return text.size() >= 4 && text.size() <= 64 &&
         text.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
}

bool has_git_folder(const fs::path& folder) {
  std::error_code absent;
  return is_directory(symlink_status(folder / ".git", absent));
}

/// For a repository whose HEAD names a branch that was never pushed.
Tip default_branch(const std::map<std::string, std::string>& refs) {
  const std::string heads = "refs/heads/";
  Words branches;
  for (const auto& [ref, commit] : refs) {
    if (ref.starts_with(heads)) branches.push_back(ref.substr(heads.size()));
  }
  if (branches.empty()) fail(ErrorKind::input, "git clone finds no commits");
  for (const std::string& name : branches) {
    if (branches.size() == 1 || name == "main" || name == "master")
      return {refs.at(heads + name), name};
  }
  fail(ErrorKind::input, "git clone finds no default branch; give one of {} in the roster",
       shorten(join(branches, ", "), 200));
}

}  // namespace

std::string repository_of(const Submission& submission, bool has_deadline) {
  const fs::path source = submission.source;
  if (submission.is_url()) return source;
  std::error_code absent;
  if (!submission.person.system.empty() || !is_directory(source, absent)) return {};
  if (is_directory(source / "objects", absent) && exists(source / "HEAD", absent)) return source;
  if (submission.branch.empty() && !has_deadline) return {};
  if (has_git_folder(source)) return source;
  const std::vector<fs::path> projects = project_folders(source);
  if (projects.size() == 1 && has_git_folder(projects.front())) return projects.front();
  return submission.branch.empty() ? "" : source;
}

Tip find_tip(const std::string& repository, const std::string& wanted, const Limits& limits) {
  const std::string listing = git(reading({"ls-remote"}, repository), {}, limits);
  std::map<std::string, std::string> refs;
  for (const std::string_view line : split(listing, '\n')) {
    const std::vector<std::string_view> parts = split(line, '\t');
    // An annotated tag is followed by the commit that it is of.
    refs[replace_all(parts.back(), "^{}", "")] = parts.front();
  }
  if (wanted.empty() || wanted == "HEAD")
    return refs.contains("HEAD") ? Tip{refs["HEAD"]} : default_branch(refs);
  for (const std::string kind : {"refs/heads/", "refs/tags/"}) {
    for (const std::string& prefix : {std::string(), kind, std::string("origin/")}) {
      const std::string name = wanted.substr(wanted.starts_with(prefix) ? prefix.size() : 0);
      if (refs.contains(kind + name)) return {refs[kind + name], name};
    }
  }
  const std::size_t link = wanted.find("/commit/");
  const std::string hash = link == std::string::npos ? wanted : wanted.substr(link + 8);
  if (!is_hash(hash))
    fail(ErrorKind::input, "git clone finds no branch, tag or commit {}", quote(wanted));
  return {lower_case(hash), "", true};
}

Checkout check_out(const std::string& repository, const Tip& tip,
                   std::optional<std::int64_t> cutoff, const fs::path& to, const Limits& limits) {
  Words clone{"clone", "--quiet", "--no-local", "--no-checkout"};
  if (!tip.is_pinned) clone.emplace_back(cutoff ? "--single-branch" : "--depth=1");
  if (!tip.name.empty()) clone.push_back("--branch=" + tip.name);
  clone = reading(clone, repository);
  clone.push_back(to);
  git(clone, to, limits);
  const auto in_clone = [&](Words command) {
    command.insert(command.begin(), {"-C", to});
    return git(command, to, limits);
  };

  Words choose{"rev-list", "--max-count=1", "--first-parent", "--timestamp", "--ignore-missing"};
  if (cutoff && !tip.is_pinned) choose.push_back(fmt::format("--min-age={}", *cutoff));
  choose.insert(choose.end(), {tip.is_pinned ? tip.commit : "HEAD", "--"});
  const std::string line = in_clone(choose);
  if (line.empty() && (tip.is_pinned || !cutoff))
    fail(ErrorKind::input, "git clone finds no branch, tag or commit {}", quote(tip.commit));
  if (line.empty())
    fail(ErrorKind::input, "it has no commit up to {}", format_moment(*cutoff, std::nullopt));
  Checkout checkout{line.substr(line.find(' ') + 1), std::strtoll(line.c_str(), nullptr, 10)};

  if (cutoff && !tip.is_pinned && checkout.commit != tip.commit)
    checkout.notes.emplace_back("its latest commits are too late, so an earlier one is graded");
  if (tip.name.empty() && !tip.is_pinned && has_git_folder(repository)) {
    in_clone({"read-tree", "HEAD"});
    if (!in_clone({"--work-tree=" + repository, "status", "--porcelain", "--ignore-submodules"})
             .empty())
      checkout.notes.emplace_back("its folder has changes that are in no commit, and not graded");
  }
  in_clone({"checkout", "--quiet", "--force", "--detach", checkout.commit});
  return checkout;
}

Words absent_submodules(const fs::path& project) {
  constexpr std::uint64_t largest = 1 << 20;
  const fs::path list = project / ".gitmodules";
  std::error_code absent;
  if (!is_regular_file(symlink_status(list, absent)) || file_size(list) > largest) return {};
  const std::string text = File::open(list).read_rest(largest);
  Words folders;
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> sides = split(line, '=');
    if (sides.size() != 2 || sides[0] != "path") continue;
    // A path from outside would tell the student what the grader's disk holds.
    const bool is_inside = !sides[1].starts_with('/') && sides[1].find("..") == std::string::npos;
    if (is_inside && entries_of(project / sides[1]).empty()) folders.push_back(quote(sides[1]));
  }
  return folders;
}

}  // namespace puzzler::grade
