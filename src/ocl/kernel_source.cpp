#include "ocl/kernel_source.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <map>
#include <vector>

#include "core/file.hpp"
#include "core/settings.hpp"
#include "core/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::ocl {
namespace {

constexpr std::uint64_t max_file_bytes = std::uint64_t{16} << 20;

std::map<std::string, std::pair<const char*, const char*>>& embedded() {
  static std::map<std::string, std::pair<const char*, const char*>> by_name;
  return by_name;
}

KernelSource embedded_source(const std::string& name) {
  const auto [path, text] = embedded().at(name);
  return make_kernel_source(path, text);
}

bool is_word_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// The words and punctuation marks of C source, without its comments and strings.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const auto through = [&](std::string_view end, std::size_t from) {
      return std::min(text.find(end, from), text.size() - end.size()) + end.size();
    };
    std::size_t length = 1;
    if (text.starts_with("//")) {
      length = through("\n", 2);
    } else if (text.starts_with("/*")) {
      length = through("*/", 2);
    } else if (text.starts_with('"')) {
      length = through("\"", 1);
    } else if (std::isspace(static_cast<unsigned char>(text[0])) == 0) {
      while (is_word_letter(text[0]) && length < text.size() && is_word_letter(text[length])) {
        ++length;
      }
      tokens.push_back(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  return tokens;
}

}  // namespace

EmbeddedKernel::EmbeddedKernel(const char* path, const char* text) {
  embedded()[std::filesystem::path(path).filename()] = {path, text};
}

std::string KernelSource::with_prelude() const {
  std::string literal;
  for (const char c : path) {
    if (c == '"' || c == '\\') literal += '\\';
    literal += c == '\n' ? ' ' : c;
  }
  return fmt::format("{}#line 1 \"{}\"\n{}", embedded_source("prelude.cl").text, literal, text);
}

std::string KernelSource::relocate(std::string_view log) const {
  constexpr std::string_view nvidia_name = "<kernel>:";
  const std::string prelude = embedded_source("prelude.cl").text;
  const auto added_lines = std::count(prelude.begin(), prelude.end(), '\n') + 1;
  std::string fixed;
  for (std::size_t at = 0; (at = log.find(nvidia_name)) != std::string_view::npos;) {
    fixed += log.substr(0, at);
    log.remove_prefix(at + nvidia_name.size());
    std::ptrdiff_t number = 0;
    log.remove_prefix(std::from_chars(log.data(), log.data() + log.size(), number).ptr -
                      log.data());
    fixed += number > added_lines ? fmt::format("{}:{}", path, number - added_lines)
                                  : fmt::format("puzzler's prelude:{}", number);
  }
  return fixed += log;
}

std::string_view KernelSource::line(std::size_t number) const {
  const std::vector<std::string_view> lines = split(text, '\n');
  return number >= 1 && number <= lines.size() ? lines[number - 1] : std::string_view();
}

std::optional<std::string> KernelSource::launch_dependent_call(std::string_view kernel) const {
  int depth = 0;
  bool inside = false;
  for (const std::string_view token : tokens_of(text)) {
    if (token == "{") ++depth;
    if (token == "}") --depth;
    if (depth == 0) {
      inside = token == kernel || (inside && token != "}" && token != ";");
    } else if (inside && (token == "get_global_id" || token == "get_global_size" ||
                          token == "get_group_id" || token == "get_num_groups")) {
      return std::string(token);
    }
  }
  return std::nullopt;
}

KernelSource make_kernel_source(std::string path, std::string_view bytes) {
  if (bytes.find('\0') != std::string_view::npos) {
    fail(ErrorKind::build, "{} contains zero bytes, as UTF-16 does: save it as UTF-8", quote(path));
  }
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; bytes.starts_with(mark)) {
    bytes.remove_prefix(mark.size());
  }
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes.substr(i, 2) != "\r\n") text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  if (!text.ends_with('\n')) text += '\n';
  return {std::move(path), std::move(text)};
}

KernelSource find_kernel_source(const std::string& name, const std::string& engine_folder) {
  std::vector<std::string> tried;
  for (const std::string& folder : {settings().kernel_folder, engine_folder}) {
    if (folder.empty()) continue;
    const std::string path = std::filesystem::proximate(std::filesystem::path(folder) / name);
    if (std::filesystem::exists(path)) {
      return make_kernel_source(path, File::open(path).read_rest(max_file_bytes));
    }
    tried.push_back(fmt::format(" in {} or", quote(folder)));
  }
  if (embedded().contains(name)) return embedded_source(name);
  fail(ErrorKind::build, "there is no kernel file {}{} among the built-in ones", quote(name),
       join(tried, ""));
}

}  // namespace puzzler::ocl
