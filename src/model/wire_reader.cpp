#include "model/wire_reader.hpp"

#include <algorithm>

#include "base/numbers.hpp"
#include "model/byte_order.hpp"
#include "puzzler/error.hpp"

namespace puzzler {
namespace {

// Small enough to stay in cache between the read and the byte swap.
constexpr std::size_t read_buffer_bytes = std::size_t{128} << 10;

}  // namespace

WireReader::WireReader(File& file)
    : file_(file), file_bytes_(file.bytes_left()), buffer_(read_buffer_bytes) {}

bool WireReader::fill(std::size_t bytes) {
  if (end_ - begin_ >= bytes) return true;
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  while (end_ < bytes) {
    const std::size_t count = file_.read_some(std::span(buffer_).subspan(end_));
    if (count == 0) return false;
    end_ += count;
    fetched_ += count;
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
    if (list.empty()) list.reserve(count);
  }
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

void WireReader::read_value(const Columns& columns) {
  for (auto count = number<std::uint32_t>(); count > 0; --count) {
    for (const Column& column : columns) {
      std::visit([this](auto* values) { read_item(values); }, column.values);
    }
  }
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
