// Running another program, without a shell, against a deadline.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"

namespace puzzler {

using Words = std::vector<std::string>;

struct Invocation {
  Words words;
  /// "NAME=value". Without it, the program has this process's.
  std::optional<Words> environment{};
  std::string folder{};
  /// Standard output joins the log.
  bool output_is_log = false;
};

/// The start and the end of a text of any length.
class Excerpt {
 public:
  void append(std::string_view text);
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::uint64_t total_bytes() const { return total_bytes_; }

 private:
  static constexpr std::size_t kept_bytes = 4096;  // At each end.
  std::string head_;
  std::string tail_;
  std::uint64_t total_bytes_ = 0;
};

/// The program and its process group end when this object does, or when this process dies.
class Process {
 public:
  /// Throws ErrorKind::io if there is no such program.
  explicit Process(const Invocation& invocation);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  enum class Stop { satisfied, ended, deadline };

  /// Queues bytes for its standard input. They must last until they are sent.
  void send(std::string_view bytes, bool then_close);
  /// Sends and receives until `satisfied`, which is asked whenever anything has happened and every
  /// few milliseconds, or until the program ends, or until now_seconds() reaches `deadline`.
  Stop run_until(double deadline, const std::function<bool()>& satisfied = {});

  [[nodiscard]] pid_t id() const { return id_; }
  /// Once it has ended. As in a shell, death by a signal is 128 plus its number.
  [[nodiscard]] int status() const { return *status_; }

  std::string output;  ///< Standard output so far; the caller may empty it.
  Excerpt log;         ///< Standard error.

 private:
  bool transfer(double seconds);
  void note_end();

  pid_t id_ = 0;
  std::optional<File> input_;
  std::optional<File> output_;
  std::optional<File> log_;
  std::string_view unsent_;
  bool close_after_sending_ = false;
  std::optional<int> status_;
  bool was_reaped_ = false;
};

/// The folder that holds bin/, lib/ and include/.
std::filesystem::path prefix_folder();

/// The path of a program on PATH, or "".
std::string find_program(const std::string& name);

/// Runs one of our own tools to its end, and returns its output. Throws ErrorKind::io, with its
/// log, if it fails.
std::string output_of(const Invocation& invocation, double timeout_seconds,
                      std::string_view input = {});

}  // namespace puzzler
