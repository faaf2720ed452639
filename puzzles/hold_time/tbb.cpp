// The CPU engine searches back from all the registers at once, nearest gates first, and stops at
// the first path it completes; so it reads only the part of the circuit that is nearer than the
// answer. Delays belong to elements, so the first visit to a gate is the best, and a bit a gate is
// all the state. Gates at one distance are visited together, on all threads, with their cache
// misses overlapped.
#include <tbb/enumerable_thread_specific.h>

#include <atomic>
#include <numeric>

#include "puzzler/engine.hpp"
#include "puzzles/hold_time/agenda.hpp"
#include "puzzles/hold_time/bands.hpp"
#include "puzzles/shared/parallel.hpp"

namespace puzzler::hold_time {
namespace {

using Elements = List<std::uint32_t>;

/// An element whose output is `key` from a register; or a whole bundle of them.
struct Entry {
  std::uint32_t key;
  std::uint32_t index;
  bool is_bundle;
};

/// What one thread has found at one distance.
struct Findings {
  /// By delay, for the small delays that many gates share.
  std::array<Elements, 16> near;
  std::vector<Entry> far;
  std::uint32_t shortest = no_path;
};

class Search {
 public:
  explicit Search(const Input& input) : input_(input), visited_(input.elements.size() / 8 + 1, 0) {}

  std::uint32_t run() {
    Elements registers(input_.registers);
    std::iota(registers.begin(), registers.end(), 0);
    add_bundle(0, std::move(registers));

    std::vector<Entry> entries;
    while (agenda_.take_least(entries) && entries.front().key < shortest_) visit_all(entries);
    return shortest_;
  }

 private:
  static constexpr std::size_t batch = 256;
  static constexpr std::size_t worth_sharing = 2048;

  void add_bundle(std::uint32_t key, Elements elements) {
    agenda_.push({key, static_cast<std::uint32_t>(bundles_.size()), true});
    bundles_.push_back(std::move(elements));
  }

  /// Two threads may overwrite each other's bits, but visiting a gate twice does no harm.
  bool claim(std::uint32_t element) {
    const std::atomic_ref byte(visited_[element / 8]);
    const std::uint8_t bits = byte.load(std::memory_order_relaxed);
    const auto bit = static_cast<std::uint8_t>(1 << element % 8);
    byte.store(bits | bit, std::memory_order_relaxed);
    return (bits & bit) == 0;
  }

  /// Calls `found(delay, source)` for each gate in an element's list, unless it is too far to
  /// matter.
  void visit(std::span<const std::uint32_t> list, std::uint32_t key, std::uint32_t& shortest,
             const auto& found) const {
    if (list[0] >= shortest - key) return;
    for (const std::uint32_t source : list.subspan(1)) {
      if (source < input_.registers) {
        shortest = key + list[0];
        return;
      }
      found(list[0], source);
    }
  }

  /// The usual visit, to a quick element that up to three gates feed. Copying the last source again
  /// costs less than mispredicting how many there are.
  bool add_few(std::span<const std::uint32_t> list, Findings& findings) const {
    const std::size_t count = list.size() - 1;
    if (count - 1 >= 3 || list[0] >= findings.near.size()) return false;
    const std::array sources{list[1], list[(count + 2) / 2], list[count]};
    if (std::min({sources[0], sources[1], sources[2]}) < input_.registers) return false;
    Elements& near = findings.near[list[0]];
    near.resize(near.size() + 3);
    std::copy(sources.begin(), sources.end(), near.end() - 3);
    near.erase(near.end() - static_cast<std::ptrdiff_t>(3 - count), near.end());
    return true;
  }

