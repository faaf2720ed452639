// Running the built-in engines on inputs that a test makes itself.
#pragma once

#include <random>

#include "run/solve.hpp"
#include "tests/support/fixtures.hpp"

namespace puzzler::test {

/// Validates the input, as reading it from a file would.
Document input_of(const std::string& puzzle, std::any body);

Document solve(const std::string& variant, const Document& input);

/// Whether each of `variants` gives an answer that is accepted, strictly, against `expected`.
testing::AssertionResult are_right(const Document& input, const Document& expected,
                                   const std::vector<std::string>& variants = {"tbb", "opencl"});

inline testing::AssertionResult agree_with_reference(const Document& input) {
  return are_right(input, solve("ref", input));
}

/// Why the input is refused.
std::string fault_in(const std::string& puzzle, const std::any& body);

/// Runs `body` on each SIMD target that the CPU has.
void on_every_target(const std::function<void()>& body);

/// Seeded choices for a property test.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  /// From `least` to `most`, inclusive.
  std::uint32_t between(std::uint32_t least, std::uint32_t most) {
    return least + engine_() % (std::uint64_t{most} - least + 1);
  }
  double real(double least, double most) { return least + (most - least) * engine_() * 0x1p-32; }
  bool one_in(std::uint32_t n) { return between(1, n) == 1; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, choices.size() - 1)];
  }

 private:
  std::mt19937 engine_;
};

/// Runs `property` with the seeds from 1, until it fails.
void for_seeds(std::uint32_t count, const std::function<void(Dice&)>& property);

}  // namespace puzzler::test
