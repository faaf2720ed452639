// From the events of single items to what their warps did.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>
#include <unordered_map>

#include "base/numbers.hpp"
#include "layer/profile/samples.hpp"

namespace puzzler::layer {
namespace {

constexpr std::uint64_t warp_items = check::pz_warp_items;
constexpr std::uint64_t pass_bytes = 128;
constexpr std::uint64_t banks = 32;
// A compute unit's own cache holds this much, so nothing of it is fetched twice.
constexpr std::uint64_t cached_bytes = 128 << 10;
// Only so much of a copied struct is looked at.
constexpr std::uint64_t max_access_bytes = 4096;

/// The addresses of one request, in order.
using Addresses = std::span<const std::uint64_t>;
/// For each sector, a bit for each byte that is used.
using Sectors = std::vector<std::pair<std::uint64_t, std::uint32_t>>;

std::uint64_t region_of(std::uint64_t pointer) { return (pointer + (1ULL << 47)) >> 48; }

Sectors sectors_of(Addresses addresses, std::uint64_t bytes) {
  Sectors sectors;
  std::uint64_t done = 0;
  for (const std::uint64_t start : addresses) {
    for (std::uint64_t at = std::max(start, done); at < start + bytes; at = done) {
      done = std::min(start + bytes, (at / sector_bytes + 1) * sector_bytes);
      if (sectors.empty() || sectors.back().first != at / sector_bytes)
        sectors.emplace_back(at / sector_bytes, 0);
      sectors.back().second |= ((1ULL << (done - at)) - 1) << at % sector_bytes;
    }
  }
  return sectors;
}

double most_on_one_address(Addresses addresses) {
  std::ptrdiff_t most = 0;
  for (auto run = addresses.begin(); run != addresses.end();) {
    const auto end = std::upper_bound(run, addresses.end(), *run);
    most = std::max(most, end - std::exchange(run, end));
  }
  return static_cast<double>(most);
}

Counts local_request(const Sectors& sectors) {
  std::array<double, banks> words{};
  for (const auto& [sector, used] : sectors) {
    for (std::uint64_t word = 0; word < sector_bytes / 4; ++word)
      words.at((sector * sector_bytes / 4 + word) % banks) += (used >> 4 * word & 15) != 0 ? 1 : 0;
  }
  Counts counts{};
  counts[local_requests] = 1;
  counts[local_passes] = std::ranges::max(words);
  counts[conflicting_passes] =
      counts[local_passes] - std::ceil(std::accumulate(words.begin(), words.end(), 0.0) / banks);
  return counts;
}

class Reader {
 public:
  Reader(const check::Probes& probes, std::span<const std::uint64_t> sizes, const Trace& trace)
      : probes_(probes),
        sizes_(sizes),
        trace_(trace),
        seen_(probes.blocks.size() + probes.accesses.size()) {
    for (std::uint64_t first = 0; first < trace.items; first += trace.group_items) {
      if (trace.tallies[first] > 0) ++groups_;
      for (std::uint64_t item = 0; item < trace.group_items; item += warp_items)
        read_warp(first + item, first + std::min(item + warp_items, trace.group_items));
    }
    for (std::size_t block = 0; block < probes.blocks.size(); ++block) {
      const auto row =
          trace.tallies.begin() + static_cast<std::ptrdiff_t>((block + 1) * trace.items);
      runs_.push_back(std::accumulate(row, row + static_cast<std::ptrdiff_t>(trace.items), 0.0) /
                      std::max(1.0, groups_));
    }
    note_hottest();
  }

