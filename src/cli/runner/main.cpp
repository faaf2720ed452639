// The program that `puzzler grade` starts inside a sandbox. It is linked without the built-in
// engines.
//
//   runner ready PLUGIN...                loads the plugins
//   runner probe DEVICE                   runs a test kernel, on a device of that name
//   runner submission ENGINE PLUGIN...    solves the inputs that it is sent; see protocol.hpp
//   runner baseline ENGINE PLUGIN...      the same, but `.ref` is there too
//   runner once ENGINE PLUGIN...          solves the input file on its standard input
//   runner debug SECONDS REPORT WORD...   `puzzler debug --sanitize`
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include "base/errors.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/program.hpp"
#include "grade/timing/arrays.hpp"
#include "host/machine.hpp"
#include "run/solve.hpp"
#include "runtime/device/doctor.hpp"
#include "runtime/device/selection.hpp"

namespace puzzler::cli {
namespace {

using grade::Frame;

void send_message(Frame::Kind kind, std::string_view text) {
  results().write(grade::framed(kind, shorten(text, 16384)));
}

bool receive(File& requests, Frame& frame) {
  return requests.read_some(std::as_writable_bytes(std::span(&frame, 1))) == sizeof frame;
}

void copy_bytes(File& from, File& to, std::uint64_t bytes) {
  static List<std::byte> block(1 << 20);
  while (bytes > 0) {
    const std::size_t count = from.read_some(std::span(block).first(std::min(bytes, block.size())));
    if (count == 0) fail(ErrorKind::io, "{} ended early", from.name());
    to.write(std::span(block).first(count));
    bytes -= count;
  }
}

/// Ends a scratch file where it was last written, and goes back to its start. Its pages are kept
/// from one input to the next.
std::uint64_t rewind_written(File& file) {
  const off_t end = lseek(file.descriptor(), 0, SEEK_CUR);
  if (ftruncate(file.descriptor(), end) != 0) fail_with_errno("cannot shorten " + file.name());
  file.seek(0);
  return end;
}

/// `.opt` opens the GPU only when an input is large enough, and that is not to be timed.
void warm_gpu(const EngineEntry& opt, const Document& input, const Settings& settings) {
  if (opt.is_opt() && std::ranges::any_of(ocl::find_hardware(), [](const ocl::Hardware& hardware) {
        return hardware.info.is_gpu && !hardware.is_too_old();
      }))
    Solver(find_engine(input.puzzle->name + ".opencl"), input, settings).solve();
}

class Server {
 public:
  Server(const EngineEntry& engine, const Settings& settings)
      : engine_(engine), settings_(settings) {}

  void serve() {
    for (Frame frame{}; receive(requests_, frame);) {
      in_.seek(0);
      copy_bytes(requests_, in_, frame.bytes);
      rewind_written(in_);
      frame.kind == Frame::input ? solve_file() : solve_in_place();
    }
  }

 private:
  [[nodiscard]] Solver set_up(const Document& input) const {
    return {engine_, input, settings_, Startup::ignored, Answer::unchecked};
  }

  Document solve(const Document& input, std::optional<Solver>& solver) {
    if (std::exchange(is_first_, false)) warm_gpu(engine_, input, settings_);
    if (!solver) solver.emplace(set_up(input));
    return solver->solve().output;
  }

  void solve_file() {
    const Document input = read_unvalidated(in_, Role::input);
    std::optional<Solver> solver;
    out_.seek(0);
    write_document(out_, solve(input, solver));
    const Frame frame{Frame::output, rewind_written(out_)};
    results().write(std::as_bytes(std::span(&frame, 1)));
    copy_bytes(out_, results(), frame.bytes);
  }

  void solve_in_place() {
    output_.reset();
    const PuzzleEntry& puzzle = find_puzzle(engine_.puzzle_name());
    input_ = Document{&puzzle, Role::input, 0, 0, puzzle.input.make()};
    grade::make_room(*input_, grade::extents_in(in_.read_rest(1 << 20)), unlimited);
    std::optional<Solver> solver;
    if (!engine_.is_opt()) solver.emplace(set_up(*input_));  // A forecast needs the values.
    results().write(grade::framed(Frame::arrays, grade::extents_of(*input_)));

    if (Frame frame{}; !receive(requests_, frame)) return;
    output_ = solve(*input_, solver);
    results().write(grade::framed(Frame::arrays, grade::extents_of(*output_)));
  }

