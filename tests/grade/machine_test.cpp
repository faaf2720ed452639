// `puzzler grade`: drivers, the sandbox's filter, and clusters that are set up in other ways.
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.hpp"
#include "tests/support/enrolling.hpp"

namespace puzzler::test {
namespace {

class Machines : public Enrolling {
 protected:
  /// Stands in for a program, on the PATH that `mocked` sets.
  void mock(const std::string& name, const std::string& script) const {
    put("bin/" + name, "#!/bin/bash\n" + script + "\n");
    std::filesystem::permissions(scratch.path("bin/" + name), std::filesystem::perms::all);
  }

  const std::string mocked = "export PATH=$PWD/bin:$PATH HERE=$PWD; ";
};

TEST_F(Machines, TheSandboxRefusesCallsThatNoSolverNeeds) {
  // With these arguments each call would do nothing, or fail for another reason.
  const std::vector<std::pair<std::string, int>> calls{
      {fmt::format("{}, 0", SYS_unshare), EPERM},
      {fmt::format("{}, 2, -1, 0, 0", SYS_ptrace), EPERM},
      {fmt::format("{}, -1, 0, 0, 0, 0", SYS_keyctl), EPERM},
      {fmt::format("{}, 0, 0", SYS_io_uring_setup), EPERM},
      {fmt::format("{}, 0, 0", SYS_clone3), ENOSYS},
      {fmt::format("{}, {}, 3, 0", SYS_socket, AF_PACKET), EAFNOSUPPORT},
      {fmt::format("{}, {}, 1, 0", SYS_socket, AF_UNIX), 0},
      {fmt::format("{}", SYS_sched_yield), 0}};
  std::string script;
  std::string expected;
  for (const auto& [arguments, error] : calls) {
    script += fmt::format("print syscall({}) < 0 ? $! + 0 : 0, ' ';\n", arguments);
    expected += fmt::format("{} ", error);
  }
  put("class/ada/calls.pl", script);
  put("class/ada/Makefile", "engines.so:; @perl calls.pl; : > $@");
  take_in();
  EXPECT_EQ(build("ada").log, expected);
}

TEST_F(Machines, ADriverIsShownWhereverItLivesWithTheVariablesThatItNeeds) {
  configure(R"({"environment": {"LICENCE": "1"}})");
  enrol("empty");
  // It is PoCL, behind a library that wants a file beside it and some variables.
  put("rocm-6.1.2/share/bitcode", "");
  put("driver.c", R"(#include <stdlib.h>
      #include <unistd.h>
      __attribute__((constructor)) static void start(void) {
        const char* names[] = {"RUSTICL_ENABLE", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL",
                               "ZE_AFFINITY_MASK", "LICENCE"};
        for (int i = 0; i < 5; ++i) if (!getenv(names[i])) abort();
        if (access(HOME "/share/bitcode", R_OK) != 0) abort();
      })");
  run(R"sh(mkdir icd rocm-6.1.2/lib; echo "$PWD/rocm-6.1.2/lib/libmock.so" > icd/mock.icd
      gcc -shared -fPIC -DHOME="\"$PWD/rocm-6.1.2\"" driver.c -o "$(cat icd/mock.icd)" \
          -Wl,--no-as-needed -l:libpocl.so.2)sh");
  ASSERT_TRUE(
      succeeds(here("OCL_ICD_VENDORS=$PWD/icd RUSTICL_ENABLE=a ROCR_VISIBLE_DEVICES=0 "
                    "GPU_DEVICE_ORDINAL=0 ZE_AFFINITY_MASK=0 " +
                    grade)));
  EXPECT_TRUE(judged("empty", "missing"));
}

TEST_F(Machines, ADiskTooFullForTheDevicesTestIsCalledFull) {
  enrol("empty");
  put("script", "mkdir out; mount -t tmpfs -o size=100k tmpfs out && " + grade + "--no-sandbox");
  const Result result = shell(here("unshare --map-root-user --mount bash script"));
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("disk is full"));
  EXPECT_THAT(result.err, Not(HasSubstr("expose")));
}

TEST_F(Machines, ASandboxThatIsStillStartingEndsWithTheGrader) {
  enrol("empty");
  // As bubblewrap's second process is, before it has asked to die with the first.
  mock("bwrap", "flock " + scratch["lock"] + " sh -c ': > \"$0\"; exec sleep 60' " +
                    scratch["started"] + " & wait");
  EXPECT_TRUE(succeeds(here(mocked + grade +
                            "& until [[ -e started ]]; do sleep 0.02; kill -0 $! || exit; done; "
                            "kill -9 $!; flock -w 30 lock ls out/private/probes | wc -l"),
                       {"1"}));
  mock("bwrap", "false");
  EXPECT_TRUE(refuses(here(mocked + grade), {"cannot be confined"}));
  EXPECT_EQ(run("find out -path '*/probes/*'"), "");
}

TEST_F(Machines, SlurmsArraysFitTheClusterWhateverSqueueIsToldToList) {
  run("mkdir -p class/{a,b,c}");
  mock("sbatch", "echo \"$*\" >> \"$HERE/asked\"; PATH=${PATH#*:} exec sbatch \"$@\"");
  ASSERT_TRUE(
      succeeds(here(mocked + "SQUEUE_STATES=RUNNING MORE_SETTINGS=MaxArraySize=2 " +
                    shell_word(std::filesystem::absolute("tests/class/cluster.sh").string()) + " " +
                    grade + "--slurm --device cpu")));
  for (const char* name : {"a", "b", "c"}) EXPECT_TRUE(judged(name, "missing"));
  EXPECT_EQ(run("wc -l < asked; grep -o -e '--array.*' -e gres asked"), "2\n--array=0-1");
}

/// Several clusters, and limits on a user, would need Slurm's accounting database.
TEST_F(Machines, SlurmIsAskedAboutTheClusterThatTookTheJob) {
  run("mkdir -p class/{a,b,c,d}");
  configure(R"({"sbatch": ["--clusters=near,far"]})");
  mock("sinfo", "echo CLUSTER: far; echo gpu:4");
  mock("squeue", "echo \"$1\" >> \"$HERE/asked\"");
  mock("sbatch",
       "[[ $* != *0-3* ]] || { echo QOSMaxSubmitJobPerUserLimit >&2; exit 1; }\n"
       "echo \"$*\" >> \"$HERE/sent\"; echo '7;far'");
  EXPECT_TRUE(refuses(here(mocked + grade + "--slurm"), {"still ungraded"}));
  EXPECT_EQ(run("sort -u asked"), "--clusters=far");
  EXPECT_THAT(scratch.read("sent"), HasSubstr("--gres=gpu:1 --array=0-1 --clusters=near,far"));

  mock("sbatch", "echo Requested node configuration is not available >&2; exit 1");
  EXPECT_TRUE(refuses(here(mocked + grade + "--slurm"), {"--partition", "--device cpu"}));
}

TEST_F(Machines, PreparingAnInstanceWaitsForAptsLock) {
  mock("id", "echo 0");
  mock("sleep", "true");
  mock("apt-get", R"([[ $1 == update ]] || { echo installing >&2; exit 1; }
      [[ -e $HERE/trouble ]] || exit 0
      cat "$HERE/trouble" >&2; rm "$HERE/trouble"; exit 100)");
  const std::string command =
      here(mocked + shell_word(std::filesystem::absolute("scripts/prepare_instance.sh").string()));
  put("trouble", "E: Could not get lock /var/lib/apt/lists/lock");
  EXPECT_TRUE(fails(command, {"waiting for another program", "installing"}));
  put("trouble", "E: Malformed entry 1");
  EXPECT_TRUE(fails(command, {"apt-get update failed: E: Malformed"}));
}

}  // namespace
}  // namespace puzzler::test
