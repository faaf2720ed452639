// Follows each non-blocking transfer until the program learns that it has finished. The layer has
// usually waited for it long before; what counts is whether the program did.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "check/finding.hpp"

namespace puzzler::layer {

/// The host's end of a transfer.
struct HostUse {
  std::span<const std::byte> bytes;
  bool is_download;
  /// Otherwise there are gaps between its rows, which the program may change.
  bool is_solid;
  std::string buffer;
  /// "the non-blocking clEnqueueReadBuffer of 400 bytes from buffer 'a' (...)"
  std::string description;
  check::Place place;
};

/// A command that is, or follows, a transfer that is still in flight. Otherwise null.
using Step = std::shared_ptr<struct StepState>;

Step add_step(const std::vector<Step>& earlier, const std::optional<HostUse>& transfer);
/// Call when its transfer has finished: the host memory must now stay as it is.
void remember_contents(const Step& step);
/// OpenCL itself is about to change this memory.
void excuse_changes(std::span<const std::byte> bytes);
/// A mapping is ending, and the transfers from or to it may be ordered before that.
void excuse_all_changes();

/// The program knows that this command has finished, and so all that it followed.
void note_waited(const Step& step);
void report_unwaited_transfers();

}  // namespace puzzler::layer
