#include <unistd.h>

#include "base/text.hpp"
#include "cli/program.hpp"
#include "host/machine.hpp"
#include "model/acceptance.hpp"
#include "puzzler/log.hpp"
#include "run/solve.hpp"
#include "run/stage.hpp"

namespace puzzler::cli {
namespace {

/// The variant that "ref" or one of the early years' integer flags stands for; "" for a name.
std::string_view variant_of(std::string_view word) {
  if (word == "ref") return "ref";
  if (word.starts_with('-')) word.remove_prefix(1);
  if (word.empty() || word.find_first_not_of("0123456789") != std::string_view::npos) return {};
  return word.find_first_not_of('0') == std::string_view::npos ? "opt" : "ref";
}

void execute(const ExecuteArguments& arguments) {
  const Settings settings = apply(arguments.options);
  const std::string_view variant = variant_of(arguments.engine);
  // Before reading, so that a wrong name does not wait for the input.
  const EngineEntry* engine = variant.empty() ? &find_engine(arguments.engine) : nullptr;
  File in(dup(STDIN_FILENO), "standard input");
  if (in.is_terminal()) {
    fail(ErrorKind::usage, "standard input is a terminal: give the puzzle's input with < FILE");
  }
  File& out = binary_results();

  Stage reading("reading the input");
  Document input{};
  with_threads([&] {
    const std::jthread opening =
        variant == "ref" ? std::jthread() : open_devices_meanwhile(engine, settings);
    input = read_document(in, Role::input);
  });
  reading.end();
  if (engine == nullptr) engine = &find_engine(fmt::format("{}.{}", input.puzzle->name, variant));

  // Scripts time a solve from these two lines, and the course counts set-up as part of it.
  log_line(LogLevel::info, "solving {} with {}", input.puzzle->name, engine->name);
  Solver solver(*engine, input, settings, Startup::counted, Answer::unchecked);
  const Solution solution = solver.solve();
  log_line(LogLevel::info, "solved by {} on {} in {}, after {} of set-up",
           solver.placement().engine->name, solver.placement().device(),
           format_seconds(solution.seconds), format_seconds(solver.setup_seconds()));

  if (const Check shape = check_shape(input, solution.output); !shape.passed()) {
    fail(ErrorKind::mismatch, "{} gave a malformed answer: {}", engine->name, shape.report());
  }
  Stage writing("writing the output");
  with_threads([&] { write_document(out, solution.output); });
  writing.end();
}

void execute_puzzle(const ExecuteArguments& arguments) {
  stop_for_usage(arguments);
  apply_log_level(arguments.level);
  rethrow(supervise([&](const Post& /*post*/) { execute(arguments); },
                    parse_timeout(arguments.timeout)));
}

}  // namespace
}  // namespace puzzler::cli

int main(int argc, char** argv) {
  using namespace puzzler::cli;
  return run_program("execute_puzzle", [&] { execute_puzzle(parse_execute(Argv(argv, argc))); });
}
