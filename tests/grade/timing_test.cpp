// `puzzler grade`: the clock, and what a ladder makes of a machine or an engine that misbehaves.
#include <unistd.h>

#include <csignal>

#include "base/process.hpp"
#include "base/text.hpp"
#include "grade/machine/freezer.hpp"
#include "grade/machine/processes.hpp"
#include "grade/timing/arrays.hpp"
#include "tests/support/marking.hpp"

namespace puzzler::test {
namespace {

using namespace grade;

TEST(Arrays, CarryEveryPuzzlesInputAndOutput) {
  for (const PuzzleEntry* puzzle : all_puzzles()) {
    const Document input = generate_input(*puzzle, std::max(9U, puzzle->min_scale), 1);
    Document sent = input;
    sent.body = puzzle->input.make();
    make_room(sent, extents_of(input), unlimited);
    copy_into(getpid(), extents_of(sent), input);
    EXPECT_EQ(encode(sent), encode(input)) << puzzle->name;

    const Document output = output_for(input, puzzle->reference(input.body));
    Document received = output_for(input, puzzle->output.make());
    make_room(received, extents_of(output), unlimited);
    copy_out_of(getpid(), extents_of(output), received);
    EXPECT_EQ(encode(received), encode(output)) << puzzle->name;
  }
}

TEST(Arrays, ListsThatDoNotHoldTogetherAreRefused) {
  const Document sound = generate_input(find_puzzle("hold_time"), 9, 1);
  std::vector<grade::Extent> extents = extents_of(sound);
  --extents.back().count;
  Document copy = sound;
  make_room(copy, extents, unlimited);
  EXPECT_THAT(refusal(ErrorKind::input, [&] { copy_out_of(getpid(), extents, copy); }),
              HasSubstr("do not fit its items"));
  extents.pop_back();
  EXPECT_THAT(refusal(ErrorKind::input, [&] { make_room(copy, extents, unlimited); }),
              HasSubstr("arrays in place of"));
}

TEST(Freezer, StopsLaterChildrenTooAndNoticesOneThatIsWoken) {
  Process shell({{"sh", "-c", "echo; read -r _; while :; do :; done & echo; wait"}});
  const auto await_lines = [&](std::size_t count) {
    shell.run_until(now_seconds() + 60, [&] { return shell.output.size() == count; });
  };
  await_lines(1);
  Freezer freezer(shell.id());
  shell.send("\n", false);
  await_lines(2);
  const pid_t child = family_of(shell.id()).at(1);
  ASSERT_TRUE(freezer.freeze(now_seconds() + 60));
  EXPECT_THAT(read_bytes(fmt::format("/proc/{}/status", child)), HasSubstr("T (stopped)"));
  EXPECT_TRUE(freezer.has_held());
  kill(child, SIGCONT);
  EXPECT_FALSE(freezer.has_held());
}

using Clock = Marking;

TEST_F(Clock, ASolveDuringWhichTheGraderIsPausedIsTimedAgain) {
  configure(R"({"budget_seconds": 30})");
  enrol("waiting");
  scratch.write("script", "set -m; " + grade + R"sh(2> log &
      work=out/private/cells/waiting/work
      until [[ -e $work/waiting ]]; do sleep 0.01; kill -0 $! || exit; done
      kill -TSTP $!; sleep 1.5; touch $work/go; kill -CONT $!
      while [[ -n $(jobs -s) ]]; do sleep 0.01; done; wait -f $!; cat log)sh");
  ASSERT_TRUE(succeeds(here("bash script"), {"paused, so that size is timed again"}));
  EXPECT_TRUE(judged("waiting", "correct"));
  EXPECT_EQ(job("waiting")["score"], 4);
  EXPECT_LT(job("waiting")["seconds"], 1.5);
}

TEST_F(Clock, ABusyMachineIsWaitedForOrElseNamed) {
  configure(R"({"budget_seconds": 30, "limits": {"inputs": 2}})");
  enrol("slow");
  // In place of /proc/stat, a file in which every core is idle, or busy for as long as we like.
  scratch.write("script", "grade() { " + grade + R"sh(--no-sandbox "$@" 2> log; }
      show() { for ((core = 0; core < 1024; ++core)); do echo "cpu$core $1 0 0 0 0 0 0 0"; done; }
      busy_until() {
        while kill -0 $! 2> /dev/null && ! grep -qs "$1" log; do
          show $((ticks += 1000)) > next; cat next 1<> stat; sleep 0.02
        done
        wait $!
      }
      ticks=100000; show $ticks > stat; mount --bind stat /proc/stat || exit
      grade & busy_until "never"; grep -o "stayed busy" log; cp out/results.json busy
      sed -i 's/"patience_seconds":0/"patience_seconds":30/' config; : > log
      grade --regrade slow & busy_until "waiting up to")sh");
  ASSERT_TRUE(succeeds(here("unshare --map-root-user --mount bash script"),
                       {"--regrade them once it is quiet: 'slow'", "stayed busy\n"}));
  EXPECT_EQ(json_at(scratch.read("busy"), "/submissions/0/jobs/0/disturbance"), "busy");
  EXPECT_EQ(job("slow")["disturbance"], "");
  EXPECT_GE(job("slow")["climbs"], 2);
}

TEST_F(Clock, EachPartAndEachClimbHasInputsOfItsOwn) {
  configure(R"({"budget_seconds": 30, "timing": {"climbs": 2, "clock": "pipes"}, "parts": {
      "second": {"puzzle": "random_projection", "engine": "random_projection.second", "timed": false}}})");
  enrol("plain course-naming-its-device");
  ASSERT_TRUE(succeeds(here(grade)));
  EXPECT_TRUE(judged("plain", "correct"));
  EXPECT_EQ(job("plain")["climbs"], 2);
  EXPECT_GT(job("plain")["mark_uncertainty"].get<double>() +
                job("plain")["speed_uncertainty"].get<double>(),
            0);
  EXPECT_EQ(job("plain", 1)["mark"], 25) << "half of its outputs are right";
  EXPECT_TRUE(
      succeeds(here("md5sum out/private/answers/*/1-* | cut -c1-32 | sort -u | wc -l"), {"3\n"}));
  EXPECT_THAT(plain(job("course-naming-its-device", 1)["log"]),
              HasSubstr("arguments random_projection.second 0"));
  configure("{}");
  EXPECT_TRUE(refuses(here(grade + "--budget 30"), {"timing.clock was pipes"}));
}

