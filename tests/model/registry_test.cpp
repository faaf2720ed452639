// Walks the registry, so that a new puzzle or engine is tested without new test code.

#include <cmath>
#include <cstdio>

#include "model/acceptance.hpp"
#include "model/field_arrays.hpp"
#include "run/solve.hpp"
#include "run/trial.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

namespace fs = std::filesystem;

const fs::path known_folder = "tests/known";
const fs::path conformance_folder = "../shared/conformance";

struct Case {
  Document input;
  Document expected;
};

/// Tiny, prime, and either side of powers of two; as far as the reference is quick.
const std::vector<Case>& cases_for(const PuzzleEntry& puzzle) {
  static std::map<std::string, std::vector<Case>> all;
  std::vector<Case>& cases = all[puzzle.name];
  if (!cases.empty()) return cases;
  for (const std::uint32_t n :
       {1, 2, 3, 7, 13, 15, 16, 17, 31, 32, 33, 63, 64, 65, 101, 127, 129, 255, 256, 257, 513}) {
    if (n < puzzle.min_scale) continue;
    const Document input = generate_input(puzzle, n, n + 1000);
    if (puzzle.reference_seconds(input.body) > 0.2) break;
    const std::optional<Document> expected = answer_to(input);
    EXPECT_TRUE(expected || n < 30) << n;
    if (expected) cases.push_back({input, *expected});
  }
  return cases;
}

void expect_solves(const EngineEntry& engine, const Case& one) {
  const Document got = Solver(engine, one.input, settings()).solve().output;
  const Check check = check_output(one.input, one.expected, got, true);
  EXPECT_TRUE(check.passed()) << engine.name << " at n = " << one.input.scale << ": "
                              << check.report();
}

std::vector<fs::path> inputs_in(const fs::path& folder) {
  std::vector<fs::path> inputs;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".in") inputs.push_back(entry.path());
  }
  EXPECT_FALSE(inputs.empty()) << folder;
  return inputs;
}

Case read_case(const fs::path& input) {
  return {decode(read_bytes(input), Role::input),
          decode(read_bytes(fs::path(input).replace_extension(".out")), Role::output)};
}

enum class Among { all, fast, opencl };

std::vector<std::string> engine_names(Among among) {
  std::vector<std::string> names;
  for (const EngineEntry* engine : all_engines()) {
    if (among == Among::fast && engine->name.ends_with(".ref")) continue;
    if (among != Among::opencl || engine->uses_opencl()) names.push_back(engine->name);
  }
  return names;
}

std::vector<std::string> puzzle_names() {
  std::vector<std::string> names;
  for (const PuzzleEntry* puzzle : all_puzzles()) names.push_back(puzzle->name);
  return names;
}

std::string test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::replace(name.begin(), name.end(), '.', '_');
  return name;
}

class EveryEngine : public testing::TestWithParam<std::string> {
 protected:
  const EngineEntry& engine = find_engine(GetParam());
  const PuzzleEntry& puzzle = find_puzzle(engine.puzzle_name());

  void expect_solves_all(std::uint32_t largest = max_scale) {
    for (const Case& one : cases_for(puzzle)) {
      if (one.input.scale <= largest) expect_solves(engine, one);
    }
  }

  void expect_solves_folder(const fs::path& folder) {
    for (const fs::path& path : inputs_in(folder / puzzle.name)) {
      SCOPED_TRACE(path);
      expect_solves(engine, read_case(path));
    }
  }
};

/// A reference is tested only against answers that come from elsewhere.
using EveryFastEngine = EveryEngine;

TEST_P(EveryFastEngine, AgreesWithTheReferenceOnEverySimdTarget) {
  if (engine.uses_opencl()) return expect_solves_all();
  on_every_target([&] { expect_solves_all(); });
}

TEST_P(EveryFastEngine, IsRightOnAnyNumberOfThreads) {
  for (const int threads : {1, 5}) {
    Settings chosen = default_settings();
    chosen.threads = threads;
    const Using scope(chosen);
    expect_solves_all(129);
  }
}

TEST_P(EveryEngine, GivesTheKnownAnswers) { expect_solves_folder(known_folder); }

TEST_P(EveryEngine, PassesTheConformanceVectors) {
  if (!fs::exists(conformance_folder)) GTEST_SKIP() << "there are no vectors";
  expect_solves_folder(conformance_folder);
}

TEST_P(EveryEngine, RefusesTheInvalidVectors) {
  if (!fs::exists(conformance_folder)) GTEST_SKIP() << "there are no vectors";
  for (const fs::path& path : inputs_in(conformance_folder / "invalid")) {
    const std::string name = path.filename();
    if (!name.starts_with("format-") && !name.starts_with(puzzle.name + "-")) continue;
    SCOPED_TRACE(name);
    EXPECT_NE(
        refusal(ErrorKind::input,
                [&] { Solver(engine, decode(read_bytes(path), Role::input), settings()).solve(); }),
        "");
  }
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryEngine, testing::ValuesIn(engine_names(Among::all)),
                         test_name);
INSTANTIATE_TEST_SUITE_P(Registry, EveryFastEngine, testing::ValuesIn(engine_names(Among::fast)),
                         test_name);

using EveryOpenClEngine = EveryEngine;

