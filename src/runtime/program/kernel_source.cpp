#include "runtime/program/kernel_source.hpp"

#include <xxhash.h>

#include <filesystem>
#include <set>

#include "base/file.hpp"
#include "base/text.hpp"
#include "puzzler/error.hpp"
#include "runtime/program/embedded.hpp"

namespace puzzler::ocl {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t max_file_bytes = std::uint64_t{16} << 20;

std::map<std::string, KernelText>& embedded() {
  static std::map<std::string, KernelText> by_name;
  return by_name;
}

std::vector<std::string> folders_for(const Settings& settings, const std::string& engine_folder) {
  std::vector<std::string> folders{settings.kernel_folder, engine_folder};
  std::erase(folders, "");
  return folders;
}

std::optional<KernelText> read_if_there(const fs::path& path) {
  std::error_code unreadable;
  if (!fs::is_regular_file(path, unreadable)) return std::nullopt;
  // For messages: relative, if the file is under the current folder.
  const std::string relative = fs::proximate(path);
  const std::string shown = relative.starts_with("..") ? path.string() : relative;
  return KernelText{shown, File::open(shown).read_rest(max_file_bytes)};
}

/// Adds a file to the fingerprint, and every file that a line of it could be including. It takes
/// too many rather than too few: a comment or a dead #if counts, and so does each place where the
/// compiler might find the name.
void add_file(KernelSource& source, const KernelText& file, std::set<std::string>& seen) {
  if (!seen.insert(file.path).second) return;
  if (file.text.find('\0') != std::string::npos) {
    fail(ErrorKind::build, "{} contains zero bytes, as UTF-16 does: save it as UTF-8",
         quote(file.path));
  }
  const XXH128_hash_t hash = XXH3_128bits(file.text.data(), file.text.size());
  source.fingerprint += fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
  if (!file.is_built_in) source.users_text += file.text;
  if (source.users_text.size() > max_file_bytes) {
    fail(ErrorKind::build, "{} and its includes pass the limit of {}", quote(source.path),
         format_size(max_file_bytes));
  }

  const std::string_view text = file.text;
  constexpr std::string_view word = "include";
  for (std::size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) {
    const std::string_view before = trim(text.substr(0, at));
    if (!before.ends_with('#') && !before.ends_with("*/") && !before.ends_with("__has_")) continue;
    const std::string_view rest = trim(text.substr(at + word.size()));
    const std::string name(
        rest.substr(0, rest.find_first_of("\">\n", 1)).substr(rest.empty() ? 0 : 1));
    const std::optional<KernelText> found = source.find(name);
    const std::optional<KernelText> neighbour =
        file.is_built_in ? std::nullopt : read_if_there(fs::path(file.path).parent_path() / name);
    if (!(rest.starts_with('"') || rest.starts_with('<')) || (!found && !neighbour))
      source.is_fingerprint_whole = false;
    if (found) add_file(source, *found, seen);
    if (neighbour) add_file(source, *neighbour, seen);
  }
}

}  // namespace

EmbeddedKernel::EmbeddedKernel(const char* path, const char* text) {
  embedded()[fs::path(path).filename()] = {path, text, true};
}

const std::map<std::string, KernelText>& built_in_kernels() { return embedded(); }

std::optional<KernelText> KernelSource::find(const std::string& name) const {
  for (const std::string& folder : folders) {
    if (std::optional<KernelText> file = read_if_there(fs::path(folder) / name)) return file;
  }
  if (embedded().contains(name)) return embedded().at(name);
  return std::nullopt;
}

KernelSource make_kernel_source(const KernelText& file, const Settings& settings,
                                const std::string& engine_folder) {
  KernelSource source{file.path, file.text, folders_for(settings, engine_folder)};
  source.cache_folder = settings.cache_folder;
  const fs::path own_folder = fs::absolute(file.path).parent_path();
  if (!file.is_built_in && fs::exists(file.path)) source.folders.push_back(own_folder);
  std::set<std::string> seen;
  add_file(source, file, seen);
  return source;
}

KernelSource find_kernel_source(const std::string& name, const Settings& settings,
                                const std::string& engine_folder) {
  if (name.empty()) return {};
  const KernelSource searcher{.path = "", .folders = folders_for(settings, engine_folder)};
  if (const std::optional<KernelText> file = searcher.find(name))
    return make_kernel_source(*file, settings, engine_folder);
  std::string places;
  for (const std::string& folder : searcher.folders)
    places += fmt::format(" in {} or", quote(folder));
  fail(ErrorKind::build, "there is no kernel file {}{} among the built-in ones", quote(name),
       places);
}

}  // namespace puzzler::ocl
