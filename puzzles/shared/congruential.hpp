// The linear congruential generator that some puzzles are defined by, and jumps along it.
#pragma once

#include <cstdint>

namespace puzzler {

/// Some number of the generator's steps; by default, one.
struct Leap {
  std::uint32_t times = 1664525;
  std::uint32_t plus = 1013904223;

  constexpr std::uint32_t operator()(std::uint32_t state) const { return times * state + plus; }

  static constexpr Leap of(std::uint64_t steps) {
    Leap leap{1, 0};
    for (Leap power; steps > 0;
         steps /= 2, power = {power.times * power.times, power(power.plus)}) {
      if (steps % 2 == 1) leap = {power.times * leap.times, power(leap.plus)};
    }
    return leap;
  }
};

}  // namespace puzzler
