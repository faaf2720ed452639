// `puzzler grade`: the files that an instructor writes, and those that it writes.
#include <set>

#include "base/text.hpp"
#include "grade/intake/submission.hpp"
#include "grade/marks/results.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

using namespace grade;

TEST(Config, NamesWhatIsWrong) {
  for (const auto& [text, message] :
       {std::pair(R"({"budget": 1})", "has no key 'budget'"),
        {R"({"version": 2})", "version is 2"},
        {R"({"budget_seconds": "1"})", "positive number"},
        {R"({"limits": {"proceses": 1}})", "did you mean 'processes'"},
        {R"({"limits": 3})", "an object"},
        {R"({"puzzles": ["rank"]})", "puzzles is"},
        {R"({"puzzles": {"rnak": {}}})", "did you mean 'rank'"},
        {R"({"puzzles": {"rank": {"weight": 0}}})", "puzzles.rank.weight is 0"},
        {R"({"puzzles": {"rank": {"engine": "ising.x"}}})", "rank.mine"},
        {R"({"puzzles": {"rank": {"bands": [[2, 0], [1, 9]]}}})", "rising scores"},
        {R"({"expose": ["/"]})", "other than /"},
        {R"({"puzzles": {"rank": {"bands": [[0, 0], [1, 1e308]]}}})", "all below 1e9"},
        {R"({"expose": ["/usr\u0000/absent"]})", "list of strings"},
        {R"({"puzzles": {"rank": {"engine": "rank.a\u0000b"}}})", "rank.mine"},
        {R"({"sbatch": "-p gpu"})", "list of strings"}}) {
    EXPECT_THAT(
        refusal(ErrorKind::usage, [text = text] { parse_config(Json::parse(text), "c.json"); }),
        HasSubstr(message));
  }
}

TEST(Config, APathThatCannotBeLookedUpIsRefusedByName) {
  const std::string path = "/" + std::string(300, 'a');
  EXPECT_THAT(refusal(ErrorKind::usage,
                      [&] {
                        parse_config({{"expose", {path}}}, "c.json");
                      }),
              HasSubstr("in 'c.json': an item of expose"));
  EXPECT_THAT(refusal(ErrorKind::io, [&] { read_class(path, {}); }), HasSubstr("name too long"));
}

TEST(Marks, FollowTheBands) {
  for (const auto& [score, mark] : {std::pair(9, 0), {10, 5}, {15, 25}, {30, 75}, {99, 105}})
    EXPECT_EQ(mark_in_bands({{10, 5}, {20, 45}, {40, 105}}, score), mark);
}

TEST(Marks, SlugsAreSafeAndDistinct) {
  EXPECT_EQ(slug("ab-12"), "ab-12");
  const std::set<std::string> slugs{slug("a b"), slug("a-b"), slug("A B"), slug("../.."),
                                    slug("李"),  slug("王"),  slug("")};
  EXPECT_EQ(slugs.size(), 7);
  for (const std::string& one : slugs) EXPECT_THAT(one, testing::MatchesRegex("[a-z][-a-z0-9.]*"));
}

TEST(Marks, APuzzleMayHaveTheNameOfAnotherRecord) {
  const Store store("out");
  EXPECT_EQ(slug("build"), "build");
  for (const fs::path& record : {store.source_record("a"), store.build_record("a")}) {
    for (const char* puzzle : {"source", "build"}) EXPECT_NE(store.job_record("a", puzzle), record);
    EXPECT_NE(store.job_record("a", record.stem()), record);
  }
}

class Report : public testing::Test {
 protected:
  void add(const std::string& name, const char* kind, const char* device, double rank_score,
           double ising_score, int ising_tested = 2) {
    plan.names.push_back(name);
    const auto write = [](const fs::path& path, const std::string& fields) {
      create_directories(path.parent_path());
      replace_file(path, R"({"format":"puzzler.record","version":1,)" + fields + "}");
    };
    write(plan.store.build_record(name),
          fmt::format(R"("kind":"{}","commit":null,"verdict":null,"message":"","log":"")", kind));
    for (const auto& [puzzle, score, tested] :
         {std::tuple("rank", rank_score, 2), {"ising", ising_score, ising_tested}}) {
      write(
          plan.store.job_record(name, puzzle),
          fmt::format(
              R"("puzzle":"{0}","verdict":"{1}","set_aside":false,"engine":"{0}.mine","device":"{2}","host":"a CPU","ladder_score":{3},)"
              R"("ended_by":"budget","lower_bound":false,"tested":{4},"accepted":2,"largest_n":20,"seconds":1,"message":"@cmd","hint":"",)"
              R"("repeat":"make","log":"</pre><script>","times":[[1,10,0.1],[2,20,0.9]])",
              puzzle, tested == 2 ? "correct" : "wrong", device, score, tested));
    }
  }

  const Scratch scratch;
  Plan plan{
      Store(scratch.path()),
      {},
      parse_config(
          Json::parse(
              R"({"puzzles": {"rank": {"weight": 3, "bands": [[0, 0], [10, 100]]}, "ising": {}}})"),
          ""),
      {},
      {},
      {},
      "auto",
      "",
      true};
};

TEST_F(Report, RanksKindsAndDevicesApart) {
  add("second", "project", "GPU A", 5, 8, 4);
  add("first", "project", "GPU A", 20, 4);
  add("elsewhere", "project", "GPU B", 1, 1);
  add("course", "course", "GPU A", 2, 2);
  add("moved", "project", "GPU A", 1, 1);
  scratch.write("jobs/moved/ising.json",
                replace_all(scratch.read("jobs/moved/ising.json"), "GPU A", "GPU C"));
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

TEST_F(Report, KeepsTextAsTextAndFeedbackPrivate) {
  const std::string name = "=1+1 <script>\"`x`";
  add(name, "project", "GPU A", 5, 8, 4);
  add("somebody", "project", "GPU A", 20, 4);
  const Standings standings = work_out_standings(plan);
  write_tables(plan, standings);
  write_pages(plan, standings);
  EXPECT_TRUE(
      contains_all(scratch.read("results.csv"), {"\n\"'=1+1 <script>\"\"`x`\",rank,", ",'@cmd,"}));
  const std::string feedback = scratch.read("feedback/" + slug(name) + ".html");
  for (const std::string& page : {feedback, scratch.read("report.html")}) {
    EXPECT_TRUE(contains_all(page, {"=1+1 &#60;script&#62;", "data:image/svg+xml;base64,"}));
    EXPECT_THAT(page, Not(HasSubstr("<script")));
  }
  EXPECT_THAT(feedback, Not(HasSubstr("somebody")));
}

}  // namespace
}  // namespace puzzler::test
