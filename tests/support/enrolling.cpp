#include "tests/support/enrolling.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <set>

#include "base/text.hpp"
#include "grade/intake/build.hpp"

namespace puzzler::test {

namespace fs = std::filesystem;

std::string Enrolling::take_in(const std::string& path, const grade::Requests& requests) {
  Json config = read_json(scratch.path("config"));
  grade::anchor_paths(config, scratch.path());
  plan.emplace(grade::Plan{.store = grade::Store(scratch.path("out")),
                           .config_json = config,
                           .config = grade::parse_config(config, "config"),
                           .names = {},
                           .plugins = {},
                           .hidden = {},
                           .device_choice = "auto",
                           .threads = "",
                           .confined = true});
  plan->store.create();
  plan->continue_saved();
  grade::Class read = grade::read_class(scratch.path(path), plan->store.folder());
  grade::enrol(*plan, std::move(read), requests);
  plan->save();
  return join(plan->notes, "\n");
}

grade::SourceRecord Enrolling::source(const std::string& name) const {
  EXPECT_THAT(plan->names, testing::Contains(name));
  return grade::load_source(plan->store, name);
}

std::string Enrolling::copy_of(const std::string& name) const {
  if (const std::string problem = source(name).problem; !problem.empty()) return problem;
  const fs::path copy = plan->store.snapshot(name);
  std::set<std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(copy)) {
    const std::string path = entry.path().lexically_relative(copy);
    if (path.find(".git/") != std::string::npos || is_directory(entry.symlink_status())) continue;
    files.insert(entry.is_symlink() ? path + "->" + read_symlink(entry).string()
                                    : path + "=" + read_bytes(entry.path()));
  }
  return join({files.begin(), files.end()}, " ");
}

grade::BuildRecord Enrolling::build(const std::string& name) const {
  grade::BuildRecord record = grade::build(*plan, grade::Sandbox(*plan, {}), name);
  grade::save(plan->store.build_record(name), record);
  return record;
}

std::string Enrolling::run(const std::string& script) const {
  const Result result = shell(here(R"(set -e; commit() {
      git init -qb main 2>/dev/null; printf %s "$1" > Makefile; git add -A
      GIT_COMMITTER_DATE=${2:-} git -c user.name=a -c user.email=a@example.org commit -qm "$1"
    }; )" + script));
  EXPECT_EQ(result.status, 0) << script << "\n" << result.err;
  return std::string(trim(result.out));
}

void Enrolling::put(const std::string& path, const std::string& text) const {
  create_directories(fs::path(scratch.path(path)).parent_path());
  scratch.write(path, text);
}

std::string Enrolling::pack(const std::string& path, const Entries& entries) const {
  put(path, "");
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(utf8);
  archive* const file = archive_write_new();
  EXPECT_EQ(archive_write_set_format_filter_by_ext(file, path.c_str()), ARCHIVE_OK);
  archive_write_open_filename(file, scratch.path(path).c_str());
  for (const auto& [name, contents] : entries) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, (contents.starts_with("->") ? AE_IFLNK : AE_IFREG) | 0644);
    if (contents.starts_with("->")) {
      archive_entry_set_symlink(entry, &contents[2]);
    } else if (contents.starts_with("=>")) {
      archive_entry_set_hardlink(entry, &contents[2]);
    } else {
      archive_entry_set_size(entry, std::ssize(contents));
    }
    EXPECT_EQ(archive_write_header(file, entry), ARCHIVE_OK) << name;
    archive_write_data(file, contents.data(), archive_entry_size(entry));
    archive_entry_free(entry);
  }
  archive_write_free(file);
  uselocale(before);
  return scratch.read(path);
}

}  // namespace puzzler::test
