// JPlag takes a folder for each submission, and Dolos a file. Neither knows OpenCL, so every source
// is given to them as C++.
#include <map>

#include "base/text.hpp"
#include "grade/intake/build.hpp"
#include "grade/intake/layout.hpp"
#include "grade/term/handouts.hpp"
#include "model/registry.hpp"

namespace puzzler::grade {
namespace {

constexpr std::uint64_t largest_source_bytes = 1 << 20;
constexpr std::uint64_t most_source_bytes = 32 << 20;

/// By path within the project.
using Sources = std::map<fs::path, std::string>;

bool is_source(const fs::path& path) {
  const std::string ending = lower_case(path.extension().string());
  for (const char* known : {".cpp", ".cc", ".cxx", ".c", ".hpp", ".hh", ".hxx", ".h", ".cl", ".clh",
                            ".cu", ".inc", ".inl", ".ipp", ".tpp"}) {
    if (ending == known) return true;
  }
  return false;
}

/// Follows no link, which could lead to another student's work.
Sources read_sources(Plan& plan, const fs::path& project, const std::string& whose) {
  Sources sources;
  std::uint64_t bytes = 0;
  Words too_large;
  for (std::vector<fs::path> folders{project}; !folders.empty();) {
    const std::vector<fs::directory_entry> entries = entries_of(folders.back());
    folders.pop_back();
    for (const fs::directory_entry& entry : entries) {
      const fs::path path = entry.path().lexically_relative(project);
      std::error_code unreachable;
      const fs::file_status status = entry.symlink_status(unreachable);
      if (is_directory(status) && path.filename() != "CMakeFiles" && path.native().size() < 1024)
        folders.push_back(entry);
      if (!is_regular_file(status) || !is_source(path)) continue;
      if (entry.file_size() > std::min(largest_source_bytes, most_source_bytes - bytes) ||
          path.filename().native().size() > 250) {
        too_large.push_back(quote(path.string()));
      } else {
        bytes += (sources[path] = File::open(entry.path()).read_rest(largest_source_bytes)).size();
      }
    }
  }
  if (!too_large.empty()) {
    plan.note(fmt::format("similarity/ leaves out {} of {}, as too large.",
                          shorten(join(too_large, ", "), 400), quote(whose)));
  }
  return sources;
}

void write_sources(const Sources& sources, const fs::path& folder, const fs::path& whole) {
  create_directories(whole.parent_path());
  File joined = File::create(whole);
  for (const auto& [path, text] : sources) {
    const fs::path file =
        folder / (path.extension() == ".cpp" ? path.string() : path.string() + ".cpp");
    std::error_code clash;
    if (create_directories(file.parent_path(), clash); !clash && !is_directory(file))
      File::create(file).write(text);
    joined.write(fmt::format("// {}\n{}\n", quote(path.string()), text));
  }
}

/// The config's; or else what `puzzler new` writes, with a folder for each puzzle.
Sources read_starter(Plan& plan, const fs::path& scratch) {
  if (!plan.config.term.starter.empty())
    return read_sources(plan, plan.config.term.starter, "the starter");
  for (const PuzzleRules& rules : plan.config.puzzles) {
    if (exists(scratch / slug(rules.name))) continue;
    Words command{prefix_folder() / "bin/puzzler", "new", rules.name, scratch / slug(rules.name)};
    for (const std::string& plugin : plan.plugins) command.push_back("--plugin=" + plugin);
    try {
      output_of({command}, 60);
    } catch (const Error&) {
      plan.note(
          fmt::format("similarity/ has no starter for {}; name one in the config.", rules.name));
    }
  }
  Sources sources = read_sources(plan, scratch, "the starter");
  remove_tree(scratch);
  return sources;
}

}  // namespace

void write_similarity(Plan& plan) {
  const Store& store = plan.store;
  if (!exists(store.vault() / "sources")) return;  // What was written from them stays.
  const fs::path draft = store.vault() / "similarity";
  remove_tree(draft);
  const Sources starter = read_starter(plan, draft / "new");
  create_directories(draft / "starter");
  write_sources(starter, draft / "starter", draft / "starter.cpp");
  Words empty;
  for (const std::string& name : plan.names) {
    const std::vector<fs::path> projects = candidate_projects(plan, name);
    Sources sources =
        read_sources(plan, projects.size() == 1 ? projects.front() : store.snapshot(name), name);
    // A course's checkout is mostly the starter's own files, which would drown the student's.
    std::erase_if(sources, [&](const auto& source) {
      const auto given = starter.find(source.first);
      return given != starter.end() && given->second == source.second;
    });
    if (sources.empty()) {
      empty.push_back(slug(name));
    } else {
      write_sources(sources, draft / "jplag" / slug(name), draft / "dolos" / (slug(name) + ".cpp"));
    }
  }
  if (!empty.empty()) File::create(draft / "without_sources.txt").write(join(empty, "\n") + "\n");
  permissions(draft, fs::perms::owner_all);
  remove_tree(store.folder() / "similarity");
  rename(draft, store.folder() / "similarity");
}

}  // namespace puzzler::grade
