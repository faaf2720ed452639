// The generator and the checks.
#include "puzzles/logic_sim/puzzle.hpp"

#include <atomic>
#include <bit>
#include <numeric>

#include "puzzler/puzzle.hpp"
#include "puzzles/logic_sim/reference.hpp"
#include "puzzles/shared/parallel.hpp"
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

/// Each sweep marks the gates whose operands are marked, on all threads, and with loads that do not
/// wait for each other. If all get marked there is no cycle. It gives up on a deep circuit.
bool is_shallow(const Input& input) {
  constexpr std::size_t piece = 1 << 16;
  const std::size_t registers = input.feeds.size();
  const std::size_t gates = input.left.size();
  List<std::uint8_t> marks(registers + gates, 0);
  std::fill_n(marks.begin(), registers, 1);
  const auto mark = [marks = marks.data()](std::size_t signal) {
    return std::atomic_ref(marks[signal]);
  };
  const auto is_marked = [mark](std::size_t signal) {
    return mark(signal).load(std::memory_order_relaxed);
  };

  // For each piece, how far into it the gates are that have no mark yet.
  List<std::uint16_t> waiting(gates);
  std::iota(waiting.begin(), waiting.end(), 0);
  std::vector<std::size_t> counts(ceil_div(gates, piece), piece);
  if (gates % piece != 0) counts.back() = gates % piece;

  std::size_t unmarked = gates;
  for (std::size_t work = 0, sweep = 0; unmarked > 0 && work < 12 * gates && sweep < 200; ++sweep) {
    for_each_index(counts.size(), [&, mark, is_marked](std::size_t i) {
      const std::span list(&waiting[i * piece], counts[i]);
      const std::int32_t* const left = &input.left[i * piece];
      const std::int32_t* const right = &input.right[i * piece];
      const std::size_t first = registers + i * piece;
      for (const std::uint16_t place : list) {
        mark(first + place)
            .store(is_marked(left[place]) & is_marked(right[place]), std::memory_order_relaxed);
      }
      std::size_t kept = 0;
      for (const std::uint16_t place : list) {
        list[kept] = place;
        kept += 1 - is_marked(first + place);
      }
      counts[i] = kept;
    });
    work += std::exchange(unmarked, std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
  }
  return unmarked == 0;
}

void validate(const Input& input) {
  if (input.start.values.size() != input.feeds.size()) {
    fail(ErrorKind::input, "start has {} bits, but feeds has {} items", input.start.values.size(),
         input.feeds.size());
  }
  const std::size_t signals = input.feeds.size() + input.left.size();
  for (const auto& [name, list] :
       {std::pair("gates", &input.left), {"gates", &input.right}, {"feeds", &input.feeds}}) {
    const auto is_signal = [values = list->data(), signals](std::size_t i) {
      return static_cast<std::size_t>(values[i]) < signals;
    };
    if (holds_for_all(list->size(), is_signal)) continue;
    std::size_t i = 0;
    while (is_signal(i)) ++i;
    fail(ErrorKind::input, "{}[{}] has the signal {}, but signals are from 0 to {}", name, i,
         (*list)[i], signals - 1);
  }
  if (!is_shallow(input)) plain::gates_in_order(input);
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
