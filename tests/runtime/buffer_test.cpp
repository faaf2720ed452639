#include <numeric>

#include "runtime/device/runtime.hpp"
#include "runtime/memory/allocation.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

using Words = List<std::uint32_t>;

TEST(Buffer, TransfersItsParts) {
  Device device = open();
  const auto buffer = device.zeroes<std::uint32_t>("buffer", 6);
  buffer.write(Words{1, 2, 3}, {1, 2});
  buffer.copy_from(device.upload("other", Words{7, 8, 9}), 1, {4, 2});
  EXPECT_EQ(buffer.download(), (Words{0, 1, 2, 0, 8, 9}));
  Words host(3, 5);
  buffer.read(host, Part{4, 2});
  EXPECT_EQ(host, (Words{8, 9, 5}));
  EXPECT_EQ(device.zeroes<std::uint8_t>("odd", 3).download(), List<std::uint8_t>(3, 0));
}

TEST(Buffer, KeepsALargeUnevenTransferWhole) {
  Device device = open();
  Words host((40 << 20) / 4 + 77);
  std::iota(host.begin(), host.end(), 1);
  EXPECT_TRUE(device.upload("large", host).download() == host);
}

TEST(Buffer, MayBeEmpty) {
  for (const Settings& chosen : {default_settings(), with_debug()}) {
    const Using scope(chosen);
    Device device = open("kernel void k(global uint* none, global uint* one) { one[0] = 4; }");
    const auto none = device.upload("none", Words{});
    const auto one = device.zeroes<std::uint32_t>("one", 1);
    none.zero();
    none.copy_from(one, 1, {0, 0});
    device.launch("k", {5, 0}, none, one);
    EXPECT_EQ(one.download(), Words{0});
    device.launch("k", 1, none, one);
    EXPECT_EQ(one.download(), Words{4});
    EXPECT_EQ(none.download(), Words{});
  }
}

TEST(Buffer, ChecksBothEndsOfEveryTransfer) {
  Device device = open();
  const auto buffer = device.zeroes<std::uint32_t>("four", 4);
  const auto other = device.zeroes<std::uint32_t>("eight", 8);
  Words host(3, 0);
  const auto message = [](const std::function<void()>& action) {
    return refusal(ErrorKind::transfer, action);
  };
  EXPECT_TRUE(contains_all(
      message([&] {
        buffer.write(host, Part{2, 3});
      }),
      {"buffer_test.cpp:", "writing 3 elements from element 2", "'four' (4 uint, made at"}));
  EXPECT_THAT(message([&] {
                buffer.write(host, Part{0, 4});
              }),
              HasSubstr("host array, which has 3"));
  EXPECT_THAT(message([&] {
                buffer.read(host, Part{UINT64_MAX, 2});
              }),
              HasSubstr("past the end of buffer"));
  EXPECT_THAT(message([&] { buffer.read(host, {0, 4}); }), HasSubstr("host array, which has 3"));
  EXPECT_THAT(message([&] { buffer.copy_from(other, 0, {0, 5}); }), HasSubstr("'four'"));
  EXPECT_THAT(message([&] { buffer.copy_from(other, 6, {0, 3}); }), HasSubstr("'eight'"));
  EXPECT_THAT(message([&] { other.copy_from(other, 0, {2, 3}); }), HasSubstr("overlap"));
}

TEST(Buffer, RefusesImpossibleSizes) {
  Device device = open();
  EXPECT_THAT(refusal(ErrorKind::device_memory,
                      [&] {
                        device.allocate<float>("cube", {1LL << 22, 1LL << 22, 1LL << 22});
                      }),
              HasSubstr("2^64 bytes or more"));
  EXPECT_THAT(
      refusal(ErrorKind::device_memory, [&] { device.allocate<float>("bytes wrap", 1ULL << 62); }),
      HasSubstr("2^64 bytes or more"));
  EXPECT_THAT(refusal(ErrorKind::launch, [&] { device.allocate<float>("negative", -8); }),
              HasSubstr("negative size -8"));
}

TEST(Buffer, MayFillTheDeviceExactly) {
  const Using scope(with_limits("max_alloc=1K,global_mem=2K"));
  Device device = open();
  const auto a = device.allocate<std::uint8_t>("a", 1024);
  EXPECT_THAT(refusal(ErrorKind::device_memory, [&] { device.allocate<std::uint8_t>("b", 1025); }),
              HasSubstr("at most 1024 bytes"));
  const auto b = device.allocate<std::uint8_t>("b", 1024);
  EXPECT_EQ(device.free_bytes(), 0);
  EXPECT_TRUE(contains_all(
      refusal(ErrorKind::device_memory, [&] { device.allocate<std::uint8_t>("c", 1); }),
      {"buffer 'a'", "buffer 'b'"}));
}

TEST(Buffer, OnACpuDeviceCountsAgainstTheHost) {
  Settings chosen = with_limits("host_mem=16M");
  chosen.device = "cpu";
  const Using scope(chosen);
  EXPECT_THAT(
      refusal(ErrorKind::device_memory, [] { open().allocate<std::uint8_t>("big", 32 << 20); }),
      HasSubstr("shares the host's memory"));
}

TEST(Buffer, StaysOnItsOwnDevice) {
  Settings chosen = default_settings();
  chosen.device = three_devices();
  const Using scope(chosen);
  std::vector<Device> devices = open_all("kernel void k(global uint* a) {}");
  const auto here = devices[0].zeroes<std::uint32_t>("here", 1);
  const auto there = devices[1].zeroes<std::uint32_t>("there", 1);
  EXPECT_THAT(refusal(ErrorKind::launch, [&] { devices[0].launch("k", 1, there); }),
              HasSubstr("the buffer is on"));
  EXPECT_THAT(refusal(ErrorKind::transfer,
                      [&] {
                        here.copy_from(there, 0, {0, 1});
                      }),
              HasSubstr("different devices"));
}

TEST(DevicePool, RecyclesWithoutClearing) {
  const Using scope(default_settings());
  Device device = open();
  cl_mem first = detail::allocation_of(device.upload("first", Words(1000, 9))).memory();
  const auto second = device.allocate<std::uint32_t>("second", 990);
  EXPECT_EQ(detail::allocation_of(second).memory(), first);
  EXPECT_EQ(second.download(), Words(990, 9));
}

TEST(DevicePool, CanBeScrubbed) {
  const Using scope(default_settings());
  Device device = open();
  device.upload("answer", Words(10, 9));
  ocl::scrub_device_pools();
  EXPECT_EQ(device.allocate<std::uint32_t>("next", 10).download(), Words(10, 0x7b7b7b7b));
}

TEST(DevicePool, GivesWayUnderPressure) {
  const Using scope(with_limits("global_mem=16K"));
  Device device = open();
  device.allocate<std::uint8_t>("small", 3000);
  EXPECT_EQ(ocl::pooled_device_bytes(), 3000);
  const auto large = device.allocate<std::uint8_t>("large", 15000);
  EXPECT_EQ(ocl::pooled_device_bytes(), 0);
}

}  // namespace
}  // namespace puzzler::test
