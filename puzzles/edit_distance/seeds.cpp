// Only the text's markers are hashed, and only the few that pass a filter of the seeds (a Bloom
// filter) are counted. Hashes that collide can only make a seed look repeated.
#include "puzzles/edit_distance/seeds.hpp"

#include <array>
#include <atomic>

#include "puzzles/edit_distance/markers.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::edit_distance {
namespace {

std::uint64_t hash_seed(const std::uint8_t* bytes) {
  const std::uint64_t first = word_at(bytes) * 0x9E3779B97F4A7C15;
  return (std::rotl(first, 32) ^ word_at(bytes + 8)) * 0xD6E8FEB86659FD93;
}

/// A table of words, indexed by the top bits of a hash.
struct Slots {
  explicit Slots(std::size_t least)
      : words(std::bit_ceil(least + 2), 0), shift(std::countl_zero(words.size()) + 1) {}
  List<std::uint64_t> words;
  int shift;
};

class Filter {
 public:
  explicit Filter(std::size_t hashes) : slots_(hashes / 2) {}

  /// Safe from any thread.
  void add(std::uint64_t hash) {
    std::atomic_ref(slots_.words[hash >> slots_.shift])
        .fetch_or(bits(hash), std::memory_order_relaxed);
  }
  [[nodiscard]] bool may_hold(std::uint64_t hash) const {
    return (~slots_.words[hash >> slots_.shift] & bits(hash)) == 0;
  }

 private:
  static std::uint64_t bits(std::uint64_t hash) {
    return std::uint64_t{1} << (hash >> 20) % 64 | std::uint64_t{1} << (hash >> 26) % 64;
  }

  Slots slots_;
};

/// Counts up to 2. A slot holds a hash with its count in the two low bits.
class Tally {
 public:
  explicit Tally(std::span<const std::uint64_t> hashes) : slots_(hashes.size() * 3 / 2) {
    for_pieces(hashes.size(), 2048, [&](std::size_t first, std::size_t end) {
      for (const std::uint64_t hash : hashes.subspan(first, end - first)) add(hash);
    });
  }

  [[nodiscard]] std::uint64_t count(std::uint64_t hash) const {
    return slots_.words[place(hash)] % 4;
  }

 private:
  void add(std::uint64_t hash) {
    for (std::size_t at = hash >> slots_.shift;; at = (at + 1) & (slots_.words.size() - 1)) {
      const std::atomic_ref slot(slots_.words[at]);
      std::uint64_t held = 0;
      if (slot.compare_exchange_strong(held, hash / 4 * 4 + 1, std::memory_order_relaxed)) return;
      if (held / 4 == hash / 4) return slot.store(hash / 4 * 4 + 2, std::memory_order_relaxed);
    }
  }

  [[nodiscard]] std::size_t place(std::uint64_t hash) const {
    std::size_t at = hash >> slots_.shift;
    while (slots_.words[at] != 0 && slots_.words[at] / 4 != hash / 4) {
      at = (at + 1) & (slots_.words.size() - 1);
    }
    return at;
  }

  Slots slots_;
};

/// The hashes that pass the filter. Returns false, early, if `hits` has no room for them.
bool find_hits(Text text, int rarity, const Filter& filter, List<std::uint64_t>& hits) {
  const std::int64_t starts = std::ssize(text) - seed_length + 1;
  std::atomic<std::size_t> used = 0;
  for_pieces(ceil_div(starts, marker_batch), 16, [&](std::size_t batch, std::size_t end) {
    MarkerPlaces places;
    std::array<std::uint64_t, 2 * marker_batch> passed;
    std::array<bool, marker_batch> passes;
    for (std::size_t count = 0; batch < end && used <= hits.size(); ++batch) {
      const std::int64_t first = batch * marker_batch;
      const std::span markers =
          find_markers(&text[first], std::min(marker_batch, starts - first), rarity, places);
      const std::span hashes(&passed[count], markers.size());
      for (std::size_t i = 0; i < markers.size(); ++i) {
        hashes[i] = hash_seed(&text[first + markers[i]]);
        passes[i] = filter.may_hold(hashes[i]);
      }
      for (std::size_t i = 0; i < markers.size(); ++i) {
        passed[count] = hashes[i];
        count += static_cast<std::size_t>(passes[i]);
      }
      if (count < marker_batch && batch + 1 < end) continue;
      const std::size_t at = used.fetch_add(count);
      if (at + count <= hits.size()) std::copy_n(passed.begin(), count, hits.data() + at);
      count = 0;
    }
  });
  if (used > hits.size()) return false;
  hits.resize(used);
  return true;
}

}  // namespace

std::size_t pick_seeds(Text text, int rarity, std::span<std::uint64_t> seeds) {
  const std::int64_t starts = std::ssize(text) - seed_length + 1;
  MarkerPlaces places;
  std::size_t count = 0;
  for (std::int64_t first = 0, free = 0; first < starts && count < seeds.size();) {
    const std::int64_t batch = std::min<std::int64_t>(256, starts - first);
    for (const std::uint16_t place : find_markers(&text[first], batch, rarity, places)) {
      if (first + place < free || count == seeds.size()) continue;
      seeds[count++] = hash_seed(&text[first + place]);
      free = first + place + seed_length;
    }
    first += batch;
  }
  return count;
}

List<std::uint8_t> occur_once(Text text, int rarity, std::span<const std::uint64_t> seeds) {
  Filter filter(seeds.size());
  for_pieces(seeds.size(), 8192, [&](std::size_t first, std::size_t end) {
    for (const std::uint64_t seed : seeds.subspan(first, end - first)) filter.add(seed);
  });

  List<std::uint8_t> once(seeds.size(), 0);
  // Far more hits than seeds mean that the text is repetitive.
  List<std::uint64_t> hits(2 * seeds.size() + text.size() / 32 / rarity);
  if (!find_hits(text, rarity, filter, hits)) return once;
  const Tally tally(hits);
  for_pieces(seeds.size(), 2048, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) once[i] = static_cast<std::uint8_t>(tally.count(seeds[i]) == 1);
  });
  return once;
}

}  // namespace puzzler::edit_distance
