// `puzzler grade`, run again and again through a term: deadlines, late comers and regrading.
#include "base/text.hpp"
#include "grade/term/deadline.hpp"
#include "grade/term/handouts.hpp"
#include "tests/support/enrolling.hpp"

namespace puzzler::test {
namespace {

using testing::ElementsAre;

class Term : public Enrolling {
 protected:
  [[nodiscard]] double penalty(const std::string& name) const {
    return grade::lateness_of(*plan, name).penalty;
  }
};

TEST_F(Term, TheConfigNamesWhatIsWrong) {
  put("class/ada/Makefile", "");
  for (const auto& [text, message] :
       {std::pair(R"({"deadline": "Friday"})", "deadline is 'Friday'"),
        {R"({"extensions": "e.csv"})", "needs a deadline"},
        {R"({"late": {"days": 2}})", "marks_per_day"},
        {R"({"build": {"oldtbb": true}})", "did you mean 'old_tbb'"},
        {R"({"build": {"flags": "-O2"}})", "list of strings"},
        {R"({"build": {"variables": {"A B": "c"}}})", "letters, digits and _"},
        {R"({"build": {"overlay": "absent"}})", "must be a folder"},
        {R"({"environment": {"LD_PRELOAD": "a"}})", "cannot set LD_PRELOAD"}}) {
    configure(text);
    EXPECT_THAT(refusal(ErrorKind::usage, [&] { take_in(); }), HasSubstr(message));
  }
  put("config", R"({"puzzles": {"rank": {"weight": 2}, "ising": {"weight": 2}, "rank": {}}})");
  EXPECT_THAT(refusal(ErrorKind::input, [&] { take_in(); }), HasSubstr("the key 'rank' twice"));
}

TEST_F(Term, NobodyLeavesUnlessRemovedAndChangesAreNamed) {
  run("for n in ada ben cy di; do mkdir -p class/$n; (cd class/$n; commit $n); done");
  put("roster",
      "name,source,branch\nada,class/ada\nben,class/ben,main\ncy,class/cy\ndi,class/di\n");
  take_in("roster");
  EXPECT_EQ(take_in("roster"), "");

  run("echo new > class/ada/Makefile; cd class/ben; commit pushed");
  put("roster", "name,source,branch\nada,class/ada\nben,class/ben,main\ncy,class/di\n");
  EXPECT_TRUE(contains_all(take_in("roster"),
                           {"its files have changed. --regrade ada", "new commits. --regrade ben",
                            "its source is now", "keep their results until --remove: 'di'"}));
  EXPECT_THAT(plan->names, ElementsAre("ada", "ben", "cy", "di"));
  EXPECT_EQ(copy_of("ben"), "Makefile=ben");

  for (const auto& [requests, message] :
       {std::pair(grade::Requests{.regrade = {"bem"}}, "did you mean 'ben'"),
        {{.regrade = {"di"}}, "to be in the class"},
        {{.remove = {"ada"}}, "to be taken out of the class"}}) {
    EXPECT_THAT(refusal(ErrorKind::usage, [&, asked = requests] { take_in("roster", asked); }),
                HasSubstr(message));
  }
  EXPECT_THAT(take_in("roster", {{"ben"}, {"di"}}), Not(HasSubstr("--regrade ben")));
  EXPECT_THAT(plan->names, ElementsAre("ada", "ben", "cy"));
  EXPECT_EQ(copy_of("ben"), "Makefile=pushed");
}

TEST_F(Term, ANamesakeWhoComesLateTakesNobodysPlace) {
  put("a/Makefile", "a");
  put("b/Makefile", "b");
  put("roster", "name,id,source\nAda,1,a\n");
  take_in("roster");
  put("roster", "name,id,source\nAda,2,b\nAda,1,a\n");
  EXPECT_EQ(take_in("roster"), "");
  EXPECT_EQ(copy_of("Ada"), "Makefile=a");
  EXPECT_EQ(copy_of("Ada (2)"), "Makefile=b");
}

TEST_F(Term, ACorrectedNameIsTheSameStudent) {
  put("a/Makefile", "a");
  for (const std::string name : {"Ann Lee", "Anne Lee"}) {
    put("roster", "name,id,source\n" + name + ",1,a\n");
    take_in("roster");
  }
  EXPECT_THAT(plan->names, ElementsAre("Ann Lee"));
}

TEST_F(Term, MoodlesNumberNamesAStudentAndOddNamesAreKept) {
  for (const char* folder : {"Ann Lee_41", "Ann Lee_42", ". Singh_43", "._Ann Lee_41"})
    put(fmt::format("class/{}_assignsubmission_file/Makefile", folder), "old");
  take_in();
  EXPECT_THAT(plan->names, ElementsAre(". Singh", "Ann Lee (41)", "Ann Lee (42)"));
  put("class/Ann Lee_42_assignsubmission_file/Makefile", "new");
  take_in("class", {{"42"}});
  EXPECT_EQ(copy_of("Ann Lee (42)"), "Makefile=new");
}

TEST_F(Term, AFileThatSpoilsCanvassDownloadIsNamed) {
  for (const char* name : {"al_1001_77_cw.tar", "al_1001_77_fixed.tar"})
    pack(std::string("class/") + name, {{"Makefile", ""}});
  EXPECT_THAT(take_in(), HasSubstr("would not have given 'al_1001_77_fixed.tar'"));
}

TEST_F(Term, ADeadlineThatIsAddedLaterFindsLateCommits) {
  run("mkdir -p class/ada; cd class/ada; commit all: 2026-03-04T12:00Z");
  take_in();
  build("ada");
  configure(R"({"deadline": "2026-03-02T17:00Z", "late": {"marks_per_day": 10, "days": 3}})");
  take_in();
  EXPECT_EQ(penalty("ada"), 20);
  configure("{}");
  EXPECT_THAT(take_in(), HasSubstr("there is none now"));
}

TEST_F(Term, NoSlipRewritesTheClasssMarks) {
  configure(R"({"limits": {"inputs": 3}, "puzzles": {"random_projection": null}, "parts": {
      "a": {"puzzle": "random_projection", "timed": false},
      "b": {"puzzle": "random_projection", "timed": false}}})");
  enrol("plain outgrowing");
  ASSERT_TRUE(succeeds(here(grade)));
  EXPECT_TRUE(judged("outgrowing", "crashed"));
  EXPECT_TRUE(
      refuses(here("puzzler grade class/plain --out out --config config"), {"is one project"}));
  EXPECT_TRUE(refuses(here(grade + "--puzzles a --regrade plain"), {"leaves out b"}));
  EXPECT_TRUE(succeeds(here(grade + "--puzzles a"), {"'b' was graded before"}));
}

