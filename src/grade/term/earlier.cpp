#include "grade/term/earlier.hpp"

#include <fmt/core.h>

#include <ctime>

#include "grade/intake/built.hpp"
#include "grade/people/moment.hpp"

namespace puzzler::grade {
namespace {

constexpr const char* result_file = "submission.result.json";

std::string folder_of(const std::string& name, std::size_t number) {
  return fmt::format("earlier/{}/{}", slug(name), number);
}

/// The instructor may have deleted some.
std::size_t last_number(const Store& store, const std::string& name) {
  std::size_t last = 0;
  std::error_code absent;
  for (const fs::path& entry :
       fs::directory_iterator(store.folder() / "earlier" / slug(name), absent))
    last = std::max<std::size_t>(last, std::strtoul(entry.filename().c_str(), nullptr, 10) % 10000);
  return last;
}

}  // namespace

std::vector<EarlierResult> earlier_results(const Store& store, const std::string& name) {
  std::vector<EarlierResult> results;
  for (std::size_t number = 1, last = last_number(store, name); number <= last; ++number) {
    if (auto result = load<EarlierResult>(store.folder() / folder_of(name, number) / result_file))
      results.push_back(*result);
  }
  return results;
}

void put_by(const Store& store, const std::string& name, const std::string& reason,
            std::optional<double> mark) {
  const fs::path records = store.records(name);
  const std::string folder = folder_of(name, last_number(store, name) + 1);
  const BuildRecord built = load<BuildRecord>(store.build_record(name)).value_or(BuildRecord{});
  save(records / result_file, EarlierResult{format_moment(std::time(nullptr), std::nullopt), reason,
                                            built.commit, mark, folder});
  std::error_code absent;
  rename(store.folder() / "feedback" / (slug(name) + ".html"), records / "feedback.html", absent);
  create_directories((store.folder() / folder).parent_path());
  rename(records, store.folder() / folder);  // The one step that counts, should the run be killed.
  remove_tree(store.cell(name));
  if (reason == "rebuilt") return;
  create_directories((store.vault() / folder).parent_path());
  rename(store.snapshot(name), store.vault() / folder, absent);
}

}  // namespace puzzler::grade
