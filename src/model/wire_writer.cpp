#include "model/wire_writer.hpp"

#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <limits>

#include "base/numbers.hpp"
#include "model/byte_order.hpp"
#include "model/field_arrays.hpp"
#include "model/rows.hpp"
#include "puzzler/error.hpp"

namespace puzzler {
namespace {

std::size_t length_of(const Column& column) {
  return std::visit([](const auto* values) { return values->size(); }, column.values);
}

/// The words that the rows before `row` take in a file.
std::uint64_t words_before(const Columns& columns, std::size_t row) {
  std::uint64_t words = row * columns.size();
  for (const Column& column : columns) {
    if (Lists* const* lists = std::get_if<Lists*>(&column.values)) words += (*lists)->offsets[row];
  }
  return words;
}

void encode_rows(const Columns& columns, std::size_t first, std::size_t end, List<std::byte>& out) {
  out.clear();
  out.resize(4 * (words_before(columns, end) - words_before(columns, first)));
  std::byte* to = out.data();
  const auto put = [&to](auto value) {
    copy_swapped<4>(to, reinterpret_cast<const std::byte*>(&value), 1);
    to += 4;
  };
  for (std::size_t row = first; row < end; ++row) {
    for (const Column& column : columns) {
      std::visit(
          [&]<class Values>(const Values* values) {
            if constexpr (std::is_same_v<Values, Lists>) {
              const std::span list = (*values)[row];
              put(static_cast<std::uint32_t>(list.size()));
              for (const std::uint32_t item : list) put(item);
            } else {
              put((*values)[row]);
            }
          },
          column.values);
    }
  }
}

}  // namespace

void require_countable(std::string_view field, std::uint64_t items) {
  if (items > std::numeric_limits<std::uint32_t>::max()) {
    fail(ErrorKind::input, "the field '{}' has {} items, but a file can hold only 2^32 - 1", field,
         items);
  }
}

void require_writable(const Field& field) {
  for (const FieldArray& array : arrays_of({field})) require_countable(array.name, array.size());
  if (const auto* columns = std::get_if<Columns>(&field.value)) {
    for (const Column& column : *columns) {
      if (length_of(column) != length_of(columns->front())) {
        fail(ErrorKind::engine, "the columns of the field '{}' differ in length", field.name);
      }
    }
  }
}

WireWriter::WireWriter(File& file) : file_(file), buffer_(piece_bytes) {}

void WireWriter::flush() {
  file_.write(std::span(buffer_).first(used_));
  used_ = 0;
}

void WireWriter::write_pieces(std::size_t pieces,
                              const std::function<void(std::size_t, List<std::byte>&)>& encode) {
  flush();
  std::array<List<std::byte>, 8> ring;
  if (pieces == 1) {
    encode(0, ring[0]);
    return file_.write(ring[0]);
  }
  std::size_t next = 0;
  const auto issue = [&](tbb::flow_control& control) {
    if (next == pieces) control.stop();
    return next++;
  };
  const auto make = [&](std::size_t piece) {
    encode(piece, ring[piece % ring.size()]);
    return piece;
  };
  const auto send = [&](std::size_t piece) { file_.write(ring[piece % ring.size()]); };
  using tbb::filter_mode;
  tbb::parallel_pipeline(
      ring.size(), tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, issue) &
                       tbb::make_filter<std::size_t, std::size_t>(filter_mode::parallel, make) &
                       tbb::make_filter<std::size_t, void>(filter_mode::serial_in_order, send));
}

template <class T>
void WireWriter::append(const T* numbers, std::size_t count) {
  if (const std::span bytes = std::as_bytes(std::span(numbers, count));
      bytes.size() > piece_bytes) {
    flush();
    if constexpr (sizeof(T) == 1) return file_.write(bytes);
    return write_pieces(divide_up(bytes.size(), piece_bytes), [&](std::size_t i, auto& out) {
      out.resize(std::min(piece_bytes, bytes.size() - i * piece_bytes));
      copy_swapped<sizeof(T)>(out.data(), &bytes[i * piece_bytes], out.size() / sizeof(T));
    });
  }
  while (count > 0) {
    if (piece_bytes - used_ < sizeof(T)) flush();
    const std::size_t fitting = std::min(count, (piece_bytes - used_) / sizeof(T));
    copy_swapped<sizeof(T)>(&buffer_[used_], reinterpret_cast<const std::byte*>(numbers), fitting);
    used_ += fitting * sizeof(T);
    numbers += fitting;
    count -= fitting;
  }
}

void WireWriter::write_count(std::size_t count) {
  const auto narrow = static_cast<std::uint32_t>(count);
  append(&narrow, 1);
}

template <class T>
void WireWriter::write_list(std::span<const T> list) {
  write_count(list.size());
  append(list.data(), list.size());
}

template <class T>
void WireWriter::write_value(const T* value) {
  append(value, 1);
}

template <class T>
void WireWriter::write_value(List<T>* list) {
  write_list<T>(*list);
}

void WireWriter::write_value(Bits* bits) {
  const std::size_t count = bits->values.size();
  List<std::uint8_t> packed(divide_up(count, 8), 0);
  for (std::size_t i = 0; i < count; ++i) {
    if (bits->values[i] != 0) packed[i / 8] |= 1U << (i % 8);
  }
  write_count(count);
  append(packed.data(), packed.size());
}

void WireWriter::write_value(Lists* lists) { write_value(Columns{{"", lists}}); }

void WireWriter::write_value(const Columns& columns) {
  const std::size_t rows = length_of(columns.at(0));
  write_count(rows);
  if (rows == 0) return;
  const std::size_t each = divide_up(rows, divide_up(4 * words_before(columns, rows), piece_bytes));
  write_pieces(divide_up(rows, each), [&](std::size_t i, List<std::byte>& out) {
    encode_rows(columns, i * each, std::min(rows, (i + 1) * each), out);
  });
}

void WireWriter::write(const Field& field) {
  std::visit([this](const auto& value) { write_value(value); }, field.value);
}

void WireWriter::write_string(std::string_view text) { write_list<char>(text); }

}  // namespace puzzler
