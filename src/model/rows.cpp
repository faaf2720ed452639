// Where a row begins depends on every row before it. So each thread guesses a beginning in its own
// piece and walks on from there. A wrong guess usually falls into step within a few rows, and one
// thread then has only to confirm that the true walk meets it. If not, that thread walks the piece.
#include "model/rows.hpp"

#include <tbb/parallel_for.h>

#include "base/numbers.hpp"
#include "model/byte_order.hpp"

namespace puzzler {
namespace {

/// Returns the first of the new items.
template <class T>
T* lengthen(List<T>& list, std::size_t count) {
  list.resize(list.size() + count);
  return list.data() + list.size() - count;
}

/// The word at which a row begins, and the number of rows before it.
struct RowMark {
  std::size_t at = 0;
  std::uint64_t rows = 0;
};

struct GuessedWalk {
  std::size_t from = SIZE_MAX;
  RowMark to{};
};

class RowWindow {
 public:
  RowWindow(std::span<const std::byte> bytes, const Columns& columns)
      : bytes_(bytes.data()), words_(bytes.size() / 4), width_(columns.size()) {
    for (std::size_t i = 0; i < width_; ++i) {
      if (Lists* const* lists = std::get_if<Lists*>(&columns[i].values)) {
        lists_ = *lists;
        list_column_ = i;
      }
    }
  }

  [[nodiscard]] RowMark walk(RowMark mark, std::size_t until, std::uint64_t most) const {
    for (; mark.at < until && mark.rows < most; ++mark.rows) {
      const std::size_t end = end_of(mark.at);
      if (end > words_) break;
      mark.at = end;
    }
    return mark;
  }

  /// Takes the first word from which several short rows follow.
  [[nodiscard]] GuessedWalk guess(std::size_t first, std::size_t until) const {
    constexpr std::size_t tries = 256;
    constexpr std::size_t short_row = 4096;
    constexpr int convincing = 16;
    for (std::size_t start = first; start < first + tries; ++start) {
      std::size_t at = start;
      for (int rows = 1; end_of(at) <= std::min(words_, at + short_row); ++rows) {
        at = end_of(at);
        if (rows == convincing) return {at, walk({at, 0}, until, UINT64_MAX)};
      }
    }
    return {};
  }

  /// Lengthens the columns by the rows before `end`.
  void make_room(const Columns& columns, RowMark end) {
    for (const Column& column : columns) {
      places_.push_back(std::visit(
          [&]<class Values>(Values* values) -> void* {
            if constexpr (std::is_same_v<Values, Lists>) {
              first_item_ = values->items.size();
              values->items.resize(first_item_ + items_before(end));
              return lengthen(values->offsets, end.rows);
            } else {
              return lengthen(*values, end.rows);
            }
          },
          column.values));
    }
  }

  void copy(RowMark from, RowMark to) const {
    // With a constant width, the loop over the columns disappears.
    if (width_ == 1 && lists_ != nullptr) return copy_rows(from, to, 1, 0);
    copy_rows(from, to, width_, list_column_);
  }

 private:
  [[gnu::always_inline]] void copy_rows(RowMark from, RowMark to, std::size_t width,
                                        std::size_t list_column) const {
    constexpr std::uint32_t few = 4;
    std::uint32_t* const items = lists_ == nullptr ? nullptr : lists_->items.data();
    std::uint64_t item = first_item_ + items_before(from);
    const std::uint64_t end_item = first_item_ + items_before(to);
    for (std::size_t at = from.at, row = from.rows; row < to.rows; ++row) {
      for (std::size_t column = 0; column < width; ++column) {
        const std::uint32_t value = word(at++);
        if (column != list_column) {
          static_cast<std::uint32_t*>(places_[column])[row] = value;
          continue;
        }
        // Copying a few too many costs less than mispredicting the length of a short list.
        if (value <= few && item + few <= end_item) {
          for (std::uint32_t i = 0; i < few; ++i) items[item + i] = word(at + i);
        } else {
          for (std::uint32_t i = 0; i < value; ++i) items[item + i] = word(at + i);
        }
        at += value;
        item += value;
        static_cast<std::uint64_t*>(places_[column])[row] = item;
      }
    }
  }

  [[nodiscard]] std::uint32_t word(std::size_t at) const {
    std::uint32_t value = 0;
    copy_swapped<4>(reinterpret_cast<std::byte*>(&value), bytes_ + 4 * at, 1);
    return value;
  }

  /// This is past the window if the row is not whole.
  [[nodiscard]] std::size_t end_of(std::size_t at) const {
    const bool has_count = lists_ != nullptr && at + list_column_ < words_;
    return at + width_ + (has_count ? word(at + list_column_) : 0);
  }

  [[nodiscard]] std::uint64_t items_before(RowMark mark) const {
    return mark.at - mark.rows * width_;
  }

  const std::byte* bytes_;
  std::size_t words_;
  std::size_t width_;
  Lists* lists_ = nullptr;
  std::size_t list_column_ = SIZE_MAX;
  std::vector<void*> places_;
  std::uint64_t first_item_ = 0;
};

}  // namespace

TakenRows take_rows(std::span<const std::byte> bytes, std::uint64_t most, const Columns& columns) {
  RowWindow window(bytes, columns);
  // A multiple of the width, so that the guess is right for rows of fixed length.
  const std::size_t piece = divide_up(piece_bytes / 4, columns.size()) * columns.size();
  const std::size_t pieces = divide_up(bytes.size() / 4, piece);
  const auto each_piece = [&](const auto& body) {
    tbb::parallel_for(std::size_t{0}, pieces, body, tbb::static_partitioner());
  };

  std::vector<GuessedWalk> guesses(pieces);
  each_piece([&](std::size_t i) { guesses[i] = window.guess(i * piece, (i + 1) * piece); });
  std::vector<RowMark> marks(pieces + 1);
  for (std::size_t i = 0; i < pieces; ++i) {
    const GuessedWalk& guess = guesses[i];
    RowMark mark = window.walk(marks[i], std::min(guess.from, (i + 1) * piece), most);
    if (mark.at == guess.from && mark.rows + guess.to.rows <= most)
      mark = {guess.to.at, mark.rows + guess.to.rows};
    marks[i + 1] = window.walk(mark, (i + 1) * piece, most);
  }

  window.make_room(columns, marks.back());
  each_piece([&](std::size_t i) { window.copy(marks[i], marks[i + 1]); });
  return {marks.back().rows, 4 * marks.back().at};
}

}  // namespace puzzler
