#include "base/process.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "base/errors.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

namespace puzzler {
namespace {

constexpr int pipe_bytes = 1 << 20;

/// Keeps our end, which does not block, in `ours`, and returns the child's.
File make_pipe(std::optional<File>& ours, bool we_write) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_with_errno("cannot make a pipe");
  ours.emplace(ends[we_write ? 1 : 0], "a pipe");
  fcntl(ours->descriptor(), F_SETFL, O_NONBLOCK);
  fcntl(ours->descriptor(), F_SETPIPE_SZ, pipe_bytes);
  return {ends[we_write ? 0 : 1], "a pipe"};
}

std::vector<char*> pointers_to(const Words& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// Appends what is ready to `sink`, and closes the pipe at its end.
template <class Sink>
void drain(std::optional<File>& pipe, Sink& sink) {
  static std::array<char, pipe_bytes> block;
  const ssize_t count = read(pipe->descriptor(), block.data(), block.size());
  if (count > 0) sink.append(std::string_view(block.data(), count));
  if (count == 0) pipe.reset();
}

}  // namespace

void Excerpt::append(std::string_view text) {
  total_bytes_ += text.size();
  const std::size_t room = std::min(kept_bytes - head_.size(), text.size());
  head_ += text.substr(0, room);
  text.remove_prefix(room);
  tail_ += text.substr(text.size() - std::min(text.size(), kept_bytes));
  tail_.erase(0, tail_.size() - std::min(tail_.size(), kept_bytes));
}

std::string Excerpt::text() const {
  const std::uint64_t dropped = total_bytes_ - head_.size() - tail_.size();
  return dropped == 0 ? head_ + tail_
                      : fmt::format("{}\n[{} left out]\n{}", head_, format_size(dropped), tail_);
}

Process::Process(const Invocation& invocation) {
  const std::string program = find_program(invocation.words.front());
  if (program.empty())
    fail(ErrorKind::io, "the program {} is not installed", quote(invocation.words.front()));
  const File input = make_pipe(input_, true);
  const File output_end = make_pipe(output_, false);
  const File log_end = make_pipe(log_, false);
  const std::vector<char*> words = pointers_to(invocation.words);
  const Words variables = invocation.environment.value_or(Words{});
  const std::vector<char*> environment = pointers_to(variables);
  sigset_t no_signals;
  sigemptyset(&no_signals);

  const pid_t parent = getpid();
  id_ = fork();
  if (id_ < 0) fail_with_errno("cannot start a process");
  if (id_ > 0) return;
  setsid();  // It then has no terminal to prompt on, or to type into.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int number : {SIGPIPE, SIGXFSZ, SIGTTOU}) std::signal(number, SIG_DFL);
  sigprocmask(SIG_SETMASK, &no_signals, nullptr);
  dup2(input.descriptor(), STDIN_FILENO);
  dup2((invocation.output_is_log ? log_end : output_end).descriptor(), STDOUT_FILENO);
  dup2(log_end.descriptor(), STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
  if (getppid() == parent && (invocation.folder.empty() || chdir(invocation.folder.c_str()) == 0))
    execve(program.c_str(), words.data(), invocation.environment ? environment.data() : environ);
  _exit(127);
}

Process::~Process() {
  if (was_reaped_) return;
  kill(id_, SIGKILL);  // It may not lead its group yet.
  kill(-id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::send(std::string_view bytes, bool then_close) {
  unsent_ = bytes;
  close_after_sending_ = then_close;
}

/// Returns whether any pipe was ready within `seconds`.
bool Process::transfer(double seconds) {
  if (unsent_.empty() && close_after_sending_) input_.reset();
  const auto descriptor = [](const std::optional<File>& pipe) {
    return pipe ? pipe->descriptor() : -1;
  };
  std::array<pollfd, 3> pipes{{{unsent_.empty() ? -1 : descriptor(input_), POLLOUT, 0},
                               {descriptor(output_), POLLIN, 0},
                               {descriptor(log_), POLLIN, 0}}};
  const timespec wait{0, static_cast<long>(seconds * 1e9)};
  if (ppoll(pipes.data(), pipes.size(), &wait, nullptr) <= 0) return false;
  if (pipes[0].revents != 0) {
    const ssize_t count = write(pipes[0].fd, unsent_.data(), unsent_.size());
    if (count >= 0) unsent_.remove_prefix(count);
    if (count < 0 && errno == EPIPE) unsent_ = {};
  }
  if (pipes[1].revents != 0) drain(output_, output);
  if (pipes[2].revents != 0) drain(log_, log);
  return true;
}

/// Leaves it unreaped, so that its number cannot pass to another process before the destructor.
void Process::note_end() {
  siginfo_t info{};
  // The layer runs in other people's programs, which may reap every child.
  was_reaped_ = waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 && errno == ECHILD;
  if (was_reaped_) status_ = 0;
  if (info.si_pid != id_) return;
  status_ = info.si_status + (info.si_code == CLD_EXITED ? 0 : 128);
  kill(-id_, SIGKILL);
}

Process::Stop Process::run_until(double deadline, const std::function<bool()>& satisfied) {
  for (;;) {
    if (satisfied && satisfied()) return Stop::satisfied;
    if (now_seconds() >= deadline) return Stop::deadline;
    if (!status_) note_end();
    // Once it has closed its output it is about to end, and that moment may be timed.
    const double patience = output_ ? 5e-3 : 1e-4;
    if (!transfer(status_ ? 0 : patience) && status_) return Stop::ended;
  }
}

std::filesystem::path prefix_folder() {
  static const char in_this_library = 0;
  Dl_info library{};
  dladdr(&in_this_library, &library);
  return std::filesystem::canonical(library.dli_fname).parent_path().parent_path();
}

std::string find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  const char* const path = std::getenv("PATH");
  for (const std::string_view folder : split(path == nullptr ? "/usr/bin:/bin" : path, ':')) {
    const std::filesystem::path file = std::filesystem::path(folder) / name;
    if (access(file.c_str(), X_OK) == 0) return std::filesystem::absolute(file);
  }
  return {};
}

std::string output_of(const Invocation& invocation, double timeout_seconds,
                      std::string_view input) {
  Process process(invocation);
  process.send(input, true);
  const std::string& name = invocation.words.front();
  if (process.run_until(now_seconds() + timeout_seconds) != Process::Stop::ended)
    fail(ErrorKind::io, "{} did not finish in {}", name, format_seconds(timeout_seconds));
  if (process.status() != 0) {
    fail(ErrorKind::io, "{} failed with status {}: {}", name, process.status(),
         trim(process.log.text()));
  }
  return std::move(process.output);
}

}  // namespace puzzler
