// Encodes fields to a file or pipe; docs/formats.md has the encoding.
#pragma once

#include <functional>
#include <string_view>

#include "base/file.hpp"
#include "puzzler/fields.hpp"

namespace puzzler {

/// Throws unless a count fits in 32 bits.
void require_countable(std::string_view field, std::uint64_t items);
/// Throws unless a field can be written whole: its counts fit, and its columns are equally long.
void require_writable(const Field& field);

class WireWriter {
 public:
  explicit WireWriter(File& file);

  void write(const Field& field);
  void write_string(std::string_view text);
  /// Must be called at the end.
  void flush();

 private:
  template <class T>
  void append(const T* numbers, std::size_t count);
  template <class T>
  void write_list(std::span<const T> list);
  void write_count(std::size_t count);
  template <class T>
  void write_value(const T* value);
  template <class T>
  void write_value(List<T>* list);
  void write_value(Bits* bits);
  void write_value(Lists* lists);
  void write_value(const Columns& columns);

  /// Writes what `encode` makes of each piece, in order, while other threads encode the next ones.
  void write_pieces(std::size_t pieces,
                    const std::function<void(std::size_t piece, List<std::byte>&)>& encode);

  File& file_;
  List<std::byte> buffer_;
  std::size_t used_ = 0;
};

}  // namespace puzzler
