// Fuzzes the reader of input and output files, and every puzzle's validation.
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/numbers.hpp"
#include "model/document.hpp"
#include "model/field_arrays.hpp"
#include "tests/fuzz/target.hpp"

namespace puzzler {

// In place of the pool, whose blocks neither ASan nor the fuzzer's cap on memory would see.
void* detail::allocate_host(std::size_t bytes) {
  if (bytes > 4 << 20) fail(ErrorKind::memory, "an array is too large");
  return operator new(bytes);
}
void detail::release_host(void* block, std::size_t /*bytes*/) noexcept { operator delete(block); }
bool has_untouched_room(std::uint64_t bytes) { return bytes <= 1 << 20; }
void require_memory(std::uint64_t count, std::uint64_t bytes_each, std::string_view what) {
  if (saturating_product(count, bytes_each) > 64 << 20)
    fail(ErrorKind::memory, "{} is too large", what);
}

namespace {

std::optional<Document> read_or_refuse(File& file) {
  try {
    return read_unvalidated(file, std::nullopt);
  } catch (const Error& error) {
    insist(error.kind() == ErrorKind::input, "a malformed file is refused as such");
    return std::nullopt;
  }
}

/// The reader cannot know how long a pipe is, so takes another path.
std::optional<Document> read_from_pipe(std::string_view bytes) {
  std::array<int, 2> ends{};
  insist(pipe(ends.data()) == 0, "there is a pipe");
  File pipe(ends[0], "the pipe");
  File(ends[1], "the pipe").write(bytes);
  return read_or_refuse(pipe);
}

bool are_same(const Document& a, const Document& b) {
  return std::tie(a.puzzle, a.role, a.scale, a.serial) ==
             std::tie(b.puzzle, b.role, b.scale, b.serial) &&
         std::ranges::equal(arrays_of(a.fields()), arrays_of(b.fields()),
                            [](const FieldArray& first, const FieldArray& second) {
                              return std::ranges::equal(first.bytes(), second.bytes());
                            });
}

}  // namespace

void fuzz(std::string_view bytes) {
  File file = File::in_memory("the file");
  file.write(bytes);
  file.seek(0);
  const std::optional<Document> document = read_or_refuse(file);
  const std::optional<Document> piped = read_from_pipe(bytes);
  insist(document ? piped && are_same(*document, *piped) : !piped, "a pipe reads as a file does");
  if (!document) return;

  File copy = File::in_memory("the copy");
  write_document(copy, *document);
  copy.seek(0);
  insist(copy.bytes_left() == bytes.size(), "the copy is as long as the file");
  const std::optional<Document> again = read_or_refuse(copy);
  insist(again && are_same(*document, *again), "the copy reads as the file did");
  validate(*document);
}

}  // namespace puzzler
