// `puzzler grade`: the tables that say who is in a class, and the gradebook that it fills in.
#include "base/text.hpp"
#include "grade/intake/submission.hpp"
#include "grade/people/extensions.hpp"
#include "grade/people/gradebook.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

using namespace grade;

/// A line for each student, and then the notes.
std::string roster(const std::string& text) {
  const Scratch scratch;
  scratch.write("roster.csv", text);
  std::filesystem::create_directory(scratch.path("bob 12:30"));
  std::filesystem::create_directory(scratch.path("cy:2"));
  const Class read = read_class(scratch.path("roster.csv"), {});
  std::string lines;
  for (const Submission& one : read.submissions)
    lines += fmt::format("{}|{}|{}\n", one.person.label(), one.source, one.branch);
  return replace_all(lines + join(read.notes, "\n"), scratch.path(), "./");
}

std::string in_utf16(std::u16string_view text) {
  return {reinterpret_cast<const char*>(text.data()), 2 * text.size()};
}

TEST(Roster, ReadsAsASpreadsheetSavesIt) {
  for (const std::string& text : std::initializer_list<std::string>{
           "name,path,branch\n\"Lee, Zoë\",work/zoe,\nBo,git@example.org:bo.git,final\n",
           ("\ufeffName;Git URL;Branch\r\nLee, Zoë;work\\zoe;\r\n;;\r\n\r\n"
            "Bo;git@example.org:bo.git;final"),
           ("Class of 2026\n\nBranch\t\tStudent Name\tURL\tPath\n\t\"two\nlines\"\t Lee, "
            "Zoë\u00a0\t"
            "\twork/zoe\nfinal\t\tBo\tgit@example.org:bo.git\n"),
           ("sep=;\rNAME ; PATH ; BRANCH;;\r\"Lee, Zoë\" ; ./work/zoe\rNAME ; PATH ; BRANCH;;\r"
            "Bo;git@example.org:bo.git;final;;\r"),
           in_utf16(u"\ufeffname\tpath\tTag\r\nLee, Zoë\twork/zoe\r\n"
                    u"Bo\tgit@example.org:bo.git\tfinal\r\n")}) {
    EXPECT_EQ(roster(text), "Lee, Zoë|./work/zoe|\nBo|git@example.org:bo.git|final\n") << text;
  }
}

TEST(Roster, NamesWhatIsWrong) {
  for (const auto& [text, message] :
       {std::pair("a,b\n", "needs a header row"),
        {"name,path\n", "has 0 submissions"},
        {"name,path\nZo\xEB,a\n", "CSV UTF-8"},
        {"name,path\n\n,a\n", "row 3"},
        {"name,path\na,b\na,c\n", "repeats the name 'a', from row 2"},
        {"name,path\nLee, Zoe,a\n", "more cells than the header"},
        {"name,source,branch\nLee, Ann,/x/a\n", "a name with a comma"},
        {"name,source,branch\nLee, Ann,bob 12:30\n", "a name with a comma"},
        {"name,id,source,branch\nLee, Ann,7,/x/a\n", "a name with a comma"},
        {"name,path\n\"a,b\n", "unclosed quote"},
        {"name,path,url\na,b,c\n", "has both"}}) {
    EXPECT_THAT(refusal(ErrorKind::input, [text = text] { roster(text); }), HasSubstr(message));
  }
}

TEST(Roster, UsesTheMostExactRevisionAndListsOtherColumns) {
  EXPECT_EQ(
      roster("name,path,Branch name,Tag,commit,Tutor\na,a,dev,,\nb,b,dev,v1,\nc,c,dev,v1,1f2e"),
      "a|./a|dev\nb|./b|v1\nc|./c|1f2e\nThese columns of the roster are not used: 'Tutor'.");
}

TEST(Roster, TotalsAndCommentsAreNoStudents) {
  EXPECT_TRUE(contains_all(
      roster("name,path\n    Points Possible,\nAda,a\n# Bob,b\nTotal: 1\n2 students,\n"),
      {"Ada|./a|\nNo student is taken from row 2", "'# Bob b'", "'Total: 1'", "'2 students'"}));
  // Each of these is somebody, even with no work to be found.
  EXPECT_EQ(roster("name,path\nSum Yi,a\nMean,b\nCount Ada,\n#12,d\nCy,\n"),
            "Sum Yi|./a|\nMean|./b|\nCount Ada||\n#12|./d|\nCy||\n");
}

