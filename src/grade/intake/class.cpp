// A class that is given as a folder or an archive.
#include <algorithm>
#include <map>

#include "base/file.hpp"
#include "base/text.hpp"
#include "grade/intake/archive.hpp"
#include "grade/intake/download.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

/// The top of a class. In an archive, that may be some folders down.
struct Top {
  fs::path source;
  bool is_archive;
  std::string prefix{};
  std::vector<Item> items{};
};

bool has_item(const Top& top, bool (*is_wanted)(std::string_view)) {
  return std::any_of(top.items.begin(), top.items.end(),
                     [&](const Item& item) { return is_wanted(item.name); });
}

Top top_of_folder(const fs::path& folder, const fs::path& out) {
  Top top{canonical(folder), false};
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::error_code absent;
    if (!equivalent(entry, out, absent))
      top.items.push_back({entry.path().filename(), entry.is_directory(absent)});
  }
  std::sort(top.items.begin(), top.items.end(),
            [](const Item& a, const Item& b) { return a.name < b.name; });
  return top;
}

Top top_of_archive(const fs::path& archive) {
  const std::vector<std::string> paths = list_archive(archive);
  for (Top top{canonical(archive), true};; top.prefix += top.items.front().name + "/") {
    std::map<std::string, bool> found;
    for (const std::string& path : paths) {
      if (!path.starts_with(top.prefix) || path == top.prefix) continue;
      const std::size_t end = path.find('/', top.prefix.size() + 1);
      const std::string name = path.substr(top.prefix.size(), end - top.prefix.size());
      if (!is_litter(name)) found[name] |= end != std::string::npos;
    }
    top.items.clear();
    for (const auto& [name, is_folder] : found) top.items.push_back({name, is_folder});
    std::vector<Item> others = top.items;
    if (top.items.size() != 1 || !top.items.front().is_folder || !take_download(others).empty() ||
        top.prefix.size() > 1024)
      return top;
  }
}

/// A class may have the instructor's own Makefile beside it, and a project may have more below.
bool is_project(const Top& top) {
  if (top.is_archive) return has_item(top, is_makefile_name);
  bool holds_submissions = false;
  for (const auto& [name, is_folder] : top.items) {
    const fs::path path = top.source / name;
    if (is_makefile_name(name) && is_regular_file(path)) {
      const std::string text = File::open(path).read_rest(16 << 20);
      if (text.find("engines.so:") != std::string::npos ||
          (text.find("execute_puzzle") != std::string::npos && has_entry(top.source, "provider")))
        return true;
    }
    if (is_litter(name) || name == "build") continue;
    holds_submissions |= is_folder ? !project_folders(path).empty() : !archive_stem(name).empty();
  }
  return !holds_submissions && has_item(top, is_makefile_name);
}

Submission whole_project(const Top& top, const fs::path& out) {
  const std::string file = top.source.filename();
  const std::string name = top.is_archive ? archive_stem(file) : file;
  Submission project{name, {name}, top.source};
  if (out.empty()) return project;
  const fs::path inside = weakly_canonical(absolute(out)).lexically_relative(top.source);
  if (*inside.begin() == ".." || inside == ".") return project;
  for (const Item& item : top.items) {
    if (item.name != *inside.begin()) project.pieces.push_back({item.name, item.name});
  }
  return project;
}

Class read_top(Top top, const fs::path& out) {
  Class read{take_download(top.items)};
  read.notes = doubts_about_download(top.items);
  for (Submission& student : read.submissions) {
    student.source = top.source;
    for (Piece& piece : student.pieces) piece.path.insert(0, top.prefix);
  }
  if (read.submissions.empty() && is_project(top)) return {{whole_project(top, out)}, {}, true};

  for (const auto& [file, is_folder] : top.items) {
    if (is_litter(file)) continue;
    std::string name = is_folder ? file : archive_stem(file);
    if (name.empty() || file == ".." || file.starts_with('/')) {
      read.notes.push_back(fmt::format(
          "{} is passed over: it is neither a student's folder nor an archive.", quote(file)));
      continue;
    }
    // ada.zip may stand beside ada.tar.gz, or beside the folder that it was unpacked to.
    const auto is_namesake = [&](const Item& other) {
      return (other.is_folder ? other.name : archive_stem(other.name)) == name;
    };
    if (!is_folder && std::count_if(top.items.begin(), top.items.end(), is_namesake) > 1) {
      read.notes.push_back(fmt::format("{} is graded apart from the other submission called {}.",
                                       quote(file), quote(name)));
      name = file;
    }
    Submission& student = read.submissions.emplace_back(Submission{name, {name}, top.source});
    if (top.is_archive) {
      student.pieces = {{top.prefix + file, is_folder ? "" : file}};
    } else {
      student.source = is_folder ? canonical(top.source / file) : top.source / file;
    }
  }
  return read;
}

}  // namespace

Class read_class(const fs::path& path, const fs::path& out) {
  std::error_code unreachable;  // Opening it as a roster then says why.
  Class read = is_directory(path, unreachable) ? read_top(top_of_folder(path, out), out)
               : archive_stem(path.filename()).empty() || !exists(path, unreachable)
                   ? read_roster(path)
                   : read_top(top_of_archive(path), out);
  if (read.submissions.empty() || read.submissions.size() > max_submissions) {
    fail(ErrorKind::input,
         "{} has {} submissions, but a class has from 1 to {}, each a folder, an archive or a row",
         quote(path.string()), read.submissions.size(), max_submissions);
  }
  return read;
}

}  // namespace puzzler::grade
