#include <tbb/parallel_for.h>

#include "base/text.hpp"
#include "runtime/device/selection.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

using Words = List<std::uint32_t>;

constexpr std::string_view launch_kernels = R"(
typedef struct { uint a; uint b; } Pair;
kernel void plain(global uint* out) { out[0] = 1; }
kernel void values(uchar small, int minus, ulong wide, float real, Pair pair, uint2 two, global long* out) {
  out[0] = small; out[1] = minus; out[2] = wide; out[3] = real * 2; out[4] = pair.b; out[5] = two.y;
}
kernel void spaces(constant uint* table, local uint* tile, global uint4* out) {
  local uint own[64];
  own[get_local_id(0)] = tile[0] = table[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = own[table[0] % 2] + tile[0];
}
kernel __attribute__((reqd_work_group_size(4, 2, 1))) void fixed(global uint* out) { out[0] = get_local_size(1); }
kernel void tally(LaunchRange range, global uint* hits) {  // Not get_global_id(0).
  if (!in_range(range)) return;
  ulong place = 0;
  for (int d = 2; d >= 0; --d) place = place * item_count(range, d) + item_index(range, d);
  atomic_inc(&hits[place]);
}
kernel void far(LaunchRange range, global ulong* out) {
  if (item_index(range, 0) == item_count(range, 0) - 1) {
    out[0] = item_index(range, 0); out[1] = group_index(range, 0); out[2] = group_count(range, 0);
  }
}
kernel void confused(LaunchRange range, global uint* out) { out[get_global_id(0)] = 1; }
size_t helper(void) { return get_group_id(0); }
#define INDEX \
  helper()
kernel void indirect(LaunchRange range, global uint* out) { out[INDEX] = '{'; }
typedef unsigned int word;
typedef word cell;
kernel void aliased(word w, global cell* out) { out[0] = w; }
kernel void sized(uint n, global uint* out) {}
kernel void misplaced(global uint* out, LaunchRange range) {}
)";

struct Pair {
  std::uint32_t a;
  std::uint32_t b;
};

std::string refused(const std::function<void()>& action) {
  return refusal(ErrorKind::launch, action);
}

std::size_t launches_in(const std::string& log) {
  std::size_t count = 0;
  for (const std::string_view line : split(log, '\n'))
    count += line.find("> clEnqueueNDRangeKernel") != line.npos ? 1 : 0;
  return count;
}

TEST(Launch, PassesValuesOfEveryKind) {
  Device device = open(launch_kernels);
  const auto out = device.allocate<std::int64_t>("out", 6);
  device.launch("values", 1, 255, std::int8_t{-3}, 7U, 1.5F, Pair{1, 2},
                std::array<std::uint32_t, 2>{3, 4}, out);
  EXPECT_EQ(out.download(), (List<std::int64_t>{255, -3, 7, 3, 2, 4}));
}

TEST(Launch, NamesAWrongValue) {
  Device device = open(launch_kernels);
  const auto out = device.allocate<std::int64_t>("out", 6);
  const Pair p{};
  EXPECT_TRUE(contains_all(
      refused([&] { device.launch("values", 1, 256, 0, 0, 0.F, p, p, out); }),
      {"launch_test.cpp:", "argument 1 is the int 256", "`uchar small`", "does not fit"}));
  EXPECT_THAT(refused([&] { device.launch("values", 1, 0, 1U << 31, 0, 0.F, p, p, out); }),
              HasSubstr("does not fit"));
  EXPECT_THAT(refused([&] { device.launch("values", 1, 0, 0, -1, 0.F, p, p, out); }),
              HasSubstr("the int -1"));
  EXPECT_THAT(refused([&] { device.launch("values", 1, 0, 0, 0, 0.5, p, p, out); }),
              HasSubstr("the double 0.5"));
  EXPECT_THAT(refused([&] { device.launch("values", 1, 0, 0, 0, 1, p, p, out); }),
              HasSubstr("`float real`"));
  EXPECT_THAT(refused([&] { device.launch("values", 1, 0, 0, 0, 0.F, p, 1U, out); }),
              HasSubstr("`uint2 two`"));
  EXPECT_THAT(refused([&] { device.launch("values", 1, out, 0, 0, 0.F, p, p, out); }),
              HasSubstr("takes a value"));
}

