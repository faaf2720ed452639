// How much work each engine does.
#include <algorithm>

#include "puzzler/work.hpp"
#include "puzzles/rank/inlinks.hpp"

namespace puzzler::rank {
namespace {

Work work(const Input& input) {
  constexpr double steps = 25;  // A generated graph takes about this many.
  const auto size = static_cast<double>(input.links.items.size() + 2 * input.links.size());
  const HostWork tbb{.serial_steps = std::min(50 * size, 1e7),
                     .steps = 7 * steps * size,
                     .bytes = size < 4e6 ? 0 : 8 * steps * size,
                     .meetings = 3 * steps};
  if (input.links.items.size() + input.links.size() <= largest_small_graph)
    return {tbb, {.launches = 8, .round_trips = 7, .waits = size / 10}};
  return {tbb,
          {.launches = 10 + 3 * steps,
           .round_trips = 10 + steps,
           .bus_bytes = 4 * size,
           .gathers = (10 + steps) * size,
           .waits = 20 * steps}};
}

const Chooser opt("rank.opt", work);

}  // namespace
}  // namespace puzzler::rank
