#include "base/text.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

const std::string run = "run_puzzle --plugin \"$PLUGIN\" ";
const std::string no_driver = "OCL_ICD_VENDORS=/nonexistent ";
const std::string no_gpu = "OCL_ICD_VENDORS=pocl.icd ";

std::string field(const std::string& command, const std::string& pointer) {
  return json_at(shell(command + " --json").out, pointer);
}

TEST(RunPuzzle, ReportsEveryDocumentedField) {
  const Result result = shell("run_puzzle random_projection 50 --seed 7 --json");
  EXPECT_EQ(result.status, 0);
  for (const auto& [pointer, value] :
       std::map<std::string, std::string>{{"/format", "puzzler.run"},
                                          {"/version", "1"},
                                          {"/puzzle", "random_projection"},
                                          {"/engine", "random_projection.opt"},
                                          {"/solved_by", "random_projection.tbb"},
                                          {"/n", "50"},
                                          {"/seed", "7"},
                                          {"/verdict", "correct"},
                                          {"/verified_by", "reference"},
                                          {"/error", "null"}}) {
    EXPECT_EQ(json_at(result.out, pointer), value);
  }
  EXPECT_GT(std::stod(json_at(result.out, "/solve_seconds")), 0);
  EXPECT_GE(std::stod(json_at(result.out, "/setup_seconds")), 0);
  EXPECT_THAT(json_at(result.out, "/device"), HasSubstr("host"));
}

TEST(RunPuzzle, ReportsABadCommandLineInJsonToo) {
  for (const std::string arguments :
       {"", "random_projection x", "nothing 5", "random_projection 5 --nonsense", "$'\\xff' 5"}) {
    EXPECT_EQ(field("run_puzzle " + arguments, "/error/kind"), "usage") << arguments;
  }
}

TEST(RunPuzzle, JsonTakesNoValue) {
  EXPECT_TRUE(refuses("run_puzzle rank 10 --json=1", {"--json takes no value"}));
}

TEST(RunPuzzle, RefusesABadSize) {
  for (const std::string size :
       {"abc", "0", "-5", "1.5", "1e3", "''", "2147483648", "99999999999999999999999"}) {
    EXPECT_TRUE(refuses("run_puzzle random_projection " + size,
                        {"the size N must be a whole number from 1 to 2147483647"}));
  }
  EXPECT_TRUE(refuses(run + "halve.ref 6", {"must be from 7"}));
}

TEST(RunPuzzle, RefusesAProblemTooLargeForMemory) {
  for (const std::string variant : {"ref", "tbb", "opencl", "direct"}) {
    const std::string largest = variant == "opencl" ? "536870912" : "2147483647";
    EXPECT_TRUE(
        refuses("run_puzzle --limits host_mem=8G random_projection." + variant + " " + largest,
                {"n = " + largest + " needs", "of host memory"}));
  }
}

TEST(RunPuzzle, SuggestsTheNearestName) {
  EXPECT_TRUE(refuses("run_puzzle Random-Projecton 5", {"did you mean 'random_projection'?"}));
  EXPECT_TRUE(refuses("run_puzzle random_projection.opncl 5",
                      {"did you mean 'random_projection.opencl'?"}));
  EXPECT_TRUE(refuses("run_puzzle zzz 5", {"the choices are", "random_projection"}));
}

