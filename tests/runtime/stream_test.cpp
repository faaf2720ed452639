// Streaming through one device, and sharding across several.
#include <atomic>
#include <numeric>

#include "tests/support/fixtures.hpp"

namespace puzzler::test {
namespace {

constexpr std::string_view stream_kernels = R"(
kernel void pair_sums(LaunchRange range, global const uint* in, global ulong* out) {
  const ulong i = item_index(range, 0);
  if (in_range(range)) out[i] = (ulong)in[i] + in[i + 1];
})";

/// Streams the numbers from 0 with a halo of one. Returns the batches' sizes.
std::vector<std::uint64_t> stream_pair_sums(Device& device, std::uint64_t items) {
  std::vector<std::uint64_t> sizes;
  std::uint64_t next = 0;
  device.stream<std::uint32_t, std::uint64_t>(
      "numbers", {.items = items, .extra_inputs = 1},
      [](Part batch, std::span<std::uint32_t> in) {
        EXPECT_EQ(in.size(), batch.count + 1);
        std::iota(in.begin(), in.end(), batch.first);
      },
      [&](Part batch, const Buffer<std::uint32_t>& in, const Buffer<std::uint64_t>& out) {
        EXPECT_EQ(out.size(), batch.count);
        device.launch("pair_sums", batch.count, in, out);
      },
      [&](Part batch, std::span<const std::uint64_t> out) {
        ASSERT_EQ(batch.first, next);
        for (const std::uint64_t sum : out) ASSERT_EQ(sum, 2 * next++ + 1);
        sizes.push_back(out.size());
      });
  EXPECT_EQ(next, items);
  return sizes;
}

TEST(Stream, PassesMoreThanTheDeviceHolds) {
  for (const DebugMode mode : {DebugMode::off, DebugMode::on}) {
    Settings chosen = with_limits("max_alloc=8000,global_mem=100K");
    chosen.debug = mode;
    const Using scope(chosen);
    Device device = open(stream_kernels);
    const std::vector<std::uint64_t> sizes = stream_pair_sums(device, 100007);
    ASSERT_EQ(sizes.size(), 101);
    EXPECT_EQ(sizes.front(), 1000);
    EXPECT_EQ(sizes.back(), 7);
    EXPECT_TRUE(stream_pair_sums(device, 0).empty());
    EXPECT_EQ(device.free_bytes(), 100 << 10);
  }
}

TEST(Stream, GoesOneItemAtATimeIfItMust) {
  const Using scope(with_limits("global_mem=16"));
  Device device = open(stream_kernels);
  EXPECT_EQ(stream_pair_sums(device, 5).size(), 5);
}

TEST(Stream, SaysWhatAnItemNeeds) {
  const Using scope(with_limits("global_mem=15"));
  Device device = open(stream_kernels);
  EXPECT_THAT(refusal(ErrorKind::device_memory, [&] { stream_pair_sums(device, 5); }),
              HasSubstr("8 bytes in and 8 bytes out"));
}

TEST(Stream, OverlapsBatchesAndMayHaveNoInputs) {
  const Using scope(with_limits("max_alloc=4"));
  Device device = open(stream_kernels);
  std::string order;
  device.stream<std::uint32_t, std::uint32_t>(
      "steps", {.items = 4, .inputs_per_item = 0}, [&](Part, auto) { order += 'p'; },
      [](Part, const auto&, const auto& out) { out.zero(); },
      [&](Part, auto out) { order += std::to_string(out[0]); });
  EXPECT_EQ(order, "ppp0p000");
}

TEST(Stream, TakesTheBatchSizeAskedFor) {
  std::vector<std::uint64_t> sizes;
  open(stream_kernels)
      .stream<std::uint8_t, std::uint8_t>(
          "steps", {.items = 12, .outputs_per_item = 0, .items_per_batch = 5}, [](Part, auto) {},
          [&](Part, const auto& in, const auto&) { sizes.push_back(in.size()); },
          [](Part, auto) {});
  EXPECT_EQ(sizes, (std::vector<std::uint64_t>{5, 5, 2}));
}

TEST(Stream, RefusesToNestAndRecovers) {
  Device device = open(stream_kernels);
  const auto nest = [&] {
    device.stream<std::uint32_t, std::uint32_t>(
        "outer", {.items = 1}, [](Part, auto in) { in[0] = 0; },
        [&](Part, const auto&, const auto&) { stream_pair_sums(device, 1); }, [](Part, auto) {});
  };
  EXPECT_THAT(refusal(ErrorKind::launch, nest), HasSubstr("running another"));
  EXPECT_EQ(stream_pair_sums(device, 10).size(), 1);
}

class Sharding : public testing::Test {
 protected:
  const Using scope{{.device = three_devices(), .cache_folder = default_settings().cache_folder}};
  Devices devices{open_all(stream_kernels)};
};

TEST_F(Sharding, CoversEachItemOnceEvenWithEmptyShards) {
  for (const std::size_t items : {0, 1, 2, 1001}) {
    std::vector<std::atomic<int>> hits(items);
    std::atomic<int> workers = 0;
    devices.shard(items, [&](Device& /*device*/, Shard& shard) {
      ++workers;
      while (const auto part = shard.next()) {
        for (std::uint64_t i = 0; i < part->count; ++i) ++hits.at(part->first + i);
      }
    });
    EXPECT_EQ(workers, 3);
    EXPECT_EQ(std::count(hits.begin(), hits.end(), 1), items);
  }
}

TEST_F(Sharding, ReportsDroppedWork) {
  EXPECT_THAT(refusal(ErrorKind::launch,
                      [&] { devices.shard(1000, [](Device&, Shard& shard) { shard.next(); }); }),
              HasSubstr("of its 1000 items not done"));
}

TEST_F(Sharding, PassesOnAnyDevicesError) {
  const auto work = [&](Device& device, Shard& shard) {
    if (&device == &*(devices.end() - 1)) fail(ErrorKind::device, "the last device broke");
    while (shard.next()) {
    }
  };
  EXPECT_EQ(refusal(ErrorKind::device, [&] { devices.shard(1000, work); }),
            "the last device broke");
}

// PoCL aborts if one of its devices launches a wider range while another is running the same
// kernel.
TEST(Shard, DevicesMayRunOneKernelOverDifferentRanges) {
  Settings chosen = default_settings();
  chosen.device = three_devices();
  const Using scope(chosen);
  Devices devices(open_all(R"(kernel void spin(global uint* counts) {
    for (uint i = 0; i < 500; ++i) atomic_inc(counts);
  })"));
  std::atomic<std::uint32_t> width = 0;
  std::atomic<std::uint64_t> counted = 0;
  devices.shard(3, [&](Device& device, Shard& shard) {
    const auto counts = device.zeroes<std::uint32_t>("counts", 1);
    for (int i = 0; i < 100; ++i) {
      device.launch("spin", Range(++width).in_groups_of(1), counts);
      device.finish();
    }
    counted += counts.download()[0];
    while (shard.next()) {
    }
  });
  EXPECT_EQ(counted, 500 * 300 * 301 / 2);
}

}  // namespace
}  // namespace puzzler::test