TEST_F(Term, TheLastCommitBeforeEachStudentsDeadlineIsTaken) {
  run(R"(mkdir -p class/{ada,cy,di}; touch class/di/Makefile; (cd class/cy; commit x 2026-04-01T00:00Z)
      cd class/ada; commit early 2026-03-01T00:00Z; commit just 2026-03-02T16:00:00Z
      commit late 2026-03-02T16:00:01Z; commit later 2026-03-04T12:00Z; commit last 2026-03-09T00:00Z
      cp -r ../ada ../ben)");
  put("extensions.csv", "name,days\nben,1\nnobody,1\n");
  const std::string rules =
      R"({"deadline": "2026-03-02T17:00+01:00", "extensions": "extensions.csv")";
  configure(rules + "}");
  EXPECT_TRUE(contains_all(take_in(),
                           {"student's word", "extension for 'nobody'",
                            "'cy' is missing: it has no commit up to", "count as on time: 'di'"}));
  EXPECT_EQ(copy_of("ada"), "Makefile=just");
  EXPECT_EQ(copy_of("ben"), "Makefile=late");
  EXPECT_EQ(penalty("ada") + penalty("ben"), 0);

  configure(rules + R"(, "late": {"marks_per_day": 10, "days": 3}})");
  EXPECT_THAT(take_in(), HasSubstr("picks another commit. --regrade ada"));
  EXPECT_THAT(take_in("class", {{"ada", "ben"}}), HasSubstr("That is 2 days late"));
  EXPECT_EQ(copy_of("ada"), "Makefile=later");
  EXPECT_EQ(penalty("ada"), 20);
  EXPECT_EQ(penalty("ben"), 10);

  // The instructor's word is taken over the student's.
  put("extensions.csv", "name,days,submitted\nben,1,2026-03-03 17:00\ndi,,2026-03-06\n");
  take_in();
  EXPECT_EQ(penalty("ben"), 0);
  EXPECT_EQ(penalty("di"), 100);
}

