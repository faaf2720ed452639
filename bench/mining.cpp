// mining's engines in hash rounds a second, so that luck drops out. Each returns the earliest try
// that succeeds, so the nonce tells how many tries it made; any that it made beyond that one are
// not counted.
#include "bench/harness.hpp"
#include "core/text.hpp"
#include "puzzles/mining/puzzle.hpp"

namespace puzzler::bench {
namespace {

constexpr std::uint64_t inverse_step = 0xF1DE83E19937733D;
static_assert(inverse_step * mining::nonce_step == 1);

/// Tries ever larger sizes, until a search lasts a second.
void measure_rate(std::string_view variant) {
  for (std::uint32_t n = 1000;; n += n / 4) {
    const Document input = generate_input(find_puzzle("mining"), n, 1);
    Solver solver(*engine_variant(*input.puzzle, variant), input);
    const Solution solution = solver.solve();
    require_agreement(input, solution.output, solution.output);
    // The first solves may include some compiling.
    if (solution.seconds < 1 || n < 2000) continue;
    const std::uint64_t tries =
        std::any_cast<mining::Output>(solution.output.body).nonce * inverse_step + 1;
    const std::uint32_t rounds = std::any_cast<mining::Input>(input.body).rounds;
    fmt::print("mining.{:<6} {:.3g} rounds/s: {} tries of {} rounds in {} on {}\n", variant,
               static_cast<double>(tries) * rounds / solution.seconds, tries, rounds,
               format_seconds(solution.seconds), solver.placement().device());
    return;
  }
}

}  // namespace
}  // namespace puzzler::bench

int main() {
  return puzzler::bench::run([] {
    for (const char* variant : {"ref", "tbb", "opencl"}) puzzler::bench::measure_rate(variant);
  });
}
