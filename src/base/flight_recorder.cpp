#include "base/flight_recorder.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "base/errors.hpp"

namespace puzzler {
namespace {

/// A string that lives wholly inside the shared page, and is safe to read if half written.
class Text {
 public:
  void set(std::string_view text) {
    length_ = std::min(text.size(), letters_.size());
    std::copy_n(text.end() - length_, length_, letters_.begin());
  }
  [[nodiscard]] std::string_view get() const {
    return {letters_.data(), std::min(length_, letters_.size())};
  }

 private:
  std::size_t length_ = 0;
  std::array<char, 200> letters_{};
};

struct Enqueue {
  Text call;
  Text subject;
  Text file;
  int line = 0;
  bool is_kernel = false;

  [[nodiscard]] std::string describe(std::string_view label) const {
    if (call.get().empty()) return {};
    return fmt::format("\n  {}: {} '{}' at {}:{}", label, call.get(), subject.get(), file.get(),
                       line);
  }
};

struct Record {
  Text activity;
  Enqueue last;
  Enqueue last_kernel;
};

Record& record() {
  static Record* const shared = [] {
    void* const page =
        mmap(nullptr, sizeof(Record), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) fail_with_errno("cannot map a shared page");
    return new (page) Record;
  }();
  return *shared;
}

std::mutex mutex;

}  // namespace

void reset_flight_recorder() {
  record() = {};
  record_activity("starting");
}

void record_activity(std::string_view activity) {
  const std::lock_guard lock(mutex);
  record().activity.set(activity);
}

void record_enqueue(std::string_view call, std::string_view subject, Site site, bool is_kernel) {
  const std::lock_guard lock(mutex);
  Enqueue& last = record().last;
  last.call.set(call);
  last.subject.set(subject);
  last.file.set(site.file);
  last.line = site.line;
  last.is_kernel = is_kernel;
  if (is_kernel) record().last_kernel = last;
}

std::string recorded_activity() {
  const std::lock_guard lock(mutex);
  return std::string(record().activity.get());
}

std::string recorded_enqueues() {
  const std::lock_guard lock(mutex);
  // Kernels run after they are queued, so one can be at fault although a transfer came later.
  return record().last.describe("last enqueue") +
         (record().last.is_kernel ? "" : record().last_kernel.describe("last kernel"));
}

}  // namespace puzzler
