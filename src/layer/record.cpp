#include "layer/record.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <mutex>

#include "base/errors.hpp"
#include "base/file.hpp"
#include "layer/layer.hpp"

namespace puzzler::layer {
namespace {

constexpr const char* record_variable = "PUZZLER_DEBUG_RECORD";

struct StoredEnqueue {
  Text<64> call;
  Text<200> subject;
  Text<400> file;
  int line = 0;
  bool is_kernel = false;
  std::uint64_t group_items = 0;

  void set(const Enqueue& enqueue) {
    call.set(enqueue.call);
    subject.set(enqueue.subject);
    file.set(enqueue.file);
    line = enqueue.line;
    is_kernel = enqueue.is_kernel;
    group_items = enqueue.group_items;
  }

  [[nodiscard]] check::Place place() const { return {std::string(file.get()), line}; }

  [[nodiscard]] std::string describe(std::string_view label) const {
    if (call.get().empty()) return {};
    std::string text = fmt::format("\n  {}: {}", label, call.get());
    if (!subject.get().empty()) text += fmt::format(" '{}'", subject.get());
    return file.get().empty() ? text : text + " at " + place().text();
  }
};

struct StoredFlight {
  std::atomic<pid_t> process;
  std::atomic<int> running;
  bool ended_well;
  Text<200> activity;
  Text<200> huge_buffer;
  StoredEnqueue last;
  StoredEnqueue last_kernel;
};

struct StoredRemark {
  std::atomic<std::size_t> key;
  std::atomic<std::uint64_t> count;
  std::atomic<bool> complete;
  Remark::Sort sort;
  check::Kind kind;
  bool printed;
  int line;
  Text<400> file;
  Text<200> kernel;
  Text<200> buffer;
  Text<8000> message;
};

/// It starts as zeroes, and only the pages that are written take up memory.
struct Record {
  Orders orders;
  std::pair<dev_t, ino_t> standard_error;
  std::atomic<bool> saw_calls;
  std::atomic<std::uint64_t> launches;
  std::atomic<std::uint64_t> dropped_findings;
  std::array<StoredFlight, 64> flights;
  std::array<StoredRemark, 1024> remarks;
};

std::pair<dev_t, ino_t> standard_error() {
  struct stat status {};
  fstat(STDERR_FILENO, &status);
  return {status.st_dev, status.st_ino};
}

Record* map_record(int descriptor) {
  void* const start = mmap(nullptr, sizeof(Record), PROT_READ | PROT_WRITE,
                           MAP_SHARED | (descriptor < 0 ? MAP_ANONYMOUS : 0), descriptor, 0);
  if (start == MAP_FAILED) fail_with_errno("cannot map the crash record");
  return static_cast<Record*>(start);
}

/// That of `puzzler debug`, or null.
Record* inherited_record() {
  static Record* const inherited = []() -> Record* {
    const char* const path = std::getenv(record_variable);
    if (path == nullptr) return nullptr;
    try {
      const File file(open(path, O_RDWR | O_CLOEXEC), path);
      if (file.bytes_left() != sizeof(Record)) fail(ErrorKind::io, "it is of another version");
      return map_record(file.descriptor());
    } catch (const Error& error) {
      fmt::print(stderr, "puzzler: process {} is not checked, for it has no record: {}\n", getpid(),
                 error.what());
      return nullptr;
    }
  }();
  return inherited;
}

Record*& record() {
  static Record* shared = inherited_record() != nullptr ? inherited_record() : map_record(-1);
  return shared;
}

std::mutex mutex;
StoredFlight* own = nullptr;
std::uint64_t enqueues = 0;

/// A fresh place if there is one, else that of a process which has ended.
StoredFlight& claim_flight() {
  const pid_t self = getpid();
  for (const int round : {0, 1, 2}) {
    for (StoredFlight& flight : record()->flights) {
      pid_t owner = flight.process;
      const bool free = owner == 0 || owner == self ||
                        (round > 0 && kill(owner, 0) != 0 && (round > 1 || flight.running == 0));
      if (!free || !flight.process.compare_exchange_strong(owner, self)) continue;
      flight.running = 0;
      flight.ended_well = false;
      flight.activity.set("running");
      flight.huge_buffer.set("");
      flight.last = flight.last_kernel = {};
      return flight;
    }
  }
  return record()->flights.back();
}

StoredFlight& own_flight() {
  [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, [] { own = nullptr; });
  if (own == nullptr) own = &claim_flight();
  return *own;
}

Flight read_flight(const StoredFlight& stored) {
  const StoredEnqueue& kernel = stored.last_kernel;
  // Kernels run after they are queued, so one can be at fault although a transfer came later.
  return {stored.process,
          std::string(stored.activity.get()),
          stored.last.describe("last enqueue") +
              (stored.last.is_kernel ? "" : kernel.describe("last kernel")),
          std::string(kernel.subject.get()),
          stored.last.place(),
          kernel.group_items,
          stored.running > 0,
          std::string(stored.huge_buffer.get())};
}

}  // namespace

void share_record(const Orders& orders) {
  // It stays open for the path to lead to, even if this process becomes the program.
  static const File file(memfd_create("puzzler's record", 0), "the record");
  if (ftruncate(file.descriptor(), sizeof(Record)) != 0) fail_with_errno("cannot make the record");
  record() = map_record(file.descriptor());
  record()->orders = orders;
  record()->standard_error = standard_error();
  setenv(record_variable, fmt::format("/proc/{}/fd/{}", getpid(), file.descriptor()).c_str(), 1);
}

const Orders* orders() {
  return inherited_record() != nullptr ? &inherited_record()->orders : nullptr;
}

bool shares_standard_error() { return record()->standard_error == standard_error(); }
void open_record() { record(); }

void record_activity(std::string_view activity) {
  const std::lock_guard lock(mutex);
  own_flight().activity.set(activity);
}

void record_enqueue(const Enqueue& enqueue) {
  const std::lock_guard lock(mutex);
  ++enqueues;
  StoredFlight& flight = own_flight();
  flight.last.set(enqueue);
  if (enqueue.is_kernel) flight.last_kernel.set(enqueue);
}

std::uint64_t commands_seen() {
  const std::lock_guard lock(mutex);
  return enqueues;
}

void record_running(int change) {
  const std::lock_guard lock(mutex);
  own_flight().running += change;
}

void record_buffer(std::string_view name, std::uint64_t elements) {
  if (elements <= std::uint64_t{1} << 31) return;
  const std::lock_guard lock(mutex);
  own_flight().huge_buffer.set(name);
}

void record_clean_exit() {
  const std::lock_guard lock(mutex);
  if (own != nullptr) own->ended_well = true;
}

Flight flight_of(pid_t process) {
  const std::lock_guard lock(mutex);
  for (const StoredFlight& flight : record()->flights) {
    if (flight.process == process) return read_flight(flight);
  }
  return {process};
}

std::vector<Flight> open_flights() {
  std::vector<Flight> all;
  for (const StoredFlight& flight : record()->flights) {
    if (!flight.last.call.get().empty() && !flight.ended_well) all.push_back(read_flight(flight));
  }
  return all;
}

bool record_remark(std::string_view key, const Remark& remark) {
  const std::size_t hash = std::hash<std::string_view>()(key) | 1;
  // The last half is kept for findings.
  const std::size_t room = record()->remarks.size() / (remark.sort == Remark::note ? 2 : 1);
  for (StoredRemark& stored : std::span(record()->remarks).first(room)) {
    std::size_t holder = 0;
    const bool is_new = stored.key.compare_exchange_strong(holder, hash);
    if (!is_new && holder != hash) continue;
    stored.count += remark.what.count;
    if (!is_new) return false;
    stored.sort = remark.sort;
    stored.kind = remark.what.kind;
    stored.printed = remark.printed;
    stored.line = remark.what.place.line;
    stored.file.set(remark.what.place.file);
    stored.kernel.set(remark.what.kernel);
    stored.buffer.set(remark.what.buffer);
    stored.message.set(remark.what.message);
    stored.complete = true;
    return true;
  }
  if (remark.sort == Remark::finding) ++record()->dropped_findings;
  return true;
}

void record_call() { record()->saw_calls.store(true, std::memory_order_relaxed); }
void record_launch() { ++record()->launches; }

Tally tally() {
  Tally all{record()->saw_calls, record()->launches, {}, record()->dropped_findings};
  for (const StoredRemark& stored : record()->remarks) {
    if (stored.key == 0) break;
    if (!stored.complete) continue;
    all.remarks.push_back({stored.sort,
                           {stored.kind,
                            std::string(stored.message.get()),
                            std::string(stored.kernel.get()),
                            std::string(stored.buffer.get()),
                            {std::string(stored.file.get()), stored.line},
                            stored.count},
                           stored.printed});
  }
  return all;
}

}  // namespace puzzler::layer
