// The command lines of the course's four programs.
#include "cli/flags.hpp"

namespace puzzler::cli {

RunArguments parse_run(Argv argv) {
  RunArguments arguments;
  CLI::App app("Generates an input, solves it, checks the answer and times it.", "run_puzzle");
  add(app, "NAME", arguments.engine, "", "An engine, or a puzzle to run its .opt engine");
  add(app, "N", arguments.scale, "", "The size of the input");
  add_level(app, "LOG_LEVEL", arguments.level);
  add_seed(app, arguments.seed);
  add_verify(app, arguments.verify);
  app.add_flag("--json")->description("Print the result as one JSON object, on failure too");
  add_timeout(app, arguments.timeout);
  add_engine_options(app, arguments.options);
  add_save(app, arguments.options);
  add_plugins(app, arguments.options);
  parse(app, argv);
  if (app.count("N") == 0) arguments.usage = app.help();
  return arguments;
}

CreateArguments parse_create(Argv argv) {
  CreateArguments arguments;
  CLI::App app("Writes a generated input to standard output.", "create_puzzle_input");
  add(app, "PUZZLE", arguments.puzzle, "", "The puzzle");
  add(app, "N", arguments.scale, "", "The size of the input");
  add_level(app, "LOG_LEVEL", arguments.level);
  add_seed(app, arguments.seed);
  add_threads(app, arguments.options);
  add_plugins(app, arguments.options);
  parse(app, argv);
  if (app.count("N") == 0) arguments.usage = app.help();
  return arguments;
}

ExecuteArguments parse_execute(Argv argv) {
  ExecuteArguments arguments;
  CLI::App app("Solves the input on standard input, and writes the output to standard output.",
               "execute_puzzle");
  add(app, "ENGINE", arguments.engine, "", "An engine; 'ref' or 1 for the reference; 0 for .opt");
  add_level(app, "LOG_LEVEL", arguments.level);
  add_timeout(app, arguments.timeout);
  add_engine_options(app, arguments.options);
  add_save(app, arguments.options);
  add_plugins(app, arguments.options);
  parse(app, argv);
  if (app.count("ENGINE") == 0) arguments.usage = app.help();
  return arguments;
}

CompareArguments parse_compare(Argv argv) {
  CompareArguments arguments;
  CLI::App app("Exits with 0 if the output GOT is accepted, and with 1 if not.",
               "compare_puzzle_output");
  app.add_option("FILES", arguments.words,
                 "[INPUT] EXPECTED GOT [LOG_LEVEL]; only 2016 puzzles omit INPUT")
      ->type_name("");
  app.add_flag("--strict", arguments.strict, "Apply the puzzle's strict rule too, if it has one");
  add_threads(app, arguments.options);
  add_plugins(app, arguments.options);
  parse(app, argv);
  if (arguments.words.size() < 2) arguments.usage = app.help();
  return arguments;
}

}  // namespace puzzler::cli
