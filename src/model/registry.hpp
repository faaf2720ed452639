// The puzzles and engines that have registered themselves.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "puzzler/engine.hpp"
#include "puzzler/puzzle.hpp"
#include "puzzler/work.hpp"

namespace puzzler {

struct PuzzleEntry : Definition<std::any, std::any> {
  detail::BodyType input;
  detail::BodyType output;
  /// The absolute path of the plugin that defines it; "" if it is built in.
  std::string plugin{};

  [[nodiscard]] bool has_serial() const { return year > 2016; }
};

struct EngineEntry : detail::EngineParts, detail::PreparedParts {
  /// The absolute path of the plugin that holds it; "" if it is built in.
  std::string plugin{};
  /// For an `.opt`, in place of `forecast`.
  std::function<Work(const std::any&)> work{};

  /// Whether it only chooses another engine.
  [[nodiscard]] bool is_opt() const { return forecast || work; }
  /// Where its kernel file is; "" if it is built in.
  [[nodiscard]] std::string folder() const;
  [[nodiscard]] std::string_view puzzle_name() const;
  [[nodiscard]] bool uses_opencl() const { return on_device || on_devices || on_prepared; }
};

/// Both in alphabetical order.
std::vector<const PuzzleEntry*> all_puzzles();
std::vector<const EngineEntry*> all_engines();

/// These throw ErrorKind::usage, with the nearest name. A bare puzzle name means its `.opt`.
const PuzzleEntry& find_puzzle(std::string_view name);
const EngineEntry& find_engine(std::string_view name);

/// The puzzle's engine `<puzzle>.<variant>`, or null.
const EngineEntry* engine_variant(const PuzzleEntry& puzzle, std::string_view variant);

/// Loads a shared library whose Engine and Puzzle objects then register themselves.
void load_plugin(const std::string& path);

/// Removes every `.ref`, before a submission is loaded to be graded.
void forget_references();

}  // namespace puzzler
