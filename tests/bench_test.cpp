#include "bench/measure.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

const std::string bench = "puzzler bench --plugin \"$PLUGIN\" --seed 1 ";

TEST(Bench, MedianIsTheMiddle) {
  EXPECT_EQ(median({9, 1, 4}), 4);
  EXPECT_EQ(median({9, 1, 4, 2}), 3);
}

TEST(Bench, JsonHasARowForEachEngineAndSize) {
  const Result result = shell(
      bench + "random_projection.ref random_projection.opencl --sizes 10,200 --repeats 3 --json");
  ASSERT_EQ(result.status, 0) << result.err;
  const auto number = [&](const std::string& pointer) {
    return std::stod(json_at(result.out, "/results/" + pointer));
  };
  EXPECT_EQ(json_at(result.out, "/format") + json_at(result.out, "/version"), "puzzler.bench1");
  EXPECT_EQ(json_at(result.out, "/results/3/engine"), "random_projection.opencl");
  EXPECT_EQ(json_at(result.out, "/results/3/verified_by"), "reference");
  EXPECT_NE(json_at(result.out, "/results/3/driver"), "null");
  EXPECT_EQ(number("3/n"), 200);
  EXPECT_EQ(number("3/solve_seconds"), median({number("3/all_seconds/0"), number("3/all_seconds/1"),
                                               number("3/all_seconds/2")}));
  EXPECT_DOUBLE_EQ(number("3/speedup"), number("2/solve_seconds") / number("3/solve_seconds"));
  EXPECT_EQ(number("2/peak_device_bytes"), 0);
  EXPECT_GT(number("3/peak_device_bytes"), 200 * 8);
}

TEST(Bench, PrintsATableAndCsv) {
  EXPECT_TRUE(succeeds(bench + "random_projection -n 20",
                       {"median", "random_projection.opt (.tbb)", "1.00x", "by reference"}));
  EXPECT_TRUE(succeeds(
      bench + "random_projection.tbb -n 20 --csv",
      {"version,repeats,puzzle,engine,", "\n1,5,random_projection,random_projection.tbb,"}));
}

TEST(Bench, KeepsTextAsTextInCsv) {
  EXPECT_TRUE(succeeds(bench + "'=sum.ref' -n 1 --csv", {",'=sum,'=sum.ref,", " (host, "}));
  EXPECT_TRUE(
      succeeds(bench + "'random_projection.\"a\"' -n 1 --csv", {R"(,"random_projection.""a""",)"}));
}

TEST(Bench, AWrongAnswerGetsNoTime) {
  for (const std::string method : {"reference", "sample"}) {
    const Result result =
        shell(bench + "random_projection.{lazy,last_wrong,tbb} -n 100 --json --verify " + method);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(json_at(result.out, "/results/0/error/message"), HasSubstr("run 2"));
    EXPECT_EQ(json_at(result.out, "/results/0/solve_seconds"), "null");
    EXPECT_EQ(json_at(result.out, "/results/1/verdict"), "wrong");
    EXPECT_EQ(json_at(result.out, "/results/2/verdict"), "correct");
  }
}

TEST(Bench, ACrashKeepsTheFinishedRowsAndMarksTheRest) {
  const Result result = shell(bench + "random_projection.{tbb,aborts} -n 10 --json");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(json_at(result.out, "/results/0/verdict"), "correct");
  EXPECT_EQ(json_at(result.out, "/results/1/verdict"), "unfinished");
}

TEST(Bench, RefusesBadArgumentsBeforeRunning) {
  EXPECT_TRUE(refuses(bench + "random_projection", {"--sizes is required"}));
  EXPECT_TRUE(refuses(bench + "random_projection -n 10,x", {"not 'x'"}));
  EXPECT_TRUE(refuses(bench + "random_projection -n 10 --repeats 0", {"--repeats"}));
  EXPECT_TRUE(refuses(bench + "random_projection -n 10 --format xml", {"--format"}));
  EXPECT_TRUE(refuses(bench + "random_projection -n 10 --verify none", {"checks every answer"}));
}

}  // namespace
}  // namespace puzzler::test
