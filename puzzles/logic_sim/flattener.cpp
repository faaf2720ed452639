#include "puzzles/logic_sim/flattener.hpp"

#include <tbb/task_arena.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "puzzles/shared/parallel.hpp"

namespace puzzler::logic_sim {
namespace {

/// Marks in a gate's word, above each of its operands: it has no sum yet; a thread is making that.
constexpr std::uint64_t unknown = std::uint64_t{1} << 63;
constexpr std::uint64_t claimed = std::uint64_t{1} << 31;
constexpr std::uint32_t end_mark = UINT32_MAX;

/// A thread takes room for this many terms at a time.
constexpr std::size_t page = 4096;
constexpr std::size_t registers_per_task = 512;
/// Deeper than this, the threads would probably all be following one chain, and getting in each
/// other's way.
constexpr std::size_t deepest_shared = 1024;

}  // namespace

/// One thread's depth-first search.
class alignas(128) Flattener::Searcher {
 public:
  explicit Searcher(Flattener& whole) : whole_(whole) {}

  /// Gives the signal its sum, unless that means going deeper than `deepest`.
  bool settle(std::uint32_t signal, std::size_t deepest) {
    stack_.assign(1, signal);
    while (!stack_.empty() && stack_.size() <= deepest) {
      const std::atomic_ref gate(whole_.signals_[stack_.back()]);
      std::uint64_t word = gate.load(std::memory_order_acquire);
      if (word < unknown) {
        stack_.pop_back();
        continue;
      }
      const std::uint32_t left = (word ^ unknown) >> 32;
      const std::uint32_t right = word % claimed;
      const Sum first = read(left);
      const Sum second = read(right);
      if ((first | second) >= unknown) {
        stack_.push_back(first >= unknown ? left : right);
      } else if (word &= ~claimed; gate.compare_exchange_strong(word, word | claimed)) {
        gate.store(add(first, second), std::memory_order_release);
        stack_.pop_back();
      } else {
        std::this_thread::yield();
      }
    }
    return stack_.empty();
  }

 private:
  [[nodiscard]] Sum read(std::uint32_t signal) const {
    const Sum sum = std::atomic_ref(whole_.signals_[signal]).load(std::memory_order_acquire);
    __builtin_prefetch(whole_.terms_.data() + (sum < unknown ? sum / room : 0));
    return sum;
  }

  /// Ends the sum that has been written at `used_`.
  Sum keep(std::size_t count) {
    whole_.terms_[used_ + count] = end_mark;
    return std::exchange(used_, used_ + count + 1) * room + count;
  }

  Sum add(Sum first, Sum second) {
    if (used_ + room + 2 > page_end_) {
      used_ = whole_.terms_taken_.fetch_add(page);
      page_end_ = used_ + page;
    }
    std::uint32_t* const terms = whole_.terms_.data();
    std::uint32_t* const sum = terms + used_;
    std::size_t count = 0;
    // A merge without branches, in which a slot that is in both cancels.
    for (const std::uint32_t *a = terms + first / room, *b = terms + second / room;
         (*a & *b) != end_mark;) {
      const std::uint32_t x = *a;
      const std::uint32_t y = *b;
      sum[count] = std::min(x, y);
      count += x != y ? 1 : 0;
      a += x <= y ? 1 : 0;
      b += y <= x ? 1 : 0;
    }
    if (count <= whole_.most_terms_) return keep(count);

    const std::uint32_t slot = whole_.slots_++;
    std::uint32_t highest = 0;
    for (const std::uint32_t term : std::span(sum, count))
      highest = std::max(highest, whole_.level(term));
    whole_.gate_levels_[slot - whole_.registers_] = highest + 1;
    whole_.rows_[slot] = keep(count);
    terms[used_] = slot;
    return keep(1);
  }

  Flattener& whole_;
  List<std::uint32_t> stack_;
  std::size_t used_ = 0;
  std::size_t page_end_ = 0;
};

Flattener::Flattener(const Input& input, std::size_t most_terms)
    : most_terms_(most_terms),
      registers_(input.feeds.size()),
      signals_(registers_ + input.left.size()),
      rows_(signals_.size()),
      gate_levels_(input.left.size()),
      terms_taken_(2 * std::size_t{registers_}),
      slots_(registers_) {
  const std::size_t most_for_gates = (2 * most_terms + 3) * input.left.size();
  const std::size_t threads = tbb::this_task_arena::max_concurrency();
  std::vector<Searcher> searchers(threads, Searcher(*this));
  terms_.resize(terms_taken_ + (most_for_gates / (page - room - 2) + threads + 1) * page);

  for_pieces(signals_.size(), 1 << 16, [&](std::size_t i, std::size_t end) {
    for (; i < std::min<std::size_t>(end, registers_); ++i) {
      terms_[2 * i] = i;
      terms_[2 * i + 1] = end_mark;
      signals_[i] = 2 * i * room + 1;
    }
    for (; i < end; ++i) {
      const std::uint64_t left = input.left[i - registers_];
      signals_[i] = unknown | left << 32 | input.right[i - registers_];
    }
  });

  std::atomic<bool> is_deep = false;
  for_pieces(registers_, registers_per_task, [&](std::size_t i, std::size_t end) {
    Searcher& searcher = searchers[std::max(0, tbb::this_task_arena::current_thread_index())];
    for (; i < end && !is_deep; ++i) {
      if (!searcher.settle(input.feeds[i], deepest_shared)) is_deep = true;
    }
  });
  if (is_deep) {
    for (const std::int32_t feed : input.feeds) searchers[0].settle(feed, SIZE_MAX);
  }
  for_pieces(registers_, 1 << 16, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) rows_[i] = signals_[input.feeds[i]];
  });
}

}  // namespace puzzler::logic_sim
