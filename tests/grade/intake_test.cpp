// `puzzler grade`: taking copies of folders, archives, downloads and repositories, and building
// them.
#include <unistd.h>

#include "base/text.hpp"
#include "tests/support/enrolling.hpp"

namespace puzzler::test {
namespace {

using testing::ElementsAre;
using Intake = Enrolling;

TEST_F(Intake, ArchivesAreUnpackedAndAllElseIsNamed) {
  for (const char* name : {"a.zip", "b.tar.gz", "c.tar.xz", "d.7z", "e.tar"})
    pack(std::string("class/") + name, {{"Zoë/Makefile", "m"}, {"Zoë\\src\\k.cl", "k"}});
  pack("class/nested.zip", {{"work.tar.gz", pack("inner.tar.gz", {{"Makefile", "m"}})}});
  put("class/e/Makefile", "m");
  put("class/list.pdf", "");
  put("class/.DS_Store", "");
  const std::string notes = take_in();
  EXPECT_THAT(plan->names, ElementsAre("a", "b", "c", "d", "e", "e.tar", "nested"));
  for (const char* name : {"a", "b", "c", "d", "e.tar"})
    EXPECT_EQ(copy_of(name), "Zoë/Makefile=m Zoë/src/k.cl=k");
  EXPECT_EQ(copy_of("nested"), "Makefile=m");
  EXPECT_TRUE(contains_all(notes, {"'list.pdf' is passed over", "'e.tar' is graded apart"}));
  EXPECT_THAT(notes, Not(HasSubstr("DS_Store")));
}

TEST_F(Intake, ABadArchiveStaysInItsFolderAndCostsOnlyItsOwner) {
  configure(R"({"limits": {"disk_mib": 1}})");
  put("outside/kept", "kept");
  pack("class/climbing.zip", {{"../../../../outside/new", "x"}});
  pack("class/absolute.tar", {{scratch.path("outside/new"), "x"}});
  pack("class/linking.tar", {{"door", "->" + scratch.path("outside")}, {"door/new", "x"}});
  pack("class/hard.tar", {{"twin", "=>" + scratch.path("outside/kept")}});
  pack("class/hard-linking.tar", {{"door", "->" + scratch.path("outside")}, {"a", "=>door/kept"}});
  pack("class/replacing.tar", {{"a", "->" + scratch.path("outside/kept")}, {"a", "x"}});
  const std::string bomb = pack("class/large.zip", {{"zeroes", std::string(2 << 20, '\0')}});
  pack("class/large-within.zip", {{"inner.zip", bomb}});
  Entries many;
  for (int i = 0; i < 300; ++i) many.emplace_back(std::to_string(i), "");
  pack("class/many.tar.gz", many);
  const std::string good =
      pack("class/good.tar", {{"Makefile", "m"}, {"a..b", "=>Makefile"}, {"link", "->a..b"}});
  put("class/cut.tar", good.substr(0, 700));
  put("class/text.zip", "not an archive");

  EXPECT_THAT(take_in(), HasSubstr("'climbing' is missing"));
  for (const char* name : {"climbing", "absolute", "hard"})
    EXPECT_THAT(copy_of(name), HasSubstr("outside its folder"));
  for (const char* name : {"linking", "hard-linking", "cut", "text"})
    EXPECT_THAT(copy_of(name), HasSubstr("cannot be unpacked"));
  for (const char* name : {"large", "large-within", "many"})
    EXPECT_THAT(copy_of(name), HasSubstr("larger than the limit of 1.00 MiB"));
  EXPECT_EQ(copy_of("replacing"), "a=x");
  EXPECT_EQ(copy_of("good"), "Makefile=m a..b=m link->a..b");
  EXPECT_EQ(run("ls outside; cat outside/kept"), "kept\nkept");
}

TEST_F(Intake, CanvassDownloadIsSortedByStudent) {
  const Entries entries{{"leeann_1001_77001_Makefile", "m"},
                        {"leeann_1001_77002_my_kernel-1.cl", "k"},
                        {"leeann_LATE_1002_77003_cw-2.zip", pack("cw.zip", {{"cw/Makefile", "z"}})},
                        {"ngzoë_1003_77004_cw.zip", "damaged"},
                        {"LATE_anon_x7Qp2_77005_Makefile", "a"}};
  pack("submissions.zip", entries);
  for (const auto& [name, text] : entries) put("unpacked/" + name, text);
  // One is the other unpacked, so the second run finds nobody new and nothing changed.
  for (const char* download : {"submissions.zip", "unpacked"}) {
    const std::string notes = take_in(download);
    EXPECT_THAT(plan->names, ElementsAre("anon_x7Qp2", "leeann (1001)", "leeann (1002)", "ngzoë"));
    EXPECT_EQ(copy_of("leeann (1001)"), "Makefile=m my_kernel.cl=k");
    EXPECT_EQ(copy_of("leeann (1002)"), "cw/Makefile=z");
    EXPECT_THAT(copy_of("ngzoë"), HasSubstr("'cw.zip' cannot be unpacked"));
    EXPECT_EQ(source("ngzoë").person.id, "1003");
    EXPECT_TRUE(
        contains_all(notes, {"'leeann (1002)' is late", "newest upload of 'my_kernel.cl'"}));
    EXPECT_THAT(notes, Not(testing::AnyOf(HasSubstr("(1001)' is late"), HasSubstr("--regrade"))));
  }
}

TEST_F(Intake, MoodlesDownloadIsSortedByStudent) {
  pack("download.zip", {{"cw/Ann Lee_41_assignsubmission_file/src/k.cl", "k"},
                        {"cw/Bo Wu_42_assignsubmission_file_/cw.tar", pack("a.tar", {{"b", "b"}})},
                        {"cw/Cy Ho_43_assignsubmission_file_my_k.cl", "c"},
                        {"cw/Cy Ho_43_assignsubmission_file_Makefile", "m"},
                        {"cw/Participant_44_assignsubmission_file/d", "d"},
                        {"__MACOSX/cw/._a", ""}});
  EXPECT_EQ(take_in("download.zip"), "");
  EXPECT_EQ(copy_of("Ann Lee"), "src/k.cl=k");
  EXPECT_EQ(copy_of("Bo Wu"), "b=b");
  EXPECT_EQ(copy_of("Cy Ho"), "Makefile=m my_k.cl=c");
  EXPECT_EQ(source("Participant 44").person.id, "44");
}

TEST_F(Intake, NamesWithDatesInThemAreNotCanvass) {
  for (const char* name : {"ada_2026_03_cw.zip", "ben_2026_03_cw.zip"})
    pack(std::string("class/") + name, {{"Makefile", "m"}});
  take_in();
  EXPECT_THAT(plan->names, ElementsAre("ada_2026_03_cw", "ben_2026_03_cw"));
}

TEST_F(Intake, AProjectIsToldFromAClass) {
  run("puzzler new rank mine; mkdir -p mine/build class/ada; touch class/{,ada/}Makefile");
  EXPECT_TRUE(grade::read_class(scratch.path("mine"), {}).is_project);
  EXPECT_TRUE(grade::read_class(scratch.path("class/ada"), {}).is_project);
  EXPECT_FALSE(grade::read_class(scratch.path("class"), {}).is_project);
}

TEST_F(Intake, ARosterPicksABranchATagOrACommit) {
  const std::string first = run(R"(mkdir repo; cd repo; commit one; git rev-parse HEAD
      commit two; git tag v1; git checkout -qb dev; commit three; git checkout -q main; commit four
      git init -q --bare -b master ../bare.git; git push -q ../bare.git dev:work)");
  put("roster", fmt::format("name,source,branch\nhash,repo,{}\nshort,repo,{}\ntag,repo,v1\n"
                            "branch,repo,dev\nhead,file://{},\nbare,bare.git,\nlost,repo,abcdef\n",
                            first, first.substr(0, 7), scratch.path("repo")));
  take_in("roster");
  for (const auto& [name, text] : {std::pair("hash", "one"),
                                   {"short", "one"},
                                   {"tag", "two"},
                                   {"branch", "three"},
                                   {"head", "four"},
                                   {"bare", "three"}})
    EXPECT_EQ(copy_of(name), std::string("Makefile=") + text) << name;
  EXPECT_EQ(source("short").commit, first);
  EXPECT_THAT(copy_of("lost"), HasSubstr("no branch, tag or commit 'abcdef'"));
}

TEST_F(Intake, AnotherUsersRepositoryIsClonedAndNothingOfItsIsRun) {
  configure(R"({"deadline": "2099-01-01"})");
  run(R"sh(mkdir -p class/ada; cd class/ada; echo '* filter=f' > .gitattributes; commit one
      printf '#!/bin/sh\ntouch "%s/ran"\n' "$OLDPWD" > .git/hooks/post-checkout; chmod +x .git/hooks/*
      for key in core.fsmonitor uploadpack.packObjectsHook filter.f.clean filter.f.smudge; do
        git config $key .git/hooks/post-checkout
      done
      echo unsaved > Makefile; [[ $UID != 0 ]] || chown -R nobody .)sh");
  EXPECT_THAT(take_in(), HasSubstr("changes that are in no commit"));
  EXPECT_THAT(copy_of("ada"), HasSubstr("Makefile=one"));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("ran")));
}

TEST_F(Intake, AnAbsentSubmoduleIsNamedAsTheCause) {
  run(R"(mkdir lib repo; (cd lib; commit lib); cd repo; git init -q
      git -c protocol.file.allow=always submodule -q add ../lib; commit 'engines.so: lib/Makefile')");
  put("roster", "name,source,branch\nada,repo,HEAD\n");
  take_in("roster");
  EXPECT_THAT(build("ada").message, HasSubstr("Submodules are not cloned, so it lacks 'lib'"));
}

TEST_F(Intake, FilesThatOnlyTheirOwnerCanReadStillBuild) {
  put("class/ada/inner/Makefile", "engines.so:; cp data/a $@");
  put("class/ada/inner/data/a", "");
  run("chmod -R go= class; chmod a-w class/ada/inner");
  take_in();
  EXPECT_EQ(build("ada").kind, "project");
  run("chmod -R u+w class");
}

TEST_F(Intake, OneLineMakesCodeForOldTbbBuild) {
  put("class/ada/Makefile", "bin/execute_puzzle:; g++ -std=c++11 a.cpp -o $@ -ltbb && $@");
  put("class/ada/a.cpp", R"(#include <tbb/atomic.h>
      #include <tbb/task_scheduler_init.h>
      #include <vector>
      int main() {
        tbb::task_scheduler_init threads(2);
        std::vector<tbb::atomic<unsigned>> counts(2), copy;
        const std::vector<int> items(1000, 1);
        tbb::parallel_do(items.begin(), items.end(), [&](int item) { counts[item]++; });
        copy = counts;
        return copy[0].compare_and_swap(5, 0) != 0 || copy[0] != 5 || (copy[1] -= 1) != 999;
      })");
  take_in();
  EXPECT_EQ(build("ada").verdict, "build_failed");
  configure(R"({"build": {"old_tbb": true}})");
  EXPECT_THAT(take_in(), HasSubstr("'ada' is built again"));
  const grade::BuildRecord record = build("ada");
  EXPECT_EQ(record.kind, "course") << record.log;
}

TEST_F(Intake, TheConfigAddsVariablesFlagsAndFiles) {
  configure(R"({"build": {"variables": {"WHO": "the class's"}, "flags": ["-DX=a b"],
                          "overlay": "ours"}, "environment": {"TERM_NAME": "spring"}})");
  put("ours/Makefile",
      "WHO = x\nengines.so:; @echo \"$(WHO) $$TERM_NAME\"; g++ -E -P src/a.cpp; cat lib/h; : > $@");
  put("ours/lib/h", "ours");
  put("ours/src/given", "");
  put("outside/h", "kept");
  put("class/whole/src/a.cpp", "X");
  put("class/whole/Makefile", "theirs");
  pack("class/part.zip", {{"cw/src/a.cpp", "X"}});
  run("ln -s \"$PWD/outside\" class/whole/lib");
  take_in();
  for (const char* name : {"whole", "part"})
    EXPECT_EQ(build(name).log, "the class's spring\na b\nours") << name;
  EXPECT_EQ(scratch.read("outside/h"), "kept");

  configure("{}");
  EXPECT_THAT(take_in(), HasSubstr("other help than the config's, until --regrade: 'part'"));
}

}  // namespace
}  // namespace puzzler::test
