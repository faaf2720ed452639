#include "grade/timing/contestant.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "base/numbers.hpp"
#include "base/text.hpp"

namespace puzzler::grade {
namespace {

using Stop = Process::Stop;

bool mentions(const std::string& log, std::initializer_list<const char*> phrases) {
  const std::string text = lower_case(log);
  return std::any_of(phrases.begin(), phrases.end(),
                     [&](const char* phrase) { return text.find(phrase) != std::string::npos; });
}

/// The text at the start or the end of an output, which is where a stray print lands.
std::string stray_text(std::string_view bytes) {
  constexpr std::size_t shortest = 4;
  const auto is_text = [](unsigned char c) { return std::isprint(c) != 0 || std::isspace(c) != 0; };
  const std::string_view head(bytes.begin(), std::find_if_not(bytes.begin(), bytes.end(), is_text));
  const std::string_view tail(std::find_if_not(bytes.rbegin(), bytes.rend(), is_text).base(),
                              bytes.end());
  if (head.size() >= shortest)
    return fmt::format("\nIt begins with this text: {}", shorten(head, 400));
  if (tail.size() >= shortest && tail.ends_with('\n'))
    return fmt::format("\nIt ends with this text: {}", shorten(tail, 400));
  return {};
}

class CourseProgram : public Contestant {
 public:
  CourseProgram(Entrant program, Invocation lister, std::string engine)
      : entrant_(std::move(program)), lister_(std::move(lister)), engine_(std::move(engine)) {}

  Reply ask(const Question& question, double limit_seconds) override {
    while (waitpid(-1, nullptr, WNOHANG) > 0) {  // What earlier sandboxes left; see LoadMeter.
    }
    const std::string input = question.file();
    std::string room(question.expected_bytes, '\0');  // Touched before the clock starts.
    room.clear();

    const double start = now_seconds();
    Watched program(entrant_.invocation, entrant_.limits, entrant_.cell);
    Process& process = program.process;
    process.output = std::move(room);
    process.send(input, true);
    const Stop stop = program.run_until(
        start + limit_seconds, [&] { return process.output.size() > question.most_bytes; });

    Reply reply = stop == Stop::deadline ? lateness(limit_seconds) : judge(program, stop, question);
    has_answered_ |= reply.kind == Reply::answered;
    reply.seconds = program.stopped_seconds - start;
    reply.was_paused = program.pauses > 0;
    reply.log = process.log.text();
    return reply;
  }

 private:
  [[nodiscard]] Reply judge(const Watched& program, Stop stop, const Question& question) const {
    const Process& process = program.process;
    if (!program.breach().empty()) return downfall(program);
    if (stop == Stop::satisfied) {
      return {Reply::malformed, flood(question).text + stray_text(process.output)};
    }
    if (process.status() == 0) return read_output(process.output);
    if (!has_answered_ && lacks_engine(process.log.text(), *question.input.puzzle))
      return {Reply::no_engine, "it has no engine " + engine_};
    return downfall(program);
  }

  /// The course's programs just crash for want of an engine, but its run_puzzle lists what there
  /// is.
  [[nodiscard]] bool lacks_engine(const std::string& log, const PuzzleEntry& puzzle) const {
    if (mentions(log, {"unknown engine", "no such engine", "unknown puzzle", "no such puzzle",
                       "no puzzle ", "no engine "}))
      return true;
    Watched lister(lister_, entrant_.limits, entrant_.cell);
    const std::string& listing = lister.process.output;
    if (lister.run_until(now_seconds() + 5, [&] { return listing.size() > 1 << 20; }) !=
        Stop::ended)
      return false;
    if (listing.find("] -> ") != std::string::npos)
      return listing.find(engine_ + " ") == std::string::npos;
    const std::vector<std::string_view> lines = split(listing, '\n');
    return lines.front() == "Puzzles:" && std::count(lines.begin(), lines.end(), puzzle.name) == 0;
  }

  Entrant entrant_;
  Invocation lister_;
  std::string engine_;
  bool has_answered_ = false;
};

}  // namespace

std::unique_ptr<Contestant> course_program(Entrant program, Invocation lister, std::string engine) {
  return std::make_unique<CourseProgram>(std::move(program), std::move(lister), std::move(engine));
}

Reply lateness(double limit_seconds) {
  return {Reply::late, "it had not answered after " + format_seconds(limit_seconds)};
}

Reply flood(const Question& question) {
  return {Reply::malformed,
          fmt::format("it wrote more than {} of output, far more than an answer takes",
                      format_size(question.most_bytes))};
}

Reply downfall(const Watched& watched) {
  const std::string text = "it " + watched.ending();
  if (!watched.breach().empty())
    return {watched.is_over_memory() ? Reply::no_memory : Reply::over_limit, text};
  // The system ends a process with SIGKILL when memory runs out.
  const bool lacked_memory =
      watched.process.status() == 128 + SIGKILL ||
      mentions(
          watched.process.log.text(),
          {"bad_alloc", "out of memory", "cannot allocate memory", "out of host memory",
           "of host memory, but", "cl_mem_object_allocation_failure", "cl_out_of_host_memory"});
  return {lacked_memory ? Reply::no_memory : Reply::crashed, text};
}

Reply read_output(std::string_view bytes) {
  File output = File::in_memory("the output");
  output.write(bytes);
  output.seek(0);
  try {
    return {Reply::answered, "", read_document(output, Role::output)};
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input && error.kind() != ErrorKind::memory) throw;
    return {Reply::malformed, error.what() + stray_text(bytes)};
  }
}

}  // namespace puzzler::grade
