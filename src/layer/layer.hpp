// The layer stands between a program and its OpenCL loader. It defines every function of the API,
// so a program reaches it by linking it first, as ours do, or through LD_PRELOAD, which is how
// `puzzler debug` gives it to any other. This is its face to our runtime.
#pragma once

#include <functional>
#include <string>

#include "check/checks.hpp"
#include "check/oclgrind_log.hpp"
#include "driver/signature.hpp"
#include "puzzler/log.hpp"

namespace puzzler::layer {

/// With none of these, the layer only keeps the crash record.
struct Config {
  bool checks = false;
  bool log = false;
  bool times = false;  ///< For a trace or a breakdown.
  Limits limits{};
  check::Checks sanitize{};
  std::string cache_folder{};  ///< Empty means no cache.
  std::string saves{};         ///< As --save has them.
  std::function<void(LogLevel, std::string_view)> print{};
};

/// No OpenCL object may be alive. It has no effect under `puzzler debug`, whose orders stand.
void configure(Config config);
bool checking();
bool logging();
/// For --sanitize or for a profile.
bool instrumenting();

/// Where one launch lies among the groups of the whole that was split.
struct Piece {
  check::Sides first;
  check::Sides groups;
  check::Sides items;
  bool is_last;
};

/// What our runtime knows of the call that it is about to make. It has checked that call itself,
/// and will explain any failure.
struct Label {
  std::string_view subject;  ///< The name of the kernel, buffer or queue.
  Site site;
  std::function<std::string()> describe{};  ///< The command's numbers.
  const check::Buffer* buffer = nullptr;    ///< The one being made.
  const Piece* piece = nullptr;
};

/// Labels this thread's calls for as long as it lives.
class Labelled {
 public:
  explicit Labelled(const Label& label);
  Labelled(const Labelled&) = delete;
  Labelled& operator=(const Labelled&) = delete;
  ~Labelled();

 private:
  const Label* outer_;
};

/// Sends this thread's calls straight to the driver for as long as it lives. The objects that they
/// make must be used in no other way.
class Unwatched {
 public:
  Unwatched();
  Unwatched(const Unwatched&) = delete;
  Unwatched& operator=(const Unwatched&) = delete;
  ~Unwatched();

 private:
  bool was_watched_;
};

/// Saves the layer from asking the driver, which knows less of a program from the cache.
void name_program(cl_program program, const ocl::Signatures& signatures, check::LineQuoter quote);

struct Source {
  std::string text;
  std::string options;
  /// Where its includes are found from.
  std::string folder;
  /// What to call a file that the compiler names.
  std::function<std::string(const std::string&)> true_name;
};

/// Lets the layer instrument a program that our runtime has built.
void show_source(cl_program program, cl_device_id device, const Source& source);

/// Says this once, in any mode, and keeps it for a supervisor to repeat.
void warn(const std::string& message);

/// Call before an engine's first run.
void begin_run();
/// Call as the engine returns. It finds the transfers that were never waited for.
void end_run();
/// Call after each run. While this returns true some data looks unwritten, so run it again.
bool begin_confirming_run();

/// Throws the first finding that has not been thrown yet, if there is one.
void throw_new_finding();
/// Throws the first finding of the run, even if the engine has caught it before.
void throw_any_finding();

/// How many OpenCL commands this process has queued.
std::uint64_t commands_seen();

}  // namespace puzzler::layer
