// From records to marks, tables and pages. The records are made up, so every figure is exact.
#include <cmath>

#include "base/text.hpp"
#include "grade/intake/built.hpp"
#include "grade/marks/results.hpp"
#include "grade/marks/working.hpp"
#include "measure/plot.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

using namespace grade;
using testing::DoubleNear;
using testing::Optional;

class Marks : public testing::Test {
 protected:
  Marks() { configure(R"({"puzzles": {"rank": {}}})"); }

  void configure(const std::string& json) { plan.config = parse_config(Json::parse(json), ""); }

  /// The reference's speed is 1.
  void set_scale(double built_in_speed, const char* kind = "project") const {
    for (const PuzzleRules& rules : plan.config.puzzles) {
      double speed = 1;
      for (const std::string& engine : baseline_engines(rules)) {
        save(baseline_file(plan, {rules, kind, "GPU A; a CPU"}, engine),
             Baseline{10, false, {.speed = std::exchange(speed, built_in_speed)}});
      }
    }
  }

  static JobRecord at_speed(double speed, std::uint32_t tested = 2) {
    return {.verdict = tested == 2 ? "correct" : "wrong",
            .device = "GPU A",
            .host = "a CPU",
            .ladder_score = speed,
            .tested = tested,
            .accepted = 2,
            .message = "@cmd",
            .log = "</pre><script>",
            .pace = {.times = {{1, 10, 0.1}, {2, 20, 0.9}}, .speed = speed}};
  }

  /// One job for each part.
  void add(const std::string& name, const std::vector<JobRecord>& jobs,
           const char* kind = "project") {
    plan.names.push_back(name);
    save(plan.store.build_record(name), BuildRecord{.kind = kind});
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      JobRecord job = jobs[i];
      job.puzzle = plan.config.puzzles[i].name;
      save(plan.store.job_record(name, plan.config.puzzles[i].part), job);
    }
  }

  [[nodiscard]] Standing standing(const std::string& name) const {
    const std::vector<Standing> all = work_out_standings(plan).submissions;
    return *std::ranges::find(all, name, &Standing::name);
  }

  [[nodiscard]] std::string explanation(const std::string& name) const {
    return explain(plan, work_out_standings(plan), standing(name));
  }

  [[nodiscard]] std::string notes() const { return join(work_out_standings(plan).notes, "\n"); }

  void supply(const std::string& text) {
    scratch.write("supplied", text);
    plan.config.marks_file = scratch.path("supplied");
  }

  void write_pages() const {
    const Standings standings = work_out_standings(plan);
    write_tables(plan, standings);
    write_feedback(plan, standings);
    write_report(plan, standings);
  }

  const Scratch scratch;
  Plan plan{Store(scratch.path()), {}, {}, {}, {}, {}, "auto", "", true};
};

auto is_mark(double mark) { return Optional(DoubleNear(mark, 1e-9)); }

TEST_F(Marks, EachDoublingEarnsTheSameWhoeverElseIsInTheClass) {
  set_scale(16);
  for (const auto& [speed, mark] :
       {std::pair(0.5, 0), {1, 0}, {2, 25}, {4, 50}, {8, 75}, {16, 100}, {64, 100}}) {
    const std::string name = fmt::format("at {}", speed);
    add(name, {at_speed(speed)});
    EXPECT_THAT(standing(name).mark, is_mark(mark)) << "as the best so far";
  }
  EXPECT_THAT(standing("at 2").mark, is_mark(25));
  EXPECT_EQ(standing("at 64").rank, 1);
  EXPECT_EQ(standing("at 16").rank, 2);
  EXPECT_TRUE(
      contains_all(explanation("at 8"), {"8 times as fast as the reference", "3.00 doublings",
                                         "100 ÷ 4.00 = 25.0", "Mark: 75.0 out of 100"}));
  EXPECT_EQ(notes(), "");
}

TEST_F(Marks, EachKindOfSubmissionHasItsOwnScale) {
  set_scale(16);
  set_scale(4, "course");
  add("project", {at_speed(2)});
  add("course", {at_speed(2)}, "course");
  EXPECT_THAT(standing("project").mark, is_mark(25));
  EXPECT_THAT(standing("course").mark, is_mark(50));
  EXPECT_EQ(standing("project").rank, 1);
}

TEST_F(Marks, ABuiltInEngineThatIsNoFasterDoesNotSetTheTop) {
  set_scale(1.01);
  add("ada", {at_speed(2)});
  EXPECT_THAT(standing("ada").mark, is_mark(100.0 / 3));
  EXPECT_THAT(notes(), HasSubstr("8 times the reference's speed, in: 'rank'."));
}

