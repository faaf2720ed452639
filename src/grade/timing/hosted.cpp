// The grader's end of protocol.hpp. Submitted code shares the runner's process, so whatever is
// there before the clock starts, or can change after it stops, is that code's to use. Copying on
// the clock can take many times as long as a solve. So the grader copies while the runner is
// frozen.
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "grade/machine/freezer.hpp"
#include "grade/timing/arrays.hpp"
#include "grade/timing/contestant.hpp"

namespace puzzler::grade {
namespace {

using Stop = Process::Stop;

/// For freeing the last input and making room for the next. Any longer is charged.
constexpr double tidying_seconds = 1;

class HostedEngine : public Contestant {
 public:
  HostedEngine(Entrant runner, bool times_pipes)
      : entrant_(std::move(runner)), times_pipes_(times_pipes) {}

  Reply ask(const Question& question, double limit_seconds) override {
    question_ = &question;
    limit_seconds_ = limit_seconds;
    const bool is_new = !runner_;
    if (is_new) runner_.emplace(entrant_.invocation, entrant_.limits, entrant_.cell);
    runner_->pauses = 0;
    Reply reply = converse(is_new);
    reply.seconds = std::max(0.0, stop_ - start_);
    reply.was_paused = runner_->pauses > 0;
    reply.log = runner_->process.log.text();
    if (reply.kind != Reply::answered) runner_.reset();
    return reply;
  }

 private:
  /// Ends a conversation early.
  struct Failure {
    Reply reply;
  };

  Reply converse(bool is_new) {
    start_ = now_seconds() + (is_new ? entrant_.limits.startup_seconds : tidying_seconds);
    try {
      if (is_new) greet();
      return times_pipes_ ? solve_through_pipes() : solve_in_place();
    } catch (const Failure& failure) {
      return failure.reply;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::input) throw;
      return {Reply::malformed, error.what()};
    }
  }

  /// No submitted code has run yet, so a failure here is the machine's.
  void greet() {
    const std::vector<Extent> place = extents_in(exchange({}, Frame::hello));
    freezer_.emplace(runner_->process.id());
    if (times_pipes_ || can_read(freezer_->innermost(), place.at(0).address, greeting)) return;
    fail(ErrorKind::device,
         "the grader cannot reach into a solver's memory, which it does to keep copying off the "
         "clock. Allow process_vm_readv (in Docker, with --cap-add SYS_PTRACE); or set "
         "\"timing\": {{\"clock\": \"pipes\"}} in the config, and give another --out.");
  }

  Reply solve_through_pipes() {
    const std::string request = framed(Frame::input, question_->file());
    runner_->process.output.assign(question_->expected_bytes + sizeof(Frame), '\0');
    runner_->process.output.clear();  // Its memory is touched before the clock starts.
    start_ = now_seconds();
    return read_output(exchange(request, Frame::output));
  }

  Reply solve_in_place() {
    const Document& input = question_->input;
    std::vector<Extent> sizes = extents_of(input);
    for (Extent& size : sizes) size.address = 0;
    freezer_->thaw();
    const std::vector<Extent> room =
        extents_in(exchange(framed(Frame::sizes, sizes), Frame::arrays));
    const double overrun = std::max(0.0, stop_ - start_);

    freeze();
    const double before_copying = now_seconds();
    copy_into(freezer_->innermost(), room, input);
    runner_->inspect();
    const bool has_held = freezer_->has_held();
    start_ = (has_held ? now_seconds() : before_copying) - overrun;
    freezer_->thaw();
    const std::vector<Extent> answer = extents_in(exchange(framed(Frame::solve), Frame::arrays));
    stop_ = freeze();

    Document output = output_for(input, input.puzzle->output.make());
    make_room(output, answer, question_->most_bytes);
    copy_out_of(freezer_->innermost(), answer, output);
    const double after_copying = now_seconds();
    if (!freezer_->has_held()) stop_ = after_copying;
    return {Reply::answered, "", std::move(output)};
  }

  double freeze() {
    const std::optional<double> moment =
        freezer_->freeze(now_seconds() + tidying_seconds + limit_seconds_);
    if (!moment) throw Failure{lateness(limit_seconds_)};
    return *moment;
  }

  [[nodiscard]] std::optional<Frame> frame() const {
    Frame frame{};
    if (runner_->process.output.size() < sizeof frame) return std::nullopt;
    runner_->process.output.copy(reinterpret_cast<char*>(&frame), sizeof frame);
    return frame;
  }

  /// Returns the body of the runner's next frame, if that is of the kind `wanted`.
  std::string exchange(const std::string& request, Frame::Kind wanted) {
    Process& process = runner_->process;
    process.send(request, false);
    const Stop stop = runner_->run_until(start_ + limit_seconds_, [&] {
      const std::optional<Frame> header = frame();
      return header && (header->bytes > question_->most_bytes ||
                        process.output.size() >= sizeof(Frame) + header->bytes);
    });
    stop_ = runner_->stopped_seconds;
    process.send({}, false);
    if (stop == Stop::deadline) throw Failure{lateness(limit_seconds_)};
    if (!runner_->breach().empty()) throw Failure{downfall(*runner_)};
    if (stop == Stop::ended) {
      Reply reply = process.status() == 0 ? Reply{Reply::malformed, "it " + runner_->ending()}
                                          : downfall(*runner_);
      reply.text += " before it had given an output";
      throw Failure{reply};
    }
    const Frame header = *frame();
    const Reply::Kind kind = header.kind == wanted             ? Reply::answered
                             : header.kind == Frame::no_engine ? Reply::no_engine
                             : header.kind == Frame::no_memory ? Reply::no_memory
                             : header.kind == Frame::failure   ? Reply::crashed
                                                               : Reply::malformed;
    if (kind == Reply::malformed)
      throw Failure{{kind, "it wrote to the grader's pipe in place of returning an output"}};
    if (header.bytes > question_->most_bytes) throw Failure{flood(*question_)};
    std::string body = std::exchange(process.output.erase(0, sizeof header), {});
    if (kind != Reply::answered) throw Failure{{kind, shorten(body, 16384)}};
    return body;
  }

  const Entrant entrant_;
  const bool times_pipes_;
  std::optional<Watched> runner_;
  std::optional<Freezer> freezer_;

  // Of the input in hand.
  const Question* question_ = nullptr;
  double limit_seconds_ = 0;
  double start_ = 0;
  double stop_ = 0;
};

}  // namespace

std::unique_ptr<Contestant> hosted_engine(Entrant runner, bool times_pipes) {
  return std::make_unique<HostedEngine>(std::move(runner), times_pipes);
}

}  // namespace puzzler::grade
