#include "base/text.hpp"
#include "cli/listings.hpp"
#include "cli/program.hpp"
#include "host/machine.hpp"
#include "model/acceptance.hpp"
#include "puzzler/log.hpp"

namespace puzzler::cli {
namespace {

Document read_file(const std::string& path, std::optional<Role> role) {
  File file = File::open(path);
  return read_document(file, role);
}

void compare_files(const CompareArguments& arguments) {
  const std::vector<std::string>& words = arguments.words;
  const Document first = read_file(words[0], std::nullopt);
  if (first.role == Role::output) require_comparable_without_input(*first.puzzle);

  const std::size_t files = first.role == Role::input ? 3 : 2;
  if (words.size() < files || words.size() > files + 1) {
    fail(ErrorKind::usage, "{} is an {} [LOG_LEVEL]", quote(words[0]),
         files == 3 ? "input, so the arguments must be INPUT EXPECTED GOT"
                    : "output, so the arguments must be EXPECTED GOT");
  }
  if (words.size() > files) apply_log_level(words.back());

  const std::string& got_path = words[files - 1];
  const Document got = read_file(got_path, Role::output);
  const Check check =
      first.role == Role::input
          ? check_output(first, read_file(words[1], Role::output), got, arguments.strict)
          : check_without_input(first, got, arguments.strict);
  if (!check.passed())
    fail(ErrorKind::mismatch, "{} is rejected: {}", quote(got_path), check.report());
  log_line(LogLevel::info, "{} is accepted", quote(got_path));
}

void compare_puzzle_output(const CompareArguments& arguments) {
  stop_for_usage(arguments, course_puzzle_listing);
  apply(arguments.options);
  with_threads([&] { compare_files(arguments); });
}

}  // namespace
}  // namespace puzzler::cli

int main(int argc, char** argv) {
  using namespace puzzler::cli;
  // The course logs under this tag here.
  return run_program("execute_puzzle",
                     [&] { compare_puzzle_output(parse_compare(Argv(argv, argc))); });
}
