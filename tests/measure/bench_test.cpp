#include <set>

#include "base/text.hpp"
#include "cli/comparison.hpp"
#include "measure/measure.hpp"
#include "measure/plot.hpp"
#include "measure/score.hpp"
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

TEST(Bench, ACrashCostsOnlyItsOwnRow) {
  const Result result = shell(bench + "random_projection.{tbb,aborts,ref} -n 10 --json");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(json_at(result.out, "/results/0/verdict"), "correct");
  EXPECT_EQ(json_at(result.out, "/results/1/error/kind"), "crash");
  EXPECT_NE(json_at(result.out, "/results/2/speedup"), "null");
}

TEST(Bench, CtrlCKeepsTheFinishedRowsAndTheirPlot) {
  const Scratch scratch;
  const Result result = shell(
      fmt::format("set -m; {0} random_projection.{{tbb,forks}} -n 10 --json --plot {1} 2>{2} & "
                  "until grep -q pid= {2}; do sleep 0.02; done; kill -INT $!; wait $!",
                  bench, scratch["a.svg"], scratch["log"]));
  EXPECT_EQ(result.status, 130);
  EXPECT_EQ(json_at(result.out, "/results/0/verdict"), "correct");
  EXPECT_EQ(json_at(result.out, "/results/1/verdict"), "unfinished");
  EXPECT_THAT(scratch.read("log"), HasSubstr("[2/2] measuring random_projection.forks"));
  EXPECT_THAT(scratch.read("a.svg"), HasSubstr(">random_projection.tbb<"));
}

TEST(Bench, APlotKeepsNamesAsText) {
  const std::string name = "`touch x` '\"\\ <é> Q0Q\n";
  const std::string svg = plot_times("a_b^c @d", {{name, {{10, 1e-3}, {1000, 2}}}, {"empty"}});
  EXPECT_TRUE(
      contains_all(svg, {">a_b^c @d<", ">`touch x` &#39;&#34;\\ &#60;é&#62; Q0Q\n<", ">10 ms<"}));
  EXPECT_THAT(svg, Not(HasSubstr("empty")));
  EXPECT_EQ(plot_times("", {{"empty"}}), "");
}

TEST(Bench, BreaksASolveDownByKernelAndTransfer) {
  const std::string command =
      bench + "--plugin \"$EXAMPLES\" random_projection.simple -n 100 --breakdown";
  const Json breakdown = Json::parse(shell(command + " --json").out)["results"][0]["breakdown"];
  std::set<std::string> parts;
  for (const Json& part : breakdown["parts"]) {
    parts.insert(fmt::format("{} {} {} {}", plain(part["kind"]), plain(part["name"]),
                             part["count"] > 0, plain(part["bytes"])));
    EXPECT_GT(part["seconds"].get<double>(), 0);
  }
  EXPECT_THAT(parts, testing::ElementsAre("download totals true 800", "kernel project true 0",
                                          "upload keys true 400", "upload vector true 100"));
  EXPECT_TRUE(succeeds(command, {"kernel 'project'", "host, with the device idle"}));
}

/// A saved run of random_projection.tbb at n = 30, with these times.
std::string saved_run(double least, double middle, double most) {
  return to_text({{"format", "puzzler.bench"},
                  {"version", 1},
                  {"results", Json::array({{{"engine", "random_projection.tbb"},
                                            {"device", "an abacus"},
                                            {"n", 30},
                                            {"seed", 77},
                                            {"solve_seconds", middle},
                                            {"min_seconds", least},
                                            {"max_seconds", most}}})}},
                 1);
}

TEST(Bench, ComparesWithASavedRunBeyondItsNoise) {
  const Scratch scratch;
  const std::string command =
      "puzzler bench random_projection.{tbb,ref} --compare " + scratch["old"];
  scratch.write("old", "\xEF\xBB\xBF" + replace_all(saved_run(1e6, 1e6, 1e6), "\n", "\r\n"));
  EXPECT_TRUE(succeeds(command, {"x faster", "seed 77", "but before on an abacus"}));
  scratch.write("old", saved_run(1e-12, 1e-12, 1e-12));
  EXPECT_TRUE(succeeds(command + " --csv", {",old_solve_seconds,change\n", ",1e-12,slower\n"}));
  scratch.write("old", saved_run(1e-12, 1e6, 1e6));
  const Result result = shell(command + " --json");
  EXPECT_EQ(json_at(result.out, "/results/0/comparison/change"), "same");
  EXPECT_EQ(json_at(result.out, "/results/1/comparison"), "null");
}

TEST(Bench, AModestChangeMustBeWiderThanBothRanges) {
  const auto change = [](double least, double middle, double most) {
    Json now = Json::parse(saved_run(least, middle, most));
    cli::compare_with(Json::parse(saved_run(100, 100, 101))["results"], now);
    return plain(now["results"][0]["comparison"]["change"]);
  };
  EXPECT_EQ(change(103, 104, 104), "same");
  EXPECT_EQ(change(110, 120, 150), "same");
  EXPECT_EQ(change(115, 120, 125), "slower");
  EXPECT_EQ(change(150, 210, 900), "slower");
  EXPECT_EQ(change(88, 90, 92), "faster");
}