TEST_P(EveryOpenClEngine, IsRightUnderSmallLimits) {
  for (const int group : {1, 12, 256}) {
    SCOPED_TRACE(group);
    const Using scope(with_limits(fmt::format(
        "max_alloc=1M,global_mem=16M,local_mem=16K,launch_items=4096,launch_groups=7,work_group={}",
        group)));
    expect_solves_all(129);
  }
}

TEST_P(EveryOpenClEngine, IsRightOnThreeDevices) {
  Settings chosen = default_settings();
  chosen.device = three_devices();
  const Using scope(chosen);
  expect_solves_all(257);
}

TEST_P(EveryOpenClEngine, IsCleanInDebugMode) {
  const Using scope(with_debug());
  expect_solves_all(129);
}

TEST_P(EveryOpenClEngine, IsCleanInDebugModeOnThreeDevices) {
  Settings chosen = with_debug();
  chosen.device = three_devices();
  const Using scope(chosen);
  expect_solves_all(129);
}

TEST_P(EveryOpenClEngine, IsCleanUnderOclgrind) {
  for (const std::uint32_t n : {puzzle.min_scale, std::max(puzzle.min_scale, 19U)}) {
    EXPECT_TRUE(succeeds(fmt::format("run_puzzle {} {} 0 --seed 3 --debug=deep --limits "
                                     "local_mem=16K --plugin \"$EXAMPLES\"",
                                     engine.name, n),
                         {"Oclgrind", "verdict  correct"}));
  }
}

TEST_P(EveryOpenClEngine, KeepsWithinASmallGpusLimits) {
  const Result result = shell(fmt::format(
      "OPENCL_LAYERS=$LAYER run_puzzle {} 101 0 --seed 3 --device gpus --plugin \"$EXAMPLES\"",
      engine.name));
  EXPECT_THAT(result.out, HasSubstr("verdict  correct"));
  EXPECT_EQ(result.err, "");
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryOpenClEngine,
                         testing::ValuesIn(engine_names(Among::opencl)), test_name);

class EveryPuzzle : public testing::TestWithParam<std::string> {
 protected:
  const PuzzleEntry& puzzle = find_puzzle(GetParam());

  void expect_generates(const fs::path& folder) {
    int generated = 0;
    for (const fs::path& path : inputs_in(folder / puzzle.name)) {
      unsigned scale = 0;
      unsigned seed = 0;
      if (std::sscanf(path.filename().c_str(), "gen-n%u-s%u", &scale, &seed) != 2) continue;
      Document input = generate_input(puzzle, scale, seed);
      input.serial = decode(read_bytes(path)).serial;
      EXPECT_EQ(encode(input), read_bytes(path)) << path;
      ++generated;
    }
    EXPECT_GT(generated, 0);
  }
};

TEST_P(EveryPuzzle, HasTheFourStandardEngines) {
  for (const char* variant : {"ref", "tbb", "opencl", "opt"})
    EXPECT_NE(engine_variant(puzzle, variant), nullptr) << variant;
}

TEST_P(EveryPuzzle, GeneratesTheKnownInputs) { expect_generates(known_folder); }

TEST_P(EveryPuzzle, GeneratesTheConformanceInputs) {
  if (!fs::exists(conformance_folder)) GTEST_SKIP() << "there are no vectors";
  expect_generates(conformance_folder);
}

using Spoil = std::function<void(const Field&)>;

Spoil shorten_lists(std::size_t by) {
  return [by](const Field& field) {
    std::visit(
        [by](const auto& value) {
          if constexpr (requires { value->resize(0); })
            value->resize(value->size() - std::min(by, value->size()));
        },
        field.value);
  };
}

void zero(const Field& field) {
  for (const FieldArray& array : arrays_of({field}))
    std::fill(array.bytes().begin(), array.bytes().end(), std::byte{0});
}

void put_nan(const Field& field) {
  for (const FieldArray& array : arrays_of({field})) {
    std::visit(
        []<class T>(std::span<T> values) {
          if constexpr (std::is_floating_point_v<T>) std::fill(values.begin(), values.end(), NAN);
        },
        array.values);
  }
}

TEST_P(EveryPuzzle, RejectsSpoiltOutputs) {
  int rejected = 0;
  for (const Case& one : cases_for(puzzle)) {
    // A tiny answer can be within a tolerance of zero, or of another.
    if (puzzle.accept && one.input.scale < 30) continue;
    const Document other = generate_input(puzzle, one.input.scale, 1);
    std::vector<Document> outputs{output_for(one.input, puzzle.reference(other.body))};
    for (const Spoil& spoil :
         {shorten_lists(SIZE_MAX), shorten_lists(1), Spoil(zero), Spoil(put_nan)}) {
      for (const Field& field : outputs.emplace_back(one.expected).fields()) spoil(field);
    }
    EXPECT_TRUE(!puzzle.sample || check_sample(one.input, one.expected).passed());
    for (const Document& output : outputs) {
      if (encode(output) == encode(one.expected)) continue;
      EXPECT_FALSE(check_output(one.input, one.expected, output, true).passed()) << one.input.scale;
      EXPECT_FALSE(puzzle.sample && check_sample(one.input, output).passed()) << one.input.scale;
      ++rejected;
    }
  }
  EXPECT_GT(rejected, 0);
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryPuzzle, testing::ValuesIn(puzzle_names()), test_name);

}  // namespace
}  // namespace puzzler::test
