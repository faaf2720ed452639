// How an `.opt` engine's work is priced.
#include "run/rates.hpp"

#include "tests/support/engines.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

Work work_for(const std::string& puzzle, std::uint32_t n) {
  return find_engine(puzzle).work(generate_input(find_puzzle(puzzle), n, 1).body);
}

bool prefers_gpu(const Work& work, const Rates& rates, int threads) {
  return seconds_on_gpu(work.opencl, rates, threads) < seconds_on_host(work.tbb, rates, threads);
}

TEST(Rates, ATinyJobStaysOnTheHostAndALargeOneLeavesIt) {
  for (const char* puzzle : {"decompose", "ising", "julia", "mining", "random_projection"}) {
    EXPECT_FALSE(prefers_gpu(work_for(puzzle, 10), known_rates(""), 2)) << puzzle;
    EXPECT_TRUE(prefers_gpu(work_for(puzzle, 3000), known_rates(""), 2)) << puzzle;
  }
}

TEST(Rates, ASmallGpuIsAssumedToBeSlower) {
  ocl::Hardware laptop{};
  laptop.info.vendor = "Intel(R)";
  laptop.info.compute_units = 24;
  laptop.clock_mhz = 1000;
  const Work sums{.tbb = {.lane_steps = 1e9}, .opencl = {.steps = 1e10}};
  EXPECT_TRUE(prefers_gpu(sums, known_rates(""), 1));
  EXPECT_FALSE(prefers_gpu(sums, known_rates("", &laptop), 1));
}

TEST(Rates, MoreThreadsHelpOnlyTheSharedWorkAndOnlyAsFarAsMeasured) {
  Rates rates;
  rates.lone_step = 1;
  rates.host_step = 0.25;
  const HostWork work{.serial_steps = 10, .steps = 100};
  for (const auto& [threads, seconds] : {std::pair(1, 110), {2, 60}, {4, 35}, {64, 35}})
    EXPECT_EQ(seconds_on_host(work, rates, threads), seconds);
}

TEST(Rates, DoctorMeasuresThemAndADamagedFileIsIgnored) {
  const Scratch cache;
  const std::string flag = " --cache-dir " + cache[""];
  const auto assumes = [&] {
    const Result run = shell("PUZZLER_DEVICE=auto run_puzzle julia 10 3" + flag);
    EXPECT_EQ(run.status, 0) << run.err;
    return run.err.find("assuming typical rates") != std::string::npos;
  };
  EXPECT_TRUE(assumes());
  ASSERT_TRUE(succeeds("POCL_DEVICES=pthread puzzler doctor" + flag, {"Measured the rates of"}));
  EXPECT_FALSE(assumes());
  ASSERT_TRUE(succeeds("find " + cache[""] + " -name '*.rates' -exec truncate -s 20 {} +"));
  EXPECT_TRUE(assumes());
}

TEST(Rates, APluginsChooserRunsItsOtherEngines) {
  EXPECT_TRUE(succeeds("PUZZLER_DEVICE=auto run_puzzle tedious 5 --plugin \"$PLUGIN\"",
                       {"tedious.tbb", "verdict  correct"}));
  EXPECT_TRUE(succeeds("run_puzzle tedious --device 0:0 5 --plugin \"$PLUGIN\"",
                       {"tedious.opencl", "verdict  correct"}));
}

}  // namespace
}  // namespace puzzler::test
