// A priority queue for keys that never go below the last one taken. An entry is filed under the
// highest byte in which its key differs from that one, and so is moved at most three times.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace puzzler::hold_time {

/// `Entry` has a 32-bit `key`.
template <class Entry>
class Agenda {
 public:
  void push(const Entry& entry) {
    const unsigned byte = (std::bit_width((entry.key ^ now_) | 1) - 1) / 8;
    const unsigned bucket = 256 * byte + (entry.key >> 8 * byte) % 256;
    buckets_[bucket].push_back(entry);
    used_[bucket / 64] |= std::uint64_t{1} << bucket % 64;
  }

  /// Replaces `entries` by all those with the least key. Returns false if there are none.
  bool take_least(std::vector<Entry>& entries) {
    for (std::size_t word = 0; word < used_.size();) {
      if (used_[word] == 0) {
        ++word;
        continue;
      }
      const std::size_t bucket = 64 * word + std::countr_zero(used_[word]);
      used_[word] &= used_[word] - 1;
      if (entries.capacity() > most_kept) entries = std::vector<Entry>();
      entries.clear();
      entries.swap(buckets_[bucket]);
      now_ = entries.front().key;
      if (bucket < 256 || entries.size() == 1) return true;
      for (const Entry& entry : entries) now_ = std::min(now_, entry.key);
      for (const Entry& entry : entries) push(entry);

      word = 0;
    }
    return false;
  }

 private:
  /// Storage passes from bucket to bucket; were large blocks kept, every bucket might come to own
  /// one.
  static constexpr std::size_t most_kept = 4096;

  std::uint32_t now_ = 0;
  std::array<std::uint64_t, 16> used_{};
  std::array<std::vector<Entry>, 1024> buckets_;
};

}  // namespace puzzler::hold_time
