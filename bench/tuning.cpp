// How near the tuner's search gets to the best. It reads the times of every variant of an engine,
// from `puzzler tune --json`, and replays the search on them from many seeds.
// scripts/performance.sh runs it on examples/tiled.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "base/json.hpp"
#include "bench/harness.hpp"
#include "measure/tune/space.hpp"
#include "run/winners.hpp"

namespace puzzler::bench {
namespace {

using tune::Times;
using Order = std::vector<tune::Variant>;

constexpr std::uint32_t seeds = 100;
constexpr std::array<std::size_t, 4> tries{25, 50, 100, 200};

/// It is not told the engine's usual values, so each seed starts somewhere else.
Order searched(const tune::Shape& shape, const Times& all, std::size_t builders,
               std::uint32_t seed) {
  Order order;
  for (Times known; order.size() < std::min(tries.back(), all.size());) {
    for (const tune::Variant variant : tune::next_variants(shape, known, builders, seed)) {
      known[variant] = all.at(variant);
      order.push_back(variant);
    }
  }
  return order;
}

Order shuffled(const Times& all, std::uint32_t seed) {
  Order order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937(seed));
  return order;
}

void print_method(const std::string& name, const Times& all, double best,
                  const std::function<Order(std::uint32_t seed)>& order_from) {
  std::vector<Order> orders(seeds);
  tbb::parallel_for(0U, seeds, [&](std::uint32_t seed) { orders[seed] = order_from(seed + 1); });
  std::vector<std::string> row{name};
  int near = 0;
  for (const std::size_t count : tries) {
    double total = 0;
    for (const Order& order : orders) {
      double speed = 0;
      for (std::size_t i = 0; i < std::min(count, order.size()); ++i)
        speed = std::max(speed, best / all.at(order[i]));
      total += speed;
      near += count == 100 && speed >= 0.95 ? 1 : 0;
    }
    row.push_back(fmt::format("{:.3f}", total / seeds));
  }
  row.push_back(fmt::format("{} of {}", near, seeds));
  print_row(row);
}

void replay(const std::string& path) {
  const Json report = read_json(path, "puzzler.tuning", 1);
  tune::Space space;
  for (const auto& axis : report.at("space").items()) {
    std::vector<std::string> values;
    for (const Json& value : axis.value()) values.push_back(plain(value));
    space.axes.emplace_back(axis.key(), values);
  }
  if (space.size() > 100'000) fail(ErrorKind::input, "{} has over 100,000 variants", path);
  Times all;
  std::vector<double> sorted;
  for (const Json& row : report.at("tried")) {
    sorted.push_back(row.at("seconds").is_null() ? INFINITY : row["seconds"].get<double>());
    all[space.find(values_from(row.at("values"))).value()] = sorted.back();
  }
  const std::size_t untimed = space.size() - all.size();
  for (tune::Variant variant = 0; variant < space.size(); ++variant) all.emplace(variant, INFINITY);
  if (sorted.empty()) fail(ErrorKind::input, "{} has no times", path);
  std::ranges::sort(sorted);
  const double best = sorted[0];
  fmt::print("`{}` at n = {} on {}, with {} variants.\n", plain(report["engine"]),
             plain(report["n"]), plain(report["device"]), all.size());
  if (untimed > 0) {
    fmt::print("{} were not timed, and count as failures, which flatters the search.\n", untimed);
  }
  fmt::print("The best takes {} and the median {}, and {} have 95% of the best's speed.\n\n",
             time_cell(best), time_cell(sorted[sorted.size() / 2]),
             std::ranges::count_if(sorted, [&](double seconds) { return best / seconds >= 0.95; }));
  print_head({"Mean share of the best speed after", "25 tries", "50", "100", "200",
              "Seeds at 95% after 100"},
             1);
  print_method("Random sampling", all, best, [&](auto seed) { return shuffled(all, seed); });
  for (const std::size_t builders : {2, 16}) {
    print_method(fmt::format("`puzzler tune`, building {} at a time", builders), all, best,
                 [&](auto seed) { return searched(space.shape(), all, builders, seed); });
  }
}

}  // namespace
}  // namespace puzzler::bench

int main(int argc, char** argv) {
  return puzzler::bench::run([&] {
    if (argc != 2)
      puzzler::fail(puzzler::ErrorKind::usage, "give it a file of `puzzler tune --json`");
    puzzler::bench::replay(argv[1]);
  });
}
