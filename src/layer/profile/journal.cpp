#include "layer/profile/journal.hpp"

#include <unistd.h>

#include "base/cache.hpp"
#include "base/numbers.hpp"
#include "layer/call.hpp"
#include "layer/profile/counting.hpp"
#include "layer/report.hpp"

namespace puzzler::layer {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Span, kind, name, bytes, queued, start, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Journal, start, end, spans, samples)

namespace {

const std::string* journal_folder = nullptr;
double journal_start = 0;
pid_t writer = 0;

void write_journal() {
  if (getpid() != writer) return;
  Journal journal{journal_start, now_seconds(), take_spans()};
  const Inside inside;
  journal.samples = take_samples();
  attempt("one of the processes", [&] {
    store_entry(std::filesystem::path(*journal_folder) / std::to_string(writer), journal);
  });
}

}  // namespace

void begin_journal(const std::string& folder) {
  journal_folder = new std::string(folder);
  journal_start = now_seconds();
  begin_spans();
  begin_counting();
}

void note_driver_loaded() {
  if (journal_folder != nullptr && std::exchange(writer, getpid()) == 0) std::atexit(write_journal);
}

Journal read_journals(const std::filesystem::path& folder) {
  std::optional<Journal> all;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder)) {
    const Journal one = load_entry(path);
    if (!all) all = {one.start, one.end};
    all->start = std::min(all->start, one.start);
    all->end = std::max(all->end, one.end);
    all->spans.insert(all->spans.end(), one.spans.begin(), one.spans.end());
    all->samples.insert(all->samples.end(), one.samples.begin(), one.samples.end());
  }
  return all.value_or(Journal{});
}

}  // namespace puzzler::layer