TEST(RunPuzzle, NamesABadVariableOrFlag) {
  for (const std::string setting :
       {"PUZZLER_THREADS=0", "PUZZLER_THREADS=many", "PUZZLER_DEBUG=2", "PUZZLER_LIMITS=big",
        "PUZZLER_DEVICE=tpu", "PUZZLER_DEVICE=0:0,0:0", "PUZZLER_KERNEL_DIR=/nonexistent",
        "HPCE_CL_SRC_DIR=/nonexistent", "HPCE_SELECT_DEVICE=x", "DT10_DET_SEED=2147483648"}) {
    EXPECT_TRUE(refuses(setting + " run_puzzle random_projection 5",
                        {std::string(split(setting, '=')[0])}));
  }
  for (const std::string flag : {"--seed=x", "--timeout=0", "--timeout=nan", "--verify=some"}) {
    EXPECT_TRUE(
        refuses("run_puzzle random_projection 5 " + flag, {std::string(split(flag, '=')[0])}));
  }
  EXPECT_TRUE(refuses("run_puzzle random_projection 5 -1", {"LOG_LEVEL"}));
  EXPECT_TRUE(refuses("run_puzzle random_projection 5 --debug deep", {"--debug=deep"}));
  EXPECT_TRUE(
      refuses("run_puzzle random_projection 5 --plugin absent.so", {"absent.so", "No such file"}));
  EXPECT_TRUE(
      refuses("run_puzzle random_projection 5 --trace /nonexistent/t", {"'/nonexistent/t'"}));
}

TEST(RunPuzzle, AFlagWinsOverItsVariable) {
  EXPECT_THAT(field("PUZZLER_THREADS=3 run_puzzle random_projection 5", "/device"),
              HasSubstr("3 threads"));
  EXPECT_THAT(field("PUZZLER_THREADS=3 run_puzzle random_projection 5 --threads 1", "/device"),
              HasSubstr("1 thread)"));
  EXPECT_EQ(field("DT10_DET_SEED=-1 run_puzzle random_projection 5", "/seed"), "4294967295");
  EXPECT_EQ(field("DT10_DET_SEED=-1 run_puzzle random_projection 5 --seed 3", "/seed"), "3");
  EXPECT_THAT(shell("PUZZLER_DEBUG=1 run_puzzle random_projection.opencl 5").err,
              HasSubstr("> clEnqueue"));
  EXPECT_THAT(shell("PUZZLER_DEBUG=1 run_puzzle random_projection.opencl 5 --debug=0").err,
              Not(HasSubstr("> clEnqueue")));
}

TEST(Devices, AreChosenByTheVariables) {
  const std::string opt = " run_puzzle random_projection 5";
  EXPECT_EQ(field(no_gpu + "PUZZLER_DEVICE=CPU" + opt, "/solved_by"), "random_projection.tbb");
  EXPECT_THAT(field(no_gpu + "PUZZLER_DEVICE=0:2" + opt, "/device"), HasSubstr("(0:2)"));
  EXPECT_THAT(field(no_gpu + "HPCE_SELECT_DEVICE=1" + opt, "/device"), HasSubstr("(0:1)"));
  EXPECT_THAT(field(no_gpu + "HPCE_SELECT_DEVICE=1 PUZZLER_DEVICE=0:2" + opt, "/device"),
              HasSubstr("(0:2)"));
  EXPECT_TRUE(contains_all(field(no_gpu + "PUZZLER_DEVICE='0:2, 0:0'" + opt, "/device"),
                           {"(0:2) + ", "(0:0)"}));
  EXPECT_THAT(field(no_gpu + "run_puzzle random_projection.direct 5 --device 0:2,0:0", "/device"),
              testing::EndsWith("(0:2)"));
}

TEST(Devices, AMissingOneIsAnErrorThatListsTheRest) {
  for (const std::string setting : {"PUZZLER_DEVICE=gpu", "PUZZLER_DEVICE=gpus",
                                    "PUZZLER_DEVICE=0:3", "HPCE_SELECT_PLATFORM=4"}) {
    EXPECT_TRUE(refuses(no_gpu + setting + " run_puzzle random_projection 5",
                        {"there is no OpenCL", "PUZZLER_DEVICE=0:1  CPU"}));
  }
}

