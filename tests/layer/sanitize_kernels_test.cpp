// --sanitize on the kernels of tests/kernels, which say how they are launched and what is wrong.
#include <regex>

#include "base/text.hpp"
#include "tests/support/debugged.hpp"

namespace puzzler::test {
namespace {

std::string path_of(const std::string& name) { return "tests/kernels/" + name + ".cl"; }

std::string launching(const std::string& name, bool wrong) {
  return fmt::format("{}launch {} '-w -DWRONG={:d}'", programs, path_of(name), wrong);
}

/// What a `// finds KIND: WORDS` comment expects of the line after it.
struct Mark {
  std::string file;
  int line;
  std::string kind;
  std::string words;

  /// A race has two lines, and the device's order decides which comes first.
  [[nodiscard]] bool has_line_of(const Json& finding) const {
    const bool is_quoted =
        plain(finding["message"]).find(fmt::format("{}:{}: ", file, line)) != std::string::npos;
    return finding["kind"] == kind && finding["file"] == file && is_quoted &&
           (kind == "race" || finding["line"] == line);
  }

  [[nodiscard]] bool is_met_by(const Json& finding) const {
    return has_line_of(finding) && plain(finding["message"]).find(words) != std::string::npos;
  }
};

std::vector<Mark> marks_in(const std::string& file) {
  const std::regex pattern(R"(// finds (\w+): (.+))");
  const std::string text = read_bytes(file);
  std::vector<Mark> marks;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (std::cmatch found; std::regex_match(line.begin(), line.end(), found, pattern))
      marks.push_back({file, number + 1, found[1], found[2]});
  }
  return marks;
}

void expect_findings(const Debugged& run, const std::vector<Mark>& marks) {
  ASSERT_FALSE(marks.empty());
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.report["unchecked"], testing::IsEmpty());
  const Json& findings = run.report["findings"];
  for (const Mark& mark : marks) {
    EXPECT_TRUE(
        std::ranges::any_of(findings, [&](const Json& each) { return mark.is_met_by(each); }))
        << "missed on line " << mark.line << ": " << mark.words;
  }
  for (const Json& finding : findings) {
    EXPECT_TRUE(
        std::ranges::any_of(marks, [&](const Mark& each) { return each.has_line_of(finding); }))
        << "not expected: " << plain(finding["message"]);
  }
  if (testing::Test::HasFailure()) fmt::print("{}", run.err);
}

using SanitizeCorrectKernels = testing::TestWithParam<std::string>;

TEST_P(SanitizeCorrectKernels, AreCleanAndGiveTheSameResults) {
  const Result unchecked = shell(launching(GetParam(), false));
  ASSERT_EQ(unchecked.status, 0) << unchecked.err;
  const Debugged run = debug(launching(GetParam(), false), "--sanitize");
  EXPECT_TRUE(is_wholly_clean(run));
  EXPECT_EQ(run.out, unchecked.out);
}

INSTANTIATE_TEST_SUITE_P(Sanitize, SanitizeCorrectKernels,
                         testing::Values("bounds", "races", "values", "language"),
                         [](const auto& info) { return info.param; });

using SanitizeFaultyKernels = testing::TestWithParam<std::string>;

TEST_P(SanitizeFaultyKernels, HaveTheirFaultsFoundAndNoOthers) {
  expect_findings(debug(launching(GetParam(), true), "--sanitize"), marks_in(path_of(GetParam())));
}

INSTANTIATE_TEST_SUITE_P(Sanitize, SanitizeFaultyKernels,
                         testing::Values("bounds", "races", "values"),
                         [](const auto& info) { return info.param; });

/// The marks of one_of_each.cl that have one of these kinds.
std::vector<Mark> marks_of(const std::set<std::string>& kinds) {
  std::vector<Mark> marks = marks_in(path_of("one_of_each"));
  std::erase_if(marks, [&](const Mark& mark) { return !kinds.contains(mark.kind); });
  return marks;
}

TEST(SanitizeList, ChoosesTheChecks) {
  const std::string command = launching("one_of_each", true);
  expect_findings(debug(command, "--sanitize=bounds"), marks_of({"out_of_bounds"}));
  expect_findings(debug(command, "--sanitize=bounds,races"), marks_of({"out_of_bounds", "race"}));
  expect_findings(debug(command, "--sanitize=uninit,arith,bounds"),
                  marks_of({"out_of_bounds", "uninitialised", "arithmetic"}));
  EXPECT_TRUE(refuses("puzzler debug --sanitize=race,bond -- true", {"did you mean"}));
}

TEST(SanitizeList, IgnoredKindsAreLeftOutAndNamed) {
  const Debugged run = debug(launching("one_of_each", true),
                             "--sanitize=uninit,arith,bounds --ignore out_of_bounds,uninitialised");
  ASSERT_EQ(run.report["findings"].size(), 1) << run.err;
  EXPECT_EQ(run.report["findings"][0]["kind"], "arithmetic");
  EXPECT_THAT(run.err, HasSubstr("not checked: the kinds given to --ignore: out_of_bounds"));
}

}  // namespace
}  // namespace puzzler::test
