// Works out which slots each signal is the sum of, for only the gates that a register needs.
#pragma once

#include <atomic>

#include "puzzles/logic_sim/network.hpp"

namespace puzzler::logic_sim {

/// Nearly all of its time is in waiting for memory, so the threads each search back from their own
/// registers, and share what they find.
class Flattener {
 public:
  Flattener(const Input& input, std::size_t most_terms);

  /// The registers' rows, and then the kept gates', each after those that it reads.
  [[nodiscard]] std::size_t size() const { return slots_; }
  std::span<const std::uint32_t> operator[](std::size_t slot) const {
    return terms_of(rows_[slot]);
  }

  /// 0 for a register. A gate's is 1 more than the highest of the slots that it reads.
  [[nodiscard]] std::uint32_t level(std::size_t slot) const {
    return slot < registers_ ? 0 : gate_levels_[slot - registers_];
  }

 private:
  /// A sum's place in `terms_` times `room`, plus its length.
  using Sum = std::uint64_t;
  static constexpr Sum room = 2 * max_terms + 2;

  class Searcher;

  [[nodiscard]] std::span<const std::uint32_t> terms_of(Sum sum) const {
    return {&terms_[sum / room], sum % room};
  }

  std::size_t most_terms_;
  std::uint32_t registers_;
  /// A gate's two operands, and a mark, until it has its Sum.
  List<std::uint64_t> signals_;
  /// Each sum is in ascending order, and ends with a mark. Most of this is never touched.
  List<std::uint32_t> terms_;
  List<Sum> rows_;
  List<std::uint32_t> gate_levels_;
  alignas(64) std::atomic<std::size_t> terms_taken_;
  std::atomic<std::uint32_t> slots_;
};

}  // namespace puzzler::logic_sim
