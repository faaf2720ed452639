#include "base/encoding.hpp"

#include <iconv.h>

#include "base/file.hpp"
#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler {

std::string read_text(const std::string& path, std::uint64_t max_bytes) {
  std::string bytes = File::open(path).read_rest(max_bytes);
  const bool is_little = bytes.starts_with("\xff\xfe");
  if (!is_little && !bytes.starts_with("\xfe\xff")) return bytes;

  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", is_little ? "UTF-16LE" : "UTF-16BE");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread != 0) {
    fail(ErrorKind::input, "{} starts as UTF-16, but is not that at byte {}: save it as UTF-8",
         quote(path), bytes.size() - unread);
  }
  text.resize(text.size() - room);
  return text;
}

}  // namespace puzzler
