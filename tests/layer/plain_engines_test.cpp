// Engines that call OpenCL themselves get what any other does.
#include "check/launch.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

const std::string native =
    " random_projection.native --plugin " + built("lib/examples/native/engines.so");

TEST(PlainEngine, IsDebuggedTracedAndBrokenDown) {
  const Scratch folder;
  EXPECT_TRUE(
      succeeds("run_puzzle" + native + " 30 --debug --trace " + folder["t.json"] + " 2>&1",
               {"> clEnqueueNDRangeKernel 'project' at examples/native/engine.cpp:", "correct"}));
  EXPECT_THAT(json_at(folder.read("t.json"), "/traceEvents"), HasSubstr("\"project\""));
  EXPECT_TRUE(
      succeeds("puzzler bench" + native + " -n 30 --breakdown", {"kernel 'project'", "download"}));
  EXPECT_TRUE(succeeds("puzzler check" + native + " --max-size 5 --seeds 1 --sanitize=none",
                       {"debug         passed"}));
}

TEST(PlainEngine, WithItsOwnContextIsCheckedToo) {
  const std::string engine = " random_projection.own_context --plugin \"$PLUGIN\"";
  EXPECT_THAT(shell("run_puzzle" + engine + " 8 --debug").err, Not(HasSubstr("uses no OpenCL")));
  const Result result = shell("puzzler check" + engine + " --max-size 20");
  EXPECT_TRUE(contains_all(
      result.out, {"ordinary      passed", "sanitize      FAILED at n = 9", "never waited for"}));
}

TEST(PlainEngine, IsSetUpOnce) {
  const Result result =
      shell("puzzler bench random_projection.prepared -n 5,6 --plugin \"$PLUGIN\"");
  EXPECT_THAT(result.err, HasSubstr("solve 12"));
  EXPECT_EQ(result.err.find("set up"), result.err.rfind("set up"));
}

TEST(PluginEngine, IsCheckedAgainstTheInputAsItWas) {
  for (const char* command : {"run_puzzle {} 9", "puzzler check {}", "puzzler bench {} -n 9"}) {
    const Result result = shell(fmt::format(fmt::runtime(command), "random_projection.empties") +
                                " --plugin \"$PLUGIN\"");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.out + result.err, HasSubstr("wrong answer"));
  }
}

TEST(Watchdog, IsWarnedOfPastTwoSeconds) {
  EXPECT_FALSE(check::too_slow_for_a_watchdog("k", 1.9));
  EXPECT_THAT(check::too_slow_for_a_watchdog("k", 3.2).value_or(""),
              HasSubstr("'k' ran for 3.2 s"));
  const Result result =
      shell("TEST_ON_CPU=1 puzzler debug -- build/tests/programs/mistakes slow wrong");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("warning: kernel 'spin' ran for"));
}

}  // namespace
}  // namespace puzzler::test
