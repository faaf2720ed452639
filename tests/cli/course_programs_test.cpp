// The course's command lines, in all three dialects.
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

/// The checksums are those of the first release, which drew on one thread.
TEST(LargeInputs, HaveTheSameBytesOnAnyNumberOfThreads) {
  for (const auto& [input, checksum] : std::map<std::string, std::string>{
           {"edit_distance 7000001", "1899587845 14000286"},
           {"gaussian_blur 2051", "1060869886 4206665"},
           {"heat_world 1031", "1900413811 8503745"},
           {"hold_time 3000017", "2239266194 49825176"},
           {"random_walk 40001", "3582630985 32640870"},
           {"rank 400009", "3153928961 27200655"},
       }) {
    for (const char* threads : {"1", "7"}) {
      EXPECT_TRUE(succeeds(
          fmt::format("create_puzzle_input {} 0 --seed 7 --threads {} | cksum", input, threads),
          {checksum}));
    }
  }
}

class Course : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(
        succeeds(here("create_puzzle_input random_projection 30 2 --seed 1 > in && execute_puzzle "
                      "ref < in > expected")));
  }
  [[nodiscard]] std::string here(const std::string& command) const {
    return "cd " + folder[""] + " && " + command;
  }

  const Scratch folder;
};

TEST_F(Course, EveryWayOfNamingAnEngineWorks) {
  for (const auto& [word, engine] :
       std::map<std::string, std::string>{{"0 2", "opt"},
                                          {"1 2", "ref"},
                                          {"-7 5", "ref"},
                                          {"ref", "ref"},
                                          {"random_projection", "opt"},
                                          {"random_projection.opencl 2", "opencl"}}) {
    const Result result = shell(here("cat in | execute_puzzle " + word));
    EXPECT_EQ(result.out, folder.read("expected")) << word;
    EXPECT_THAT(result.err,
                HasSubstr("solving random_projection with random_projection." + engine));
  }
}

TEST_F(Course, LogsHaveTheCoursesShapeAndLevels) {
  EXPECT_THAT(shell(here("execute_puzzle 0 2 < in")).err,
              testing::MatchesRegex("(\\[execute_puzzle], [0-9]+\\.[0-9]{2}, 2, [^\n]+\n){2}"));
  EXPECT_EQ(shell(here("execute_puzzle 0 1 < in")).err, "");
  EXPECT_THAT(shell("create_puzzle_input random_projection 3").err,
              testing::StartsWith("[run_puzzle], "));
}

TEST_F(Course, OneSeedGivesOneFile) {
  EXPECT_EQ(shell("DT10_DET_SEED=1 create_puzzle_input random_projection 30").out,
            folder.read("in"));
  EXPECT_NE(shell("create_puzzle_input random_projection 30").out,
            shell("create_puzzle_input random_projection 30").out);
}

TEST_F(Course, CompareAcceptsAndRejects) {
  EXPECT_TRUE(succeeds(here("compare_puzzle_output in expected <(execute_puzzle 0 < in)")));
  EXPECT_TRUE(succeeds(here("compare_puzzle_output in expected expected 5")));
  EXPECT_TRUE(refuses(here("compare_puzzle_output in expected <(execute_puzzle "
                           "random_projection.last_wrong --plugin \"$PLUGIN\" < in) 0"),
                      {", 0, ", "1 of 30 values differ"}));
  ASSERT_TRUE(succeeds(
      here("create_puzzle_input random_projection 30 --seed 2 | execute_puzzle 0 > other")));
  EXPECT_TRUE(refuses(here("compare_puzzle_output in expected other"), {"its serial is"}));
  EXPECT_TRUE(refuses(here("compare_puzzle_output in other other"),
                      {"the expected output does not fit the input"}));
  EXPECT_TRUE(
      refuses(here("compare_puzzle_output in expected <(head -c 100 expected)"), {"truncated"}));
  EXPECT_TRUE(refuses(here("compare_puzzle_output in expected absent"), {"cannot open 'absent'"}));
  EXPECT_TRUE(refuses(here("compare_puzzle_output in expected ."), {"Is a directory"}));
  EXPECT_TRUE(refuses(here("compare_puzzle_output in expected"), {"INPUT EXPECTED GOT"}));
  EXPECT_TRUE(
      refuses(here("compare_puzzle_output expected expected 2"), {"compared with their input"}));
}

