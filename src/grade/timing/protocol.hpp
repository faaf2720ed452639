// The messages between the grader and the runner, which hosts a project's engine. Submitted code
// can write whatever it likes in the runner's name, so the grader believes only outputs that it has
// checked, and only its own clock.
//
//   runner   hello    where it keeps `greeting`, before it loads any submitted code
//   grader   sizes    the length of each of the input's arrays
//   runner   arrays   where it has made room for them
//            The grader stops the runner, fills them in, starts the clock, and lets it go on.
//   grader   solve
//   runner   arrays   where the output is
//            The grader stops the runner and the clock, and copies the output out.
//
// When the clock covers the pipes, `input` and `output` take the place of the last four.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace puzzler::grade {

/// Followed by `bytes` bytes: a file, Extents, or a message in words.
struct Frame {
  enum Kind : std::uint64_t {
    input = 0x70757a7a6c657200,
    output,
    no_engine,
    no_memory,
    failure,
    hello,
    sizes,
    arrays,
    solve,
  };
  std::uint64_t kind;
  std::uint64_t bytes;
};

/// One of a document's arrays, in the runner's memory.
struct Extent {
  std::uint64_t address;
  std::uint64_t count;
};

/// The grader reads this from the runner's memory, to learn whether the system allows that.
inline constexpr std::string_view greeting = "puzzler's runner";

inline std::string framed(Frame::Kind kind, std::string_view body = {}) {
  const Frame frame{kind, body.size()};
  return std::string(reinterpret_cast<const char*>(&frame), sizeof frame).append(body);
}

inline std::string framed(Frame::Kind kind, const std::vector<Extent>& extents) {
  return framed(kind, std::string_view(reinterpret_cast<const char*>(extents.data()),
                                       std::span(extents).size_bytes()));
}

inline std::vector<Extent> extents_in(std::string_view body) {
  std::vector<Extent> extents(body.size() / sizeof(Extent));
  body.copy(reinterpret_cast<char*>(extents.data()), std::span(extents).size_bytes());
  return extents;
}

}  // namespace puzzler::grade
