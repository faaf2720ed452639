#include "model/plugin_file.hpp"

#include <filesystem>

#include "base/file.hpp"
#include "base/text.hpp"
#include "puzzler/error.hpp"
#include "puzzler/version.hpp"

namespace puzzler {

void require_plugin_file(const std::string& path) {
  constexpr std::uint64_t max_plugin_bytes = std::uint64_t{1} << 30;
  const auto refuse = [&](std::string_view reason) {
    fail(ErrorKind::usage, "cannot load the plugin {}: {}", shell_word(path), reason);
  };
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (!exists(status)) refuse(error.message() + "; `make` in its folder builds it");
  if (!is_regular_file(status)) refuse("it is not a file; give the path of engines.so");
  if (std::filesystem::file_size(path) > max_plugin_bytes)
    refuse("it is larger than the limit of " + format_size(max_plugin_bytes));

  const std::string bytes = File::open(path).read_rest(max_plugin_bytes);
  if (!bytes.starts_with("\177ELF")) refuse("it is not a shared library, such as engines.so");

  const std::string_view ours = detail::api_mark;
  const std::string_view label = ours.substr(0, ours.rfind(' ') + 1);
  const std::size_t at = bytes.find(label);
  if (at == std::string::npos) refuse("it defines no Engine and no Puzzle");
  if (const std::string_view theirs = bytes.c_str() + at; theirs != ours) {
    refuse(
        fmt::format("it was built for API version {}, but puzzler {} has version {}; rebuild it "
                    "with `make clean && make`",
                    quote(theirs.substr(label.size())), version, ours.substr(label.size())));
  }
}

}  // namespace puzzler