TEST_F(Course, CompareHasThe2016FormAndAStrictRule) {
  const std::string tools =
      "p=\"--plugin=$PLUGIN\"; solve() { create_puzzle_input \"$p\" $1 $2 --seed 1 | tee in | "
      "execute_puzzle \"$p\" $3; }; ";
  const auto compare = [&](const std::string& arguments) {
    return here(tools + "compare_puzzle_output \"$p\" " + arguments);
  };
  ASSERT_TRUE(succeeds(here(tools + "solve echo 3 1 > three; solve echo 4 1 > four; solve halve 8 "
                                    "1 > exact; solve halve 8 halve.rough > rough")));
  EXPECT_TRUE(succeeds(compare("three three 2")));
  EXPECT_TRUE(succeeds(compare("three three")));
  EXPECT_TRUE(refuses(compare("three four 2"), {"bytes has 4 items, but should have 3"}));
  EXPECT_TRUE(refuses(compare("three exact"), {"an output of halve, not echo"}));
  EXPECT_TRUE(succeeds(compare("in exact rough")));
  EXPECT_TRUE(refuses(compare("in exact rough --strict"), {"expected 4, got 4.5"}));
}

TEST_F(Course, ExecuteWritesNothingUnlessItHasAWholeAnswer) {
  const std::string execute = "execute_puzzle --plugin \"$PLUGIN\" ";
  EXPECT_TRUE(
      refuses(here("head -c 50 in | execute_puzzle 0"), {"standard input is truncated", "'n'"}));
  EXPECT_TRUE(refuses(here("execute_puzzle 0 < expected"), {"where an input is needed"}));
  EXPECT_TRUE(refuses("execute_puzzle 0 < Makefile", {"not a puzzle file"}));
  EXPECT_TRUE(
      refuses(here(execute + "halve.rough < in"), {"cannot solve an input of random_projection"}));
  EXPECT_TRUE(refuses(here(execute + "nothing.opt < in"), {"unknown engine"}));
  EXPECT_TRUE(refuses(here(execute + "random_projection.too_short < in"), {"malformed answer"}));
  EXPECT_TRUE(refuses(here(execute + "random_projection.aborts < in"), {"crashed"}));
  EXPECT_EQ(shell(here(execute + "random_projection.chatty < in")).out, folder.read("expected"));
}

TEST_F(Course, OutputThatCannotBeWrittenIsAFailure) {
  for (const std::string command :
       {"create_puzzle_input random_projection 5", "execute_puzzle 0 < in",
        "run_puzzle random_projection 5", "puzzler list"}) {
    EXPECT_TRUE(refuses(here(command + " > /dev/full"),
                        {"cannot write to standard output: No space left"}));
    EXPECT_TRUE(refuses(here(command + " >&-"), {"cannot write to standard output"}));
    EXPECT_TRUE(refuses(here("exec 3> >(:); wait $!; " + command + " >&3"), {"Broken pipe"}));
  }
}

TEST_F(Course, BinaryDataStaysOffTheTerminal) {
  for (const std::string command : {"create_puzzle_input random_projection 5",
                                    "execute_puzzle 0 < in", "execute_puzzle 0 > out"}) {
    const Result result = shell(here("script -qec '" + command + "' /dev/null"));
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.out, HasSubstr("is a terminal"));
  }
}

TEST(Usage, TooFewArgumentsListWhatThereIs) {
  for (const auto& [program, listing] : std::map<std::string, std::string>{
           {"create_puzzle_input", "Puzzles:\n"},
           {"compare_puzzle_output x", "\nrandom_projection\n"},
           {"run_puzzle random_projection", "\nrandom_projection.tbb [random_projection] -> "},
           {"execute_puzzle", ""},
           {"puzzler", ""}}) {
    const Result result = shell(program);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("Usage: "));
    EXPECT_THAT(result.out, HasSubstr(listing));
    EXPECT_EQ(result.out.empty(), listing.empty());
  }
}

TEST(Usage, EveryProgramHasHelpAndAVersion) {
  for (const std::string program : {"run_puzzle", "create_puzzle_input", "execute_puzzle",
                                    "compare_puzzle_output", "puzzler"}) {
    EXPECT_TRUE(succeeds(program + " --help", {"Usage: " + program}));
    EXPECT_TRUE(succeeds(program + " --version", {program + " (puzzler) "}));
  }
  EXPECT_TRUE(succeeds("puzzler bench --help", {"--sizes"}));
  EXPECT_TRUE(refuses("puzzler benhc", {"did you mean 'bench'"}));
}

TEST(Usage, PuzzlerListsEnginesAndDevices) {
  EXPECT_TRUE(succeeds("puzzler list", {"random_projection (2017)", "random_projection.direct"}));
  EXPECT_TRUE(
      succeeds("OCL_ICD_VENDORS=pocl.icd PUZZLER_DEVICE=0:1 puzzler devices --limits local_mem=16K "
               "| grep -A7 selected",
               {"PUZZLER_DEVICE=0:1", "largest buffer", "local memory      16.00 KiB"}));
}

}  // namespace
}  // namespace puzzler::test
