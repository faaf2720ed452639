// The generator and the checks.
#include "puzzles/hold_time/puzzle.hpp"

#include <tbb/task_group.h>

#include <algorithm>
#include <cmath>

#include "puzzler/puzzle.hpp"
#include "puzzles/hold_time/reference.hpp"
#include "puzzles/shared/draws.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/schedules.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::hold_time {
namespace {

/// Draws elements `first` to `end`, whose items begin at `item`.
void draw_elements(Input& input, std::uint64_t first, std::uint64_t end, std::uint64_t item,
                   Random random) {
  Lists& elements = input.elements;
  const std::uint64_t count = elements.size();
  const auto offset = [&](double share) {
    const std::uint32_t low = random.next();
    const double real = std::min(unit_from(low, random.next()), 1 - 0x1p-53);
    return static_cast<std::int64_t>(real * share * static_cast<double>(count));
  };
  for (std::uint64_t i = first; i < end; ++i) {
    elements.items[item++] = 1 + random.next() % 4;
    if (i < input.registers) {
      elements.items[item++] = input.registers + offset(0.25);
    } else {
      for (std::uint32_t sources = 1 + random.next() % 3; sources > 0; --sources) {
        const std::uint64_t source = std::min(i + 1 + offset(0.15), count + input.registers - 1);
        elements.items[item++] = source < count ? source : source - count;
      }
    }
    elements.offsets[i + 1] = item;
  }
}

/// Moves `random` past that many gates, and returns how many items they have. A gate takes a pair
/// of draws for each item, and its first pair says how many it has.
#ifdef __x86_64__
[[gnu::target_clones("avx2", "default")]]
#endif
std::uint64_t
pass_gates(std::uint64_t gates, Random& random) {
  std::array<std::uint32_t, 4096> draws{};
  std::array<std::uint32_t, draws.size() / 2> lengths{};
  std::uint64_t items = 0;
  while (gates > 0) {
    // Each gate has at least two items, so none of these is drawn too soon.
    const std::size_t pairs = std::min<std::uint64_t>(lengths.size(), 2 * gates);
    random.fill({draws.data(), 2 * pairs});
    // Dividing every pair vectorises, so the walk waits only for a load and an addition.
    for (std::size_t i = 0; i < pairs; ++i) lengths[i] = 2 + draws[2 * i + 1] % 3;
    std::size_t at = 0;
    for (; at < pairs; --gates) at += lengths[at];
    random.skip(2 * (at - pairs));
    items += at;
  }
  return items;
}

/// A gate's share of the stream depends on its draws, so one thread runs ahead to find where each
/// piece begins, and the others fill the pieces in.
Input generate(std::uint32_t n, Random& random) {
  const auto registers = std::max(8U, static_cast<std::uint32_t>(2 + std::pow(n, 0.8)));
  const std::uint64_t count = std::uint64_t{registers} + std::max(8U, n);
  require_memory(count, 24, fmt::format("hold_time at n = {}", n));
  Input input{registers, {List<std::uint64_t>(count + 1), List<std::uint32_t>(4 * count)}};
  input.elements.offsets[0] = 0;

  constexpr std::uint64_t piece = 1 << 17;
  tbb::task_group pieces;
  std::uint64_t item = 0;
  for (std::uint64_t first = 0; first < count;) {
    const std::uint64_t end = std::min(first + piece, first < registers ? registers : count);
    pieces.run([=, &input] { draw_elements(input, first, end, item, random); });
    if (first < registers) random.skip(3 * (end - first));
    item += first < registers ? 2 * (end - first) : pass_gates(end - first, random);
    first = end;
  }
  pieces.wait();
  input.elements.items.resize(item);
  return input;
}

/// Whether the elements are well formed, and the gates that feed a gate all come after it, or else
/// all before. Then there can be no cycle.
template <bool IsFedFromAfter>
bool is_ordered(const Input& input) {
  const auto count = static_cast<std::uint32_t>(input.elements.size());
  const std::uint64_t* const offsets = input.elements.offsets.data();
  const std::uint32_t* const items = input.elements.items.data();
  // Whether none of the elements is empty, and each may be fed by any of their items from `skip`
  // on.
  const auto allows = [=, registers = input.registers](std::uint32_t first, std::uint32_t end,
                                                       std::uint32_t skip) {
    const std::uint32_t first_barred = IsFedFromAfter ? registers : std::max(registers, first);
    const std::uint32_t barred =
        end <= registers ? 0 : (IsFedFromAfter ? end : count) - first_barred;
    std::uint64_t lengths_less_one = 0;
    for (std::size_t i = first; i < end; ++i) lengths_less_one |= offsets[i + 1] - offsets[i] - 1;
    std::uint32_t faults = lengths_less_one >> 63;
    for (std::uint64_t at = offsets[first] + skip; at < offsets[end]; ++at)
      faults |= (items[at] >= count ? 1 : 0) | (items[at] - first_barred < barred ? 1 : 0);
    return faults == 0;
  };
  // A block's items are tested together, which vectorises. That takes its delays for sources, so
  // only its elements' own tests can fail it.
  constexpr std::uint32_t block = 128;
  const auto test = [=](std::size_t number) {
    const std::uint32_t first = number * block;
    const std::uint32_t end = first + std::min(block, count - first);
    if (allows(first, end, 0)) return true;
    for (std::uint32_t i = first; i < end; ++i) {
      if (!allows(i, i + 1, 1)) return false;
    }
    return true;
  };
  return holds_for_all(ceil_div(count, block), test, 512);
}

void validate(const Input& input) {
  const std::size_t count = input.elements.size();
  if (input.registers > count) {
    fail(ErrorKind::input, "registers is {}, but there are only {} elements", input.registers,
         count);
  }
  if (is_ordered<true>(input) || is_ordered<false>(input)) return;
  for (std::size_t i = 0; i < count; ++i) {
    if (input.elements[i].empty()) {
      fail(ErrorKind::input, "elements[{}] is empty, but must begin with a delay", i);
    }
    for (const std::uint32_t source : input.elements[i].subspan(1)) {
      if (source < count) continue;
      fail(ErrorKind::input, "elements[{}] has the source {}, but there are only {} elements", i,
           source, count);
    }
  }
  plain::visit_in_order(input, [](std::uint32_t /*gate*/) {});
}

/// In a student's starter the search is inlined, and is a third faster. It must earn no marks so.
[[gnu::flatten]] Output solve_plainly(const Input& input) { return plain::solve(input); }

const Puzzle<Input, Output> puzzle({
    .name = "hold_time",
    .summary = "the quickest register-to-register path through a circuit",
    .year = 2017,
    .generate = generate,
    .validate = validate,
    .reference = solve_plainly,
    .reference_seconds = [](const Input& input) { return 1e-8 * input.elements.items.size(); },
    .schedule = schedule::quadratic,
});

}  // namespace
}  // namespace puzzler::hold_time