TEST(Roster, KeepsNamesakesApartAndTellsPathsFromUrls) {
  EXPECT_EQ(
      roster("name,Student ID,email,path\nAda,1,,bob 12:30\nAda,2,,cy:2\nAda,,a@b.c,host:a\n"),
      "Ada (1)|./bob 12:30|\nAda (2)|./cy:2|\nAda (a@b.c)|host:a|\n");
}

TEST(Roster, ReadsGitHubClassroomsGrades) {
  EXPECT_THAT(
      roster(R"("assignment_name","assignment_url","starter_code_url","github_username",)"
             R"("roster_identifier","student_repository_name","student_repository_url",)"
             R"("submission_timestamp","points_awarded","points_available")"
             "\n"
             R"("cw","https://example.org/cw","","ada-l","A1","cw-ada-l","ada","","0","0")"),
      testing::StartsWith("ada-l (A1)|./ada|\n"));
}

TEST(Moments, AreReadAsPeopleTypeThem) {
  for (const char* text :
       {"2026-03-02T17:00+01:00", "2026-03-02 16:00:00 UTC", "2026-03-02T16:00:00.000Z",
        "2026/3/2 17:00", "2 March 2026 5pm", "Monday, 2 March 2026, 5:00 PM",
        "Mar 2, 2026 at 5 pm", "2026-03-02 11:00 -0500"})
    EXPECT_EQ(parse_moment(text, "it", 3600).unix_seconds, 1772467200) << text;
  EXPECT_EQ(format_moment(parse_moment("2026-03-02", "it", 0).unix_seconds, 3600),
            "2026-03-03 00:59:59 +0100");
  for (const char* text : {"02/03/2026", "2026-02-30", "2026-03-02 17:00 EST", "26-03-02", "soon"})
    EXPECT_THAT(refusal(ErrorKind::input, [&] { parse_moment(text, "it"); }), HasSubstr(text));
}

TEST(Extensions, AreDatesOrLengthsOfTime) {
  const Scratch scratch;
  Words notes;
  const auto read = [&](const std::string& text) {
    scratch.write("e.csv", text);
    std::string lines;
    for (const Extension& one : read_extensions(scratch.path("e.csv"), {1772467200, 3600}, notes))
      lines += one.person.name + " " + format_moment(one.deadline->unix_seconds, 0) + "\n";
    return lines;
  };
  EXPECT_EQ(read("Name;Deadline;Days;Hours;Why\na;2026-03-05 12:00\nb;;1,5\nc;;1;2;ill\nd\n"),
            "a 2026-03-05 11:00:00 +0000\nb 2026-03-04 04:00:00 +0000\n"
            "c 2026-03-03 18:00:00 +0000\n");
  EXPECT_TRUE(contains_all(join(notes, "\n"), {"column 'Why'", "No extension is given by row 5"}));
  EXPECT_EQ(read("id,Due date,Extended due date\na,2026-03-02,2026-03-05 12:00\nb,2026-03-02,\n"),
            "a 2026-03-05 11:00:00 +0000\n");
  for (const auto& [text, message] : {std::pair("name,why\n", "needs a header row"),
                                      {"name,days\na,two\n", "row 2"},
                                      {"name,days\na,-1\n", "from 0"},
                                      {"name,days\na,1\na,2\n", "repeats 'a'"},
                                      {"name,deadline\na,05/03/2026\n", "such as 2026-03-02"},
                                      {"name,days,deadline\na,1,2026-03-05\n", "keep one"}})
    EXPECT_THAT(refusal(ErrorKind::input, [&, text = text] { read(text); }), HasSubstr(message));
}

TEST(Extensions, KeepTheTimeOfDayWhenTheClocksChange) {
  setenv("TZ", "GMT0BST,M3.5.0/1,M10.5.0", 1);
  const Moment later = later_by(parse_moment("2026-10-23 17:00", "it"), 3 * day_seconds + 60);
  unsetenv("TZ");
  tzset();
  EXPECT_EQ(format_moment(later.unix_seconds, 0), "2026-10-26 17:01:00 +0000");
}

TEST(People, AnIdAndANameMustNotDisagree) {
  const std::vector<Person> listed{{"Wei Zhang", "1003"}, {"Bob Ray", "1002"}};
  for (const auto& [person, found] :
       std::vector<std::pair<Person, std::optional<std::size_t>>>{{{"Wei Zhang"}, 0},
                                                                  {{"Zhang, W.", "1003.0"}, 0},
                                                                  {{"bobby", "1002"}, 1},
                                                                  {{"Wei Zhang", "2002"}, {}},
                                                                  {{"Wei Zhang", "1002"}, {}}})
    EXPECT_EQ(match({person}, listed)[0].found, found) << person.label();
  EXPECT_THAT(roster("first name,last name,id,path\nAnn,Lee,7,a\n"), HasSubstr("Ann Lee (7)|"));
}

class Gradebooks : public testing::Test {
 protected:
  /// The notes follow the file.
  std::string fill(const std::string& text, const std::string& column,
                   const std::vector<std::pair<Person, std::optional<double>>>& marks) const {
    scratch.write("export.csv", text);
    std::vector<Marked> marked;
    marked.reserve(marks.size());
    for (const auto& [person, mark] : marks) marked.push_back({person.name, person, mark});
    const Gradebook::Filled filled = Gradebook(scratch.path("export.csv"), column).fill(marked);
    return filled.text + join(filled.notes, "\n");
  }

  const Scratch scratch;
  const std::string canvas =
      "Student,ID,SIS Login ID,Section,Lab 1 (501),Lab 2 (502),Final Score\n"
      ",,,,Manual Posting,,\n"
      "    Points Possible,,,,20.00,5.00,(read only)\n"
      "\"Lee, Ann\",1001,al1,G,{},1.00,9.5\n"
      "\"Lee, Ann\",1002,al2,G,{},,\n"
      "\"Ng, Zoë\",1003,zn,G,{},EX,\n";
  const std::string moodle =
      "Identifier,\"Full name\",Status,Group,Grade,\"Maximum Grade\",\"Grade can be changed\"\n"
      "\"Participant 41\",\"Ann Lee\",\"Submitted\",Red,{},40.00,Yes\n"
      "\"Participant 42\",\"Bo Wu\",\"Submitted\",Red,{},40.00,Yes\n"
      "\"Participant 43\",\"Cy Ho\",\"Submitted\",Blue,,40.00,No\n";
};

std::string with(const std::string& form, auto... cells) {
  return fmt::format(fmt::runtime(form), cells...);
}

TEST_F(Gradebooks, OneColumnOfCanvassIsFilledInAndScaled) {
  const std::vector<std::pair<Person, std::optional<double>>> marks{
      {{.name = "leeann", .id = "1002", .system = "canvas"}, 50},
      {{.name = "al1"}, 87.5},
      {{.name = "Zoë Ng"}, 0}};
  const std::string blank = with(canvas, "", "", "");
  const std::string filled = with(canvas, "17.50", "10.00", "0.00");
  for (const char* column : {"Lab 1", "lab 1 (501)"}) EXPECT_EQ(fill(blank, column, marks), filled);

  const auto continental = [](const std::string& text) {
    return "\ufeff" +
           replace_keys(
               text, {{",", ";"}, {".", ","}, {"\n", "\r\n"}, {"e, A", "e, A"}, {"g, Z", "g, Z"}});
  };
  EXPECT_EQ(fill(continental(blank), "Lab 1", marks), continental(filled));
}

TEST_F(Gradebooks, WhoeverGetsNoMarkIsNamed) {
  const std::string blank = with(canvas, "", "", "");
  EXPECT_TRUE(contains_all(
      fill(blank, "Lab 2", {{{"Ann Lee"}, 50}, {{"Di"}, 50}, {{"zn"}, 50}}),
      {blank, "'Ann Lee' is left out of the gradebook: it fits more than one row",
       "'Di' is left out of the gradebook: no row", "(1001)' is as it was: no submission",
       "(1002)' is as it was: no submission", "(1003)' is as it was: the student is excused"}));
  EXPECT_TRUE(contains_all(fill(blank, "Lab 2", {{{"al1"}, 50}, {{"al2"}, std::nullopt}}),
                           {"had 1.00, and now has 2.50", "has no mark yet"}));
  // Another Canvas id is another student, whatever the name.
  EXPECT_THAT(fill(blank, "Lab 1", {{{.name = "ngzoë", .id = "7", .system = "canvas"}, 50}}),
              testing::StartsWith(blank + "'ngzoë' is left out"));
}

TEST_F(Gradebooks, MoodlesWorksheetTakesStudentsAndTeams) {
  const auto from_moodle = [](const char* name, const char* id) {
    return Person{.name = name, .id = id, .system = "moodle"};
  };
  const std::string blank = with(moodle, "", "");
  EXPECT_TRUE(contains_all(fill(blank, "",
                                {{from_moodle("Participant 41", "41"), 25},
                                 {from_moodle("Bo Wu", "42"), 110},
                                 {from_moodle("Cy Ho", "43"), 50}}),
                           {with(moodle, "10.00", "40.00"), "takes no more", "cannot be changed"}));
  EXPECT_THAT(fill(blank, "Grade", {{from_moodle("Red", "43"), 50}}),
              testing::StartsWith(with(moodle, "20.00", "20.00")));
  // A worksheet for another assignment numbers people differently.
  EXPECT_THAT(fill(blank, "", {{from_moodle("Di Xu", "41"), 50}}),
              testing::StartsWith(blank + "'Di Xu' is left out"));
}

TEST_F(Gradebooks, AnotherSystemsIdIsNotTrustedAgainstAName) {
  EXPECT_TRUE(contains_all(fill(with(canvas, "", "", ""), "Lab 1", {{{"Zoë Ng", "1001"}, 50}}),
                           {with(canvas, "", "", "10.00"),
                            "by name, since the gradebook lacks their ids: 'Zoë Ng (1001)'"}));
  EXPECT_THAT(
      fill("Student,ID,GitHub (501)\nPoints Possible,,10\nAl,1,\n", "GitHub", {{{"Al"}, 50}}),
      HasSubstr("Al,1,5.00"));
}

TEST_F(Gradebooks, TeamsWhoseNamesAreAlikeKeepTheirOwnMarks) {
  const std::string sheet =
      "Identifier,Full name,Group,Grade,Maximum Grade\n"
      "Participant 1,A B,Team 1-11,{},100\nParticipant 2,C D,Team 11/1,{},100\n";
  EXPECT_EQ(fill(with(sheet, "", ""), "",
                 {{{"Team 1-11", "8", "", "", "moodle"}, 90},
                  {{"Team 11_1", "9", "", "", "moodle"}, 10}}),
            with(sheet, "90.00", "10.00"));
}

TEST_F(Gradebooks, AnyTableOfStudentsWillDo) {
  EXPECT_EQ(
      fill("First name,Last name,ID number,Email address,Assignment: Lab 1 (Real)\n"
           "Ann,Lee,007,a@example.org,-\nBo,Wu,8,b@example.org",
           "Lab 1", {{{.name = "x", .id = "7"}, 1}, {{.name = "y", .email = "B@example.org"}, 2}}),
      "First name,Last name,ID number,Email address,Assignment: Lab 1 (Real)\n"
      "Ann,Lee,007,a@example.org,1.00\nBo,Wu,8,b@example.org,2.00");
}

TEST_F(Gradebooks, AColumnThatTakesNoMarksIsRefused) {
  const std::string blank = with(canvas, "", "", "");
  for (const auto& [text, column, message] :
       {std::tuple(blank, "", "needs --column, which is one of"),
        {blank, "Lab 3", "has no column 'Lab 3'"},
        {blank, "ID", "has no column 'ID' for marks"},
        {blank, "Final Score", "'(read only)' as the maximum"},
        {replace_all(blank, "Lab 2", "Lab 1"), "Lab 1", "give --column the whole"},
        {with(moodle, "", ""), "Status", "only in its column 'Grade'"},
        {"name,Lab\n", "Lab", "lists no students"}}) {
    EXPECT_THAT(
        refusal(ErrorKind::input, [&, text = text, column = column] { fill(text, column, {}); }),
        HasSubstr(message));
  }
}

}  // namespace
}  // namespace puzzler::test
