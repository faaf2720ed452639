// Decodes fields from a file or pipe; docs/formats.md has the encoding.
#pragma once

#include <string>
#include <string_view>

#include "base/file.hpp"
#include "puzzler/fields.hpp"

namespace puzzler {

/// Never uses much more memory than has arrived, whatever a count claims. Malformed data is an
/// ErrorKind::input that names the file and the field. Large fields are read on all threads.
class WireReader {
 public:
  explicit WireReader(File& file);

  void read(const Field& field);
  /// A string field, or nothing if it claims to be longer than `max_bytes`.
  std::optional<std::string> read_string(std::string_view name, std::size_t max_bytes);
  [[nodiscard]] bool at_end();
  [[nodiscard]] std::uint64_t position() const { return fetched_ - (end_ - begin_); }

 private:
  template <class T>
  T number();
  template <class T>
  void append(List<T>& list, std::uint64_t count);
  template <class T>
  void read_value(T* value);
  template <class T>
  void read_value(List<T>* list);
  void read_value(Bits* bits);
  void read_value(Lists* lists);
  void read_value(const Columns& columns);
  template <class T>
  void read_item(List<T>* column);
  void read_item(Lists* lists);
  void read_row(const Columns& columns);
  void read_many_rows(const Columns& columns, std::uint64_t rows);
  void reserve_rows(const Columns& columns, std::uint64_t rows, double words_each);

  /// Fills `into` from a regular file, and swaps the bytes of each number of that `width`.
  template <std::size_t width>
  void fetch(std::span<std::byte> into);

  /// Makes at least `bytes` available in the buffer; false if the file ends first.
  bool fill(std::size_t bytes);
  [[noreturn]] void ends_early() const;

  File& file_;
  std::optional<std::uint64_t> file_bytes_;
  std::uint64_t origin_;  ///< Where the document begins in a regular file.
  List<std::byte> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t fetched_ = 0;
  std::string_view field_;
};

}  // namespace puzzler
