// Debug mode's checks, one at a time. mistakes_test.cpp sees them through the programs.
#include "layer/watch/guards.hpp"
#include "layer/watch/poison.hpp"
#include "puzzles/random_projection/puzzle.hpp"
#include "run/solve.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

using random_projection::Output;

constexpr std::string_view debug_kernels = R"(
kernel void poke(global uint* out, long index) { out[index] = 0; }
kernel void poke_byte(global uchar* out, long index) { out[index] = 255; }
kernel void copy(global const uint* in, global uint* out) { out[get_global_id(0)] = in[get_global_id(0)]; }
kernel void fill(global uchar* out, uchar value) { out[get_global_id(0)] = value; }
)";

const check::Poison first_poison = layer::current_poison().second;

class Debug : public testing::Test {
 protected:
  /// Runs `body` as an engine, which is how further runs come about. Returns the number of runs.
  int run_as_engine(const std::function<void(Device&)>& body) {
    int runs = 0;
    EngineEntry engine = find_engine("random_projection.ref");
    engine.on_host = [&](const std::any& /*input*/) {
      ++runs;
      body(device);
      return Output{};
    };
    Solver(engine, generate_input(find_puzzle("random_projection"), 1, 1), settings()).solve();
    return runs;
  }

  static std::string finding(const std::function<void()>& action) {
    return refusal(ErrorKind::debug, action);
  }

  const Using scope{with_debug()};
  Device device = open(debug_kernels);
};

TEST_F(Debug, LogsBeforeAndAfterEachCommand) {
  const auto out = device.allocate<std::uint32_t>("results", 10);
  EXPECT_TRUE(contains_all(
      log_of([&] { device.launch("poke", 1, out, 3); }),
      {"> clEnqueueNDRangeKernel 'poke' at tests/layer/debug_test.cpp:", "1 items in groups of 1",
       "out='results' (10 uint), index=3", "< clEnqueueNDRangeKernel 'poke': CL_COMPLETE after"}));
  EXPECT_THAT(log_of([&] { out.zero(); }), HasSubstr("40 bytes from element 0"));
}

TEST_F(Debug, NamesTheElementOverrun) {
  const auto poke = [&](int index) {
    device.launch("poke", 1, device.allocate<std::uint32_t>("ten", 10), index);
  };
  poke(0);
  poke(9);
  EXPECT_TRUE(contains_all(finding([&] { poke(10); }),
                           {"kernel 'poke' wrote past the end of buffer 'ten'", "out[10]"}));
  EXPECT_THAT(finding([&] { poke(5000); }), HasSubstr("out[5000]"));
  EXPECT_TRUE(contains_all(finding([&] { poke(-1); }), {"before the start", "out[-1]"}));
  EXPECT_THAT(finding([&] { poke(-700); }), HasSubstr("out[-700]"));
}

TEST_F(Debug, GuardsOddAndEmptyBuffers) {
  for (const int size : {0, 3}) {
    EXPECT_THAT(finding([&] {
                  device.launch("poke_byte", 1, device.allocate<std::uint8_t>("bytes", size), size);
                }),
                HasSubstr(fmt::format("out[{}]", size)));
  }
}

TEST_F(Debug, SeesOneGuardCopiedOntoAnother) {
  const auto in = device.zeroes<std::uint32_t>("in", 4);
  EXPECT_THAT(
      finding([&] { device.launch("copy", 5, in, device.allocate<std::uint32_t>("to", 4)); }),
      HasSubstr("out[4]"));
}

TEST_F(Debug, SeesAWriteToAReadOnlyBuffer) {
  const auto fixed = device.upload("fixed", List<std::uint32_t>(4, 1), Access::read_only);
  device.launch("copy", 4, fixed, device.allocate<std::uint32_t>("to", 4));
  EXPECT_TRUE(contains_all(finding([&] { device.launch("poke", 1, fixed, 2); }),
                           {"read-only buffer 'fixed'", "out[2]"}));
}

TEST_F(Debug, ReportsUnwrittenElementsAmongDataThatLooksLikePoison) {
  const auto partly = [](Device& on) {
    const auto bytes = on.allocate<std::uint8_t>("bytes", 10);
    on.launch("fill", 7, bytes, first_poison[6]);
    static_cast<void>(bytes.download());
  };
  EXPECT_TRUE(contains_all(finding([&] { run_as_engine(partly); }),
                           {"3 of the 10 elements", "first at element 7"}));
}

TEST_F(Debug, RaisesNoFalseAlarmAndRunsTwiceOnlyInDoubt) {
  for (int value = 0; value < 256; ++value) {
    const int runs = run_as_engine([&](Device& on) {
      const auto bytes = on.allocate<std::uint8_t>("bytes", 7);
      on.launch("fill", 7, bytes, value);
      static_cast<void>(bytes.download());
    });
    EXPECT_EQ(runs, std::count(first_poison.begin(), first_poison.end() - 1, value) + 1);
  }
}

TEST_F(Debug, RaisesNoFalseAlarmOnDataThatVariesFromRunToRun) {
  Random random(1);
  List<std::uint8_t> noise(1 << 20);
  const int runs = run_as_engine([&](Device& on) {
    for (std::uint8_t& byte : noise) byte = random.next();
    static_cast<void>(on.upload("noise", noise).download());
  });
  EXPECT_GT(runs, 2);
}

TEST_F(Debug, ACaughtFindingStillFailsTheRun) {
  const auto swallow = [](Device& on) {
    EXPECT_THROW(on.launch("poke", 1, on.allocate<std::uint32_t>("one", 1), 1), Error);
  };
  EXPECT_THAT(finding([&] { run_as_engine(swallow); }), HasSubstr("out[1]"));
}

TEST(GuardLayout, ShrinksToFitTheLargestBuffer) {
  for (const std::uint64_t spare : {0, 100, 300, 50000}) {
    const layer::GuardLayout layout((1 << 20) - spare, 1 << 20, 128);
    EXPECT_LE(layout.total(), 1 << 20);
    EXPECT_EQ(layout.front % 128, 0);
    EXPECT_EQ(layout.rear > 0, spare > 0);
  }
}

}  // namespace
}  // namespace puzzler::test
