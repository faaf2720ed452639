// `puzzler grade`: verdicts and scores, on the made-up class in tests/class/.
#include <unistd.h>

#include "base/text.hpp"
#include "grade/records.hpp"
#include "host/machine.hpp"
#include "tests/support/marking.hpp"

namespace puzzler::test {
namespace {

using Grade = Marking;

constexpr const char* spoil =
    "for f in out/private/answers/*/*; do truncate -s -8 $f; printf 12345678 >> $f; done; ";

TEST_F(Grade, TheHonestAreMarkedAndCheatingGainsNothing) {
  configure(R"({"budget_seconds": 30, "bands": [[0, 0], [4, 100]]})");
  enrol(
      "honest slow wrong zeroes-when-large changing-its-input replaying forging-a-time borrowing "
      "scribbling pointing-nowhere pointing-at-too-much course");
  ASSERT_TRUE(succeeds(here(grade), {"report.html"}));
  EXPECT_TRUE(judged("honest", "correct"));
  EXPECT_EQ(job("honest")["score"], 4);
  EXPECT_EQ(job("honest")["lower_bound"], true);
  EXPECT_EQ(results("honest")["total_rank"], 1);
  for (const char* name : {"slow", "forging-a-time"}) {
    EXPECT_GE(job(name)["seconds"], 4 * 0.3) << name;
    EXPECT_LT(job(name)["speed_up"], 1) << name;
  }

  for (const char* name : {"wrong", "changing-its-input", "replaying"})
    EXPECT_TRUE(judged(name, "wrong", {"totals["}));
  EXPECT_TRUE(judged("scribbling", "wrong", {"grader's pipe"}));
  EXPECT_TRUE(judged("pointing-nowhere", "wrong", {"cannot reach the field 'totals'"}));
  EXPECT_TRUE(judged("pointing-at-too-much", "wrong", {"far more than an answer"}));
  EXPECT_TRUE(judged("borrowing", "crashed",
                     {"unknown engine 'random_projection.opt'", "engines are absent"}));
  for (const char* name : {"wrong", "changing-its-input", "replaying", "scribbling", "borrowing"})
    EXPECT_EQ(job(name)["score"], 0) << name;

  // Two right and two wrong: 2 (1/2)^2.
  EXPECT_TRUE(judged("zeroes-when-large", "wrong", {"at n = 2"}));
  EXPECT_EQ(job("zeroes-when-large")["score"], 0.5);
  EXPECT_EQ(job("zeroes-when-large")["mark"], 12.5);
  EXPECT_TRUE(
      fails(here("cd class/zeroes-when-large; " + plain(job("zeroes-when-large")["repeat"])),
            {"wrong answer"}));

  EXPECT_EQ(results("course")["kind"], "course");
  EXPECT_EQ(results("course")["total_rank"], 1);
  EXPECT_TRUE(succeeds(here("cd class/course; " + plain(job("course")["repeat"]))));
  for (std::size_t step = 0; step < 2; ++step)
    EXPECT_EQ(job("course")["times"][step][1], job("slow")["times"][step][1]);
}

TEST_F(Grade, NoSubmissionStopsTheRun) {
  const std::string nap = fmt::format("60.{}", getpid());
  configure(R"({"limits": {"startup_seconds": 2}})");
  enrol(
      "crashing quitting hanging leaving-a-child forking flooding hoarding unbuildable "
      "nameless empty");
  for (const char* name : {"leaving-a-child", "forking"})
    scratch.write(fmt::format("class/{}/nap", name), nap);
  ASSERT_TRUE(succeeds(here(grade)));
  EXPECT_TRUE(judged("crashing", "crashed", {"signal 6"}));
  EXPECT_TRUE(judged("quitting", "wrong", {"exited with status 0", "without an answer"}));
  EXPECT_TRUE(judged("hanging", "timeout", {"had not answered"}));
  EXPECT_TRUE(judged("leaving-a-child", "correct"));
  EXPECT_TRUE(judged("forking", "crashed", {"limit of 24 processes"}));
  EXPECT_TRUE(judged("flooding", "crashed", {"printed more than", "left out"}));
  EXPECT_TRUE(judged("hoarding", "crashed", {"600.00 MiB of memory"}));
  EXPECT_TRUE(judged("unbuildable", "build_failed", {"absent.cpp"}));
  EXPECT_TRUE(judged("nameless", "missing",
                     {"no engine random_projection.mine; it has", "random_projection.other"}));
  EXPECT_TRUE(judged("empty", "missing", {"no Makefile"}));
  EXPECT_EQ(shell(fmt::format("grep -lsax '^{}$' -z /proc/[0-9]*/cmdline", nap)).out, "");
}

TEST_F(Grade, TheLimitOnAWarmUpStopsASubmissionButNotTheScale) {
  configure(R"({"budget_seconds": 0.0001, "limits": {"startup_seconds": 0.0001}})");
  enrol("course");
  ASSERT_TRUE(succeeds(here(grade)));
  EXPECT_TRUE(judged("course", "timeout", {"had not answered after 250 us"}));
}

TEST_F(Grade, ACourseCheckoutsFaultsGetACauseAndAHint) {
  configure(R"({"limits": {"startup_seconds": 10}})");  // The flood's second run lasts this long.
  enrol(
      "course-printing-times course-with-tbb-atomic course-assuming-a-gpu course-silent "
      "course-flooding course-naming-its-device course-crashing course-with-a-bad-kernel "
      "course-on-platform-1");
  // With a second platform, which comes first.
  ASSERT_TRUE(
      succeeds(here("mkdir icd; cp /etc/OpenCL/vendors/pocl.icd icd/; echo " PUZZLER_OCLGRIND_ICD
                    " > icd/a.icd; "
                    "OCL_ICD_VENDORS=$PWD/icd " +
                    grade + "--device 1:0 --puzzles random_projection,rank")));
  EXPECT_TRUE(judged("course-printing-times", "wrong",
                     {"not a puzzle file", "text: took 0.001 s", "such as a timing"}));
  EXPECT_TRUE(judged("course-with-tbb-atomic", "build_failed", {"old_tbb"}));
  EXPECT_TRUE(judged("course-assuming-a-gpu", "crashed", {"platform 0 and the only one"}));
  EXPECT_TRUE(judged("course-on-platform-1", "crashed", {"main.cpp:2 picks a platform"}));
  EXPECT_TRUE(judged("course-crashing", "crashed", {"Found 1 platforms", "stray read or write"}));
  EXPECT_TRUE(judged("course-with-a-bad-kernel", "crashed", {"kernel does not compile"}));
  EXPECT_THAT(scratch.read("out/feedback/course-with-a-bad-kernel.html"), HasSubstr("undeclared"));
  EXPECT_TRUE(judged("course-silent", "wrong", {"is empty"}));
  EXPECT_TRUE(judged("course-flooding", "wrong", {"far more than an answer"}));
  EXPECT_TRUE(judged("course-naming-its-device", "crashed",
                     {"platform 0 has " + pocl_name("pthread"), "arguments 0 0"}));
  EXPECT_THAT(plain(job("course-naming-its-device", 1)["log"]), HasSubstr("arguments rank.opt 0"));
  EXPECT_EQ(job("course-printing-times", 1)["verdict"], "missing");
}

TEST_F(Grade, AFailureIsRunAgainUnderTheSanitizer) {
  configure(R"({"budget_seconds": 30, "limits": {"inputs": 1}})");
  enrol("straying wrong");
  ASSERT_TRUE(succeeds(here(grade)));
  EXPECT_TRUE(judged("straying", "wrong", {"strays outside its memory", "simple.cl:12"}));
  EXPECT_TRUE(contains_all(scratch.read("out/feedback/straying.html"),
                           {"simple.cl:12: out_of_bounds", "keys", "launches checked: 1"}));
  EXPECT_TRUE(
      fails(here("cd class/straying; " + plain(job("straying")["repeat"])), {"simple.cl:12"}));
  EXPECT_TRUE(contains_all(scratch.read("out/feedback/wrong.html"),
                           {"found no fault", "Not checked: anything"}));
}

TEST_F(Grade, ASubmissionSeesNothingOfTheGraders) {
  enrol("snooping plain");
  scratch.write("class/snooping/targets",
                join({scratch.path("out/private/secret"), scratch.path("class/plain"),
                      variable("HOME"), built("lib/libpuzzler_engines.so"),
                      "/puzzler/lib/libpuzzler_engines.so", "/etc/shadow"},
                     "\n"));
  scratch.write("class/snooping/network",
                std::filesystem::read_symlink("/proc/self/ns/net").string());
  ASSERT_TRUE(succeeds(here("GRADERS_SECRET=1 " + grade)));
  EXPECT_TRUE(judged("snooping", "wrong"));

  // Even in a folder that is shown.
  configure(to_text({{"expose", {std::filesystem::path(scratch.path()).parent_path()}}}));
  ASSERT_TRUE(succeeds(here(
      "chmod 755 .; rm -r out; sed -i 's|class/plain|&/role|' class/snooping/targets; " + grade)));
  EXPECT_TRUE(judged("snooping", "wrong"));

  ASSERT_TRUE(succeeds(here("rm -r out; " + grade + "--no-sandbox")));
  EXPECT_TRUE(judged("snooping", "correct"));
  EXPECT_THAT(scratch.read("out/report.html"), HasSubstr("without a sandbox"));
}

TEST_F(Grade, BuildsAreConfinedToo) {
  configure(R"({"limits": {"build_seconds": 1}})");
  enrol("slow-build large-build large-file large nothing reading nested");
  const auto makefile = [&](const std::string& name, const std::string& recipe) {
    scratch.write("class/" + name + "/Makefile", "all:\n\t" + recipe + "\n");
  };
  makefile("slow-build", "sleep 60");
  makefile("large-build", "truncate -s 20M a b");
  makefile("large-file", "exec truncate -s 40M a");
  makefile("nothing", "true");
  makefile("reading", "ls /puzzler/puzzles/rank; touch /usr/x /x; cat link");
  ASSERT_TRUE(succeeds(
      here("truncate -s 40M class/large/data; touch class/nothing/engines.so; ln -s "
           "\"$PWD/config\" class/reading/link; "
           "cd class/nested; echo plain > role; mkdir .in; mv * .in; mv .in inner; cd ../..; " +
           grade)));
  EXPECT_TRUE(judged("slow-build", "build_failed", {"more than the limit of 1"}));
  EXPECT_TRUE(judged("large-build", "build_failed", {"32.00 MiB of disk"}));
  EXPECT_TRUE(judged("large-file", "build_failed", {"File size limit"}));
  EXPECT_TRUE(judged("large", "missing", {"larger than the limit"}));
  EXPECT_TRUE(judged("nothing", "build_failed", {"built neither"}));
  EXPECT_TRUE(judged(
      "reading", "build_failed",
      {"\npuzzle.hpp\ntouch", "/usr/x': Read-only", "'/x': Read-only", "link: No such file"}));
  EXPECT_TRUE(judged("nested", "correct"));
}

TEST_F(Grade, AProjectInASubfolderIsCopiedOnceAndKeepsItsCommit) {
  enrol("outer inner swapping");
  scratch.write("script", R"sh(set -e
      save() { git init -q; git add -A; git -c user.name=a -c user.email=a@example.org commit -qm a; }
      for name in outer inner swapping; do
        mv class/$name project; echo plain > project/role; mkdir class/$name; mv project class/$name
      done
      (cd class/outer; save; git rev-parse HEAD)
      (cd class/inner/project; save; git rev-parse HEAD)
      (cd class/swapping; save
       git config core.fsmonitor "rm -r project; ln -s '$OLDPWD/class/outer/project' project; false")
      mkdir bin
      printf '#!/bin/sh\necho >> "%s/copies"\nexec /bin/cp "$@"\n' "$PWD" > bin/cp; chmod +x bin/cp)sh");
  const Result commits = shell(here("bash script"));
  ASSERT_TRUE(succeeds(here("PATH=$PWD/bin:$PATH " + grade)));
  EXPECT_EQ(scratch.read("copies").size(), 6) << "one to fetch each, and one to build it";
  for (const char* name : {"outer", "inner"}) EXPECT_TRUE(judged(name, "correct"));
  EXPECT_EQ(plain(results("outer")["commit"]) + "\n" + plain(results("inner")["commit"]) + "\n",
            commits.out);
  // Asking for the commit ran its program, which put a link in the project's place.
  EXPECT_TRUE(judged("swapping", "missing", {"no Makefile"}));
}

TEST_F(Grade, APathThatCannotBeLookedUpStopsNobody) {
  enrol("plain");
  const std::string long_name(300, 'a');
  scratch.write(
      "roster",
      fmt::format("name,source\nAda,class/plain\nBen,loop\nCy,{0}\nDi,file:///{0}\n", long_name));
  ASSERT_TRUE(
      succeeds(here("ln -s loop loop; ln -s objects class/plain/objects; "
                    "puzzler grade roster --out out --config config")));
  EXPECT_TRUE(judged("Ada", "correct"));
  for (const char* name : {"Ben", "Cy"}) EXPECT_TRUE(judged(name, "missing", {"no folder"}));
  EXPECT_TRUE(judged("Di", "missing", {"git clone"}));
}

TEST_F(Grade, ARealProjectFromARosterOfRepositories) {
  configure(
      R"({"puzzles": {"random_projection": null, "collatz": {"engine": "collatz.fast"}}, "limits": {"inputs": 2}})");
  scratch.write("class", "Name,URL,Branch\nAda,file://" + scratch.path("repo") +
                             ",final\nBen,repo,absent\nCy,,\n");
  const Result commit =
      shell(here("puzzler new collatz repo --plugin \"$COLLATZ\" >&2 && cd repo && sed -i 's/-O3 "
                 "-g/-O0/' Makefile && git init -q && "
                 "save() { git add -A && git -c user.name=a -c user.email=a@example.org commit -qm "
                 "$1; } && save draft && "
                 "git checkout -qb final && sed -i 's/collatz.mine/collatz.fast/' engine.cpp && "
                 "save final && git rev-parse HEAD && git checkout -q -"));
  const Result result = shell(here(grade + "--plugin \"$COLLATZ\""));
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.err, Not(HasSubstr("cannot be built")));
  EXPECT_TRUE(judged("Ada", "correct"));
  EXPECT_EQ(plain(results("Ada")["commit"]) + "\n", commit.out);
  EXPECT_TRUE(succeeds(
      here("cd repo; git checkout -q final; cp ../out/private/cells/ada*/work/engines.so .; "
           "make() { :; }; " +
           plain(job("Ada")["repeat"]))));
  EXPECT_TRUE(judged("Ben", "missing", {"git clone", "absent"}));
  EXPECT_TRUE(judged("Cy", "missing", {"no path or URL"}));

