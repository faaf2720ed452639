// mining's engines in hash rounds a second, so that luck drops out. Each returns the earliest try
// that succeeds, so the nonce tells how many tries it made; any that it made beyond that one are
// not counted.
#include "base/text.hpp"
#include "bench/harness.hpp"
#include "puzzles/mining/puzzle.hpp"

namespace puzzler::bench {
namespace {

/// Tries ever larger sizes, until a search lasts a second.
void measure_rate(std::string_view variant) {
  for (std::uint32_t n = 1000;; n += n / 4) {
    const Document input = generate_input(find_puzzle("mining"), n, 1);
    Solver solver = solver_for(variant, input);
    const Solution solution = solver.solve();
    require_agreement(input, solution.output, solution.output);
    // The first solves may include some compiling.
    if (solution.seconds < 1 || n < 2000) continue;
    const std::uint64_t tries =
        mining::tries_to_reach(std::any_cast<mining::Output>(solution.output.body).nonce);
    const std::uint32_t rounds = std::any_cast<mining::Input>(input.body).rounds;
    print_row({fmt::format("`.{}`", variant),
               fmt::format("{:.3g}", static_cast<double>(tries) * rounds / solution.seconds)});
    return;
  }
}

}  // namespace
}  // namespace puzzler::bench

int main() {
  return puzzler::bench::run([] {
    puzzler::bench::print_head({"Engine", "Rounds a second"}, 1);
    for (const char* variant : {"ref", "tbb", "opencl"}) puzzler::bench::measure_rate(variant);
  });
}
