#include "cli/listings.hpp"
#include "cli/program.hpp"
#include "host/machine.hpp"
#include "model/document.hpp"
#include "puzzler/log.hpp"

namespace puzzler::cli {
namespace {

void create_puzzle_input(const CreateArguments& arguments) {
  stop_for_usage(arguments, course_puzzle_listing);
  apply_log_level(arguments.level);
  apply(arguments.options);
  const PuzzleEntry& puzzle = find_puzzle(arguments.puzzle);
  const std::uint32_t scale = parse_scale(arguments.scale);
  const std::uint32_t seed = choose_seed(arguments.seed);
  File& output = binary_results();

  log_line(LogLevel::info, "generating {} at size {} with seed {}", puzzle.name, scale, seed);
  with_threads([&] { write_document(output, generate_input(puzzle, scale, seed)); });
}

}  // namespace
}  // namespace puzzler::cli

int main(int argc, char** argv) {
  using namespace puzzler::cli;
  // The course logs under this tag here.
  return run_program("run_puzzle", [&] { create_puzzle_input(parse_create(Argv(argv, argc))); });
}
