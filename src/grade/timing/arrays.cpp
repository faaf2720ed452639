#include "grade/timing/arrays.hpp"

#include <sys/uio.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/numbers.hpp"
#include "model/field_arrays.hpp"

namespace puzzler::grade {
namespace {

/// Visits the arrays in the order of arrays_of().
class Resizer {
 public:
  explicit Resizer(const std::vector<Extent>& extents) : next_(extents.begin()) {}

  template <class T>
  void operator()(T* /*scalar*/) {
    ++next_;
  }
  template <class T>
  void operator()(List<T>* list) {
    list->resize((next_++)->count);
  }
  void operator()(Bits* bits) { (*this)(&bits->values); }
  void operator()(Lists* lists) {
    (*this)(&lists->offsets);
    (*this)(&lists->items);
  }
  void operator()(const Columns& columns) {
    for (const Column& column : columns) std::visit(*this, column.values);
  }

 private:
  std::vector<Extent>::const_iterator next_;
};

/// Memory, unlike a file, can hold a value that a puzzle's check could not safely read.
struct Inspector {
  template <class T>
  void operator()(T* /*values*/) const {}
  void operator()(Bits* bits) const {
    for (std::uint8_t& bit : bits->values) bit = bit != 0 ? 1 : 0;
  }
  void operator()(Lists* lists) const {
    const List<std::uint64_t>& offsets = lists->offsets;
    if (offsets.empty() || offsets.front() != 0 || offsets.back() != lists->items.size() ||
        !std::is_sorted(offsets.begin(), offsets.end()))
      fail(ErrorKind::input, "the offsets of the field '{}' do not fit its items", name);
  }
  void operator()(const Columns& columns) const {
    const auto length = [](const auto* values) { return values->size(); };
    for (const Column& column : columns) {
      std::visit(*this, column.values);
      if (std::visit(length, column.values) != std::visit(length, columns.front().values))
        fail(ErrorKind::input, "the columns of the field '{}' differ in length", name);
    }
  }

  std::string_view name;
};

void require_as_many(const std::vector<Extent>& extents, const std::vector<FieldArray>& arrays) {
  if (extents.size() != arrays.size())
    fail(ErrorKind::input, "it gave {} arrays in place of {}", extents.size(), arrays.size());
}

void copy(decltype(process_vm_readv)* call, pid_t process, const std::vector<Extent>& extents,
          const Document& document) {
  const std::vector<FieldArray> arrays = arrays_of(document.fields());
  require_as_many(extents, arrays);
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const std::span<std::byte> bytes = arrays[i].bytes();
    for (std::size_t done = 0; done < bytes.size();) {
      const iovec ours{&bytes[done], bytes.size() - done};
      const iovec theirs{std::bit_cast<void*>(extents[i].address + done), ours.iov_len};
      const ssize_t count = call(process, &ours, 1, &theirs, 1, 0);
      if (count <= 0) {
        fail(ErrorKind::input, "the grader cannot reach the field '{}' in its memory: {}",
             arrays[i].name, std::strerror(errno));
      }
      done += count;
    }
  }
}

}  // namespace

std::uint64_t bytes_in(const Document& document) {
  std::uint64_t bytes = 0;
  for (const FieldArray& array : arrays_of(document.fields())) bytes += array.bytes().size();
  return bytes;
}

std::vector<Extent> extents_of(const Document& document) {
  std::vector<Extent> extents;
  for (const FieldArray& array : arrays_of(document.fields()))
    extents.push_back({std::bit_cast<std::uint64_t>(array.bytes().data()), array.size()});
  return extents;
}

void make_room(Document& document, const std::vector<Extent>& extents, std::uint64_t most_bytes) {
  const std::vector<FieldArray> arrays = arrays_of(document.fields());
  require_as_many(extents, arrays);
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const std::size_t each =
        std::visit([](auto values) { return sizeof values[0]; }, arrays[i].values);
    bytes = saturating_sum(bytes, saturating_product(extents[i].count, each));
    if (bytes > most_bytes) {
      fail(ErrorKind::input, "its field '{}' has {} items, far more than an answer takes",
           arrays[i].name, extents[i].count);
    }
  }
  Resizer resizer(extents);
  for (const Field& field : document.fields()) std::visit(resizer, field.value);
}

bool can_read(pid_t process, std::uint64_t address, std::string_view text) {
  std::string found(text.size(), '\0');
  const iovec ours{found.data(), found.size()};
  const iovec theirs{std::bit_cast<void*>(address), found.size()};
  return process_vm_readv(process, &ours, 1, &theirs, 1, 0) > 0 && found == text;
}

void copy_into(pid_t process, const std::vector<Extent>& extents, const Document& document) {
  copy(process_vm_writev, process, extents, document);
}

void copy_out_of(pid_t process, const std::vector<Extent>& extents, Document& document) {
  copy(process_vm_readv, process, extents, document);
  for (const Field& field : document.fields()) std::visit(Inspector{field.name}, field.value);
}

}  // namespace puzzler::grade
