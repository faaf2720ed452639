#include "grade/intake/download.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "base/file.hpp"
#include "base/text.hpp"
#include "grade/intake/archive.hpp"
#include "grade/intake/layout.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

/// No file system takes more, and std::regex needs stack for every letter.
constexpr std::size_t longest_name = 1024;
constexpr std::uint64_t largest_source_bytes = 1 << 20;

struct Upload {
  Person person;
  std::string file;  ///< "" for a folder of files.
  bool is_late = false;
  std::string attachment{};
};

std::optional<Upload> from_moodle(const Item& item) {
  static const std::regex form(R"((.*?)_(\d+)_assignsubmission_([a-z]+)_?(.*))");
  std::smatch part;
  if (!std::regex_match(item.name, part, form)) return std::nullopt;
  Upload upload{{.name = part[1], .id = part[2], .system = "moodle"}, part[4]};
  if (upload.person.name == "Participant" || upload.person.name.empty())
    upload.person.name = "Participant " + upload.person.id;
  if (upload.file.empty() && !item.is_folder) upload.file = part[3];
  return upload;
}

std::optional<Upload> from_canvas(const Item& item) {
  // A name may have digits and underscores too, so long ids are looked for first.
  static const std::array forms{
      std::regex(R"(()(LATE_|late_)?anon_([A-Za-z0-9]+)_(?:(\d+)_(.+)|((?:text|link)\.html)))"),
      std::regex(R"(([^ .]+?)(_LATE|_late)?_(\d{3,})_(?:(\d+)_(.+)|((?:text|link)\.html)))"),
      std::regex(R"(([^ .]+?)(_LATE|_late)?_(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html)))")};
  for (const std::regex& form : forms) {
    std::smatch part;
    if (item.is_folder || !std::regex_match(item.name, part, form)) continue;
    const bool is_anonymous = part.length(1) == 0;
    return Upload{{.name = is_anonymous ? "anon_" + part.str(3) : part.str(1),
                   .id = part[3],
                   .system = is_anonymous ? "canvas-anonymous" : "canvas"},
                  part.str(5) + part.str(6),
                  part[2].matched,
                  part[4]};
  }
  return std::nullopt;
}

/// Files such as ada_2026_03_final.zip look like Canvas's, but there each has a number of its own.
/// Returns one that cannot be Canvas's, or "".
std::string unlike_canvas(const std::vector<Item>& items) {
  std::set<std::string> attachments;
  std::map<std::string, std::string> names;
  for (const Item& item : items) {
    const auto upload =
        item.name.size() > longest_name || is_litter(item.name) ? std::nullopt : from_canvas(item);
    if (!upload || upload->attachment.empty()) continue;
    if (upload->attachment.starts_with('0') ||
        !attachments.insert(upload->person.id + " " + upload->attachment).second ||
        names.emplace(upload->person.id, upload->person.name).first->second != upload->person.name)
      return item.name;
  }
  return {};
}

bool is_mentioned(const fs::path& folder, const std::string& name) {
  const std::vector<fs::directory_entry> entries = entries_of(folder);
  return std::any_of(entries.begin(), entries.end(), [&](const fs::directory_entry& entry) {
    return is_regular_file(entry.symlink_status()) && entry.file_size() <= largest_source_bytes &&
           archive_stem(entry.path().filename()).empty() &&
           File::open(entry.path()).read_rest(largest_source_bytes).find(name) != std::string::npos;
  });
}

}  // namespace

std::vector<Submission> take_download(std::vector<Item>& items) {
  const bool may_be_canvas = unlike_canvas(items).empty();
  std::map<std::string, Submission> students;
  std::erase_if(items, [&](const Item& item) {
    if (item.name.size() > longest_name || is_litter(item.name)) return false;
    std::optional<Upload> upload = from_moodle(item);
    if (!upload && may_be_canvas) upload = from_canvas(item);
    if (!upload) return false;
    Submission& student = students[upload->person.name + "\n" + upload->person.id];
    student.name = upload->person.name;
    student.person = upload->person;
    student.is_flagged_late |= upload->is_late;
    student.pieces.push_back({item.name, upload->file});
    return true;
  });
  std::vector<Submission> submissions;
  submissions.reserve(students.size());
  for (const auto& [key, student] : students) submissions.push_back(student);
  return submissions;
}

std::vector<std::string> doubts_about_download(const std::vector<Item>& items) {
  const std::string odd = unlike_canvas(items);
  if (odd.empty()) return {};
  return {
      fmt::format("This is not read as Canvas's download, so no ids or lateness are taken from the "
                  "files' names: Canvas would not have given {} its numbers.",
                  quote(odd))};
}

std::vector<std::string> restore_canvas_names(const fs::path& folder) {
  static const std::regex numbered(R"((.+)-([1-9]\d?)((?:\.tar)?\.[A-Za-z0-9]+|\.gz|))");
  std::map<std::string, std::map<int, std::string>> versions;
  for (const fs::directory_entry& entry : entries_of(folder)) {
    const std::string name = entry.path().filename();
    if (std::smatch part; std::regex_match(name, part, numbered) && !is_mentioned(folder, name))
      versions[part.str(1) + part.str(3)][std::stoi(part[2])] = name;
  }
  std::vector<std::string> notes;
  for (const auto& [name, numbers] : versions) {
    // part-1.cpp and part-2.cpp are two files, and not two tries at one.
    if (numbers.size() > 1 && !has_entry(folder, name) && archive_stem(name).empty()) continue;
    const std::string& newest = numbers.rbegin()->second;
    for (const auto& [number, version] : numbers) rename(folder / version, folder / name);
    notes.push_back(
        fmt::format("{} is taken for the newest upload of {}", quote(newest), quote(name)));
  }
  return notes;
}

}  // namespace puzzler::grade
