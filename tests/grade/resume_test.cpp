// `puzzler grade`: machines that fail, runs that are cut short, and Slurm.
#include <unistd.h>

#include "base/text.hpp"
#include "tests/support/marking.hpp"

namespace puzzler::test {
namespace {

using Resume = Marking;

TEST_F(Resume, WithoutADriverOrASandboxNobodyIsMarked) {
  enrol("plain");
  EXPECT_TRUE(refuses(here("mkdir none; OCL_ICD_VENDORS=$PWD/none " + grade),
                      {"No OpenCL platform", "fault is the machine's"}));
  EXPECT_TRUE(refuses(here(grade + "--device gpu"), {"no OpenCL GPU"}));
  EXPECT_TRUE(refuses(here("mkdir bin; ln -s /bin/false bin/bwrap; PATH=$PWD/bin:$PATH " + grade),
                      {"cannot be confined", "--no-sandbox"}));
  ASSERT_TRUE(succeeds(here(grade)));
  EXPECT_TRUE(judged("plain", "correct"));

  enrol("wrong");
  EXPECT_TRUE(
      fails(here("POCL_DEVICES=basic " + grade),
            {"was begun on '" + pocl_name("pthread"), "device here is '" + pocl_name("basic")}));
  EXPECT_TRUE(refuses(here(grade + "--budget 2"), {"the budget was 1.0", "is now 2.0"}));
  EXPECT_TRUE(refuses(here("flock out/private/run.lock " + grade), {"another `puzzler grade`"}));
  EXPECT_TRUE(refuses(here("puzzler grade class --out ."), {"holds something else"}));
  EXPECT_TRUE(refuses(here("puzzler grade class --out class/plain/out"), {"cannot be inside"}));
}

TEST_F(Resume, APluginThatSubmissionsCannotReadIsNotTheirFault) {
  if (geteuid() != 0) GTEST_SKIP() << "only root's submissions run as another user";
  enrol("plain");
  EXPECT_TRUE(refuses(
      here("install -m 600 \"$COLLATZ\" c.so; " + grade + "--puzzles collatz --plugin c.so"),
      {"readable by all"}));
}

TEST_F(Resume, AJobThatTwiceKillsTheDeviceIsSetAside) {
  enrol("breaking-the-device plain");
  scratch.write("class/breaking-the-device/targets", scratch.path("icd/driver.so"));
  const std::string command = here(
      "mkdir -p icd; gcc -shared -o icd/driver.so -Wl,--no-as-needed -l:libpocl.so.2; "
      "echo \"$PWD/icd/driver.so\" > icd/pocl.icd; OCL_ICD_VENDORS=$PWD/icd " +
      grade + "--no-sandbox");
  for (int time = 0; time < 2; ++time)
    EXPECT_TRUE(refuses(command, {"device failed its test", "same command resumes"}));
  ASSERT_TRUE(succeeds(command));
  EXPECT_TRUE(judged("breaking-the-device", "crashed", {"set aside"}));
  EXPECT_EQ(job("breaking-the-device")["mark"], nullptr);
  EXPECT_TRUE(judged("plain", "correct"));
}

TEST_F(Resume, AFullDiskStopsTheRunAndCostsNoMarks) {
  enrol("copied cloned building crashing");
  scratch.write("class/building/Makefile",
                "all:\n\tcp prebuilt engines.so; head -c 8M /dev/zero > big\n");
  ASSERT_TRUE(succeeds(here(R"(mkdir out; cd class
      for name in copied cloned building; do echo plain > $name/role; done
      head -c 8M /dev/urandom | tee copied/data > cloned/data
      cd cloned; git init -q; git add -A; git -c user.name=a -c user.email=a@example.org commit -qm a)")));
  // Twice on a small disk, which would set a job aside if it counted, and then on a large one.
  scratch.write("script", R"sh(mount -t tmpfs -o size=6m tmpfs out || exit
      grade() { puzzler grade roster --out out --config config --no-sandbox; }
      for time in 1 2; do grade 2>&1; echo "status $?"; done
      mount -o remount,size=100m out && grade && cut -d, -f1-3 out/results.csv)sh");
  for (const auto& [source, failure, verdict] :
       {std::tuple<std::string, const char*, std::string>("class/copied", "cp failed", "correct"),
        {"file://" + scratch.path("class/cloned"), "git clone", "correct"},
        {"class/building", "make exited", "correct"},
        {"class/crashing", "signal 6", "crashed"}}) {
    scratch.write("roster", "name,source\nAda," + source + "\n");
    EXPECT_TRUE(succeeds(here("unshare --map-root-user --mount bash script"),
                         {"disk is too full", "machine's fault", failure, "status 1\n",
                          "Ada,random_projection," + verdict}));
  }
}

TEST_F(Resume, BeingKilledLosesOnlyTheJobInFlight) {
  enrol("plain slow");
  const auto stop = [&](const char* signal) {
    return shell(here(fmt::format("set -m; rm -f log; {}2> log & until grep -qs '2/2' log && grep "
                                  "-qs '\"attempts\":[12]' "
                                  "out/jobs/slow/random_projection.begun; do sleep 0.01; kill -0 "
                                  "$! || break; done; "
                                  "sleep 0.1; kill -{} $!; wait $!",
                                  grade, signal)))
        .status;
  };
  EXPECT_EQ(stop("INT"), 130);
  EXPECT_THAT(scratch.read("out/report.html"), HasSubstr("1 jobs are ungraded"));
  const std::string finished = scratch.read("out/jobs/plain/random_projection.json");
  EXPECT_EQ(stop("KILL"), 137);
  ASSERT_TRUE(succeeds(here(grade)));
  EXPECT_EQ(scratch.read("out/jobs/plain/random_projection.json"), finished);
  EXPECT_TRUE(judged("slow", "correct"));
}

TEST_F(Resume, SlurmTasksGetAGpuEachAndALostOneIsTriedAgain) {
  enrol("slow plain wrong course");
  scratch.write("script", grade + R"sh(--slurm &
      until [[ -e out/jobs/slow/random_projection.begun ]]; do sleep 0.02; kill -0 $! || break; done
      squeue --noheader --format=%b
      scancel --signal=KILL --full "$(squeue --noheader --array --format='%K %i' | sed -n 's/^2 //p')"
      wait $!)sh");
  const Result result = shell(here(
      shell_word(std::filesystem::absolute("tests/class/cluster.sh").string()) + " bash script"));
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, HasSubstr("gpu:1"));
  EXPECT_THAT(result.err, HasSubstr("has 1 of its tasks left"));
  EXPECT_EQ(shell(here("ls out/private/slurm/*.log | wc -l")).out, "5\n");
  for (const char* name : {"slow", "plain", "course"}) EXPECT_TRUE(judged(name, "correct"));
  EXPECT_TRUE(judged("wrong", "wrong"));
  EXPECT_EQ(results("slow")["total_rank"], 2);
}

}  // namespace
}  // namespace puzzler::test
