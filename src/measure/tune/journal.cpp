#include "measure/tune/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "base/errors.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "puzzler/log.hpp"
#include "run/winners.hpp"

namespace puzzler::tune {
namespace {

constexpr std::size_t max_message_bytes = 2000;

std::unique_ptr<File> open_journal(const std::filesystem::path& path) {
  if (!path.empty()) {
    try {
      create_directories(path.parent_path());
      return std::make_unique<File>(
          open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666), quote(path.string()));
    } catch (...) {
      log_line(LogLevel::error, "this search cannot be resumed: {}", current_error().what());
    }
  }
  return std::unique_ptr<File>(new File(File::in_memory("the journal")));
}

/// This throws for a fraction, or a number too large for any integer, where get() would convert it.
int count_from(const Json& json) {
  return static_cast<int>(json.get_ref<const Json::number_unsigned_t&>());
}

}  // namespace

Journal::Journal(const Target& target) : target_(target), file_(open_journal(target.journal_file)) {
  catch_up();
}

void Journal::add(const Attempt& attempt) {
  Json line{{"values", values_json(attempt.values)}};
  if (attempt.failure) {
    line["failure"] = {static_cast<int>(attempt.failure->kind()),
                       shorten(attempt.failure->what(), max_message_bytes)};
  } else {
    line["times"] = {attempt.seconds, attempt.solves, attempt.was_dropped, attempt.first_seconds};
  }
  catch_up();
  file_->write(
      fmt::format("\n{}\n", puzzler::to_text(line)));  // The last line may have been cut short.
  catch_up();
}

void Journal::catch_up() {
  file_->seek(bytes_taken_);
  std::string text = file_->read_rest(unlimited);
  text.resize(text.rfind('\n') + 1);
  bytes_taken_ += text.size();
  for (const std::string_view line : split(text, '\n')) {
    try {
      if (!line.empty()) take_line(line);
    } catch (const Json::exception& error) {
      log_line(LogLevel::verbose, "a variant's record is damaged: {}", error.what());
    }
  }
}

void Journal::take_line(std::string_view line) {
  const Json json = Json::parse(line);
  Attempt attempt{values_from(json.at("values"))};
  if (json.contains("failure")) {
    attempt.failure.emplace(ErrorKind(count_from(json["failure"].at(0))), json["failure"].at(1));
  } else {
    const Json& times = json.at("times");
    attempt = {attempt.values, times.at(0), count_from(times.at(1)), times.at(2), times.at(3)};
  }
  attempts_.insert_or_assign(attempt.values, attempt);
  const std::optional<Variant> variant = target_.space.find(attempt.values);
  if (!variant || target_.values_of(*variant) != attempt.values) return;
  ranking_.erase({std::exchange(times_[*variant], attempt.seconds), *variant});
  ranking_.emplace(attempt.seconds, *variant);
}

void Journal::clear() {
  if (ftruncate(file_->descriptor(), 0) != 0) fail_with_errno("cannot empty " + file_->name());
  bytes_taken_ = 0;
  attempts_.clear();
  times_.clear();
  ranking_.clear();
}

const Attempt* Journal::find(const Values& values) const {
  const auto found = attempts_.find(values);
  return found == attempts_.end() ? nullptr : &found->second;
}

std::vector<const Attempt*> Journal::ranked(std::size_t count) const {
  std::vector<const Attempt*> attempts;
  for (auto next = ranking_.begin(); next != ranking_.end() && attempts.size() < count; ++next)
    attempts.push_back(find(target_.values_of(next->second)));
  return attempts;
}

const Attempt* Journal::best() const {
  const std::vector<const Attempt*> first = ranked(1);
  return first.empty() || first[0]->failure ? nullptr : first[0];
}

}  // namespace puzzler::tune
