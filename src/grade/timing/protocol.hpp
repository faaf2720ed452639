// The messages between the grader and the runner, which hosts a project's engine. Submitted code
// can write whatever it likes in the runner's name, so the grader believes only outputs that it has
// checked, and only its own clock.
#pragma once

#include <cstdint>

namespace puzzler::grade {

/// Followed by `bytes` bytes: a file, or else a message in words.
struct Frame {
  enum Kind : std::uint64_t { input = 0x70757a7a6c657200, output, no_engine, no_memory, failure };
  std::uint64_t kind;
  std::uint64_t bytes;
};

}  // namespace puzzler::grade
