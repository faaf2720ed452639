#include "model/wire_writer.hpp"

#include <algorithm>
#include <limits>

#include "base/numbers.hpp"
#include "model/byte_order.hpp"
#include "model/field_arrays.hpp"
#include "puzzler/error.hpp"

namespace puzzler {
namespace {

constexpr std::size_t write_buffer_bytes = std::size_t{128} << 10;

std::size_t length_of(const Column& column) {
  return std::visit([](const auto* values) { return values->size(); }, column.values);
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

WireWriter::WireWriter(File& file) : file_(file), buffer_(write_buffer_bytes) {}

void WireWriter::flush() {
  file_.write(std::span(buffer_).first(used_));
  used_ = 0;
}

template <class T>
void WireWriter::append(const T* numbers, std::size_t count) {
  while (count > 0) {
    if (write_buffer_bytes - used_ < sizeof(T)) flush();
    const std::size_t fitting = std::min(count, (write_buffer_bytes - used_) / sizeof(T));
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

template <class T>
void WireWriter::write_item(const List<T>* column, std::size_t row) {
  append(&(*column)[row], 1);
}

void WireWriter::write_item(const Lists* lists, std::size_t row) { write_list((*lists)[row]); }

void WireWriter::write_value(Lists* lists) { write_value(Columns{{"", lists}}); }

void WireWriter::write_value(const Columns& columns) {
  const std::size_t rows = length_of(columns.at(0));
  write_count(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    for (const Column& column : columns) {
      std::visit([this, row](const auto* values) { write_item(values, row); }, column.values);
    }
  }
}

void WireWriter::write(const Field& field) {
  std::visit([this](const auto& value) { write_value(value); }, field.value);
}

void WireWriter::write_string(std::string_view text) { write_list<char>(text); }

}  // namespace puzzler