TEST(Bench, RefusesAFileThatItCannotCompareWith) {
  const Scratch scratch;
  for (const auto& [text, message] : std::initializer_list<std::pair<std::string, const char*>>{
           {"version,repeats", "is not JSON"},
           {"[]", "must hold a JSON object"},
           {std::string(100, '['), "nested more than"},
           {R"({"format":"puzzler.score","version":1})", "does not have the format puzzler.bench"},
           {R"({"format":"puzzler.bench","version":2})", "from a later puzzler"},
           {R"({"format":"puzzler.bench","version":1})", "has no times"},
           {R"({"format":"puzzler.bench","version":1,"results":[3]})", "is damaged"}}) {
    scratch.write("old", text);
    EXPECT_TRUE(refuses(bench + "rank --compare " + scratch["old"], {message}));
  }
}

TEST(Bench, RefusesBadArgumentsBeforeRunning) {
  EXPECT_TRUE(refuses(bench + "random_projection", {"--sizes is required"}));
  EXPECT_TRUE(refuses(bench + "rank -n 99 --plot a.png", {"ends in .svg"}));
  EXPECT_TRUE(
      refuses(bench + "rank -n 99 --plot absent/a.svg", {"cannot write to 'absent/a.svg'"}));
  EXPECT_TRUE(refuses("PATH= " + built("bin/puzzler") + " bench rank -n 99 --plot a.svg",
                      {"need gnuplot"}));
  EXPECT_TRUE(refuses(bench + "random_projection -n 10,x", {"not 'x'"}));
  EXPECT_TRUE(refuses(bench + "random_projection -n 10 --repeats 0", {"--repeats"}));
  EXPECT_TRUE(refuses(bench + "random_projection -n 10 --format xml", {"--format"}));
  EXPECT_TRUE(refuses(bench + "random_projection -n 10 --verify none", {"checks every answer"}));
}

TEST(Score, CountsPartOfTheSolveThatPassesTheBudget) {
  for (const auto& [last, value] : {std::pair(40.0, 2.25), {40.5, 2}}) {
    Score score;
    for (const double seconds : {20.0, 30.0, last})
      score.add(static_cast<int>(seconds), seconds, 60);
    EXPECT_EQ(score.value, value);
    EXPECT_EQ(score.end, LadderEnd::budget);
    EXPECT_EQ(score.largest_scale, 30);
  }
}

TEST(Score, SaysWhatEndedALadder) {
  const auto summary = [](const std::string& arguments) {
    const Result result = shell(bench + "--score --json " + arguments);
    EXPECT_EQ(result.status, 0) << result.err;
    std::string text;
    for (const char* field : {"ended_by", "lower_bound", "solved"}) {
      text += json_at(result.out, std::string("/results/0/") + field) + " ";
    }
    return text;
  };
  EXPECT_EQ(summary("ising.tbb --budget 1e-9 --cap 99"), "budget false 0 ");
  EXPECT_EQ(summary("ising.tbb --cap 1e-9"), "cap true 1 ");
  EXPECT_EQ(summary("=sum.ref"), "size true 4 ");
  EXPECT_THAT(summary("rank.tbb --limits host_mem=1M"), testing::StartsWith("memory true "));
}

TEST(Score, SaysHowManyAnswersWereCheckedAndHow) {
  EXPECT_TRUE(succeeds(bench + "--score =sum.ref", {"had 4 of 4 answers checked: 4 by reference"}));
  const auto unchecked = [](const std::string& flags) {
    return json_at(shell(bench + "--score tedious.tbb --json" + flags).out, "/results/0/unchecked");
  };
  EXPECT_EQ(unchecked(""), "2");
  EXPECT_EQ(unchecked(" --verify reference"), "0");
}

TEST(Score, FollowsTheCoursesSchedules) {
  EXPECT_EQ(find_puzzle("rank").schedule(2, 0.5), 4950);
  EXPECT_NEAR(find_puzzle("decompose").schedule(1, 0.2), 84, 1e-9);
  for (const char* name : {"ising", "integral"}) EXPECT_EQ(find_puzzle(name).schedule(3, 0.4), 82);
}

TEST(Score, AWrongAnswerEarnsNothingAndTheRestGoOn) {
  const Result result = shell(bench + "--score halve.rough =sum.ref --csv");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("wrong answer at n = 4"));
  EXPECT_THAT(result.out, HasSubstr("halve.rough,,true,wrong,"));
  EXPECT_THAT(result.out, HasSubstr("'=sum.ref,4.0,true,size,"));
  EXPECT_TRUE(succeeds(bench + "--score =sum.ref", {"at least 4.00"}));
}

TEST(Score, RefusesWhatMakesNoSense) {
  EXPECT_TRUE(refuses(bench + "--score rank --budget 0", {"--budget must be a positive"}));
  EXPECT_TRUE(refuses(bench + "--score rank --sizes 5", {"excludes"}));
  EXPECT_TRUE(refuses(bench + "rank --sizes 5 --cap 1", {"requires --score"}));
  EXPECT_TRUE(refuses(bench + "--score rank --verify none", {"cannot be none"}));
  EXPECT_TRUE(refuses(bench + "--score rank.tbb rank.tb", {"did you mean"}));
}

}  // namespace
}  // namespace puzzler::test
