// `puzzler show`
#include <unistd.h>

#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/program.hpp"
#include "model/acceptance.hpp"
#include "show/picture.hpp"
#include "show/summary.hpp"

namespace puzzler::cli {
namespace {

struct Files {
  std::optional<Document> input;
  std::vector<Document> outputs;
};

Document read_file(const std::string& path) {
  File file = path == "-" ? File(dup(STDIN_FILENO), "standard input") : File::open(path);
  if (file.is_terminal())
    fail(ErrorKind::usage, "{} is a terminal: name a file, or pipe one in", file.name());
  return read_unvalidated(file, std::nullopt);
}

/// Prints each file as it is read, so that an invalid input is seen before it is refused.
Files read_and_print(const ShowArguments& arguments) {
  Files files;
  const PuzzleEntry* puzzle = nullptr;
  for (const std::string& path : arguments.files) {
    Document document = read_file(path);
    if (puzzle != nullptr && document.puzzle != puzzle)
      fail(ErrorKind::usage, "{} is for {}, but the first file is for {}", quote(path),
           document.puzzle->name, puzzle->name);
    puzzle = document.puzzle;
    if (document.role == Role::input ? files.input.has_value() : files.outputs.size() == 2)
      fail(ErrorKind::usage, "{} is one too many: show takes up to one input and two outputs",
           quote(path));
    results().write(arguments.json
                        ? show::as_json(document)
                        : fmt::format("{}: {}", shell_word(path), show::summarise(document)));
    validate(document);
    if (document.role == Role::input) {
      files.input = std::move(document);
    } else {
      files.outputs.push_back(std::move(document));
    }
  }
  return files;
}

Picture picture_of(const Files& files) {
  if (files.outputs.empty()) return show::draw(*files.input, nullptr);
  const auto draw = [&](const Document& output) {
    if (!files.input) return show::draw(output, nullptr);
    if (const Check fit = check_shape(*files.input, output); !fit.passed())
      fail(ErrorKind::input, "an output does not fit the input: {}", fit.report());
    return show::draw(output, &*files.input);
  };
  if (files.outputs.size() == 1) return draw(files.outputs[0]);
  return show::difference(draw(files.outputs[0]), draw(files.outputs[1]));
}

}  // namespace

void show_command(const PuzzlerArguments& arguments) {
  const ShowArguments& asked = arguments.show;
  if (asked.json && asked.files.size() > 1)
    fail(ErrorKind::usage, "--json prints one file, not {}", asked.files.size());
  if (asked.png) require_destination(*asked.png, "--png", ".png");
  apply(arguments.options);
  const Files files = read_and_print(asked);
  if (files.outputs.size() == 2)
    results().write("the first output against the second:\n" +
                    show::summarise_difference(files.outputs[0], files.outputs[1]));
  if (!asked.png) return;
  const std::string legend = show::write_png(picture_of(files), *asked.png);
  if (asked.json) return;
  results().write(fmt::format("{}: {}{}\n", shell_word(*asked.png),
                              files.outputs.size() == 2 ? "the second less the first, " : "",
                              legend));
}

}  // namespace puzzler::cli
