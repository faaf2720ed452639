// `puzzler grade`: the files that an instructor writes, and the names of those that it writes.
#include <set>

#include "base/text.hpp"
#include "grade/intake/submission.hpp"
#include "grade/plan.hpp"
#include "grade/timing/diagnosis_report.hpp"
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
        {R"({"bands": [["reference", 0], ["fast", 100]]})", "a speed such as"},
        {R"({"bands": [["reference", 0], [50, 100]]})", "every point must be a score"},
        {R"({"bands": [["built-in", 0], ["50%", 100]]})", "rising speed"},
        {R"({"puzzles": {"rank": {"timed": false, "bands": []}}})", "untimed part"},
        {R"({"parts": {"a": {"engine": "rank.a"}}})", "names no \"puzzle\""},
        {R"({"parts": {"Total": {}}})", "name is taken"},
        {R"({"puzzles": {"rank": {}}, "parts": {"rank": {}}})", "name is taken"},
        {R"({"timing": {"climbs": 0}})", "from 1 to 100"},
        {R"({"timing": {"clock": "wall"}})", "\"pipes\""},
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

TEST(Store, SlugsAreSafeAndDistinct) {
  EXPECT_EQ(slug("ab-12"), "ab-12");
  const std::set<std::string> slugs{slug("a b"), slug("a-b"), slug("A B"), slug("../.."),
                                    slug("李"),  slug("王"),  slug("")};
  EXPECT_EQ(slugs.size(), 7);
  for (const std::string& one : slugs) EXPECT_THAT(one, testing::MatchesRegex("[a-z][-a-z0-9.]*"));
}

TEST(Store, APuzzleMayHaveTheNameOfAnotherRecord) {
  const Store store("out");
  EXPECT_EQ(slug("build"), "build");
  for (const fs::path& record : {store.source_record("a"), store.build_record("a")}) {
    for (const char* puzzle : {"source", "build"}) EXPECT_NE(store.job_record("a", puzzle), record);
    EXPECT_NE(store.job_record("a", record.stem()), record);
  }
}

TEST(Store, AForgedReportsNumbersMustFit) {
  const auto with_line = [](const std::string& line) {
    return read_diagnosis(R"({"launches": 18446744073709551615, "unchecked": [], "findings": [
        {"kind": "race", "message": "m", "file": null, "line": )" +
                              line + "}]}",
                          1, false);
  };
  EXPECT_EQ(with_line("4294967295").value().findings.at(0).line, UINT32_MAX);
  for (const char* line : {"4294967296", "-1", "1e300"}) EXPECT_FALSE(with_line(line)) << line;
}

}  // namespace
}  // namespace puzzler::test
