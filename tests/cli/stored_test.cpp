// Files that users keep, as the first release wrote them. See tests/stored/README.md.
#include "base/text.hpp"
#include "grade/machine/machine.hpp"
#include "grade/timing/job.hpp"
#include "tests/support/marking.hpp"

namespace puzzler::test {
namespace {

class Stored : public Marking {
 protected:
  Stored() {
    std::filesystem::copy("tests/stored", scratch.path(), std::filesystem::copy_options::recursive);
  }

  /// Its squeue says that the stored array has ended.
  const std::string resume =
      "mkdir bin; ln -s /bin/true bin/squeue; "
      "PATH=$PWD/bin:$PATH puzzler grade roster.csv --out out --config config.json";
};

TEST_F(Stored, ABenchmarkIsComparedWithAndItsFieldsLiveOn) {
  ASSERT_TRUE(succeeds(
      here("puzzler bench random_projection.{ref,opencl} --compare bench.json --json > new.json")));
  const Json old = read_json(scratch.path("bench.json"));
  const Json now = read_json(scratch.path("new.json"));
  ASSERT_EQ(now["results"].size(), 4);
  for (std::size_t row = 0; row < 4; ++row) {
    EXPECT_EQ(now["results"][row]["seed"], 7);
    EXPECT_EQ(now["results"][row]["comparison"]["solve_seconds"],
              old["results"][row]["solve_seconds"]);
  }
  const Json fields = old.flatten();
  for (const auto& field : fields.items())
    EXPECT_TRUE(now.contains(Json::json_pointer(field.key()))) << field.key();
}

TEST_F(Stored, AGradedClassGetsTheSameMarks) {
  const grade::Plan plan = grade::Plan::load(grade::Store(scratch.path("out")));
  EXPECT_THAT(plan.names, testing::ElementsAre("ada", "Lee, Zoë", "ben"));
  EXPECT_EQ(plan.config.limits.disk_mib, 32);

  ASSERT_TRUE(succeeds(here(resume)));
  EXPECT_EQ(scratch.read("out/results.csv"), scratch.read("results.csv"));
  EXPECT_EQ(results("ada")["source"], "/srv/course/class/plain");
  EXPECT_FALSE(std::filesystem::exists(scratch.path("out/private/slurm/array.json")));
  const std::string machine = grade::machine_name(job("ada")["device"], job("ada")["host"]);
  const auto reference =
      grade::load<grade::Baseline>(plan.store.baseline(machine, "random_projection.ref"));
  EXPECT_EQ(std::get<1>(reference.value().pace.times.at(3)), 333);
}

TEST_F(Stored, AClassOfVersion2GetsTheSameMarksAndKeepsItsEarlierOnes) {
  ASSERT_TRUE(
      succeeds(here("cd version_2 && puzzler grade roster.csv --out out --config config.json")));
  EXPECT_EQ(scratch.read("version_2/out/marks.csv"), scratch.read("version_2/marks.csv"));
}

TEST_F(Stored, ALateSubmissionGetsTheSameInputsAndAnswers) {
  enrol("plain");
  scratch.write("roster.csv", scratch.read("roster.csv") + "late,class/plain\ndi,class/plain\n");
  // So that it can go on with this machine's device.
  scratch.write("out/grading.json",
                replace_all(scratch.read("out/grading.json"), "pthread-haswell-AMD EPYC", ""));
  // On a busy machine, a patient grader would time the job again with other inputs.
  Json config = read_json(scratch.path("config.json"));
  config["timing"]["patience_seconds"] = 0;
  scratch.write("config.json", config.dump());
  ASSERT_TRUE(succeeds(here(resume)));
  EXPECT_TRUE(judged("late", "correct"));
  EXPECT_THAT(plain(job("late")["repeat"]), HasSubstr(" 333 --seed=103256625 "));
  EXPECT_EQ(shell(here("ls out/private/answers/random_projection | wc -l")).out, "5\n");
  EXPECT_TRUE(judged("di", "build_failed", {"set aside"}));
}

}  // namespace
}  // namespace puzzler::test