  void visit_piece(std::span<const std::uint32_t> elements, std::uint32_t key, Findings& findings) {
    const Lists& lists = input_.elements;
    std::uint32_t shortest = std::min(findings.shortest, shortest_);
    std::array<std::uint32_t, batch> fresh;
    std::array<std::span<const std::uint32_t>, batch> kept;
    // The loops that miss the cache have no branches, and ask for what the next loop needs, so
    // their misses overlap.
    for (std::size_t first = 0; first < elements.size(); first += batch) {
      std::size_t count = 0;
      const std::span some = elements.subspan(first, std::min(batch, elements.size() - first));
      for (const std::uint32_t element : some) __builtin_prefetch(&visited_[element / 8], 1);
      for (const std::uint32_t element : some) {
        fresh[count] = element;
        count += static_cast<std::size_t>(claim(element));
      }
      for (std::size_t i = 0; i < count; ++i) __builtin_prefetch(&lists.offsets[fresh[i]]);
      for (std::size_t i = 0; i < count; ++i) {
        kept[i] = lists[fresh[i]];
        __builtin_prefetch(kept[i].data());
      }
      std::size_t near_enough = 0;
      for (const auto list : std::span(kept).first(count)) {
        kept[near_enough] = list;
        near_enough += static_cast<std::size_t>(list[0] < shortest - key);
      }
      for (const auto list : std::span(kept).first(near_enough)) {
        if (add_few(list, findings)) continue;
        visit(list, key, shortest, [&](std::uint32_t delay, std::uint32_t source) {
          if (delay < findings.near.size()) {
            findings.near[delay].push_back(source);
          } else {
            findings.far.push_back({key + delay, source, false});
          }
        });
      }
    }
    findings.shortest = shortest;
  }

  void visit_together(std::span<const Elements> bundles, std::uint32_t key) {
    for_each_index(bundles.size(), [&](std::size_t i) {
      for_pieces(bundles[i].size(), worth_sharing, [&](std::size_t first, std::size_t end) {
        visit_piece(std::span(bundles[i]).subspan(first, end - first), key, findings_.local());
      });
    });
    for (Findings& findings : findings_) {
      shortest_ = std::min(shortest_, findings.shortest);
      for (std::uint32_t delay = 0; delay < findings.near.size(); ++delay) {
        if (!findings.near[delay].empty())
          add_bundle(key + delay, std::exchange(findings.near[delay], {}));
      }
      for (const Entry& entry : findings.far) agenda_.push(entry);
      findings.far.clear();
    }
  }

  void visit_all(std::span<const Entry> entries) {
    const std::uint32_t key = entries.front().key;
    std::vector<Elements> bundles;
    loose_.clear();
    for (const Entry& entry : entries) {
      if (!entry.is_bundle) {
        loose_.push_back(entry.index);
      } else if (Elements bundle = std::move(bundles_[entry.index]); bundle.size() < batch) {
        loose_.insert(loose_.end(), bundle.begin(), bundle.end());
      } else {
        bundles.push_back(std::move(bundle));
      }
    }
    if (!bundles.empty() || loose_.size() >= batch) {
      bundles.push_back(std::exchange(loose_, {}));
      return visit_together(bundles, key);
    }
    for (const std::uint32_t element : loose_) {
      if (!claim(element)) continue;
      visit(input_.elements[element], key, shortest_,
            [&](std::uint32_t delay, std::uint32_t source) {
              agenda_.push({key + delay, source, false});
            });
    }
  }

  const Input& input_;
  List<std::uint8_t> visited_;
  Agenda<Entry> agenda_;
  std::vector<Elements> bundles_;
  Elements loose_;
  tbb::enumerable_thread_specific<Findings> findings_;
  std::uint32_t shortest_ = no_path;
};

Output solve(const Input& input) {
  if (input.registers >= 1024 && delays_differ(input)) {
    if (const std::optional<std::uint32_t> shortest = search_in_bands(input)) return {*shortest};
  }
  return {Search(input).run()};
}

const Engine engine("hold_time.tbb", "one search from all the registers, stopped at the first path",
                    solve);

}  // namespace
}  // namespace puzzler::hold_time
