#include "model/registry.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <map>

#include "base/text.hpp"
#include "model/plugin_file.hpp"

namespace puzzler {
namespace {

template <class Entry>
using ByName = std::map<std::string, Entry, std::less<>>;

struct Registry {
  ByName<PuzzleEntry> puzzles;
  ByName<EngineEntry> engines;
  std::string loading;  ///< The plugin whose constructors are running.
  // Registration runs in static constructors, which cannot throw, so a fault waits here.
  std::string fault;
};

Registry& registry() {
  static Registry registry;
  return registry;
}

void report_fault() {
  if (!registry().fault.empty())
    throw Error(ErrorKind::engine, std::exchange(registry().fault, ""));
}

template <class Entry>
void insert(ByName<Entry>& entries, const Entry& entry) {
  const auto [holder, is_new] = entries.emplace(entry.name, entry);
  if (is_new) return;
  const auto origin = [](const Entry& one) {
    return one.plugin.empty() ? "puzzler itself" : shell_word(one.plugin);
  };
  registry().fault = fmt::format("the name {} is registered twice, by {} and by {}: rename one",
                                 quote(entry.name), origin(holder->second), origin(entry));
}

template <class Entry>
std::vector<const Entry*> entries_of(const ByName<Entry>& entries) {
  report_fault();
  std::vector<const Entry*> all;
  all.reserve(entries.size());
  for (const auto& [name, entry] : entries) all.push_back(&entry);
  return all;
}

template <class Entry>
const Entry& look_up(const ByName<Entry>& entries, std::string_view name, std::string_view what) {
  report_fault();
  if (const auto found = entries.find(name); found != entries.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(entries.size());
  for (const auto& [known, entry] : entries) names.push_back(known);
  fail(ErrorKind::usage, "unknown {} {}; {}", what, quote(name), suggest(name, names));
}

}  // namespace

std::string_view EngineEntry::puzzle_name() const {
  return std::string_view(name).substr(0, name.find('.'));
}

std::string EngineEntry::folder() const { return std::filesystem::path(plugin).parent_path(); }

void detail::add_engine(EngineParts parts) { add_engine(std::move(parts), {}); }

void detail::add_engine(EngineParts parts, PreparedParts prepared) {
  const std::size_t dot = parts.name.find('.');
  if (dot == std::string::npos || dot == 0 || dot + 1 == parts.name.size()) {
    registry().fault = fmt::format("the engine {} must be named PUZZLE.VARIANT", quote(parts.name));
    return;
  }
  insert(registry().engines,
         EngineEntry{std::move(parts), std::move(prepared), registry().loading});
}

void detail::add_chooser(EngineParts parts, std::function<Work(const std::any&)> work) {
  const std::string name = parts.name;
  add_engine(std::move(parts));
  if (registry().fault.empty()) registry().engines.at(name).work = std::move(work);
}

void detail::add_puzzle(Definition<std::any, std::any> definition, BodyType input,
                        BodyType output) {
  if (!definition.generate || !definition.reference || !definition.reference_seconds ||
      (definition.sample && !definition.sample_seconds)) {
    registry().fault = fmt::format(
        "the puzzle {} must set generate, reference and reference_seconds, and sample_seconds if "
        "it sets sample",
        quote(definition.name));
    return;
  }
  add_engine({.name = definition.name + ".ref",
              .summary = "the definition, written plainly",
              .input = input.type,
              .output = output.type,
              .on_host = definition.reference});
  insert(registry().puzzles, PuzzleEntry{std::move(definition), input, output, registry().loading});
}

std::vector<const PuzzleEntry*> all_puzzles() { return entries_of(registry().puzzles); }
std::vector<const EngineEntry*> all_engines() { return entries_of(registry().engines); }

const PuzzleEntry& find_puzzle(std::string_view name) {
  return look_up(registry().puzzles, name, "puzzle");
}

const EngineEntry& find_engine(std::string_view name) {
  const bool bare = name.find('.') == std::string_view::npos;
  if (bare && engine_variant(find_puzzle(name), "opt") == nullptr) {
    fail(ErrorKind::usage, "{0} has no .opt engine, so name one in full, such as {0}.ref", name);
  }
  const EngineEntry& engine =
      look_up(registry().engines, bare ? find_puzzle(name).name + ".opt" : name, "engine");
  if (!registry().puzzles.contains(engine.puzzle_name())) {
    fail(ErrorKind::usage,
         "{} is for an unknown puzzle; if a plugin defines {}, give that --plugin too", engine.name,
         quote(engine.puzzle_name()));
  }
  const PuzzleEntry& puzzle = find_puzzle(engine.puzzle_name());
  if (*engine.input != *puzzle.input.type ||
      (engine.output != nullptr && *engine.output != *puzzle.output.type)) {
    fail(ErrorKind::engine, "{} must take the Input and return the Output of the puzzle {}",
         engine.name, puzzle.name);
  }
  return engine;
}

const EngineEntry* engine_variant(const PuzzleEntry& puzzle, std::string_view variant) {
  const std::string name = fmt::format("{}.{}", puzzle.name, variant);
  return registry().engines.contains(name) ? &find_engine(name) : nullptr;
}

void load_plugin(const std::string& path) {
  if (path.empty()) fail(ErrorKind::usage, "--plugin needs a file name");
  // Absolute, because dlopen searches the system's folders for a bare file name.
  const std::filesystem::path file = std::filesystem::absolute(path);
  require_plugin_file(path);
  registry().loading = file;
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  registry().loading.clear();
  if (library == nullptr) fail(ErrorKind::usage, "cannot load the plugin: {}", dlerror());
  report_fault();
}

void forget_references() {
  for (auto& [name, puzzle] : registry().puzzles) {
    puzzle.reference = nullptr;
    registry().engines.erase(name + ".ref");
  }
}

}  // namespace puzzler