TEST_F(Marks, BandsAreScoresOrSpeeds) {
  for (const auto& [score, mark] : {std::pair(9, 0), {10, 5}, {15, 25}, {30, 75}, {99, 105}})
    EXPECT_EQ(mark_in_bands({{10, 5}, {20, 45}, {40, 105}}, score), mark);

  configure(R"({"puzzles": {"rank": {}}, "bands": [["0.5x reference", 30], ["Reference", 40],
                ["50%", 70], ["built-in", 90], ["2x built-in", 100]]})");
  set_scale(16);
  for (const auto& [speed, mark] : {std::pair(0.4, 0), {1, 40}, {2, 55}, {16, 90}, {32, 100}}) {
    const std::string name = fmt::format("at {}", speed);
    add(name, {at_speed(speed)});
    EXPECT_THAT(standing(name).mark, is_mark(mark));
  }
  EXPECT_THAT(explanation("at 2"), HasSubstr("70 for 50% (2.00 doublings)"));
}

TEST_F(Marks, FailuresAndUncertaintyCarryThroughToTheMark) {
  set_scale(16);
  add("flaky", {at_speed(16, 4)});
  EXPECT_THAT(standing("flaky").mark, is_mark(25));
  EXPECT_THAT(explanation("flaky"), HasSubstr("(2/4)² = 0.250"));

  JobRecord noisy = at_speed(4);
  noisy.pace.speed_uncertainty = std::sqrt(2) - 1;
  noisy.pace.disturbance = "busy";
  add("noisy", {noisy});
  EXPECT_TRUE(contains_all(explanation("noisy"), {"Mark: 50.0 ± 12.5", "machine was busy"}));
  EXPECT_TRUE(contains_all(notes(), {"once it is quiet: 'noisy'.", "steady them: 'noisy'."}));
}

TEST_F(Marks, PartsAreWeighedAndTheInstructorHasTheLastWord) {
  configure(R"({"parts": {"threads": {"puzzle": "rank", "engine": "rank.threads", "weight": 2},
                          "works": {"puzzle": "rank", "timed": false},
                          "Write-up": {"out_of": 20}}})");
  set_scale(16);
  for (const char* name : {"ada", "ben", "cy", "di"}) add(name, {at_speed(4), at_speed(0.1)});
  supply(
      "\xEF\xBB\xBFName;write-up;Threads;total;Comment;threads comment;Tutor\r\n\r\n"
      "ADA;10,5;;;<b>Good</b>;;x\r\nben;20;80;;;On appeal\r\ncy;;;40\r\neve;1\r\n");
  EXPECT_THAT(standing("ada").mark, is_mark((2 * 50 + 100 + 52.5) / 4));
  EXPECT_THAT(standing("ben").mark, is_mark((2 * 80 + 100 + 100) / 4.0));
  EXPECT_THAT(standing("cy").mark, is_mark(40));
  EXPECT_EQ(standing("di").mark, std::nullopt);
  EXPECT_TRUE(
      contains_all(notes(), {"'Tutor'", "Nobody in the class is 'eve'", "'Write-up': 'di'."}));
  write_pages();
  EXPECT_TRUE(contains_all(scratch.read("feedback/ada.html"),
                           {"&#60;b&#62;Good", "10.5 out of 20", "not timed"}));
  EXPECT_TRUE(contains_all(scratch.read("feedback/ben.html"), {"On appeal", "this mark to 80.0"}));

  for (const auto& [text, message] : {std::pair("name,write-up\nada,21", "from 0 to 20"),
                                      {"name,total\nada,-1", "has '-1' for 'total'"},
                                      {"name,total\nada,B+", "row 2"},
                                      {"name,total\nada,1\nada,2", "has another row"},
                                      {"name,total,Total\nada,1,2", "twice"},
                                      {"name,mark\nada,1", "headed with a part's name"}}) {
    supply(text);
    EXPECT_THAT(refusal(ErrorKind::input, [&] { work_out_standings(plan); }), HasSubstr(message));
  }
}