TEST(Launch, NamesAWrongBufferOrAddressSpace) {
  Device device = open(launch_kernels);
  const auto words = device.zeroes<std::uint32_t>("words", 4);
  const Local<std::uint32_t> tile(1);
  device.launch("spaces", 2, words, tile, device.allocate<std::uint32_t>("out", 4));
  EXPECT_THAT(refused([&] { device.launch("plain", 1, device.allocate<float>("reals", 1)); }),
              HasSubstr("element types differ"));
  EXPECT_THAT(refused([&] { device.launch("plain", 1, device.allocate<Pair>("pairs", 1)); }),
              HasSubstr("8-byte struct"));
  EXPECT_THAT(refused([&] { device.launch("plain", 1, std::uint64_t{0}); }),
              HasSubstr("pass a Buffer"));
  EXPECT_THAT(refused([&] { device.launch("plain", 1, tile); }), HasSubstr("pass a Buffer"));
  EXPECT_THAT(refused([&] { device.launch("spaces", 1, words, words, words); }),
              HasSubstr("pass Local<T>"));
  EXPECT_THAT(refused([&] { device.launch("spaces", 1, words, Local<float>(1), words); }),
              HasSubstr("element types differ"));
  EXPECT_THAT(refused([&] { device.launch("plain", 1, words, 1); }),
              HasSubstr("takes 1 arguments but was given 2"));
  EXPECT_THAT(refused([&] { device.launch("plan", 1, words); }), HasSubstr("did you mean 'plain'"));
}

TEST(Launch, ChecksLocalAndConstantMemory) {
  const Using scope(with_limits("local_mem=1K,constant_mem=16"));
  Device device = open(launch_kernels);
  const auto four = device.zeroes<std::uint32_t>("four", 4);
  // Only with the kernel's own is 1 KiB too much, but PoCL 5.0 does not say what that is.
  const std::uint64_t words =
      ocl::select_hardware(settings())[0].driver.starts_with("5.0") ? 257 : 256;
  EXPECT_THAT(refused([&] { device.launch("spaces", 1, four, Local<std::uint32_t>(words), four); }),
              HasSubstr("1.00 KiB in arguments"));
  EXPECT_THAT(
      refused([&] { device.launch("spaces", 1, four, Local<std::uint32_t>(1ULL << 62), four); }),
      HasSubstr("2^64 bytes or more"));
  EXPECT_THAT(refused([&] {
                device.launch("spaces", 1, device.zeroes<std::uint32_t>("five", 5),
                              Local<std::uint32_t>(1), four);
              }),
              HasSubstr("exceed the 16 bytes of constant memory"));
}

TEST(Launch, CountsConstantArguments) {
  Settings chosen = default_settings();
  chosen.device = "cpu";
  const Using scope(chosen);
  std::vector<std::string> parameters(9);
  for (std::size_t i = 0; i < parameters.size(); ++i)
    parameters[i] = fmt::format("constant uint* c{}", i);
  Device device = open("kernel void k(" + join(parameters, ",") + ") {}");
  const auto c = device.zeroes<std::uint32_t>("c", 1);
  EXPECT_THAT(refused([&] { device.launch("k", 1, c, c, c, c, c, c, c, c, c); }),
              HasSubstr("9 constant parameters"));
}

