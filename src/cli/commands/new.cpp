// `puzzler new`
#include <fcntl.h>

#include <filesystem>
#include <map>

#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/program.hpp"
#include "host/installation.hpp"
#include "model/registry.hpp"

namespace puzzler::cli {
namespace {

namespace fs = std::filesystem;
using Texts = std::map<std::string, std::string>;

std::string read_source(const fs::path& path) {
  return replace_all(File::open(path).read_rest(1 << 20), "\r\n", "\n");
}

/// Where the puzzle's puzzle.hpp and reference.hpp are.
fs::path source_folder(const PuzzleEntry& puzzle) {
  if (puzzle.plugin.empty()) return data_folder() / "puzzles" / puzzle.name;
  const fs::path beside = fs::path(puzzle.plugin).parent_path();
  for (const fs::path& folder : {beside / puzzle.name, beside}) {
    if (exists(folder / "puzzle.hpp") && exists(folder / "reference.hpp")) return folder;
  }
  fail(ErrorKind::usage,
       "a project for {} starts from its puzzle.hpp and reference.hpp, which must be beside {}",
       puzzle.name, shell_word(puzzle.plugin));
}

/// The reference, as the student's own code. Under its old names the library's copy would run.
std::string plain_solver(const PuzzleEntry& puzzle, const fs::path& path) {
  std::string text = read_source(path);
  const std::string space = fmt::format("namespace puzzler::{}::", puzzle.name);
  const std::size_t start = text.find("#include");
  if (start == std::string::npos || text.find(space + "plain") == std::string::npos) {
    fail(ErrorKind::usage, "{} must include puzzle.hpp, and define solve() in {}plain",
         shell_word(path.string()), space);
  }
  text = replace_all(text.substr(start), "#include \"puzzler/log.hpp\"\n", "");
  text.insert(text.rfind("#include"),
              "#include \"puzzler/log.hpp\"\n#include \"puzzler/opencl.hpp\"\n");
  return replace_all(replace_all(text, space + "plain", space + "mine"), "\ninline ", "\n");
}

std::string plugin_flags(const PuzzleEntry& puzzle, const fs::path& folder) {
  const std::string ours = "--plugin " + shell_word((folder / "engines.so").string());
  return puzzle.plugin.empty() ? ours
                               : fmt::format("--plugin {} {}", shell_word(puzzle.plugin), ours);
}

std::string fill_template(const std::string& name, const Texts& values) {
  return replace_keys(read_source(data_folder() / "templates" / name), values);
}

std::string for_make(const std::string& text) {
  return replace_keys(text, {{"$", "$$"}, {"#", "\\#"}});
}

fs::path manual_folder() {
  return prefix_folder() / (data_folder() == prefix_folder() ? "docs" : "share/doc/puzzler/docs");
}

/// The statement and its picture, as far as they exist. A plugin's are beside its headers.
void add_statement(const PuzzleEntry& puzzle, Texts& files) {
  const fs::path folder =
      puzzle.plugin.empty() ? manual_folder() / "puzzles" : source_folder(puzzle);
  for (const std::string ending : {".md", ".svg", ".png"}) {
    const std::string name = puzzle.name + ending;
    if (exists(folder / name)) files[name] = File::open(folder / name).read_rest(16 << 20);
  }
}

Texts project_files(const PuzzleEntry& puzzle) {
  const fs::path sources = source_folder(puzzle);
  const fs::path prefix = prefix_folder();
  const std::string pkgconfig = shell_word((prefix / "lib/pkgconfig").string());
  const Texts values{
      {"@PUZZLE@", puzzle.name},
      {"@SUMMARY@", puzzle.summary},
      {"@PLAIN@", plain_solver(puzzle, sources / "reference.hpp")},
      {"@PKGCONFIG@", for_make(pkgconfig)},
      {"@BIN_FOR_MAKE@", for_make(program_folder())},
      {"@BIN@", program_folder()},
      {"@PUZZLE_PLUGIN@",
       puzzle.plugin.empty() ? "" : for_make("--plugin " + shell_word(puzzle.plugin))},
      {"@PLUGINS@", plugin_flags(puzzle, "")},
      {"@HEADER@", puzzle.plugin.empty() ? sources / "puzzle.hpp" : "puzzle.hpp"},
      {"@DOCS@", manual_folder()}};
  Texts files{{"Makefile", fill_template("Makefile", values)},
              {"README.md", fill_template("README.md", values)},
              {"engine.cpp", fill_template("engine.cpp.in", values)},
              {"kernels.cl", fill_template("kernels.cl", values)},
              {".gitignore", fill_template("gitignore", values)}};
  if (!puzzle.plugin.empty()) files["puzzle.hpp"] = read_source(sources / "puzzle.hpp");
  add_statement(puzzle, files);
  return files;
}

}  // namespace

void new_command(const PuzzlerArguments& arguments) {
  apply(arguments.options);
  const PuzzleEntry& puzzle = find_puzzle(arguments.project.puzzle);
  const fs::path folder = arguments.project.folder;
  if (folder.empty() || (exists(folder) && !is_directory(folder)))
    fail(ErrorKind::usage, "{} is not a folder", quote(folder.string()));

  const Texts files = project_files(puzzle);
  std::vector<std::string> taken;
  for (const auto& [name, text] : files) {
    if (exists(symlink_status(folder / name))) taken.push_back(name);
  }
  if (!taken.empty()) {
    fail(ErrorKind::usage, "{} already has {}, so nothing was written; choose another folder",
         quote(folder.string()), join(taken, ", "));
  }
  create_directories(folder);
  for (const auto& [name, text] : files) {
    const std::string path = folder / name;
    File(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), quote(path))
        .write(text);
  }
  results().write(fmt::format(
      "Wrote a project for {0}; its README.md says more. Next:\n"
      "  make -C {1}\n  {2}run_puzzle {0}.mine 50 {3}\n",
      puzzle.name, shell_word(folder.string()), program_folder(), plugin_flags(puzzle, folder)));
}

}  // namespace puzzler::cli