TEST_F(Term, SourcesAreWrittenForJplagAndDolos) {
  configure(R"({"starter": "given"})");
  for (const std::string folder : {"given", "class/ada/cw", "class/ben"}) {
    put(folder + "/Makefile", "");
    put(folder + "/src/common.hpp", "given");
  }
  put("class/ada/cw/k.cl", "kernel");
  run("ln -s \"$PWD/class/ada/cw/k.cl\" class/ben/stolen.cl");
  take_in();
  grade::write_similarity(*plan);
  EXPECT_EQ(run("cd out/similarity; grep -r . | LC_ALL=C sort"),
            "dolos/ada.cpp:// 'k.cl'\ndolos/ada.cpp:kernel\njplag/ada/k.cl.cpp:kernel\n"
            "starter.cpp:// 'src/common.hpp'\nstarter.cpp:given\nstarter/src/common.hpp.cpp:given\n"
            "without_sources.txt:ben");
}

TEST_F(Term, FromCanvassDownloadToItsGradebookAndARegrade) {
  configure(R"({"puzzles": {"random_projection": {"bands": [[0, 0], [1, 80]]}},
                "limits": {"inputs": 1}, "late": {"marks_per_day": 10, "days": 3}})");
  enrol("plain empty");
  run(R"(mkdir download; tar cf download/leeann_LATE_1001_71_cw.tar -C class plain
      tar cf download/wubo_1002_72_cw.tar -C class empty; tar cf download/hocy_1009_73_cw.tar -C class empty)");
  const std::string form =
      "Student,ID,Section,Lab 1 (501)\r\n    Points Possible,,,20.00\r\n"
      "\"Lee, Ann\",1001,G,{}\r\n\"Wu, Bo\",1002,G,{}\r\n\"Xu, Di\",1003,G,\r\n";
  put("export.csv", fmt::format(fmt::runtime(form), "", ""));
  const std::string command =
      "umask 027; puzzler grade download --out out --config config --gradebook export.csv ";
  EXPECT_TRUE(refuses(here(command + "--column Lab"), {"has no column 'Lab'"}));
  ASSERT_TRUE(succeeds(here(command + "--column 'Lab 1'"),
                       {"'hocy' is left out of the gradebook", "'Xu, Di (1003)' is as it was"}));
  EXPECT_EQ(scratch.read("out/gradebook.csv"), fmt::format(fmt::runtime(form), "14.00", "0.00"));
  EXPECT_THAT(scratch.read("out/similarity/starter.cpp"), HasSubstr("random_projection.mine"));

  run("tar cf download/wubo_1002_72_cw.tar -C class plain");
  ASSERT_TRUE(succeeds(here(command + "--column 'Lab 1' --regrade 1002")));
  EXPECT_EQ(scratch.read("out/marks.csv"),
            "submission,id,email,login,mark,random_projection,days_late,late_penalty,earlier_mark,"
            "problems,version\nhocy,1009,,,0.00,0.00,0,0.00,,random_projection: missing,1\n"
            "leeann,1001,,,70.00,80.00,1,10.00,,,1\nwubo,1002,,,80.00,80.00,0,0.00,0.00,,1\n");
  EXPECT_THAT(scratch.read("out/earlier/wubo/1/feedback.html"), HasSubstr("no Makefile"));
}

TEST_F(Term, AStudentGradesOneProjectInTheTerminal) {
  configure(R"({"puzzles": {"random_projection": {"bands": [[0, 0], [1, 80]]}},
                "limits": {"inputs": 1}, "deadline": "2001-01-01", "extensions": "absent.csv"})");
  enrol("plain");
  EXPECT_TRUE(refuses(here("puzzler grade class"), {"--out is required"}));
  EXPECT_TRUE(succeeds(here("mkdir tmp class/plain/build; cd class/plain; "
                            "TMPDIR=$OLDPWD/tmp puzzler grade . --config ../../config"),
                       {"random_projection", "correct", "80"}));
  EXPECT_EQ(run("ls tmp; ls class/plain | grep -c engines.so || true"), "0");
}

}  // namespace
}  // namespace puzzler::test
