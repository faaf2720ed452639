#include "layer/watch/in_flight.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include <list>
#include <map>

#include "base/heap_blocks.hpp"
#include "layer/report.hpp"

namespace puzzler::layer {

using Remembered = std::multimap<const std::byte*, StepState*>;

struct StepState {
  std::vector<Step> earlier;
  std::optional<HostUse> transfer;
  std::optional<HeapBlock> block{};
  std::optional<std::list<Step>::iterator> in_flight{};
  std::optional<Remembered::iterator> remembered{};
  std::uint64_t hash = 0;
};

namespace {

struct Flights {
  std::list<Step> steps;
  Remembered remembered;
  std::size_t longest = 0;
};

Flights& flights() {
  static auto* const all = new Flights;
  return *all;
}

std::uint64_t hash_of(std::span<const std::byte> bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

bool still_exists(const StepState& step) {
  const std::span<const std::byte> bytes = step.transfer->bytes;
  if (step.block) {
    const std::optional<HeapBlock> now = block_holding(bytes.data());
    return now && now->serial == step.block->serial;
  }
  const std::size_t into_page = reinterpret_cast<std::uintptr_t>(bytes.data()) % getpagesize();
  return msync(const_cast<std::byte*>(bytes.data()) - into_page, into_page + bytes.size(),
               MS_ASYNC) == 0;
}

void report(const HostUse& transfer, std::string_view fault) {
  report_finding({check::Kind::transfer,
                  fmt::format("{} {}. Pass CL_TRUE to make it block, or wait for its event.",
                              transfer.description, fault),
                  "", transfer.buffer, transfer.place});
}

void forget_contents(StepState& step) {
  if (step.remembered) flights().remembered.erase(*std::exchange(step.remembered, std::nullopt));
}

void land(StepState& step) {
  if (step.transfer && (step.block || step.remembered)) {
    if (!still_exists(step)) {
      report(*step.transfer, "was still in flight when its host memory was freed");
    } else if (step.remembered && hash_of(step.transfer->bytes) != step.hash) {
      report(*step.transfer, "was still in flight when its host memory was changed");
    }
  }
  forget_contents(step);
  step.transfer.reset();
}

}  // namespace

Step add_step(const std::vector<Step>& earlier, const std::optional<HostUse>& transfer) {
  std::vector<Step> open;
  for (const Step& step : earlier) {
    if (step && step->in_flight && (open.empty() || open.back() != step)) open.push_back(step);
  }
  if (!transfer && open.size() <= 1) return open.empty() ? nullptr : open.front();
  Step step = std::make_shared<StepState>(StepState{std::move(open), transfer});
  if (transfer) step->block = block_holding(transfer->bytes.data());
  step->in_flight = flights().steps.insert(flights().steps.end(), step);
  return step;
}

void remember_contents(const Step& step) {
  if (!step || !step->transfer || !step->transfer->is_solid) return;
  const std::span<const std::byte> bytes = step->transfer->bytes;
  step->hash = hash_of(bytes);
  step->remembered = flights().remembered.emplace(bytes.data(), step.get());
  flights().longest = std::max(flights().longest, bytes.size());
}

void excuse_changes(std::span<const std::byte> bytes) {
  Remembered& all = flights().remembered;
  for (auto after = all.lower_bound(bytes.data() + bytes.size()); after != all.begin();) {
    const auto [start, step] = *std::prev(after);
    if (start + flights().longest <= bytes.data()) break;
    if (start + step->transfer->bytes.size() > bytes.data()) {
      forget_contents(*step);
    } else {
      --after;
    }
  }
}

void excuse_all_changes() {
  while (!flights().remembered.empty()) forget_contents(*flights().remembered.begin()->second);
}

void note_waited(const Step& step) {
  for (std::vector<Step> rest{step}; !rest.empty();) {
    const Step next = std::move(rest.back());
    rest.pop_back();
    if (!next || !next->in_flight) continue;
    land(*next);
    flights().steps.erase(*std::exchange(next->in_flight, std::nullopt));
    for (Step& earlier : std::exchange(next->earlier, {})) rest.push_back(std::move(earlier));
  }
  if (flights().steps.empty()) flights().longest = 0;
}

void report_unwaited_transfers() {
  for (const Step& step : flights().steps) {
    if (step->transfer) report(*step->transfer, "was never waited for");
    forget_contents(*step);
    step->transfer.reset();
  }
  while (!flights().steps.empty()) note_waited(flights().steps.back());
}

}  // namespace puzzler::layer