TEST(Launch, ChecksTheGroup) {
  const Using scope(with_limits("work_group=16"));
  Device device = open(launch_kernels);
  const auto out = device.allocate<std::uint32_t>("out", 1);
  EXPECT_EQ(device.max_group_size("plain"), 16);
  EXPECT_THAT(refused([&] { device.launch("plain", Range(8, 8).in_groups_of(8, 4), out); }),
              HasSubstr("8 x 4 items is too large"));
  EXPECT_THAT(refused([&] { device.launch("plain", Range(8).in_groups_of(0), out); }),
              HasSubstr("is empty"));
  EXPECT_THAT(refused([&] { device.launch("plain", Range(8, 8).in_groups_of(8), out); }),
              HasSubstr("the range has 2 dimensions"));
  EXPECT_THAT(refused([&] { device.launch("plain", Range(8, 9).in_groups_of(2, 2), out); }),
              HasSubstr("does not divide the range 8 x 9"));
  EXPECT_THAT(refused([&] { device.launch("fixed", Range(8, 8).in_groups_of(2, 4), out); }),
              HasSubstr("reqd_work_group_size is 4 x 2 x 1"));
  EXPECT_THAT(refused([&] { device.launch("fixed", 8, out); }), HasSubstr("only 1 dimensions"));
  device.launch("fixed", {8, 8}, out);
  EXPECT_EQ(out.download(), Words{2});
}

TEST(Launch, SplitsSoThatEachItemRunsOnce) {
  for (const char* limits :
       {"launch_items=100", "launch_groups=3,work_group=12", "work_group=1", ""}) {
    const Using scope(with_limits(limits));
    Device device = open(launch_kernels);
    for (const Range& range :
         {Range(100003), Range(37, 41), Range(11, 13, 17), Range(1, 70001).in_groups_of(1, 1)}) {
      const auto hits = device.zeroes<std::uint32_t>("hits", range.items);
      device.launch("tally", range, hits);
      EXPECT_TRUE(hits.download() == Words(hits.size(), 1)) << limits << " " << hits.size();
    }
  }
}

TEST(Launch, IndicesPass32Bits) {
  Device device = open(launch_kernels);
  const std::uint64_t items = (1ULL << 32) + 1000;
  const auto out = device.zeroes<std::uint64_t>("out", 3);
  device.launch("far", Range(items).in_groups_of(256), out);
  EXPECT_EQ(out.download(), (List<std::uint64_t>{items - 1, (1 << 24) + 3, (1 << 24) + 4}));
}

TEST(Launch, ALargeRangeStartsWithAShortPieceAndASmallOneGoesWhole) {
  const Using scope(with_debug());
  Device device = open(launch_kernels);
  const auto out = device.zeroes<std::uint64_t>("out", 3);
  EXPECT_EQ(launches_in(log_of([&] { device.launch("far", 1000, out); })), 1);
  EXPECT_GT(launches_in(log_of([&] { device.launch("far", 1 << 24, out); })), 1);
  // What was learnt is not trusted for a larger launch.
  EXPECT_GT(launches_in(log_of([&] { device.launch("far", 1 << 25, out); })), 1);
}

TEST(Launch, RefusesWhatItCannotSplit) {
  const Using scope(with_limits("launch_items=1M,launch_groups=1000"));
  Device device = open(launch_kernels);
  const auto out = device.allocate<std::uint32_t>("out", 1);
  EXPECT_TRUE(contains_all(refused([&] { device.launch("plain", 38654705664, out); }),
                           {"38654705664", "32 bits", "LaunchRange"}));
  EXPECT_THAT(refused([&] { device.launch("plain", Range(1, 1001).in_groups_of(1, 1), out); }),
              HasSubstr("1000 groups in dimension 1"));
  EXPECT_THAT(refused([&] {
                device.launch("plain", {2048, 1000}, out);
              }),
              HasSubstr("at most 1048576 items"));
  EXPECT_THAT(refused([&] {
                device.launch("tally", {1LL << 32, 1LL << 32}, out);
              }),
              HasSubstr("2^63 items or more"));
}

TEST(Launch, RefusesTooManyGroupsInAll) {
  Device device = open(launch_kernels);
  EXPECT_THAT(refused([&] {
                device.launch("plain", Range(65535, 65535).in_groups_of(1, 1),
                              device.allocate<std::uint32_t>("out", 1));
              }),
              HasSubstr("at most 2147483647 groups"));
}

