// Wherever a seed occurs in b, one of its four 16-byte windows starts at a multiple of 4. So only
// those places of b are hashed, and only the few that pass a filter of the seeds' windows are
// counted. Hashes that collide can only make a seed look repeated.
#include "puzzles/edit_distance/seeds.hpp"

#include <array>
#include <atomic>

#include "puzzles/shared/parallel.hpp"

namespace puzzler::edit_distance {
namespace {

constexpr std::int64_t window = 16;
constexpr std::int64_t stride = seed_length - window + 1;

std::uint64_t hash_window(const std::uint8_t* bytes) {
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
bool find_hits(Text text, const Filter& filter, List<std::uint64_t>& hits) {
  constexpr std::size_t batch = 2048;
  std::atomic<std::size_t> used = 0;
  for_pieces(
      (text.size() - window) / stride + 1, 8 * batch, [&](std::size_t first, std::size_t end) {
        std::array<std::uint64_t, batch> passed;
        while (first < end && used <= hits.size()) {
          std::size_t count = 0;
          for (const std::size_t stop = std::min(end, first + batch); first < stop; ++first) {
            const std::uint64_t hash = hash_window(&text[first * stride]);
            passed[count] = hash;
            count += static_cast<std::size_t>(filter.may_hold(hash));
          }
          const std::size_t at = used.fetch_add(count);
          if (at + count <= hits.size()) std::copy_n(passed.begin(), count, hits.data() + at);
        }
      });
  if (used > hits.size()) return false;
  hits.resize(used);
  return true;
}

}  // namespace

List<std::uint8_t> occur_once(Table table, std::span<const std::int64_t> rows) {
  Filter filter(rows.size() * stride);
  for_pieces(rows.size(), 2048, [&](std::size_t first, std::size_t end) {
    for (const std::int64_t row : rows.subspan(first, end - first)) {
      for (std::int64_t i = 0; i < stride; ++i) filter.add(hash_window(&table.a[row + i]));
    }
  });

  List<std::uint8_t> once(rows.size(), 0);
  // Far more hits than seeds mean that the text is repetitive.
  List<std::uint64_t> hits(2 * rows.size() + table.b.size() / 128);
  if (!find_hits(table.b, filter, hits)) return once;
  const Tally tally(hits);
  for_pieces(rows.size(), 2048, [&](std::size_t first, std::size_t end) {
    for (std::size_t seed = first; seed < end; ++seed) {
      std::uint64_t count = 0;
      for (std::int64_t i = 0; i < stride; ++i)
        count += tally.count(hash_window(&table.a[rows[seed] + i]));
      once[seed] = static_cast<std::uint8_t>(count == 1);
    }
  });
  return once;
}

}  // namespace puzzler::edit_distance
