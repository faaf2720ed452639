// `puzzler check`
#include "run/trial.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

const std::string check = "puzzler check --plugin \"$PLUGIN\" --plugin \"$MISTAKES\" ";

TEST(Check, SizesAreAwkward) {
  EXPECT_THAT(awkward_sizes(19, 130),
              testing::ElementsAre(19, 20, 29, 31, 32, 33, 53, 63, 64, 65, 97, 127, 128, 129, 130));
  EXPECT_THAT(awkward_sizes(9, 8), testing::IsEmpty());
}

TEST(Check, PassesARightEngineInEveryMode) {
  EXPECT_TRUE(succeeds(check + "heat_world.opencl --max-size 9 --seeds 2 --debug=deep",
                       {"ordinary      passed 6 cases, up to n = 9", "small limits  passed 6",
                        "debug         passed 6", "Oclgrind      passed 6"}));
  EXPECT_TRUE(succeeds(check + "rank.tbb --max-size 33", {"one thread    passed"}));
}

TEST(Check, FindsTheSmallestCaseAndItsCommandRepeatsIt) {
  for (const auto& [engine, message] :
       {std::pair("wrong_from_45", "totals[44]"), {"aborts_from_45", "crashed with signal 6"}}) {
    const Result result = shell(check + "--seed 8 random_projection." + engine);
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(
        contains_all(result.out, {"smallest failing case found is n = 45 with seed 8", message}));
    EXPECT_TRUE(fails(result.out.substr(result.out.find("To repeat: ") + 11), {message}));
  }
}

TEST(Check, FindsWhatOnlyOneModeShows) {
  const Result limited =
      shell(check + "random_projection.opencl --max-size 5 --limits global_mem=16");
  EXPECT_TRUE(contains_all(limited.out, {"ordinary      passed", "small limits  FAILED at n = 1",
                                         "--limits=global_mem=16"}));
  const Result debugged = shell(check + "random_projection.write_past_end --max-size 5");
  EXPECT_TRUE(contains_all(debugged.out, {"debug         FAILED at n = 1", "--debug=1"}));
}

TEST(Check, AHangIsAFinding) {
  const Result result = shell(check + "random_projection.forks --timeout 1");
  EXPECT_TRUE(contains_all(result.out, {"FAILED at n = 1", "time limit of 1", "--timeout=1"}));
}

TEST(Check, RefusesWhatNoCaseIsToBlameFor) {
  EXPECT_TRUE(refuses(check + "rank.mine", {"unknown engine"}));
  EXPECT_TRUE(refuses(check + "heat_world.tbb --max-size 3", {"--max-size"}));
  EXPECT_TRUE(refuses(check + "rank.tbb --seeds 0", {"--seeds"}));
  EXPECT_TRUE(refuses(check + "rank.opencl --device 7:7", {"no OpenCL device 7:7"}));
}

}  // namespace
}  // namespace puzzler::test