  const EngineEntry& engine_;
  const Settings& settings_;
  File requests_{dup(STDIN_FILENO), "standard input"};
  File in_ = File::in_memory("the input");
  File out_ = File::in_memory("the output");
  bool is_first_ = true;
  // The grader reads the output after it is told where, so these last until its next request.
  std::optional<Document> input_;
  std::optional<Document> output_;
};

void load_plugins(bool is_submission, const std::vector<std::string>& plugins) {
  for (const std::string& plugin : plugins) {
    if (is_submission && &plugin == &plugins.back()) forget_references();
    load_plugin(plugin);
  }
}

void host_engine(const Settings& settings, bool is_submission, const std::string& name,
                 const std::vector<std::string>& plugins) {
  const grade::Extent greeting{std::bit_cast<std::uint64_t>(grade::greeting.data()), 1};
  results().write(grade::framed(Frame::hello, std::vector{greeting}));
  pollfd request{STDIN_FILENO, POLLIN, 0};
  poll(&request, 1, -1);
  try {
    load_plugins(is_submission, plugins);
    std::vector<std::string> names;
    for (const EngineEntry* engine : all_engines()) names.push_back(engine->name);
    if (std::count(names.begin(), names.end(), name) > 0)
      return Server(find_engine(name), settings).serve();
    send_message(Frame::no_engine, fmt::format("it has no engine {}; it has {}", name,
                                               names.empty() ? "none" : join(names, ", ")));
  } catch (...) {
    const Error error = current_error();
    const bool too_large =
        error.kind() == ErrorKind::memory || error.kind() == ErrorKind::device_memory;
    send_message(too_large ? Frame::no_memory : Frame::failure, error.what());
  }
}

void solve_once(const Settings& settings, const std::string& name,
                const std::vector<std::string>& plugins) {
  load_plugins(true, plugins);
  File in(dup(STDIN_FILENO), "standard input");
  const Document input = read_unvalidated(in, Role::input);
  Solver(find_engine(name), input, settings, Startup::ignored, Answer::unchecked).solve();
}

void debug(const std::vector<std::string>& words) {
  PuzzlerArguments arguments;
  arguments.options.sanitize = "bounds,races,uninit,arith";
  arguments.timeout = words[1];
  arguments.debug.report = words[2];
  arguments.debug.words = {words.begin() + 3, words.end()};
  debug_command(arguments);
}

void probe(const Settings& settings, const std::string& wanted) {
  const ocl::Hardware hardware = ocl::select_hardware(settings).front();
  if (hardware.info.name != wanted)
    fail(ErrorKind::device, "the device is {}", quote(hardware.info.name));
  ocl::run_self_test(hardware, settings);
  results().write("ok\n");
}

void run(const std::vector<std::string>& words) {
  if (words.size() > 3 && words[0] == "debug") return debug(words);
  const Settings settings =
      apply({.device = variable("PUZZLER_DEVICE"), .threads = variable("PUZZLER_THREADS")});
  if (!words.empty() && words[0] == "ready")
    return load_plugins(false, {words.begin() + 1, words.end()});
  if (words.size() == 2 && words[0] == "probe") return probe(settings, words[1]);
  if (words.size() < 3) fail(ErrorKind::usage, "only `puzzler grade` runs this program");
  if (words[0] == "once") return solve_once(settings, words[1], {words.begin() + 2, words.end()});
  host_engine(settings, words[0] == "submission", words[1], {words.begin() + 2, words.end()});
}

}  // namespace
}  // namespace puzzler::cli

int main(int argc, char** argv) {
  using namespace puzzler::cli;
  const int status = run_program("runner", [&] { run({argv + 1, argv + argc}); });
  std::fflush(nullptr);
  _exit(status);  // Without destructors, in which drivers can hang.
}
