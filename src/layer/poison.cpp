#include "layer/poison.hpp"

#include <algorithm>
#include <atomic>

#include "base/numbers.hpp"
#include "host/host_memory.hpp"
#include "layer/findings.hpp"
#include "runtime/memory/allocation.hpp"

namespace puzzler::ocl {
namespace {

constexpr std::array<std::uint8_t, 8> poisons{poison_byte, 0xe6, 0x6d, 0xd9,
                                              0x5e,        0xcb, 0x77, 0xea};

/// The downloads from one buffer by one line of code, which every run makes in the same order.
struct Downloads {
  std::size_t made = 0;
  /// For those that have any, which elements have been poison in every run.
  std::map<std::size_t, std::vector<bool>> suspects;
  std::map<std::size_t, std::vector<bool>> earlier_suspects;
};

std::mutex mutex;
std::atomic<std::size_t> run = 0;
std::map<std::string, Downloads> history;

/// Data whose order varies from run to run can match two poisons by chance, but not 64 bits' worth.
std::size_t runs_to_convict(const Allocation& buffer) {
  return std::max<std::size_t>(2, divide_up(poisons.size(), buffer.type.bytes));
}

}  // namespace

void fill_with_poison(cl_command_queue queue, cl_mem memory, std::uint64_t bytes) {
  check(clEnqueueFillBuffer(queue, memory, &poisons.at(run), 1, 0, bytes, 0, nullptr, nullptr),
        "clEnqueueFillBuffer");
}

void poison_unseen(cl_command_queue queue, cl_mem memory, std::uint64_t bytes) {
  cl_int status = CL_SUCCESS;
  void* const host = clEnqueueMapBuffer(queue, memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                        bytes, 0, nullptr, nullptr, &status);
  check(status, "clEnqueueMapBuffer");
  std::fill_n(static_cast<std::uint8_t*>(host), bytes, poisons.at(run));
  check(clEnqueueUnmapMemObject(queue, memory, host, 0, nullptr, nullptr),
        "clEnqueueUnmapMemObject");
}

void begin_poisoned_run() {
  const std::lock_guard lock(mutex);
  run = 0;
  history.clear();
}

bool begin_confirming_run() {
  const std::lock_guard lock(mutex);
  bool in_doubt = false;
  for (auto& [key, downloads] : history) {
    in_doubt = in_doubt || !downloads.suspects.empty();
    downloads = {.suspects = {}, .earlier_suspects = std::move(downloads.suspects)};
  }
  if (!in_doubt || run + 1 == poisons.size()) return false;
  ++run;
  return true;
}

void look_for_poison(const Allocation& buffer, Part part, std::span<const std::byte> downloaded,
                     Site site) {
  const std::lock_guard lock(mutex);
  Downloads& downloads =
      history[fmt::format("{} {} {} {} {}", buffer.context().hardware.index(), buffer.describe(),
                          to_string(site), part.first, part.count)];
  const std::size_t ordinal = downloads.made++;
  const auto earlier = downloads.earlier_suspects.find(ordinal);
  if (run > 0 && earlier == downloads.earlier_suspects.end()) return;

  const auto is_poison = [poison = std::byte{poisons.at(run)}](std::byte b) { return b == poison; };
  std::vector<bool> suspects(part.count);
  std::uint64_t count = 0;
  std::uint64_t first = 0;
  for (std::size_t i = part.count; i-- > 0;) {
    const auto element = downloaded.subspan(i * buffer.type.bytes, buffer.type.bytes);
    if (std::all_of(element.begin(), element.end(), is_poison) &&
        (run == 0 || earlier->second[i])) {
      suspects[i] = true;
      ++count;
      first = part.first + i;
    }
  }
  if (count == 0) return;
  if (run + 1 >= runs_to_convict(buffer)) {
    report_finding(fmt::format(
        "{}: {} of the {} elements downloaded from {} were never written (or were copied from "
        "memory that never was), first at element {}",
        to_string(site), count, part.count, buffer.describe(), first));
  }
  downloads.suspects[ordinal] = std::move(suspects);
}

}  // namespace puzzler::ocl