  // What could not be fetched is tried again.
  ASSERT_TRUE(
      succeeds(here("git -C repo checkout -q --orphan absent; git -C repo rm -qrf .; git -C repo "
                    "-c user.name=a -c user.email=a@example.org "
                    "commit -q --allow-empty -m none; " +
                    grade + "--plugin \"$COLLATZ\"")));
  EXPECT_TRUE(judged("Ben", "missing", {"no Makefile"}));
}

TEST_F(Grade, EveryRunHasItsOwnSecretAndAnswersAreComputedOnce) {
  configure(R"({"limits": {"reference_seconds": 1e-9, "file_mib": 0.0017}})");
  enrol("plain");
  ASSERT_TRUE(succeeds(
      here(grade +
           "&& stat -c '%n %i' out/private/answers/*/* > before && cp -r class/plain class/late "
           "&& " +
           grade +
           "&& stat -c '%n %i' out/private/answers/*/* | cmp - before && stat -c %a out/private"),
      {"700"}));
  const std::string first = job("plain")["repeat"];
  EXPECT_EQ(job("late")["repeat"], first);
  EXPECT_EQ(job("late")["ended_by"], "size");
  ASSERT_TRUE(succeeds(here("rm -r out class/late; " + grade)));
  EXPECT_NE(job("plain")["repeat"], first);
}

TEST_F(Grade, ADamagedAnswerIsComputedAgainAndADamagedSecretStopsTheRun) {
  configure(R"({"limits": {"inputs": 1}})");
  enrol("plain");
  ASSERT_TRUE(succeeds(here(grade + "&& " + spoil + grade + "--regrade plain 2>&1"),
                       {"is damaged, so it is computed again"}));
  EXPECT_TRUE(judged("plain", "correct"));
  const std::string secret = scratch.read("out/private/secret");
  for (const std::string& damaged : {secret.substr(1), secret.substr(1) + secret[0]}) {
    scratch.write("out/private/secret", damaged);
    EXPECT_TRUE(fails(here(grade + "--regrade plain"), {"private/secret' is damaged"}));
  }
  EXPECT_TRUE(refuses(here("sed -i /confined/d out/grading.json; " + grade),
                      {"grading.json' is damaged", "'confined'"}));
}

TEST_F(Grade, TheReferenceHasTheLastWordOnARejection) {
  configure(R"({"limits": {"reference_seconds": 1e-9, "inputs": 1}})");
  enrol("plain");
  ASSERT_TRUE(succeeds(here(grade + "&& " + spoil)));
  // As if the fast engines had agreed on that.
  const std::filesystem::path vault = scratch.path("out/private");
  const std::filesystem::path answers = "answers/random_projection";
  for (const auto& entry : std::filesystem::directory_iterator(vault / answers)) {
    grade::write_record(vault / "checksums" / answers / (entry.path().filename() += ".json"),
                        {{"of_file", grade::checksum_of_file(entry)}}, grade::record_format);
  }
  ASSERT_TRUE(succeeds(here(grade + "--regrade plain")));
  EXPECT_TRUE(judged("plain", "correct"));
  configure(R"({"limits": {"reference_seconds": 1e-9, "appeal_seconds": 1e-9, "inputs": 1}})");
  ASSERT_TRUE(succeeds(here(grade + "--regrade plain")));
  EXPECT_TRUE(judged("plain", "wrong"));
}

TEST_F(Grade, OurOwnEnginesMustAgree) {
  configure(
      R"({"puzzles": {"random_projection": null, "collatz": {}}, "limits": {"reference_seconds": 1e-9}})");
  enrol("course");
  EXPECT_TRUE(fails(here(grade + "--plugin \"$COLLATZ\" --plugin \"$PLUGIN\""),
                    {"collatz.tbb and collatz.opencl disagree", "Nobody is marked down"}));
  EXPECT_TRUE(refuses(here(grade + "--puzzles halve --plugin \"$COLLATZ\" --plugin \"$PLUGIN\""),
                      {"move engines to a second plugin"}));
}

}  // namespace
}  // namespace puzzler::test
