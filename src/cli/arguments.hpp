// Every program's command line. Values stay as typed; options.hpp interprets them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/options.hpp"

namespace puzzler::cli {

using Argv = std::span<char*>;

/// Thrown for --help and --version.
struct TextRequested {
  std::string text;
};

struct CommonArguments {
  Options options;
  /// Not empty if there were too few arguments.
  std::string usage;
};

struct RunArguments : CommonArguments {
  std::string engine;
  std::string scale;
  std::string level = "2";
  std::optional<std::string> seed;
  std::string verify = "auto";
  std::optional<std::string> timeout;
};

struct CreateArguments : CommonArguments {
  std::string puzzle;
  std::string scale;
  std::string level = "3";
  std::optional<std::string> seed;
};

struct ExecuteArguments : CommonArguments {
  std::string engine;
  std::string level = "3";
  std::optional<std::string> timeout;
};

struct CompareArguments : CommonArguments {
  /// [INPUT] EXPECTED GOT [LOG_LEVEL]: only the first file's contents tell which.
  std::vector<std::string> words;
  bool strict = false;
};

struct BenchArguments {
  std::vector<std::string> engines;
  std::vector<std::string> sizes;
  std::string warmup = "1";
  std::string repeats = "5";
  std::optional<std::string> seed;
  std::string verify = "auto";
  std::string format = "table";
  bool score = false;
  std::string budget = "60";
  std::optional<std::string> cap;
  std::optional<std::string> plot;
  std::optional<std::string> compare;
  bool breakdown = false;
};

struct NewArguments {
  std::string puzzle;
  std::string folder;
};

struct CheckArguments {
  std::string engine;
  std::optional<std::string> max_size;
  std::optional<std::string> budget;
  std::string seeds = "3";
  std::string first_seed = "1";
};

struct TuneArguments {
  std::string engine;
  std::string size;
  std::vector<std::string> varied;
  std::string budget = "60";
  std::string seed = "1";
  std::string verify = "auto";
  bool json = false;
  bool fresh = false;
  bool no_save = false;
};

struct DebugArguments {
  std::vector<std::string> words;
  bool log = false;
  std::optional<std::string> report;
  std::vector<std::string> ignored;
};

struct ProfileArguments {
  /// An engine and a size, or a program and its arguments.
  std::vector<std::string> words;
  bool is_program = false;
  std::string level = "1";
  std::optional<std::string> seed;
  std::optional<std::string> plot;
  std::optional<std::string> report;
};

struct ShowArguments {
  std::vector<std::string> files;
  bool json = false;
  std::optional<std::string> png;
};

struct GradeArguments {
  std::string roster;
  std::string out;
  std::vector<std::string> puzzles;
  std::optional<std::string> budget;
  std::optional<std::string> config;
  std::string gradebook;
  std::string column;
  std::optional<std::string> deadline;
  std::vector<std::string> regrade;
  std::vector<std::string> remove;
  bool no_sandbox = false;
  bool slurm = false;
  /// For a Slurm task: its submission's place in the saved plan.
  std::string position;
};

struct PuzzlerArguments : CommonArguments {
  std::string command;
  std::string level = "2";
  std::optional<std::string> timeout;
  BenchArguments bench;
  NewArguments project;
  CheckArguments check;
  TuneArguments tune;
  DebugArguments debug;
  ProfileArguments profile;
  ShowArguments show;
  GradeArguments grade;
};

RunArguments parse_run(Argv argv);
CreateArguments parse_create(Argv argv);
ExecuteArguments parse_execute(Argv argv);
CompareArguments parse_compare(Argv argv);
PuzzlerArguments parse_puzzler(Argv argv);

}  // namespace puzzler::cli
