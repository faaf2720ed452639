// The OpenCL engine sieves nonces (sieve.hpp) at twelve instructions a round. Tries go out in
// order, in batches that are a small part of the expected search, and are shared among the devices.
#include <array>

#include "puzzler/log.hpp"
#include "puzzler/opencl.hpp"
#include "puzzles/mining/earliest.hpp"
#include "puzzles/mining/sieve.hpp"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::mining {
namespace {

constexpr std::uint32_t nothing_found = UINT32_MAX;

/// At most 30 ms or so, and no less than fills the device unless the search is shorter than that.
std::uint64_t tries_per_batch(const Input& input, const DeviceInfo& device) {
  const double rounds_per_unit = device.is_gpu ? 5e8 : 5e7;
  const double longest = rounds_per_unit * device.compute_units / (input.rounds + 2.0);
  const double filling = (device.is_gpu ? 8192.0 : 1024.0) * device.compute_units;
  const double expected = expected_tries(input);
  return static_cast<std::uint64_t>(
      std::clamp(std::min(longest, expected / 16), std::min(filling, 4 * expected), 0x1p31));
}

void search(const Input& input, Device& device, Part part, Earliest& earliest) {
  const std::uint64_t tries_per_item = device.info().is_gpu ? 4 : 16;  // Any number would do.
  const Sieve sieve = make_sieve(input);
  const std::array key{input.key[0], input.key[1], input.key[2], input.key[3]};
  const std::uint64_t batch = tries_per_batch(input, device.info());
  const std::uint64_t group = group_size(device, "search", 4 * device.group_multiple("search"), 8);
  const auto found = device.upload("found", std::array{nothing_found});

  const std::uint64_t end = part.first + part.count;
  for (std::uint64_t first = part.first; first < end && !earliest.found_before(first);
       first += batch) {
    const std::uint64_t tries = std::min(batch, end - first);
    device.launch("search", Range(ceil_div(tries, tries_per_item)).in_groups_of(group), first,
                  tries, key, input.rounds, sieve.start, sieve.limit, input.target, found);
    if (const std::uint32_t offset = found.download()[0]; offset != nothing_found) {
      return earliest.offer(first + offset);
    }
  }
}

Output solve(const Input& input, Devices& devices) {
  if (const std::optional<Output> output = try_one_by_one(input)) {
    log_line(LogLevel::info, "the search was a few long tries, so the host made them");
    return *output;
  }
  // Shards are handed out from a window of tries, since the search has no known end.
  std::uint64_t window = 0;
  for (const Device& device : devices) window += 32 * tries_per_batch(input, device.info());

  Earliest earliest;
  for (std::uint64_t first = 0; !earliest.found_before(UINT64_MAX); first += window) {
    devices.shard(window, [&](Device& device, Shard& shard) {
      while (const std::optional<Part> part = shard.next()) {
        search(input, device, {first + part->first, part->count}, earliest);
      }
    });
  }
  return {earliest.attempt() * nonce_step};
}

const Engine engine("mining.opencl", "sieves nonces by the top of their digests", "mining.cl",
                    solve);

}  // namespace
}  // namespace puzzler::mining
