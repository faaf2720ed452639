// The generator and the checks.
#include "puzzles/edit_distance/puzzle.hpp"

#include <algorithm>
#include <cmath>

#include "puzzler/puzzle.hpp"
#include "puzzles/edit_distance/reference.hpp"
#include "puzzles/shared/schedules.hpp"

namespace puzzler::edit_distance {
namespace {

/// A string in pieces, so that an edit moves only one of them.
class Rope {
 public:
  explicit Rope(const List<std::uint8_t>& text) : size_(text.size()) {
    const auto length = static_cast<std::size_t>(16 * std::sqrt(text.size())) + 1;
    for (std::size_t at = 0; at < text.size(); at += length) {
      pieces_.emplace_back(&text[at], text.data() + std::min(text.size(), at + length));
    }
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// These three need a byte to be at `position`.
  void insert(std::uint64_t position, std::uint8_t byte) {
    Piece& piece = locate(position);
    piece.insert(piece.begin() + static_cast<std::ptrdiff_t>(position), byte);
    ++size_;
  }

  std::uint8_t& operator[](std::uint64_t position) {
    Piece& piece = locate(position);
    return piece[position];
  }

  void erase(std::uint64_t position) {
    Piece& piece = locate(position);
    piece.erase(piece.begin() + static_cast<std::ptrdiff_t>(position));
    --size_;
  }

  [[nodiscard]] List<std::uint8_t> joined() const {
    List<std::uint8_t> text(size_);
    auto end = text.begin();
    for (const Piece& piece : pieces_) end = std::copy(piece.begin(), piece.end(), end);
    return text;
  }

 private:
  using Piece = std::vector<std::uint8_t>;

  /// Also makes `position` relative to the piece.
  Piece& locate(std::uint64_t& position) {
    auto piece = pieces_.begin();
    for (; position >= piece->size(); ++piece) position -= piece->size();
    return *piece;
  }

  std::uint64_t size_;
  std::vector<Piece> pieces_;
};

Input generate(std::uint32_t n, Random& random) {
  require_memory(n, 4, fmt::format("edit_distance at n = {}", n));
  const auto draw_byte = [&] { return static_cast<std::uint8_t>(random.next()); };
  List<std::uint8_t> a(n);
  std::generate(a.begin(), a.end(), draw_byte);

  Rope b(a);
  for (auto edits = static_cast<std::uint32_t>(std::sqrt(n)); edits > 0; --edits) {
    const std::uint64_t wanted = random.next() % 10;
    const std::uint64_t at = random.next() % (std::max<std::uint64_t>(b.size(), 2) - 1);
    const std::uint64_t length = std::min(wanted, b.size() - at);
    const std::uint32_t action = random.next() % 3;
    for (std::uint64_t i = 0; i < length; ++i) {
      if (action == 0) b.insert(at + i, draw_byte());
      if (action == 1) b.erase(at);
      if (action == 2) b[at + i] = draw_byte();
    }
  }
  return {std::move(a), b.joined()};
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