  void fill(Sample& sample) const {
    std::vector<Counts> lines(probes_.lines.size());
    for (std::size_t block = 0; block < probes_.blocks.size(); ++block) {
      for (const check::Work& work : probes_.blocks[block].work) {
        const double busy = runs_[block] * work.cost;
        lines[work.line][operations] += runs_[block] * work.operations;
        lines[work.line][busy_slots] += busy;
        lines[work.line][slots] += busy / fullness(block);
        lines[culprit(block)][idled_slots] +=
            std::max(0.0, busy / fullness(block) - busy / fullness(0));
      }
    }
    std::map<std::pair<std::uint64_t, bool>, double> moved;
    for (std::size_t i = 0; i < probes_.accesses.size(); ++i) {
      const check::Probe& access = probes_.accesses[i];
      const Seen& seen = seen_[probes_.blocks.size() + i];
      // The trace gives the ratios, and the exact runs of the block give the amount.
      const double scale = seen.items > 0 ? runs_[access.block] / seen.items : 0;
      for (std::size_t kind = 0; kind < count_kinds; ++kind)
        lines[access.line].at(kind) += scale * seen.counts.at(kind);
      for (const auto& [region, bytes] : seen.used)
        moved[{region, access.sort > check::pz_reads}] += scale * bytes;
    }
    for (const auto& [key, bytes] : moved)
      sample.least_bytes +=
          std::min(bytes, size_of(key.first) / static_cast<double>(trace_.groups));
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (lines[i] != Counts{}) sample.lines.emplace_back(probes_.lines[i], lines[i]);
    }
  }

 private:
  /// The sums for one probe, with each event counted as often as it stands for.
  struct Seen {
    double requests = 0;
    double items = 0;
    Counts counts{};
    std::map<std::uint64_t, double> used{};
  };
  /// The atomics on 128 bytes.
  struct Meeting {
    std::set<std::uint64_t> groups;
    double total = 0;
    std::map<std::size_t, double> by_probe;
  };

  [[nodiscard]] double size_of(std::uint64_t region) const {
    return region < sizes_.size() ? static_cast<double>(sizes_[region]) : 0;
  }

  /// The share of a warp's lanes that run the block.
  [[nodiscard]] double fullness(std::size_t block) const {
    const Seen& seen = seen_[block];
    if (seen.requests > 0) return seen.items / (seen.requests * warp_items);
    return block == 0 ? 1 : fullness(probes_.blocks[block].dominator);
  }

  /// The line of the branch, on the way to this block, that lost the most lanes.
  [[nodiscard]] std::size_t culprit(std::size_t block) const {
    std::pair<double, std::size_t> worst{0, probes_.blocks[block].last_line};
    for (; block != 0; block = probes_.blocks[block].dominator) {
      const std::size_t above = probes_.blocks[block].dominator;
      worst = std::max(worst, {fullness(above) / fullness(block), probes_.blocks[above].last_line});
    }
    return worst.second;
  }

  void read_warp(std::uint64_t first, std::uint64_t end) {
    std::vector<std::array<std::uint64_t, 2>> events;
    for (std::uint64_t item = first; item < end; ++item) {
      const std::uint64_t count =
          std::min<std::uint64_t>(trace_.tallies[item], trace_.events.size() / trace_.items);
      for (std::uint64_t i = 0; i < count; ++i)
        events.push_back(trace_.events[i * trace_.items + item]);
    }
    std::ranges::sort(events);
    touched_.clear();
    scattered_.clear();
    std::vector<std::uint64_t> addresses;
    for (std::size_t i = 0; i < events.size(); ++i) {
      const auto [key, pointer] = events[i];
      addresses.push_back(pointer);
      // Only a loop made with gotos gives an item one mark twice.
      if (i + 1 < events.size() && events[i + 1][0] == key && addresses.size() < warp_items)
        continue;
      add_request(key >> 32, std::exp2(key % (1U << check::pz_weight_bits)), addresses,
                  first / trace_.group_items);
      addresses.clear();
    }
    for (const auto& [probe, weight, sector] : scattered_)
      seen_[probe].counts[wasted_bytes] += weight * std::popcount(~touched_[sector]);
  }