TEST_F(Clock, RunningOutOfMemoryEndsALadderAndSharedPagesCountOnce) {
  configure(R"({"budget_seconds": 30, "limits": {"memory_mib": 256}})");
  enrol("hoarding-later outgrowing course-outgrowing sharing");
  ASSERT_TRUE(succeeds(here(grade)));
  for (const char* name : {"hoarding-later", "outgrowing", "course-outgrowing"}) {
    EXPECT_TRUE(judged(name, "correct", {"memory ran out"}));
    EXPECT_EQ(job(name)["ended_by"], "memory") << name;
    EXPECT_EQ(job(name)["score"], 2) << name;
  }
  EXPECT_TRUE(judged("sharing", "correct"));
  EXPECT_EQ(job("sharing")["score"], 4);
}

TEST_F(Clock, GuessingEarnsNothing) {
  configure(R"({"budget_seconds": 30, "limits": {"inputs": 12},
      "puzzles": {"random_projection": null, "hold_time": {"bands": [[0, 0], [12, 100]]}}})");
  enrol("guessing plain");
  std::filesystem::create_directories(scratch.path("out/private"));
  scratch.write("out/private/lock", "");
  scratch.write("out/private/secret", read_bytes("tests/stored/out/private/secret"));
  ASSERT_TRUE(succeeds(here(grade)));
  EXPECT_GT(job("guessing")["accepted"], 2);
  EXPECT_EQ(job("guessing")["mark"], 0);
  EXPECT_THAT(scratch.read("out/feedback/guessing.html"), HasSubstr("can be guessed"));
  EXPECT_EQ(job("plain")["mark"], 100);
}

}  // namespace
}  // namespace puzzler::test
