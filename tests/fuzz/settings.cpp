// Fuzzes what people type or hand in: command lines, variables, tuned values, and the grader's
// config, tables, archives, records and reports. The first word of an input names the parser, as in
// settings.txt. No command is run.
#include "host/settings.hpp"

#include "base/file.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "cli/comparison.hpp"
#include "grade/config.hpp"
#include "grade/intake/archive.hpp"
#include "grade/intake/download.hpp"
#include "grade/people/extensions.hpp"
#include "grade/people/gradebook.hpp"
#include "grade/timing/diagnosis_report.hpp"
#include "measure/tune/journal.hpp"
#include "run/parameters.hpp"
#include "run/winners.hpp"
#include "runtime/device/doctor.hpp"
#include "runtime/device/runtime.hpp"
#include "runtime/device/selection.hpp"
#include "tests/fuzz/target.hpp"

namespace puzzler {

// A machine without devices. A bad choice lists them, which would otherwise load the drivers.
std::vector<ocl::Hardware> ocl::find_hardware(const Limits& /*limits*/) { return {}; }
void ocl::prepare_process(const Settings& /*chosen*/) {}
std::string ocl::likely_obstacles() { return {}; }
bool ocl::Hardware::is_too_old() const { return false; }
std::string ocl::Hardware::index() const { return {}; }
std::string_view ocl::Hardware::type() const { return {}; }
// Nor has it any engines.
std::vector<Tunable::Parameter> declared_parameters(const EngineEntry& /*engine*/) { return {}; }

namespace {

using namespace cli;

template <class Arguments>
void interpret(Arguments arguments) {
  // These two would open files.
  arguments.options.plugins.clear();
  arguments.options.trace.clear();
  apply(arguments.options);
  repeat_flags(arguments.options);
  if constexpr (requires { arguments.level; }) apply_log_level(arguments.level);
  if constexpr (requires { arguments.timeout; }) parse_timeout(arguments.timeout);
  if constexpr (requires { arguments.seed; }) choose_seed(arguments.seed.value_or("1"));
  if constexpr (requires { arguments.scale; }) parse_scale(arguments.scale);
  if constexpr (requires { arguments.bench; }) {
    for (const std::string& size : arguments.bench.sizes) parse_scale(size);
  }
}

/// Words end at a space, and are not quoted.
void parse_command_line(std::string_view program, std::string line) {
  std::vector<char*> words{line.data()};
  for (char& letter : line) {
    if (letter != ' ') continue;
    letter = '\0';
    words.push_back(&letter + 1);
  }
  try {
    if (program == "run_puzzle") interpret(parse_run(words));
    if (program == "create_puzzle_input") interpret(parse_create(words));
    if (program == "execute_puzzle") interpret(parse_execute(words));
    if (program == "compare_puzzle_output") interpret(parse_compare(words));
    if (program == "puzzler") interpret(parse_puzzler(words));
  } catch (const TextRequested& request) {
    insist(!request.text.empty(), "there is help to show");
  }
}

void fill_gradebook(const std::string& path) {
  const grade::Gradebook gradebook(path, "Grade");
  std::vector<grade::Marked> marked;
  for (const grade::Person& person : gradebook.people())
    marked.push_back({person.name, person, 50});
  const grade::Gradebook::Filled filled = gradebook.fill(marked);
  insist(filled.marks_written + filled.notes.size() >= marked.size(),
         "each row has a mark or a note");
}

void sort_download(std::string_view names) {
  std::vector<grade::Item> items;
  for (const std::string_view name : split(names, '\n'))
    items.push_back({std::string(name), name.ends_with('_')});
  std::size_t unaccounted = items.size();
  for (const grade::Submission& student : grade::take_download(items))
    unaccounted -= student.pieces.size();
  insist(unaccounted == items.size(), "each file is one student's, or is left");
}

void read_archive(const std::string& path) {
  grade::list_archive(path);
  std::size_t count = 0;
  grade::read_pieces(path, {{}}, {1 << 20}, [&](std::string_view bytes) { count += bytes.size(); });
  insist(count < 64 << 20, "an archive is held to its limit");
}

void resume_search(const std::string& path) {
  tune::Target target{};
  target.space = {{{"A", {"1", "2"}}, {"B", {"x", "y"}}}};
  target.journal_file = path;
  const tune::Journal journal(target);
  const auto attempts = journal.ranked(SIZE_MAX);
  insist(attempts.size() == journal.times().size() && std::ranges::count(attempts, nullptr) == 0,
         "each variant that was tried is ranked once");
}

}  // namespace

void fuzz(std::string_view bytes) {
  const std::string_view parser = bytes.substr(0, bytes.find(' '));
  const std::string_view text = bytes.substr(std::min(parser.size() + 1, bytes.size()));
  parse_command_line(parser, std::string(bytes));
  if (parser == "limits") parse_limits(text);
  if (parser == "device") ocl::parse_device_choice(text);
  if (parser == "debug") parse_debug_mode(text);
  if (parser == "moment") grade::parse_moment(std::string(text), "the time");
  if (parser == "download") sort_download(text);
  if (parser == "findings") grade::read_diagnosis(std::string(text), 1, false);
  if (parser == "log") grade::failed_calls_in(std::string(text));

  File file = File::in_memory("the file");
  file.write(text);
  const std::string path = fmt::format("/proc/self/fd/{}", file.descriptor());
  if (parser == "config") grade::parse_config(read_json(path), path);
  if (parser == "roster") grade::read_roster(path);
  std::vector<std::string> notes;
  if (parser == "extensions") grade::read_extensions(path, {}, notes);
  if (parser == "gradebook") fill_gradebook(path);
  if (parser == "archive") read_archive(path);
  if (parser == "record") grade::load<grade::JobRecord>(path);
  if (parser == "tuned") read_winners(path);
  if (parser == "journal") resume_search(path);
  if (parser == "benchmark") read_benchmark(path);
}

}  // namespace puzzler
