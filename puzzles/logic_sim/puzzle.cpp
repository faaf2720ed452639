// The generator and the checks.
#include "puzzles/logic_sim/puzzle.hpp"

#include <bit>
#include <numeric>

#include "puzzler/puzzle.hpp"
#include "puzzles/logic_sim/reference.hpp"
#include "puzzles/shared/schedules.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::logic_sim {
namespace {

/// The numbers from 0, from which the k-th that is left can be taken in logarithmic time.
class Waiting {
 public:
  explicit Waiting(std::uint64_t count)
      : words_(std::bit_ceil(ceil_div(count, 64)), UINT64_MAX), lower_halves_(words_.size()) {
    for (std::size_t node = 1; node < words_.size(); ++node)
      lower_halves_[node] = 32 * words_.size() / std::bit_floor(node);
  }

  std::uint32_t take(std::uint32_t k) {
    std::size_t node = 1;
    while (node < words_.size()) {
      const std::uint32_t upper = k >= lower_halves_[node] ? 1 : 0;
      k -= upper * lower_halves_[node];
      lower_halves_[node] -= 1 - upper;
      node = 2 * node + upper;
    }
    const std::size_t word = node - words_.size();
    std::uint64_t bits = words_[word];
    for (; k > 0; --k) bits &= bits - 1;
    words_[word] ^= bits & -bits;
    return 64 * word + std::countr_zero(bits);
  }

 private:
  List<std::uint64_t> words_;
  /// A binary tree over the words: how many are left under each node's first child.
  List<std::uint32_t> lower_halves_;
};

Input generate(std::uint32_t n, Random& random) {
  if (n > INT32_MAX / 9) {
    fail(ErrorKind::usage,
         "logic_sim at n = {} would not fit its 9n signals in their fields: the largest n is {}", n,
         INT32_MAX / 9);
  }
  require_memory(n, 112, fmt::format("logic_sim at n = {}", n));
  const std::uint32_t gates = 8 * n;
  Input input{List<std::int32_t>(gates),
              List<std::int32_t>(gates),
              List<std::int32_t>(n),
              {List<std::uint8_t>(n)},
              n};
  List<std::int32_t> ready(n + gates);
  std::iota(ready.begin(), ready.begin() + n, 0);
  Waiting waiting(gates);
  for (std::uint32_t done = 0; done < gates; ++done) {
    const std::uint32_t gate = waiting.take(random.next() % (gates - done));
    input.left[gate] = ready[random.next() % (n + done)];
    input.right[gate] = ready[random.next() % (n + done)];
    ready[n + done] = static_cast<std::int32_t>(n + gate);
  }
  for (std::int32_t& feed : input.feeds) feed = ready[random.next() % ready.size()];
  for (std::uint8_t& bit : input.start.values) bit = random.next() % 2;
  return input;
}

void validate(const Input& input) {
  if (input.start.values.size() != input.feeds.size()) {
    fail(ErrorKind::input, "start has {} bits, but feeds has {} items", input.start.values.size(),
         input.feeds.size());
  }
  const std::size_t signals = input.feeds.size() + input.left.size();
  for (const auto& [name, list] :
       {std::pair("gates", &input.left), {"gates", &input.right}, {"feeds", &input.feeds}}) {
    for (std::size_t i = 0; i < list->size(); ++i) {
      if (const std::int32_t signal = (*list)[i];
          signal < 0 || static_cast<std::size_t>(signal) >= signals) {
        fail(ErrorKind::input, "{}[{}] has the signal {}, but signals are from 0 to {}", name, i,
             signal, signals - 1);
      }
    }
  }
  plain::gates_in_order(input);
}

const Puzzle<Input, Output> puzzle({
    .name = "logic_sim",
    .summary = "clock a circuit of registers and XOR gates",
    .year = 2016,
    .generate = generate,
    .validate = validate,
    .reference = plain::solve,
    .reference_seconds =
        [](const Input& input) {
          return 2e-9 * (input.left.size() + input.feeds.size()) * (input.ticks + 10.0);
        },
    .check_shape =
        [](const Input& input, const Output& output, Check& check) {
          check.length("final", input.feeds.size(), output.final.values.size());
        },
    .schedule = schedule::of_2016(1.5),
});

}  // namespace
}  // namespace puzzler::logic_sim
