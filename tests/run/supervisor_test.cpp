// Engines that crash, hang or are interrupted.
#include <csignal>

#include "base/text.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

const std::string run_engine = "run_puzzle --plugin \"$PLUGIN\" random_projection.";

/// The engine `forks` logs the ids of its two processes.
void expect_nothing_left(const std::string& log) {
  int seen = 0;
  for (const std::string_view line : split(log, '\n')) {
    if (!line.starts_with("pid=")) continue;
    EXPECT_FALSE(std::filesystem::exists(fmt::format("/proc/{}", line.substr(4)))) << line;
    ++seen;
  }
  EXPECT_EQ(seen, 2) << log;
}

TEST(Supervisor, ReportsHoweverAnEngineEnds) {
  EXPECT_TRUE(
      fails(run_engine + "aborts 5",
            {"crashed with signal 6 (Aborted) while solving with random_projection.aborts"}));
  EXPECT_TRUE(fails(run_engine + "exits 5", {"exited with status 0 while solving"}));
  EXPECT_TRUE(fails(run_engine + "throws 5", {"uncaught exception: my own exception"}));
}

TEST(Supervisor, ATimeoutLeavesNoProcess) {
  const Result result = shell(run_engine + "forks 5 --timeout 1.5");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("verdict  timeout"));
  expect_nothing_left(result.err);
}

TEST(Supervisor, CtrlCEndsTheRunAndLeavesNoProcess) {
  const Scratch folder;
  // With job control on, a background job keeps its SIGINT.
  const Result result =
      shell(fmt::format("set -m; {0}forks 5 --json 2>{1} & until [ \"$(grep -c pid= {1})\" = 2 ]; "
                        "do sleep 0.05; done; kill -INT $!; wait $!; exit $?",
                        run_engine, folder["log"]));
  EXPECT_EQ(result.status, 128 + SIGINT);
  EXPECT_EQ(json_at(result.out, "/error/kind"), "interrupted");
  expect_nothing_left(folder.read("log"));
}

TEST(Supervisor, GdbStopsAtTheCrashOnTheChosenDevice) {
  const Result result = shell(
      "OCL_ICD_VENDORS=pocl.icd gdb -nx -batch -iex 'set debuginfod enabled off' -iex 'set "
      "auto-solib-add off' -ex run "
      "-ex 'sharedlibrary far_overrun' -ex 'bt 1' --args "
      "run_puzzle random_projection.far_overrun 20 --device 0:1 --plugin \"$MISTAKES\" 2>&1");
  EXPECT_TRUE(
      contains_all(result.out, {"(0:1)", "received signal SIGSEGV", "_pocl_kernel_far_overrun"}));
}

}  // namespace
}  // namespace puzzler::test
