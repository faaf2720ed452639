#include "model/wire_reader.hpp"

#include <fcntl.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "base/numbers.hpp"
#include "host/host_memory.hpp"
#include "host/pages.hpp"
#include "model/byte_order.hpp"
#include "model/rows.hpp"
#include "puzzler/error.hpp"

namespace puzzler {
namespace {

/// Growing a list copies it, and room that is never touched costs no memory. But a count from a
/// pipe may be false, so room is made only while there is plenty. The pages are fetched for as many
/// items as are `sure`.
template <class T>
void make_room(List<T>& list, std::uint64_t at_most, std::uint64_t sure = 0) {
  if (!has_untouched_room(saturating_product(at_most, sizeof(T))) && sure == 0) return;
  try {
    list.reserve(list.size() + at_most);
  } catch (const Error&) {
    return;  // Reading on will tell whether it is needed.
  }
  if (sure > 0) touch_pages(std::as_writable_bytes(std::span(list.data() + list.size(), sure)));
}

}  // namespace

WireReader::WireReader(File& file)
    : file_(file),
      file_bytes_(file.bytes_left()),
      origin_(file_bytes_ ? file.position() : 0),
      buffer_(piece_bytes) {
  // A pipe's usual 64 KiB would have its two ends take turns.
  if (!file_bytes_) fcntl(file.descriptor(), F_SETPIPE_SZ, 1 << 20);
}

template <std::size_t width>
void WireReader::fetch(std::span<std::byte> into) {
  const auto fetch_piece = [&](std::size_t start) {
    const std::span part = into.subspan(start, std::min(piece_bytes, into.size() - start));
    if (file_.read_at(origin_ + fetched_ + start, part) < part.size())
      fail(ErrorKind::input, "{} shrank while it was being read", file_.name());
    if constexpr (width > 1) copy_swapped<width>(part.data(), part.data(), part.size() / width);
  };
  if (into.size() <= piece_bytes) {
    fetch_piece(0);
  } else {
    tbb::parallel_for(std::size_t{0}, into.size(), piece_bytes, fetch_piece,
                      tbb::static_partitioner());
  }
  fetched_ += into.size();
}

bool WireReader::fill(std::size_t bytes) {
  if (end_ - begin_ >= bytes) return true;
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  while (end_ < bytes) {
    const std::span room = std::span(buffer_).subspan(end_);
    std::size_t count = 0;
    if (file_bytes_) {
      count = std::min<std::uint64_t>(room.size(), *file_bytes_ - fetched_);
      fetch<1>(room.first(count));
    } else {
      count = file_.read_some(room);
      fetched_ += count;
    }
    if (count == 0) return false;
    end_ += count;
  }
  return true;
}

void WireReader::ends_early() const {
  fail(ErrorKind::input, "{} is truncated: it ends after {} bytes, inside the field '{}'",
       file_.name(), fetched_, field_);
}

bool WireReader::at_end() { return !fill(1); }

template <class T>
T WireReader::number() {
  if (!fill(sizeof(T))) ends_early();
  T value{};
  copy_swapped<sizeof(T)>(reinterpret_cast<std::byte*>(&value), &buffer_[begin_], 1);
  begin_ += sizeof(T);
  return value;
}

template <class T>
void WireReader::append(List<T>& list, std::uint64_t count) {
  if (file_bytes_) {
    if (position() + count * sizeof(T) > *file_bytes_) {
      fail(ErrorKind::input,
           "{} is truncated or damaged: the field '{}' claims {} bytes, but only {} remain",
           file_.name(), field_, count * sizeof(T),
           *file_bytes_ - std::min(*file_bytes_, position()));
    }
    if (count * sizeof(T) > buffer_.size()) {
      fetched_ = position();
      begin_ = end_ = 0;
      list.resize(list.size() + count);
      return fetch<sizeof(T)>(std::as_writable_bytes(std::span(list).last(count)));
    }
  }
  if (list.empty()) make_room(list, count);
  while (count > 0) {
    if (!fill(sizeof(T))) ends_early();
    const std::size_t arrived = std::min<std::uint64_t>(count, (end_ - begin_) / sizeof(T));
    list.resize(list.size() + arrived);
    copy_swapped<sizeof(T)>(reinterpret_cast<std::byte*>(&list[list.size() - arrived]),
                            &buffer_[begin_], arrived);
    begin_ += arrived * sizeof(T);
    count -= arrived;
  }
}

template <class T>
void WireReader::read_value(T* value) {
  *value = number<T>();
}

template <class T>
void WireReader::read_value(List<T>* list) {
  append(*list, number<std::uint32_t>());
}

void WireReader::read_value(Bits* bits) {
  const auto count = number<std::uint32_t>();
  List<std::uint8_t> packed;
  append(packed, divide_up(count, 8));
  bits->values.resize(count);
  for (std::size_t i = 0; i < count; ++i) bits->values[i] = (packed[i / 8] >> (i % 8)) & 1;
}

template <class T>
void WireReader::read_item(List<T>* column) {
  column->push_back(number<T>());
}

void WireReader::read_item(Lists* lists) {
  append(lists->items, number<std::uint32_t>());
  lists->end_list();
}

void WireReader::read_value(Lists* lists) { read_value(Columns{{field_, lists}}); }

void WireReader::read_row(const Columns& columns) {
  for (const Column& column : columns) {
    std::visit([this](auto* values) { read_item(values); }, column.values);
  }
}

void WireReader::reserve_rows(const Columns& columns, std::uint64_t rows, double words_each) {
  const auto likely = static_cast<std::uint64_t>(static_cast<double>(rows) * words_each);
  // A pipe's length is not known, so the later rows are taken to be a little longer than the first.
  const std::uint64_t words = file_bytes_ ? (*file_bytes_ - position()) / 4 : likely + rows;
  rows = std::min(rows, words / columns.size());
  const std::uint64_t items = words - rows * columns.size();
  const std::uint64_t sure_rows = file_bytes_ ? rows : 0;
  const std::uint64_t sure_items =
      file_bytes_ ? std::min(items, likely - std::min(likely, rows * columns.size())) : 0;
  for (const Column& column : columns) {
    std::visit(
        [&]<class Values>(Values* values) {
          if constexpr (std::is_same_v<Values, Lists>) {
            make_room(values->offsets, rows, sure_rows);
            make_room(values->items, items, sure_items);
          } else {
            make_room(*values, rows, sure_rows);
          }
        },
        column.values);
  }
}

void WireReader::read_many_rows(const Columns& columns, std::uint64_t rows) {
  const std::size_t window = piece_bytes * tbb::this_task_arena::max_concurrency();
  buffer_.resize(std::max(buffer_.size(), window));
  for (bool is_first = true; rows > 0; is_first = false) {
    // Reading the last row has usually refilled the window, and topping it up would move it all.
    if (end_ - begin_ < buffer_.size() / 2) fill(buffer_.size());
    const TakenRows taken = take_rows({buffer_.data() + begin_, end_ - begin_}, rows, columns);
    begin_ += taken.bytes;
    rows -= taken.rows;
    if (rows == 0) break;
    if (is_first && taken.rows > 0)
      reserve_rows(columns, rows, static_cast<double>(taken.bytes) / 4 / taken.rows);
    read_row(columns);  // It crosses the end of the window, and may be longer than any.
    --rows;
  }
}

void WireReader::read_value(const Columns& columns) {
  constexpr std::uint32_t many = 4096;
  const auto lists = std::ranges::count_if(
      columns, [](const Column& column) { return std::holds_alternative<Lists*>(column.values); });
  auto rows = number<std::uint32_t>();
  if (rows >= many && lists <= 1 && !columns.empty()) return read_many_rows(columns, rows);
  for (; rows > 0; --rows) read_row(columns);
}

void WireReader::read(const Field& field) {
  field_ = field.name;
  std::visit([this](const auto& value) { read_value(value); }, field.value);
}

std::optional<std::string> WireReader::read_string(std::string_view name, std::size_t max_bytes) {
  field_ = name;
  const auto count = number<std::uint32_t>();
  if (count > max_bytes) return std::nullopt;
  List<char> letters;
  append(letters, count);
  return std::string(letters.begin(), letters.end());
}

}  // namespace puzzler
