// Each `.tbb` engine over its reference, at a size where that takes some seconds.
#include "bench/harness.hpp"

namespace puzzler::bench {
namespace {

const std::map<std::string, std::uint32_t> sizes{
    {"heat_world", 1200},        {"hold_time", 20000000}, {"integral", 900},    {"ising", 480},
    {"ising_spin", 420},         {"julia", 12000},        {"logic_sim", 15000}, {"mining", 3000},
    {"random_projection", 4000}, {"random_walk", 11000},  {"rank", 2000000},
};

void compare_all() {
  print_head({"Puzzle", "n", "`.tbb` over `.ref`"}, 1);
  for (const auto& [puzzle, n] : sizes) {
    const Document input = generate_input(find_puzzle(puzzle), n, 1);
    const Solution plain = solver_for("ref", input).solve();
    const Timed fast = time_engine("tbb", input, 3);
    require_agreement(input, plain.output, fast.output);
    print_row({puzzle, count_cell(n), ratio_cell(plain.seconds / fast.seconds)});
  }
}

}  // namespace
}  // namespace puzzler::bench

int main() { return puzzler::bench::run(puzzler::bench::compare_all); }
