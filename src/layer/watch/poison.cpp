#include "layer/watch/poison.hpp"

#include <algorithm>

#include "layer/report.hpp"

namespace puzzler::layer {
namespace {

// Each run turns these by one place. Any of them at the top of a word makes a huge number, which no
// sum hides.
constexpr check::Poison poison_bytes{0x5e, 0xcb, 0x77, 0x7b, 0xe6, 0x6d, 0xd9, 0xea};

// More than the padding in any likely struct.
constexpr std::uint64_t least_untyped_bytes = 32;

/// The downloads from one buffer by one line of code, which every run makes in the same order.
struct Downloads {
  std::size_t made = 0;
  /// For those that have any, the elements that have been poison in every run.
  std::map<std::size_t, std::vector<Part>> suspects;
  std::map<std::size_t, std::vector<Part>> earlier_suspects;
};

struct Runs {
  std::uint64_t serial = 0;  ///< 0 until an engine runs.
  std::size_t repeats = 0;
  std::uint64_t searched = 0;
  std::map<std::string, Downloads> history;
};

Runs& runs() {
  static auto* const state = new Runs;
  return *state;
}

/// Data whose order varies from run to run can match two poisons by chance, but not 64 bits' worth.
std::vector<Part> confirmed(const std::string& key, std::vector<Part> found,
                            std::uint64_t element_bytes) {
  Downloads& downloads = runs().history[key];
  const std::size_t ordinal = downloads.made++;
  if (runs().repeats > 0) found = check::common_runs(found, downloads.earlier_suspects[ordinal]);
  const auto matched = [&](Part run) { return run.count * element_bytes * (runs().repeats + 1); };
  if (std::none_of(found.begin(), found.end(), [&](Part run) { return matched(run) >= 8; })) {
    if (!found.empty()) downloads.suspects[ordinal] = std::move(found);
    return {};
  }
  std::erase_if(found, [&](Part run) { return matched(run) < 4; });
  return found;
}

}  // namespace

std::pair<std::uint64_t, check::Poison> current_poison() {
  check::Poison poison{};
  std::rotate_copy(poison_bytes.begin(), poison_bytes.begin() + runs().repeats, poison_bytes.end(),
                   poison.begin());
  return {runs().serial, poison};
}

void begin_poisoned_run() { runs() = {.serial = runs().serial + 1, .history = {}}; }

bool begin_next_poison() {
  bool in_doubt = false;
  for (auto& [key, downloads] : runs().history) {
    in_doubt = in_doubt || !downloads.suspects.empty();
    downloads = {.suspects = {}, .earlier_suspects = std::move(downloads.suspects)};
  }
  if (!in_doubt || runs().repeats + 1 == poison_bytes.size()) return false;
  ++runs().repeats;
  ++runs().serial;
  return true;
}

bool look_for_poison(const Command& command, Memory& memory, std::uint64_t offset,
                     std::span<const std::byte> downloaded) {
  if (!memory.root().poison) return false;
  const auto [serial, poison] = *memory.root().poison;
  check::Buffer buffer = memory.buffer;
  if (buffer.bytes % buffer.element_bytes != 0) buffer.element = "bytes", buffer.element_bytes = 1;
  const std::uint64_t size = buffer.element_bytes;
  std::vector<Part> found = [&, &poison = poison] {
    const Visit unlocked(Where::driver);
    return check::poisoned_runs(downloaded, offset, size, poison);
  }();
  // A twin's shadow knows for certain.
  const SharedMemory shadow = found.empty() ? nullptr : memory.root().shadow.written;
  if (shadow) {
    const auto written = read_bytes(memory.context->own_queue(command.queue->device.id),
                                    shadow.get(), {offset, downloaded.size()});
    found = check::common_runs(
        found, check::poisoned_runs(std::as_bytes(std::span(written)), offset, size, {}));
  }
  if (memory.root().is_untyped)
    std::erase_if(found, [&](Part run) { return run.count * size < least_untyped_bytes; });

  const Part elements{offset / size, divide_up(downloaded.size(), size)};
  runs().searched += elements.count;
  if (!shadow && serial > 0 && serial == runs().serial && orders() == nullptr) {
    found = confirmed(
        fmt::format("{} {} {} {} {}", static_cast<void*>(command.queue->device.id),
                    buffer.made_at.text(), command.place.text(), offset, downloaded.size()),
        std::move(found), size);
  } else if (!shadow) {
    found = check::beyond_chance(found, elements, size, runs().searched);
  }
  if (!found.empty()) command.report(check::never_written(found, elements.count, buffer));
  return !found.empty();
}

}  // namespace puzzler::layer