TEST(Launch, RefusesAMisusedLaunchRange) {
  Device device = open(launch_kernels);
  const auto out = device.allocate<std::uint32_t>("out", 1);
  EXPECT_THAT(refused([&] { device.launch("confused", 1, out); }),
              HasSubstr("it calls get_global_id"));
  EXPECT_THAT(refused([&] { device.launch("indirect", 1, out); }),
              HasSubstr("it calls get_group_id"));
  EXPECT_THAT(refused([&] { device.launch("misplaced", 1, out); }),
              HasSubstr("must be the first parameter"));
}

TEST(Launch, SeesThroughTypedefs) {
  Device device = open(launch_kernels);
  const auto out = device.allocate<std::uint32_t>("out", 1);
  device.launch("aliased", 1, std::size_t{6}, out);
  EXPECT_EQ(out.download(), Words{6});
  EXPECT_THAT(refused([&] { device.launch("aliased", 1, 1.5F, out); }), HasSubstr("`uint w`"));
  EXPECT_THAT(refused([&] { device.launch("aliased", 1, 1, device.allocate<float>("reals", 1)); }),
              HasSubstr("element types differ"));
}

TEST(Launch, KnowsTheSizesOfStructs) {
  constexpr std::string_view source = R"(
    typedef struct { float4 place; float mass; } Body;
    kernel void one(Body body) {}
    kernel void many(global Body* bodies) {}
    kernel void picture(read_only image2d_t image) {})";
  using Packed = std::array<float, 5>;
  using Padded = std::array<float, 8>;
  const Using scope(with_debug());
  Device device = open(source);
  device.launch("one", 1, Padded{});
  device.launch("many", 1, device.allocate<Padded>("padded", 1));
  const auto packed = device.allocate<Packed>("packed", 8);
  EXPECT_THAT(refused([&] { device.launch("one", 1, Packed{}); }),
              HasSubstr("it takes 32 bytes, and was given 20"));
  EXPECT_THAT(refused([&] { device.launch("many", 1, packed); }),
              HasSubstr("has 20 bytes and the kernel's Body has 32"));
  EXPECT_THAT(refused([&] { device.launch("picture", 1, packed); }),
              HasSubstr("an image, not a buffer"));
}

TEST(Launch, HasRoomForLargePrivateArrays) {
  Device device = open(R"(kernel void hoard(global uint* out) {
    uint own[4096];
    for (uint i = 0; i < 4096; ++i) own[i] = out[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = own[own[get_global_id(0)]] + 1;
  })");
  const std::uint64_t items = std::min<std::uint64_t>(1024, device.max_group_size("hoard"));
  const auto out = device.zeroes<std::uint32_t>("out", 4096);
  device.launch("hoard", Range(items).in_groups_of(items), out);
  EXPECT_EQ(out.download()[items - 1], 1);
}

TEST(Launch, WarnsOfWhatIsLegalButSuspect) {
  const auto warning = [](std::uint32_t n, std::uint32_t items, std::uint32_t count) {
    const Using scope(default_settings());
    Device device = open(launch_kernels);
    return log_of(
        [&] { device.launch("sized", items, n, device.allocate<std::uint32_t>("out", count)); });
  };
  constexpr std::uint32_t n = 66000;
  EXPECT_TRUE(contains_all(warning(n, n, n * n), {"the size of buffer 'out'",
                                                  "66000 x 66000 = 4356000000 becomes 61032704"}));
  EXPECT_THAT(warning(n, n * n, 1), HasSubstr("its range has wrapped"));
  EXPECT_THAT(warning(1, 10007, 1), HasSubstr("divides its range of 10007 is 1"));
  EXPECT_THAT(warning(n, n, n), Not(HasSubstr("warning about")));
}

TEST(Launch, IsSafeFromManyThreads) {
  Device device = open(launch_kernels);
  tbb::parallel_for(1, 100, [&](int n) {
    const auto hits = device.zeroes<std::uint32_t>("hits", n);
    device.launch("tally", n, hits);
    EXPECT_EQ(hits.download(), Words(n, 1));
  });
}

}  // namespace
}  // namespace puzzler::test
