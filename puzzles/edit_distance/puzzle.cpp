// The generator and the checks.
#include "puzzles/edit_distance/puzzle.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>

#include "puzzler/puzzle.hpp"
#include "puzzles/edit_distance/reference.hpp"
#include "puzzles/shared/draws.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/schedules.hpp"

namespace puzzler::edit_distance {
namespace {

/// A string as runs of the original and of added bytes, so that an edit moves no text. The runs
/// are kept in blocks, so that it moves few of them either.
class Rope {
 public:
  explicit Rope(std::span<const std::uint8_t> text) : size_(text.size()) {
    const std::size_t length = text.size() / 256 + 1;
    for (std::size_t at = 0; at < text.size(); at += length) {
      const Run run = text.subspan(at, std::min(length, text.size() - at));
      blocks_.push_back({run.size(), {run}});
    }
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Takes away the byte at `position` if it `erases`, and puts `byte`, if any, in front of it.
  void edit(std::uint64_t position, bool erases, std::optional<std::uint8_t> byte) {
    auto block = blocks_.begin();
    for (; position >= block->size; ++block) position -= block->size;
    auto run = block->runs.begin();
    for (; position >= run->size(); ++run) position -= run->size();

    const Run rest = run->subspan(position + (erases ? 1 : 0));
    const Run added = byte ? Run(&added_.emplace_back(*byte), 1) : Run();
    *run = run->first(position);
    block->runs.insert(run + 1, {added, rest});
    block->size += added.size() - (erases ? 1 : 0);
    size_ += added.size() - (erases ? 1 : 0);
  }

  [[nodiscard]] List<std::uint8_t> joined() const {
    List<std::uint8_t> text(size_);
    std::vector<std::uint64_t> starts{0};
    for (const Block& block : blocks_) starts.push_back(starts.back() + block.size);
    for_pieces(blocks_.size(), size_ < 1 << 20 ? SIZE_MAX : 1, [&](std::size_t i, std::size_t end) {
      std::uint8_t* to = text.data() + starts[i];
      for (; i < end; ++i) {
        for (const Run run : blocks_[i].runs) to = std::ranges::copy(run, to).out;
      }
    });
    return text;
  }

 private:
  using Run = std::span<const std::uint8_t>;
  struct Block {
    std::uint64_t size;
    std::vector<Run> runs;
  };

  std::uint64_t size_;
  std::vector<Block> blocks_;
  std::deque<std::uint8_t> added_;
};

Input generate(std::uint32_t n, Random& random) {
  require_memory(n, 3, fmt::format("edit_distance at n = {}", n));
  List<std::uint8_t> a(n);
  draw_in_pieces(random, n, 1, [&](std::size_t at, std::size_t end, Random& own) {
    std::array<std::uint32_t, 2048> draws{};
    for (; at < end; at += draws.size()) {
      const std::span part(draws.data(), std::min(draws.size(), end - at));
      own.fill(part);
      std::ranges::transform(part, &a[at], [](std::uint32_t draw) { return draw % 256; });
    }
  });

  const auto draw_byte = [&] { return static_cast<std::uint8_t>(random.next()); };
  Rope b(a);
  for (auto edits = static_cast<std::uint32_t>(std::sqrt(n)); edits > 0; --edits) {
    const std::uint64_t wanted = random.next() % 10;
    const std::uint64_t at = random.next() % (std::max<std::uint64_t>(b.size(), 2) - 1);
    const std::uint64_t length = std::min(wanted, b.size() - at);
    const std::uint32_t action = random.next() % 3;
    for (std::uint64_t i = 0; i < length; ++i) {
      if (action == 0) b.edit(at + i, false, draw_byte());
      if (action == 1) b.edit(at, true, std::nullopt);
      if (action == 2) b.edit(at + i, true, draw_byte());
    }
  }
  List<std::uint8_t> edited = b.joined();
  return {std::move(a), std::move(edited)};
}

const Puzzle<Input, Output> puzzle({
    .name = "edit_distance",
    .summary = "the Levenshtein distance between two byte strings",
    .year = 2017,
    .generate = generate,
    .reference = plain::solve,
    .reference_seconds =
        [](const Input& input) { return 1.2e-9 * input.a.size() * input.b.size(); },
    .schedule = schedule::quadratic,
});

}  // namespace
}  // namespace puzzler::edit_distance
