#include "ocl/poison.hpp"

#include <algorithm>
#include <atomic>

#include "core/host_memory.hpp"
#include "ocl/allocation.hpp"
#include "ocl/findings.hpp"

namespace puzzler::ocl {
namespace {

constexpr std::uint8_t second_poison = 0xe6;

/// The downloads from one buffer by one line of code, which both runs make in the same order.
struct Downloads {
  std::size_t made = 0;
  std::map<std::size_t, std::vector<bool>> suspects;
};

std::mutex mutex;
std::atomic<bool> confirming = false;
std::map<std::string, Downloads> history;

/// Which elements are wholly poison; empty if none is.
std::vector<bool> find_poison(std::span<const std::byte> bytes, std::size_t size) {
  const auto is_poison = [poison = std::byte{current_poison()}](std::byte b) {
    return b == poison;
  };
  std::vector<bool> poisoned;
  for (std::size_t i = 0; i < bytes.size() / size; ++i) {
    if (std::all_of(&bytes[i * size], &bytes[i * size] + size, is_poison)) {
      poisoned.resize(bytes.size() / size);
      poisoned[i] = true;
    }
  }
  return poisoned;
}

}  // namespace

std::uint8_t current_poison() { return confirming ? second_poison : poison_byte; }

void begin_poisoned_run() {
  const std::lock_guard lock(mutex);
  confirming = false;
  history.clear();
}

bool begin_confirming_run() {
  const std::lock_guard lock(mutex);
  for (auto& [key, downloads] : history) {
    downloads.made = 0;
    if (!downloads.suspects.empty()) confirming = true;
  }
  return confirming;
}

void look_for_poison(const Allocation& buffer, Part part, std::span<const std::byte> downloaded,
                     Site site) {
  std::vector<bool> poisoned = find_poison(downloaded, buffer.type.bytes);
  const std::lock_guard lock(mutex);
  Downloads& downloads = history[fmt::format("{} {} {} {}", buffer.context().hardware.index(),
                                             buffer.describe(), to_string(site), part.first)];
  const std::size_t ordinal = downloads.made++;
  if (poisoned.empty()) return;
  if (!confirming) {
    downloads.suspects[ordinal] = std::move(poisoned);
    return;
  }

  const std::vector<bool>& suspects = downloads.suspects[ordinal];
  std::uint64_t unwritten = 0;
  std::uint64_t first = 0;
  for (std::size_t i = std::min(suspects.size(), poisoned.size()); i-- > 0;) {
    if (suspects[i] && poisoned[i]) {
      ++unwritten;
      first = part.first + i;
    }
  }
  if (unwritten > 0) {
    report_finding(fmt::format(
        "{}: {} of the {} elements downloaded from {} were never written (or were copied from "
        "memory that never was), first at element {}",
        to_string(site), unwritten, part.count, buffer.describe(), first));
  }
}

}  // namespace puzzler::ocl
