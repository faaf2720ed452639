// The program that `puzzler grade` starts inside a sandbox. It is linked without the built-in
// engines.
//
//   runner ready PLUGIN...                loads the plugins
//   runner probe DEVICE                   runs a test kernel, on a device of that name
//   runner submission ENGINE PLUGIN...    solves the inputs that it is sent; see grade/protocol.hpp
//   runner baseline ENGINE PLUGIN...      the same, but `.ref` is there too
#include <unistd.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "cli/program.hpp"
#include "grade/timing/protocol.hpp"
#include "host/machine.hpp"
#include "run/solve.hpp"
#include "runtime/device/doctor.hpp"
#include "runtime/device/selection.hpp"

namespace puzzler::cli {
namespace {

using grade::Frame;

void send_header(Frame::Kind kind, std::uint64_t bytes) {
  const Frame frame{kind, bytes};
  results().write(std::as_bytes(std::span(&frame, 1)));
}

void send_message(Frame::Kind kind, std::string_view text) {
  const std::string message = shorten(text, 16384);
  send_header(kind, message.size());
  results().write(message);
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

void serve(const EngineEntry& engine) {
  File requests(dup(STDIN_FILENO), "standard input");
  File in = File::in_memory("the input");
  File out = File::in_memory("the output");
  for (Frame frame{};
       requests.read_some(std::as_writable_bytes(std::span(&frame, 1))) == sizeof frame;) {
    in.seek(0);
    copy_bytes(requests, in, frame.bytes);
    rewind_written(in);
    const Document input = read_unvalidated(in, Role::input);
    out.seek(0);
    write_document(out, Solver(engine, input, Startup::ignored, Answer::unchecked).solve().output);
    const std::uint64_t bytes = rewind_written(out);
    send_header(Frame::output, bytes);
    copy_bytes(out, results(), bytes);
  }
}

void host_engine(bool is_submission, const std::string& name,
                 const std::vector<std::string>& plugins) {
  try {
    for (const std::string& plugin : plugins) {
      if (is_submission && &plugin == &plugins.back()) forget_references();
      load_plugin(plugin);
    }
    std::vector<std::string> names;
    for (const EngineEntry* engine : all_engines()) names.push_back(engine->name);
    if (std::count(names.begin(), names.end(), name) > 0) return serve(find_engine(name));
    send_message(Frame::no_engine, fmt::format("it has no engine {}; it has {}", name,
                                               names.empty() ? "none" : join(names, ", ")));
  } catch (...) {
    const Error error = current_error();
    const bool too_large =
        error.kind() == ErrorKind::memory || error.kind() == ErrorKind::device_memory;
    send_message(too_large ? Frame::no_memory : Frame::failure, error.what());
  }
}

void probe(const std::string& wanted) {
  const ocl::Hardware hardware = ocl::select_hardware().front();
  if (hardware.info.name != wanted)
    fail(ErrorKind::device, "the device is {}", quote(hardware.info.name));
  ocl::run_self_test(hardware);
  results().write("ok\n");
}

void run(const std::vector<std::string>& words) {
  apply({.device = variable("PUZZLER_DEVICE"), .threads = variable("PUZZLER_THREADS")});
  if (!words.empty() && words[0] == "ready")
    return apply({.plugins = {words.begin() + 1, words.end()}});
  if (words.size() == 2 && words[0] == "probe") return probe(words[1]);
  if (words.size() < 3) fail(ErrorKind::usage, "only `puzzler grade` runs this program");
  host_engine(words[0] == "submission", words[1], {words.begin() + 2, words.end()});
}

}  // namespace
}  // namespace puzzler::cli

int main(int argc, char** argv) {
  using namespace puzzler::cli;
  const int status = run_program("runner", [&] { run({argv + 1, argv + argc}); });
  std::fflush(nullptr);
  _exit(status);  // Without destructors, in which drivers can hang.
}
