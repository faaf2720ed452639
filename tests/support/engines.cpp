#include "tests/support/engines.hpp"

#include "model/acceptance.hpp"
#include "puzzles/shared/simd.hpp"

namespace puzzler::test {

Document input_of(const std::string& puzzle, std::any body) {
  const PuzzleEntry& entry = find_puzzle(puzzle);
  if (entry.validate) entry.validate(body);
  return {&entry, Role::input, 1, 0, std::move(body)};
}

Document solve(const std::string& variant, const Document& input) {
  return Solver(find_engine(input.puzzle->name + "." + variant), input, settings()).solve().output;
}

testing::AssertionResult are_right(const Document& input, const Document& expected,
                                   const std::vector<std::string>& variants) {
  for (const std::string& variant : variants) {
    const Check check = check_output(input, expected, solve(variant, input), true);
    if (!check.passed()) return testing::AssertionFailure() << variant << ": " << check.report();
  }
  return testing::AssertionSuccess();
}

std::string fault_in(const std::string& puzzle, const std::any& body) {
  return refusal(ErrorKind::input, [&] { solve("ref", input_of(puzzle, body)); });
}

void on_every_target(const std::function<void()>& body) {
  for (const Simd simd : {Simd::baseline, Simd::sse4, Simd::avx2, Simd::avx512}) {
    if (simd > find_widest_simd()) break;
    SCOPED_TRACE(fmt::format("instruction set {}", static_cast<int>(simd)));
    widest_simd = simd;
    body();
  }
}

void for_seeds(std::uint32_t count, const std::function<void(Dice&)>& property) {
  for (std::uint32_t seed = 1; seed <= count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Dice dice(seed);
    property(dice);
  }
}

}  // namespace puzzler::test
