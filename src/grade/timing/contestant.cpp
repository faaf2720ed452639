#include "grade/timing/contestant.hpp"

#include <cstring>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "grade/machine/watched.hpp"
#include "grade/timing/protocol.hpp"

namespace puzzler::grade {
namespace {

using Stop = Process::Stop;

/// Far more than the right answer takes.
std::uint64_t output_limit(const Question& question) {
  return 2 * question.expected_bytes + (1 << 20);
}

Reply flood(const Question& question) {
  return {Reply::malformed,
          fmt::format("it wrote more than {} of output, far more than an answer takes",
                      format_size(output_limit(question)))};
}

Reply late(double limit_seconds) {
  return {Reply::late, "it had not answered after " + format_seconds(limit_seconds)};
}

/// Touches the memory for an output before the clock starts.
std::string room_for(const Question& question) {
  std::string room(question.expected_bytes + sizeof(Frame), '\0');
  room.clear();
  return room;
}

class HostedEngine : public Contestant {
 public:
  HostedEngine(Invocation runner, const Limits& limits, fs::path cell)
      : invocation_(std::move(runner)), limits_(limits), cell_(std::move(cell)) {}

  Reply ask(const Question& question, double limit_seconds) override {
    const Frame header{Frame::input, question.file.size()};
    const std::string request =
        std::string(reinterpret_cast<const char*>(&header), sizeof header) + question.file;
    if (!runner_) runner_.emplace(invocation_, limits_, cell_);
    Process& process = runner_->process;
    process.output = room_for(question);

    const double start = now_seconds();
    process.send(request, false);
    const Stop stop =
        runner_->run_until(start + limit_seconds, [&] { return is_decided(question); });
    process.send({}, false);

    Reply reply = stop == Stop::deadline ? late(limit_seconds) : read_reply(question, stop);
    reply.seconds = runner_->stopped_seconds - start;
    reply.log = process.log.text();
    if (reply.kind != Reply::output) runner_.reset();
    return reply;
  }

 private:
  [[nodiscard]] std::optional<Frame> frame() const {
    Frame frame{};
    if (runner_->process.output.size() < sizeof frame) return std::nullopt;
    std::memcpy(&frame, runner_->process.output.data(), sizeof frame);
    return frame;
  }

  [[nodiscard]] bool is_decided(const Question& question) const {
    return frame() && (frame()->bytes > output_limit(question) ||
                       runner_->process.output.size() >= sizeof(Frame) + frame()->bytes);
  }

  Reply read_reply(const Question& question, Stop stop) {
    if (!runner_->breach().empty()) return {Reply::crashed, "it " + runner_->breach()};
    if (stop == Stop::ended) {
      return {runner_->process.status() == 0 ? Reply::malformed : Reply::crashed,
              fmt::format("it {} before it had given an output", runner_->ending())};
    }
    const Frame header = *frame();
    if (header.kind < Frame::output || header.kind > Frame::failure)
      return {Reply::malformed, "it wrote to the grader's pipe in place of returning an output"};
    if (header.bytes > output_limit(question)) return flood(question);
    std::string body = std::move(runner_->process.output.erase(0, sizeof header));
    if (header.kind == Frame::output) return {Reply::output, std::move(body)};
    const Reply::Kind kind = header.kind == Frame::no_engine   ? Reply::no_engine
                             : header.kind == Frame::no_memory ? Reply::no_memory
                                                               : Reply::crashed;
    return {kind, shorten(body, 16384)};
  }

  Invocation invocation_;
  const Limits& limits_;
  fs::path cell_;
  std::optional<Watched> runner_;
};

class CourseProgram : public Contestant {
 public:
  CourseProgram(const Machine& machine, fs::path cell, const PuzzleEntry& puzzle)
      : machine_(machine), cell_(std::move(cell)), puzzle_(puzzle) {}

  Reply ask(const Question& question, double limit_seconds) override {
    Words command = course_arguments(puzzle_);
    command.insert(command.begin(), "bin/execute_puzzle");
    const Invocation invocation = machine_.sandbox.invoke(cell_, command, &machine_.access);
    std::string room = room_for(question);

    const double start = now_seconds();
    Watched program(invocation, machine_.sandbox.limits(), cell_);
    Process& process = program.process;
    process.output = std::move(room);
    process.send(question.file, true);
    const Stop stop = program.run_until(
        start + limit_seconds, [&] { return process.output.size() > output_limit(question); });

    Reply reply{Reply::output, std::move(process.output)};
    if (stop == Stop::deadline) {
      reply = late(limit_seconds);
    } else if (stop == Stop::satisfied && program.breach().empty()) {
      reply = flood(question);
    } else if (stop == Stop::satisfied || process.status() != 0) {
      reply = {Reply::crashed, "it " + program.ending()};
      if (!has_answered_ && lacks_engine(process.log.text()))
        reply = {Reply::no_engine, "it has no engine " + puzzle_.name + ".opt"};
    }
    has_answered_ |= reply.kind == Reply::output;
    reply.seconds = program.stopped_seconds - start;
    reply.log = process.log.text();
    return reply;
  }

 private:
  /// The course's programs just crash for want of an engine, but its run_puzzle lists what there
  /// is.
  [[nodiscard]] bool lacks_engine(const std::string& log) const {
    for (const char* phrase : {"unknown engine", "no such engine", "unknown puzzle",
                               "no such puzzle", "no puzzle ", "no engine "}) {
      if (lower_case(log).find(phrase) != std::string::npos) return true;
    }
    Watched lister(machine_.sandbox.invoke(cell_, {"bin/run_puzzle"}, &machine_.access),
                   machine_.sandbox.limits(), cell_);
    const std::string& listing = lister.process.output;
    if (lister.run_until(now_seconds() + 5, [&] { return listing.size() > 1 << 20; }) !=
        Stop::ended)
      return false;
    if (listing.find("] -> ") != std::string::npos)
      return listing.find(puzzle_.name + ".opt ") == std::string::npos;
    const std::vector<std::string_view> lines = split(listing, '\n');
    return lines.front() == "Puzzles:" && std::count(lines.begin(), lines.end(), puzzle_.name) == 0;
  }

  const Machine& machine_;
  fs::path cell_;
  const PuzzleEntry& puzzle_;
  bool has_answered_ = false;
};

}  // namespace

std::unique_ptr<Contestant> hosted_engine(Invocation runner, const Limits& limits, fs::path cell) {
  return std::make_unique<HostedEngine>(std::move(runner), limits, std::move(cell));
}

std::unique_ptr<Contestant> course_program(const Machine& machine, const fs::path& cell,
                                           const PuzzleEntry& puzzle) {
  return std::make_unique<CourseProgram>(machine, cell, puzzle);
}

Words course_arguments(const PuzzleEntry& puzzle) {
  return {puzzle.year < 2018 ? "0" : puzzle.name + ".opt", "0"};
}

}  // namespace puzzler::grade
