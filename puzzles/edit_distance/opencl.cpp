// The OpenCL engine advances a wavefront (wavefront.hpp) by dozens of steps a launch, each group
// holding a window of diagonals in local memory. If the strings prove to be far apart, it fills a
// bit-parallel band (band.hpp), a tile to a group.
#include <cmath>
#include <optional>

#include "kernels/edit_distance_shared.h"
#include "puzzler/opencl.hpp"
#include "puzzles/edit_distance/band.hpp"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::edit_distance {
namespace {

struct Texts {
  Table table;
  Buffer<std::uint8_t> a;
  Buffer<std::uint8_t> b;
};

std::optional<std::int64_t> follow_wavefront(Device& device, const Texts& texts,
                                             std::int64_t limit) {
  const Table table = texts.table;
  if (table.rows() - table.columns() > limit) return std::nullopt;
  const std::uint64_t group = group_size(device, "advance_front", 256);
  // Each step spoils one diagonal at either end of a window.
  const auto window = static_cast<std::int64_t>(std::max<std::uint64_t>(group, 32));
  const std::int64_t steps = window / 4;
  const std::int64_t kept = window - 2 * steps;
  const std::int64_t centre = limit + steps;

  auto front = device.allocate<std::int64_t>("front", 2 * centre + kept);
  auto next = device.allocate<std::int64_t>("next front", front.size());
  const auto found = device.upload("distance", std::array<std::int64_t, 1>{-1});
  for (std::int64_t cost = -1, launches = 0; cost < limit; cost += steps, std::swap(front, next)) {
    const std::uint64_t groups = ceil_div(2 * (cost + steps) + 1, kept);
    device.launch("advance_front", Range(groups * group).in_groups_of(group), texts.a, table.rows(),
                  texts.b, table.columns(), cost, steps, window, front, centre, next, found,
                  Local<std::int64_t>(2 * window), Local<std::uint32_t>(window));
    ++launches;
    if (launches % 8 == 0 || launches < 3 || cost + steps >= limit) {
      if (const std::int64_t distance = found.download()[0]; distance >= 0) return distance;
    }
  }
  return std::nullopt;
}

std::int64_t fill_band(Device& device, const Texts& texts, std::int64_t limit) {
  const Table table = texts.table;
  const std::uint64_t fitting = local_room(device.info()) / (8 * (table_words_per_item + 2));
  const std::uint64_t group = std::clamp<std::uint64_t>(
      fitting, 1, group_size(device, "fill_tiles", device.group_multiple("fill_tiles"), 32));
  // A group takes a turn for each item to fill its pipeline. Wide tiles repay that, but make short
  // waves.
  const std::int64_t blocks =
      std::clamp<std::int64_t>(limit / block_columns / 32 / device.info().compute_units, 64, 512);
  const Band band{table, limit, static_cast<std::int64_t>(64 * group), blocks * block_columns};

  const auto edges = device.allocate<std::uint64_t>("edges", {2, band.stripes() * group});
  device.launch("start_edges", band.stripes() * group, edges);
  const auto steps =
      device.zeroes<std::uint32_t>("steps", {2, ceil_div(table.columns(), block_columns)});
  for (std::int64_t wave = 0; wave < band.waves(); ++wave) {
    const Part stripes = band.stripes_of(wave);
    device.launch("fill_tiles", Range(stripes.count * group).in_groups_of(group), texts.a,
                  table.rows(), texts.b, table.columns(), wave, stripes.first, blocks, edges, steps,
                  Local<std::uint64_t>(table_words_per_item * group),
                  Local<std::uint32_t>(4 * group));
  }

  std::int64_t descents = 0;
  for (const std::uint32_t bits : steps.download()) descents += std::popcount(bits);
  List<std::uint64_t> words(2 * group);
  edges.read(words, {edges.size() - words.size(), words.size()});
  std::vector<Slopes> right_edge(group);
  for (std::size_t i = 0; i < group; ++i) right_edge[i] = {words[2 * i], words[2 * i + 1]};
  return corner_cost(band, descents, right_edge);
}

Output solve(const Input& input, Device& device) {
  const Table table = Table{input.a, input.b}.upright();
  if (table.columns() == 0) return {static_cast<std::uint32_t>(table.rows())};
  const Texts texts{table, device.upload("a", table.a, Access::read_only),
                    device.upload("b", table.b, Access::read_only)};

  // A GPU is so wide that a narrow band takes it as long as a broad one, and a wavefront goes
  // further.
  const DeviceInfo& info = device.info();
  const double root = std::sqrt(table.columns());
  const std::int64_t limit =
      std::min(table.columns() / 32,
               static_cast<std::int64_t>(info.is_gpu ? 100 * root : 10 * root)) +
      table.columns() / 200 + 16 +
      (info.is_gpu ? std::min<std::int64_t>(table.columns() / 16, 1024) : 0);
  if (const auto found = follow_wavefront(device, texts, limit))
    return {static_cast<std::uint32_t>(*found)};
  const std::int64_t first_limit =
      std::max<std::int64_t>(2 * limit, (info.is_gpu ? 8192 : 2048) * info.compute_units);
  return {static_cast<std::uint32_t>(widen_until_exact(
      table, first_limit, [&](std::int64_t width) { return fill_band(device, texts, width); }))};
}

const Engine engine("edit_distance.opencl", "a wavefront in local memory, then a bit-parallel band",
                    "edit_distance.cl", solve);

}  // namespace
}  // namespace puzzler::edit_distance
