// `puzzler check`
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

const std::string check = "puzzler check --plugin \"$PLUGIN\" --plugin \"$MISTAKES\" ";

TEST(Check, PassesARightEngineInEveryMode) {
  EXPECT_TRUE(
      succeeds(check + "heat_world.opencl --max-size 9 --seeds 2 --debug=deep --sanitize=none",
               {"ordinary      passed 6 cases, up to n = 9", "small limits  passed 6",
                "debug         passed 6", "Oclgrind      passed 6",
                "inside kernels: bounds, races, uninit, arith"}));
  EXPECT_TRUE(
      succeeds(check + "rank.tbb --max-size 33", {"one thread    passed", "races in host code"}));
}

TEST(Check, RepeatsTheWarningOnAKernelThatIsNotOpenClC12) {
  const Scratch folder;
  const std::string kernel = read_bytes("examples/simple.cl");
  const std::string rest = " --plugin \"$EXAMPLES\" --kernel-dir " + folder[""];
  const std::string run = "run_puzzle random_projection.simple 9" + rest;
  const std::string warning = "simple.cl builds here, but is not OpenCL C 1.2";

  folder.write("simple.cl", kernel + "uint low(uint x) { return clz(x); }");
  EXPECT_THAT(shell(run).err, Not(HasSubstr(warning)));
  folder.write("simple.cl", kernel + "uint low(uint x) { return ctz(x); }");
  for (int built_before = 0; built_before < 2; ++built_before) {
    const Result result = shell(run);
    EXPECT_EQ(result.status, 0);
    EXPECT_TRUE(contains_all(result.err, {warning, "simple.cl:16", "ctz"}));
  }
  EXPECT_TRUE(succeeds("puzzler check random_projection.simple --max-size 2 --sanitize=none" + rest,
                       {warning}));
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
      shell(check + "random_projection.opencl --max-size 5 --limits global_mem=16 --sanitize=0");
  EXPECT_TRUE(contains_all(limited.out, {"ordinary      passed", "small limits  FAILED at n = 1",
                                         "--limits=global_mem=16"}));
  const Result debugged =
      shell(check + "random_projection.write_past_end --max-size 5 --sanitize=none");
  EXPECT_TRUE(contains_all(debugged.out, {"debug         FAILED at n = 1", "--debug=1"}));
}

const std::string race = "random_projection.race --max-size 2 --seeds 1";

TEST(Check, SanitizesUnlessToldOtherwise) {
  const Result found = shell(check + race);
  EXPECT_TRUE(contains_all(found.out, {"sanitize      FAILED at n = 2", "race: ",
                                       "share this total", "--seed=1 --sanitize --plugin"}));
  EXPECT_TRUE(
      succeeds(check + "random_projection.wraps_at_257 --max-size 3 --debug=deep --sanitize",
               {"sanitize      passed 9", "Oclgrind      passed 9"}));
}

TEST(Check, SaysWhatItDidNotCheck) {
  const std::string right = "random_projection.simple --plugin \"$EXAMPLES\" --max-size 2";
  EXPECT_TRUE(
      succeeds(check + right + " --sanitize=bounds,arith",
               {"sanitize: n above 2, since --max-size", "inside kernels: races, uninit,"}));
  EXPECT_TRUE(succeeds(check + "echo.ref --budget 1e-9", {"n above 33, since there was no time"}));
  EXPECT_TRUE(succeeds(check + "wall.ref --max-size 99", {"n above 33, since a wall is at most"}));
  EXPECT_TRUE(succeeds(check + "wall.slow_to_sanitize --max-size 3 --timeout 5",
                       {"sanitize: n above 2, since n = 3 took over the --timeout"}));

  const Scratch prefix;
  EXPECT_TRUE(succeeds(fmt::format("mkdir {0}/{{bin,lib}}; cp {1} {0}/bin; cp {2}/*.so {0}/lib; "
                                   "{0}/bin/puzzler check {3}",
                                   prefix[""], built("bin/puzzler"), built("lib"), right),
                       {"the inside of kernel 'project', since", "lib/puzzler/instrument"}));
}

TEST(Check, FindsWhatFailsOnlyAtLargeSizes) {
  EXPECT_THAT(shell(check + "random_projection.wraps_at_257 --budget 600 --seeds 1").out,
              HasSubstr("smallest failing case found is n = 257"));
  EXPECT_THAT(shell(check + "echo.wrong_when_large --budget 600").out,
              HasSubstr("smallest failing case found is n = 200000"));
}

TEST(Check, AHangIsAFinding) {
  const Result result = shell(check + "random_projection.forks --timeout 1");
  EXPECT_TRUE(contains_all(result.out, {"FAILED at n = 1", "time limit of 1", "--timeout=1"}));
}

TEST(Check, RefusesWhatNoCaseIsToBlameFor) {
  EXPECT_TRUE(refuses(check + "rank.mine", {"unknown engine"}));
  EXPECT_TRUE(refuses(check + "heat_world.tbb --max-size 3", {"--max-size"}));
  EXPECT_TRUE(refuses(check + "rank.tbb --seeds 0", {"--seeds"}));
  EXPECT_TRUE(refuses(check + "rank.tbb --budget 0", {"--budget"}));
  EXPECT_TRUE(refuses(check + "rank.tbb --sanitize=race", {"did you mean 'races'"}));
  EXPECT_TRUE(refuses(check + "rank.opencl --device 7:7", {"no OpenCL device 7:7"}));
}

}  // namespace
}  // namespace puzzler::test