  void add_request(std::size_t probe, double weight, Addresses addresses, std::uint64_t group) {
    Seen& seen = seen_.at(probe);
    seen.requests += weight;
    seen.items += weight * static_cast<double>(addresses.size());
    if (probe < probes_.blocks.size()) return;
    const check::Probe& access = probes_.accesses[probe - probes_.blocks.size()];
    const Sectors sectors = sectors_of(addresses, std::min(access.bytes, max_access_bytes));
    Counts counts = access.is_local ? local_request(sectors)
                                    : global_request(probe, weight, addresses, sectors);
    if (access.sort == check::pz_is_atomic) {
      counts[atomic_requests] = 1;
      counts[atomics_in_turn] = most_on_one_address(addresses);
      if (!access.is_local) note_meetings(probe, weight, addresses, group);
    }
    for (std::size_t kind = 0; kind < count_kinds; ++kind)
      seen.counts.at(kind) += weight * counts.at(kind);
  }

  Counts global_request(std::size_t probe, double weight, Addresses addresses,
                        const Sectors& sectors) {
    const check::Probe& access = probes_.accesses[probe - probes_.blocks.size()];
    Counts counts{};
    std::uint64_t last_pass = UINT64_MAX;
    for (const auto& [sector, used] : sectors) {
      const std::uint64_t pass = sector * sector_bytes / pass_bytes;
      counts[global_passes] += std::exchange(last_pass, pass) != pass ? 1 : 0;
      counts[fetched_bytes] += sector_bytes;
      counts[used_bytes] += std::popcount(used);
      seen_[probe].used[region_of(sector * sector_bytes)] += weight * std::popcount(used);
      touched_[sector] |= used;
    }
    // Rows of a sector or more are as good as one, since other warps use what is beside them.
    double rows = 1;
    for (std::size_t i = 1; i < addresses.size(); ++i)
      rows += addresses[i] > addresses[i - 1] + access.bytes ? 1 : 0;
    const std::uint64_t passes = divide_up(addresses.size() * access.bytes, pass_bytes);
    if (counts[used_bytes] >= rows * sector_bytes || access.sort == check::pz_is_atomic ||
        sectors.size() * sector_bytes <= passes * pass_bytes) {
      return counts;
    }
    counts[scattered_passes] = counts[global_passes] - static_cast<double>(passes);
    for (const auto& [sector, used] : sectors) {
      if (size_of(region_of(sector * sector_bytes)) > cached_bytes)
        scattered_.emplace_back(probe, weight, sector);
    }
    return counts;
  }

  void note_meetings(std::size_t probe, double weight, Addresses addresses, std::uint64_t group) {
    for (auto run = addresses.begin(); run != addresses.end();) {
      const auto end = std::upper_bound(run, addresses.end(), *run | (pass_bytes - 1));
      Meeting& meeting = meetings_[*run / pass_bytes];
      const double in_turn = weight * most_on_one_address({std::exchange(run, end), end});
      meeting.groups.insert(group);
      meeting.total += in_turn;
      meeting.by_probe[probe] += in_turn;
    }
  }

  /// Where only a few of the sampled groups meet, the rest of the launch need not.
  void note_hottest() {
    const Meeting* hottest = nullptr;
    for (const auto& [place, meeting] : meetings_) {
      const auto groups = static_cast<double>(meeting.groups.size());
      if (groups >= std::min(groups_, std::max(3.0, groups_ / 4)) &&
          (hottest == nullptr || meeting.total > hottest->total))
        hottest = &meeting;
    }
    if (hottest == nullptr) return;
    for (const auto& [probe, in_turn] : hottest->by_probe)
      seen_[probe].counts[hottest_atomics] = in_turn;
  }

  const check::Probes& probes_;
  std::span<const std::uint64_t> sizes_;
  const Trace& trace_;
  std::vector<Seen> seen_;
  /// Those that were sampled; and the runs of each block, in one of them.
  double groups_ = 0;
  std::vector<double> runs_;
  std::map<std::uint64_t, Meeting> meetings_;
  /// Of the warp that is being read: the bytes that it used, and the sectors that it may waste.
  std::unordered_map<std::uint64_t, std::uint32_t> touched_;
  std::vector<std::tuple<std::size_t, double, std::uint64_t>> scattered_;
};

}  // namespace

void read_trace(const check::Probes& probes, std::span<const std::uint64_t> sizes,
                const Trace& trace, Sample& sample) {
  Reader(probes, sizes, trace).fill(sample);
}

}  // namespace puzzler::layer
