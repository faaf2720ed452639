// An open file, whose failures are Errors that carry its name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace puzzler {

class File {
 public:
  /// Takes ownership of `descriptor`. A negative one is reported as a failure to open `name`.
  File(int descriptor, std::string name);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  static File open(const std::string& path);
  static File create(const std::string& path);
  /// A file without a path, which a forked child shares.
  static File in_memory(const std::string& name);

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_terminal() const;
  /// Known only for regular files.
  [[nodiscard]] std::optional<std::uint64_t> bytes_left() const;

  /// Reads what is ready, waiting for at least one byte. Returns 0 at the end.
  std::size_t read_some(std::span<std::byte> into);
  /// Fills `into` from that place in a regular file, unless it ends first. Threads may share it.
  std::size_t read_at(std::uint64_t position, std::span<std::byte> into) const;
  /// Reads to the end, and refuses a file longer than `max_bytes`.
  std::string read_rest(std::uint64_t max_bytes);
  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  [[nodiscard]] std::uint64_t position() const;
  void seek(std::uint64_t position);

 private:
  int descriptor_;
  std::string name_;
};

/// Gives `path` what `write` writes. Whenever the program or the machine stops, the file is either
/// as it was or complete.
void replace_file(const std::string& path, const std::function<void(File&)>& write);
void replace_file(const std::string& path, std::string_view bytes);

}  // namespace puzzler
