// The random stream that puzzles are defined by.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace puzzler {

/// The outputs of std::mt19937, made a vectorised block at a time: some puzzles draw billions, and
/// others draw inside the timed solve. Real draws are the same under every standard library.
class Random {
 public:
  explicit Random(std::uint32_t seed);

  std::uint32_t next() {
    if (used_ == outputs_.size()) refill();
    return outputs_[used_++];
  }

  /// The same as calling next() for each, but faster.
  void fill(std::span<std::uint32_t> values);

  /// The same as calling next() that many times, but it never takes more than a few milliseconds.
  void skip(std::uint64_t count);

  /// Uniform on [0, 1), from two outputs.
  double real();

 private:
  static constexpr std::size_t words = 624;

  void refill();

  std::array<std::uint32_t, words> state_;
  std::array<std::uint32_t, words> outputs_;
  std::size_t used_ = words;
};

}  // namespace puzzler
