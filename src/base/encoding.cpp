#include "base/encoding.hpp"

#include <iconv.h>

#include "base/file.hpp"
#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler {
namespace {

struct Converted {
  std::string text;
  /// From the first byte that the encoding does not allow.
  std::size_t unread;
};

Converted convert(std::string bytes, const char* encoding, const char* wanted) {
  Converted result{std::string(2 * bytes.size(), '\0'), bytes.size()};
  char* from = bytes.data();
  char* to = result.text.data();
  std::size_t room = result.text.size();
  iconv_t converter = iconv_open(wanted, encoding);
  iconv(converter, &from, &result.unread, &to, &room);
  iconv_close(converter);
  result.text.resize(result.text.size() - room);
  return result;
}

}  // namespace

// From UTF-8 to itself, iconv lets through code points that are past the end of Unicode.
bool is_utf8(const std::string& bytes) { return convert(bytes, "UTF-8", "UTF-16LE").unread == 0; }

std::string read_text(const std::string& path, std::uint64_t max_bytes) {
  std::string bytes = File::open(path).read_rest(max_bytes);
  const bool is_little = bytes.starts_with("\xff\xfe");
  if (!is_little && !bytes.starts_with("\xfe\xff")) return bytes;

  const auto [text, unread] = convert(bytes, is_little ? "UTF-16LE" : "UTF-16BE", "UTF-8");
  if (unread != 0) {
    fail(ErrorKind::input, "{} starts as UTF-16, but is not that at byte {}: save it as UTF-8",
         quote(path), bytes.size() - unread);
  }
  return text;
}

}  // namespace puzzler