TEST(Devices, AreNotNeededOnTheHost) {
  for (const std::string variant : {"ref", "tbb", "opt"}) {
    EXPECT_TRUE(
        succeeds(no_driver + "run_puzzle random_projection." + variant + " 50", {"correct"}));
  }
  EXPECT_TRUE(refuses(no_driver + "run_puzzle random_projection.opencl 50", {"puzzler doctor"}));
  EXPECT_TRUE(succeeds(no_driver + "puzzler devices", {"host", "No OpenCL driver"}));
}

TEST(Verification, EachMethodPassesTheRightAnswerAndFailsAWrongOne) {
  for (const std::string method : {"reference", "engine", "sample"}) {
    EXPECT_EQ(field(run + "random_projection 300 --verify " + method, "/verified_by"), method);
    EXPECT_EQ(field(run + "random_projection.last_wrong 300 --verify " + method, "/verdict"),
              "wrong");
  }
  EXPECT_TRUE(succeeds(run + "random_projection.last_wrong 300 --verify none", {"unchecked"}));
  EXPECT_TRUE(fails(run + "random_projection.too_short 3 --verify none",
                    {"totals has 0 items, but should have 3"}));
}

TEST(Verification, AutoTakesTheStrongestCheckThatIsQuick) {
  EXPECT_EQ(field("run_puzzle random_projection 5000", "/verified_by"), "engine");
  EXPECT_EQ(field("run_puzzle random_projection 2600 --timeout 12 --device cpu", "/verified_by"),
            "engine");
  EXPECT_EQ(field(no_driver + "run_puzzle random_projection 4000", "/verified_by"), "sample");
  EXPECT_EQ(
      field("run_puzzle random_projection 4000 --device cpu --limits max_alloc=1K", "/verified_by"),
      "sample");
  EXPECT_TRUE(
      succeeds(run + "halve.ref 100 2>&1", {"unchecked", "the quickest is --verify reference"}));
}

TEST(Verification, AppliesTheStrictRuleAndRefusesAMethodThePuzzleLacks) {
  EXPECT_TRUE(fails(run + "halve.rough 8", {"value: expected 4, got 4.5"}));
  EXPECT_TRUE(refuses(run + "halve.rough 8 --verify sample", {"no sampled check"}));
  EXPECT_TRUE(refuses(run + "halve.rough 8 --verify engine", {"no engine on another back end"}));
}

TEST(Verification, AWrongAnswerComesWithACommandThatRepeatsIt) {
  const Result first = shell(run + "random_projection.last_wrong 40 --json");
  const std::string message = json_at(first.out, "/error/message");
  EXPECT_TRUE(contains_all(message, {"seed " + json_at(first.out, "/seed"), "1 of 40 values differ",
                                     "totals[39]: expected "}));
  EXPECT_THAT(first.err, HasSubstr("To repeat: " + json_at(first.out, "/repeat")));
  EXPECT_EQ(field(json_at(first.out, "/repeat"), "/error/message"), message);
}

TEST(Verification, ShowsProgressOnlyOnATerminal) {
  const std::string slow = "run_puzzle random_projection.ref 20000 --timeout 2";
  EXPECT_THAT(shell(slow).err, Not(HasSubstr("s left")));
  EXPECT_THAT(shell("script -qec '" + slow + "' /dev/null").out, HasSubstr("s left"));
}

TEST(Trace, HasHostAndDeviceSpansEvenAfterACrash) {
  const Scratch folder;
  ASSERT_TRUE(
      succeeds("PUZZLER_TRACE=" + folder["t.json"] + " run_puzzle random_projection.opencl 50"));
  EXPECT_TRUE(contains_all(json_at(folder.read("t.json"), "/traceEvents"),
                           {"\"name\":\"solving with random_projection.opencl\"",
                            "\"name\":\"project_arc\"", "clEnqueueReadBuffer", "\"dur\":"}));
  shell(run + "random_projection.aborts 5 --trace " + folder["t.json"]);
  EXPECT_THAT(json_at(folder.read("t.json"), "/traceEvents"), HasSubstr("generating the input"));
}

}  // namespace
}  // namespace puzzler::test
