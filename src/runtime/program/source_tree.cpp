#include "runtime/program/source_tree.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <optional>
#include <random>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "check/instrumented.hpp"

namespace puzzler::ocl {
namespace {

namespace fs = std::filesystem;

std::string own_name(const KernelSource& source) { return fs::path(source.path).filename(); }

constexpr std::string_view descriptors = "/proc/self/fd/";

/// A file's name as a compiler gives it, `/proc/self/fd/N/FOLDER/NAME`, within some text.
struct NameInTree {
  std::string_view before, folder, name, after;
};

std::optional<NameInTree> find_name_in_tree(std::string_view text) {
  const std::size_t start = text.find(descriptors);
  if (start == text.npos) return std::nullopt;
  const std::size_t end = std::min(text.find_first_of(":\n", start), text.size());
  const std::size_t folder = text.find('/', start + descriptors.size());
  const std::size_t name = folder < end ? text.find('/', folder + 1) : end;
  if (name >= end) return std::nullopt;
  return NameInTree{text.substr(0, start), text.substr(folder + 1, name - folder - 1),
                    text.substr(name + 1, end - name - 1), text.substr(end)};
}

KernelText locate(const KernelSource& source, const NameInTree& found) {
  const std::string name(found.name);
  if (found.folder == "all" && name == own_name(source)) return {source.path, source.text};
  return source.find(name).value_or(KernelText{name, ""});
}

}  // namespace

SourceTree::SourceTree(const KernelSource& source)
    : source_(source), opened_(open(folder().c_str(), O_PATH | O_CLOEXEC), folder()) {
  const fs::path all = folder() / "all";
  fs::create_directory(all);
  File::create(all / own_name(source)).write(source.text);
  std::error_code taken;
  for (std::size_t i = 0; i < source.folders.size(); ++i) {
    const fs::path theirs = fs::absolute(source.folders[i]);
    fs::create_directory_symlink(theirs, folder() / std::to_string(i));
    for (const fs::directory_entry& entry : fs::directory_iterator(theirs, taken))
      fs::create_symlink(entry.path(), all / entry.path().filename(), taken);
  }
  for (const auto& [name, file] : built_in_kernels()) {
    if (!fs::exists(fs::symlink_status(all / name))) File::create(all / name).write(file.text);
  }
}

std::string SourceTree::root() const {
  return fmt::format("{}{}", descriptors, opened_.descriptor());
}

std::string SourceTree::from_inside(std::string_view text) const {
  return replace_all(text, root(), ".");
}

std::string SourceTree::text() const {
  // NVIDIA's own cache goes by this text alone, and would not see an included file change.
  const std::string mark =
      source_.is_fingerprint_whole ? source_.fingerprint : std::to_string(std::random_device()());
  return fmt::format("{}#include \"{}/all/{}\"\n// {}\n", built_in_kernels().at("prelude.cl").text,
                     root(), own_name(source_), mark);
}

std::string SourceTree::include_options() const {
  std::string options = fmt::format("-I {}/all", root());
  for (std::size_t i = 0; i < source_.folders.size(); ++i)
    options += fmt::format(" -I {}/{}", root(), i);
  return options;
}

std::string relocate(const KernelSource& source, std::string_view log) {
  std::string fixed;
  for (std::string_view rest = log; !rest.empty();) {
    std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    if (line.starts_with("In file included from") && !find_name_in_tree(line)) continue;
    while (const auto found = find_name_in_tree(line)) {
      fixed.append(found->before).append(locate(source, *found).path);
      line = found->after;
    }
    fixed += line;
  }
  return fixed;
}

std::string quote_line(const KernelSource& source, const check::Place& place) {
  const auto found = find_name_in_tree(place.file);
  if (!found) return fmt::format("{}:{}", check::prelude_name, place.line);
  const KernelText file = locate(source, *found);
  const std::vector<std::string_view> lines = split(file.text, '\n');
  const auto index = static_cast<std::size_t>(place.line - 1);
  return fmt::format("{}:{}: {}", file.path, place.line, index < lines.size() ? lines[index] : "");
}

}  // namespace puzzler::ocl