TEST_F(Marks, TheFirstRuleGoesByTheBestOfEachKindAndMachine) {
  configure(R"({"puzzles": {"rank": {"weight": 3, "bands": [[0, 0], [10, 100]]}, "ising": {}}})");
  plan.marking_rule = first_rule;
  const auto on = [](const char* device) {
    JobRecord job = at_speed(1);
    job.device = device;
    return job;
  };
  add("second", {at_speed(5), at_speed(8, 4)});
  add("first", {at_speed(20), at_speed(4)});
  add("elsewhere", {on("GPU B"), on("GPU B")});
  add("course", {at_speed(2), at_speed(2)}, "course");
  add("moved", {on("GPU A"), on("GPU C")});
  write_tables(plan, work_out_standings(plan));
  // second's ising is 8 (2/4)^2 = 2, half of the best; its total is (3 * 50 + 50) / 4.
  EXPECT_EQ(shell("cut -d, -f1-8 " + scratch["results.csv"]).out,
            "submission,puzzle,verdict,score,mark,rank,total_mark,total_rank\n"
            "first,rank,correct,20.0,100.0,1,100.0,1\nfirst,ising,correct,4.0,100.0,1,100.0,1\n"
            "second,rank,correct,5.0,50.0,2,50.0,2\nsecond,ising,wrong,2.0,50.0,2,50.0,2\n"
            "elsewhere,rank,correct,1.0,10.0,1,32.5,1\nelsewhere,ising,correct,1.0,100.0,1,32.5,1\n"
            "course,rank,correct,2.0,20.0,1,40.0,1\ncourse,ising,correct,2.0,100.0,1,40.0,1\n"
            "moved,rank,correct,1.0,10.0,3,32.5,\nmoved,ising,correct,1.0,100.0,1,32.5,\n");
}

TEST_F(Marks, PagesKeepTextAsTextAndFeedbackPrivate) {
  const std::string name = "=1+1 <script>\"`x` {{title}}";
  set_scale(16);
  add(name, {at_speed(5, 4)});
  add("somebody", {at_speed(20)});
  write_pages();
  EXPECT_TRUE(contains_all(scratch.read("results.csv"),
                           {"\n\"'=1+1 <script>\"\"`x` {{title}}\",rank,", ",'@cmd,"}));
  const std::string feedback = scratch.read("feedback/" + slug(name) + ".html");
  for (const std::string& page : {feedback, scratch.read("report.html")}) {
    EXPECT_TRUE(
        contains_all(page, {"=1+1 &#60;script&#62;", "{{title}}", "data:image/svg+xml;base64,"}));
    EXPECT_THAT(page, Not(HasSubstr("<script")));
  }
  EXPECT_THAT(feedback, Not(HasSubstr("somebody")));
}

TEST_F(Marks, TheReportRanksNoZeroesAndListsFailedBuilds) {
  set_scale(16);
  JobRecord nothing = at_speed(0, 5);
  nothing.accepted = 0;
  add("nothing", {nothing});
  add("unbuilt", {{.verdict = "build_failed", .log = "g++ a.cpp\na.cpp:3: error: no x\n"}}, "");
  EXPECT_THAT(standing("nothing").mark, is_mark(0));
  EXPECT_EQ(standing("nothing").rank, std::nullopt);
  write_pages();
  EXPECT_TRUE(contains_all(scratch.read("report.html"), {"Not ranked", "a.cpp:3: error: no x"}));
}

TEST_F(Marks, AStudentKeepsOneColourInEveryPlot) {
  const auto colours = [](const std::vector<Series>& series) {
    const std::string svg = plot_times("", series);
    return std::pair(svg.find("rgb(  0, 114, 178)") != std::string::npos,
                     svg.find("rgb(213,  94,   0)") != std::string::npos);
  };
  EXPECT_EQ(colours({{"ada", {{1, 1}}}, {"ben"}}), std::pair(true, false));
  EXPECT_EQ(colours({{"ada"}, {"ben", {{1, 1}}}}), std::pair(false, true));
}

TEST_F(Marks, ADamagedRecordIsNamed) {
  set_scale(16);
  add("ada", {at_speed(2)});
  const std::string sound = scratch.read("jobs/ada/rank.json");
  for (const auto& [from, to, message] :
       {std::tuple(R"("speed":2.0)", R"("speed":8.0)", "checksum"),
        {R"("speed":2.0,)", "", "checksum"},
        {R"("tested":2,)", "", "'tested' is absent"},
        {R"("tested":2)", R"("tested":[])", "wrong kind of value"},
        {R"("checksum")", R"("sum")", "checksum"}}) {
    scratch.write("jobs/ada/rank.json", replace_all(sound, from, to));
    EXPECT_TRUE(contains_all(refusal(ErrorKind::input, [&] { work_out_standings(plan); }),
                             {"jobs/ada/rank.json' is damaged", message}));
  }
}

}  // namespace
}  // namespace puzzler::test
