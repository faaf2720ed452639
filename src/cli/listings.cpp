#include "cli/listings.hpp"

#include <algorithm>

#include "model/registry.hpp"

namespace puzzler::cli {

std::string course_puzzle_listing() {
  std::string text = "Puzzles:\n";
  for (const PuzzleEntry* puzzle : all_puzzles()) text += puzzle->name + "\n";
  return text;
}

std::string course_engine_listing() {
  std::string text;
  for (const EngineEntry* engine : all_engines()) {
    text += fmt::format("{} [{}] -> {}\n", engine->name, engine->puzzle_name(), engine->summary);
  }
  return text;
}

std::string full_listing() {
  const std::vector<const EngineEntry*> engines = all_engines();
  std::size_t width = 0;
  for (const EngineEntry* engine : engines) width = std::max(width, engine->name.size());

  std::string text;
  for (const PuzzleEntry* puzzle : all_puzzles()) {
    text += fmt::format("{} ({}): {}\n", puzzle->name, puzzle->year, puzzle->summary);
    for (const EngineEntry* engine : engines) {
      if (engine->puzzle_name() != puzzle->name) continue;
      text += fmt::format("  {:<{}}  {}\n", engine->name, width, engine->summary);
    }
  }
  return text;
}

}  // namespace puzzler::cli
