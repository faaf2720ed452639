#include "runtime/program/kernel_source.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>
#include <optional>

#include "base/file.hpp"
#include "base/text.hpp"
#include "host/settings.hpp"
#include "puzzler/error.hpp"

namespace puzzler::ocl {
namespace {

constexpr std::uint64_t max_file_bytes = std::uint64_t{16} << 20;

// NVIDIA's compiler ignores #line, and calls every source this. Others are told to do the same, so
// that one rule corrects all their logs.
constexpr std::string_view compilers_name = "<kernel>";

struct FileText {
  std::string path;
  std::string bytes;
};

std::map<std::string, FileText>& embedded() {
  static std::map<std::string, FileText> by_name;
  return by_name;
}

const std::string& prelude() { return embedded().at("prelude.cl").bytes; }

/// With the #line before it.
std::size_t prelude_lines() { return std::count(prelude().begin(), prelude().end(), '\n') + 1; }

std::vector<std::string> folders_for(const std::string& engine_folder) {
  std::vector<std::string> folders{settings().kernel_folder, engine_folder};
  std::erase(folders, "");
  return folders;
}

/// For messages: relative, if the file is under the current folder.
std::string shortest_form(const std::filesystem::path& path) {
  const std::string relative = std::filesystem::proximate(path);
  return relative.starts_with("..") ? path.string() : relative;
}

std::optional<FileText> find_file(const std::string& name, const std::string& engine_folder) {
  for (const std::string& folder : folders_for(engine_folder)) {
    const std::string path = shortest_form(std::filesystem::path(folder) / name);
    if (std::filesystem::exists(path))
      return FileText{path, File::open(path).read_rest(max_file_bytes)};
  }
  if (embedded().contains(name)) return embedded().at(name);
  return std::nullopt;
}

/// The file that a line includes, or "".
std::string included_name(std::string_view line) {
  const std::vector<std::string_view> parts = split(line, '"');
  const bool includes =
      parts.size() >= 3 && parts[0].starts_with('#') && trim(parts[0].substr(1)) == "include";
  return includes ? std::string(parts[1]) : "";
}

void append_file(KernelSource& source, const FileText& file, const std::string& engine_folder,
                 std::vector<std::string> includers) {
  std::string_view rest = file.bytes;
  if (rest.find('\0') != std::string_view::npos) {
    fail(ErrorKind::build, "{} contains zero bytes, as UTF-16 does: save it as UTF-8",
         quote(file.path));
  }
  if (source.text.size() + rest.size() > max_file_bytes) {
    fail(ErrorKind::build, "{} and its includes pass the limit of {}", quote(source.path),
         format_size(max_file_bytes));
  }
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; rest.starts_with(mark))
    rest.remove_prefix(mark.size());
  includers.push_back(file.path);

  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(line.size());
    rest.remove_prefix(std::min<std::size_t>(rest.size(), rest.starts_with("\r\n") ? 2 : 1));

    // A file that is not found is left to the compiler, since the line may be in a dead #if.
    const std::string name = included_name(line);
    if (const auto included = name.empty() ? std::nullopt : find_file(name, engine_folder)) {
      if (std::find(includers.begin(), includers.end(), included->path) == includers.end()) {
        append_file(source, *included, engine_folder, includers);
      }
    } else {
      source.text.append(line).append("\n");
      source.origins.push_back(fmt::format("{}:{}", file.path, number));
    }
  }
}

}  // namespace

EmbeddedKernel::EmbeddedKernel(const char* path, const char* text) {
  embedded()[std::filesystem::path(path).filename()] = {path, text};
}

std::string KernelSource::with_prelude() const {
  return fmt::format("#line 2 \"{}\"\n{}{}", compilers_name, prelude(), text);
}

std::string KernelSource::origin(std::size_t line) const {
  if (line <= prelude_lines()) return fmt::format("puzzler's prelude:{}", line - 1);
  return origins.empty() ? path : origins[std::min(line - prelude_lines(), origins.size()) - 1];
}

std::string_view KernelSource::line_text(std::size_t line) const {
  const std::vector<std::string_view> lines = split(text, '\n');
  const std::size_t index = line - prelude_lines() - 1;
  return index < lines.size() ? lines[index] : std::string_view();
}

std::string KernelSource::relocate(std::string_view log) const {
  const std::string prefix = fmt::format("{}:", compilers_name);
  std::string fixed;
  for (std::size_t at = 0; (at = log.find(prefix)) != std::string_view::npos;) {
    fixed += log.substr(0, at);
    log.remove_prefix(at + prefix.size());
    std::size_t line = 1;
    log.remove_prefix(std::from_chars(log.data(), log.data() + log.size(), line).ptr - log.data());
    fixed += origin(line);
  }
  return fixed += log;
}

KernelSource make_kernel_source(const std::string& path, std::string_view bytes,
                                const std::string& engine_folder) {
  KernelSource source{path};
  append_file(source, {path, std::string(bytes)}, engine_folder, {});
  return source;
}

KernelSource find_kernel_source(const std::string& name, const std::string& engine_folder) {
  if (const std::optional<FileText> file = find_file(name, engine_folder)) {
    return make_kernel_source(file->path, file->bytes, engine_folder);
  }
  std::string places;
  for (const std::string& folder : folders_for(engine_folder))
    places += fmt::format(" in {} or", quote(folder));
  fail(ErrorKind::build, "there is no kernel file {}{} among the built-in ones", quote(name),
       places);
}

}  // namespace puzzler::ocl
