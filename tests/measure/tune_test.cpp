// `puzzler tune`, --define and saved winners. The engines are in tests/plugin/tunable.cpp.
#include <csignal>

#include "base/text.hpp"
#include "host/machine.hpp"
#include "tests/support/marking.hpp"

namespace puzzler::test {
namespace {

/// The scratch folder is a project, with a copy of the plugin.
class Tune : public Marking {
 protected:
  Tune() { std::filesystem::copy(built("build/tests/plugin.so"), scratch.path("p.so")); }

  [[nodiscard]] std::string tune(const std::string& engine_and_flags) const {
    return here("puzzler tune -n 6 --plugin p.so --cache-dir cache random_projection." +
                engine_and_flags);
  }
  [[nodiscard]] std::string run(const std::string& engine_and_flags) const {
    return here("run_puzzle --plugin p.so random_projection." + engine_and_flags + " 6");
  }
  static Json report_of(const std::string& command) {
    const Result result = shell(command + " --json");
    EXPECT_EQ(result.status, 0) << result.err;
    return Json::parse(result.out);
  }
  static Json row(const Json& report, const std::string& name, const Json& value) {
    for (const Json& tried : report["tried"]) {
      if (tried["values"][name] == value) return tried;
    }
    throw std::out_of_range(to_text(value) + " was not tried");
  }
  /// examples/simple.cl, which is right only if START is 0.
  void write_kernel(const std::string& path, const std::string& top) const {
    scratch.write(
        path, top + replace_all(read_bytes("examples/simple.cl"), "total = 0", "total = START"));
  }
  [[nodiscard]] bool has_winners() const { return std::filesystem::exists(scratch.path(winners)); }

  const std::string winners = "puzzler-tuned.json";
};

TEST_F(Tune, AFailureCostsOnlyItself) {
  const Json report =
      report_of(tune("moody --timeout 2 --vary MOOD=crashing,wrong,hanging,throwing,slow,steady"));
  EXPECT_EQ(report["best"], Json({{"MOOD", "steady"}}));
  EXPECT_EQ(report["exhaustive"], true);
  EXPECT_EQ(report["verified_by"], "reference");
  EXPECT_EQ(row(report, "MOOD", "crashing")["error"]["kind"], "crash");
  EXPECT_EQ(row(report, "MOOD", "wrong")["verdict"], "wrong");
  EXPECT_EQ(row(report, "MOOD", "wrong")["seconds"], nullptr);
  EXPECT_EQ(row(report, "MOOD", "hanging")["verdict"], "timeout");
  EXPECT_THAT(plain(row(report, "MOOD", "throwing")["error"]), HasSubstr("my own exception"));
  EXPECT_EQ(row(report, "MOOD", "slow")["dropped"], true);
  EXPECT_EQ(row(report, "MOOD", "steady")["dropped"], false);
}

TEST_F(Tune, NeitherLuckNorOneSizePicksTheWinner) {
  const Json report = report_of(tune("moody --vary MOOD=lucky,fickle,even,steady"));
  EXPECT_EQ(report["best"]["MOOD"], "steady");
  EXPECT_GE(row(report, "MOOD", "lucky")["final_seconds"], 0.2);
  EXPECT_EQ(row(report, "MOOD", "fickle")["verdict"], "wrong");
  EXPECT_THAT(plain(row(report, "MOOD", "even")["error"]["message"]), HasSubstr("at n = 1: wrong"));
}

TEST_F(Tune, AVariantInheritsNoAnswerAndNoExcuse) {
  const Json report = report_of(tune("forgetful --vary WRITES=1,0"));
  EXPECT_THAT(plain(row(report, "WRITES", 0)["error"]["message"]), HasSubstr("answer at n = 6"));
  EXPECT_EQ(report_of(tune("needy --vary GROUP=1,2"))["best"]["GROUP"], 1);
}

TEST_F(Tune, DeclaredParametersAreVariedAndLaterRunsUseTheWinner) {
  EXPECT_TRUE(fails(run("seven"), {"wrong answer"}));
  EXPECT_TRUE(succeeds(run("seven --define A=5 --define B=2"), {"correct"}));
  EXPECT_TRUE(succeeds(tune("seven --no-save"),
                       {"Tried 6 of 6 variants, and 5 failed", "--define A=3 --define B=4"}));
  EXPECT_FALSE(has_winners());

  EXPECT_TRUE(succeeds(tune("seven"), {"Best: A=3 B=4", "Saved for " + pocl_name("pthread")}));
  EXPECT_TRUE(succeeds(run("seven") + " 2>&1", {"tuned for this device: A=3 B=4", "correct"}));
  EXPECT_TRUE(fails(run("seven --define B=3"), {"wrong answer"}));
  EXPECT_TRUE(fails(replace_all(run("seven"), "=pthread", "=basic"),
                    {"is tuned for '" + pocl_name("pthread"), "but not for '" + pocl_name("basic"),
                     "wrong answer"}));

  // Another device's winner is added to the first's.
  EXPECT_TRUE(succeeds(replace_all(tune("seven --vary A --define B=5"), "=pthread", "=basic")));
  const Json saved = read_json(scratch.path(winners), "puzzler.tuned", 1)["winners"];
  EXPECT_EQ(saved.at(0)["values"], Json({{"A", 3}, {"B", 4}}));
  EXPECT_EQ(saved.at(1)["values"], Json({{"A", 2}, {"B", 5}}));
}

TEST_F(Tune, EveryCommandThatRunsAnEngineTakesDefine) {
  for (const std::string command :
       {"puzzler bench -n 6 ENGINE", "puzzler check --max-size 2 --seeds 1 ENGINE",
        "create_puzzle_input random_projection 6 >in; execute_puzzle ref <in >ref; "
        "execute_puzzle ENGINE <in >out && compare_puzzle_output in ref out"}) {
    const std::string engine = "random_projection.seven --plugin p.so --define A=";
    EXPECT_TRUE(succeeds(here(replace_all(command, "ENGINE", engine + "6"))));
    EXPECT_EQ(shell(here(replace_all(command, "ENGINE", engine + "5"))).status, 1) << command;
  }
  EXPECT_THAT(json_at(shell(run("seven --define A=5 --json")).out, "/repeat"), HasSubstr("A=5"));
  EXPECT_THAT(shell(run("moody --define MODE=1")).err, HasSubstr("MODE made no difference"));
  EXPECT_THAT(shell(run("moody --define MOOD=1")).err, Not(HasSubstr("no difference")));
}

TEST_F(Tune, ItStopsAtItsBudgetOrAtCtrlCAndResumes) {
  const std::string wide =
      "wide --no-save --vary X=$(seq -s, 10) --vary Y=$(seq -s, 10) "
      "--vary Z=$(seq -s, 10) --budget ";
  const Result stopped = shell(
      replace_all(tune(wide + "100 2>log"), "puzzler tune", "touch log; set -m; puzzler tune") +
      " & until grep -q 'best so far' log; do sleep 0.05; done; kill -INT $!; wait $!; exit $?");
  EXPECT_EQ(stopped.status, 128 + SIGINT);
  EXPECT_TRUE(contains_all(scratch.read("log"), {"[1/1000, ", "the same command goes on"}));

  const Json first = report_of(tune(wide + "0.2"));
  const Json second = report_of(tune(wide + "0.2"));
  EXPECT_EQ(first["exhaustive"], false);
  EXPECT_GE(first["resumed"], 1);
  EXPECT_EQ(second["resumed"], first["tried"].size());
  EXPECT_GT(second["tried"].size(), first["tried"].size());
  EXPECT_EQ(report_of(tune(wide + "0.01 --fresh"))["resumed"], 0);
}

TEST_F(Tune, AKernelGetsItsMacrosAndTheGraderUsesTheWinner) {
  enrol("honest");
  write_kernel("class/honest/simple.cl", "#ifndef START\n#define START 1\n#endif\n");
  std::filesystem::copy(scratch.path("class/honest"), scratch.path("class/untuned"));
  const Json report =
      report_of(here("cd class/honest; make -s; puzzler tune random_projection.mine -n 6 "
                     "--plugin engines.so --cache-dir ../../cache --vary START=1,oops,0"));
  EXPECT_EQ(report["best"]["START"], 0);
  EXPECT_EQ(row(report, "START", 1)["verdict"], "wrong");
  EXPECT_EQ(row(report, "START", "oops")["error"]["kind"], "build");

  ASSERT_TRUE(succeeds(here(grade)));
  EXPECT_TRUE(judged("honest", "correct"));
  EXPECT_TRUE(judged("untuned", "wrong"));
}

TEST_F(Tune, AKernelMayNotOverrideAParameter) {
  write_kernel("simple.cl", "#define START 0\n");
  EXPECT_TRUE(
      fails(here("run_puzzle random_projection.simple 6 --plugin \"$EXAMPLES\" --kernel-dir . "
                 "--define START=1"),
            {"simple.cl overrides the parameter START", "#ifndef START"}));
}

TEST_F(Tune, TheExampleIsRightWhenNothingDividesEvenly) {
  EXPECT_TRUE(
      succeeds("run_puzzle heat_world.tiled 37 --define STEPS=6 --define TILE_Y=4 --limits "
               "work_group=48 --plugin " +
                   shell_word(built("lib/examples/tiled/engines.so")),
               {"correct"}));
}

TEST_F(Tune, BadRequestsAreRefused) {
  for (const auto& [flags, words] : std::map<std::string, std::string>{
           {"moody", "declares no parameter to tune"},
           {"moody --vary MOOD", "needs the form NAME=V1,V2"},
           {"moody --vary 2X=1", "not that of a macro"},
           {"moody --vary X=1,,2", "gives X the value ''"},
           {"moody --vary 'X=a -w'", "without spaces"},
           {"moody --vary X=1 --vary X=2", "X twice"},
           {"moody --vary X=1 --define X=2", "both --vary and --define"},
           {"moody --vary X=$(seq -s, 1001)", "from 1 to 1000"},
           {"moody --vary={A,B,C,D,E}=$(seq -s, 1000)", "more variants than the limit"},
           {"moody --vary X=1 --verify none", "cannot be none"},
           {"moody --vary X=1 --budget 0", "--budget must be a positive"}}) {
    EXPECT_TRUE(refuses(tune(flags), {words}));
  }
  EXPECT_TRUE(fails(run("wide"), {"the parameter X has no value"}));
  EXPECT_TRUE(fails(run("seven --define A=big"), {"the parameter A", "'big'"}));
  EXPECT_TRUE(fails(tune("moody --vary MOOD=wrong,crashing"), {"none of the 2 variants"}));
  EXPECT_FALSE(has_winners());
}

TEST_F(Tune, StoredFilesLiveOnAndADamagedOneIsNamed) {
  const std::string stored =
      replace_all(read_bytes("tests/stored/" + winners), "Example CPU", cpu_name());
  for (const std::string& text : {stored, "\xEF\xBB\xBF" + replace_all(stored, "\n", "\r\n")}) {
    scratch.write(winners, text);
    EXPECT_TRUE(fails(run("moody"), {"MOOD=wrong, from", "wrong answer"}));
  }
  const Json now = report_of(tune("seven"));
  const Json fields = read_json("tests/stored/tuning.json", "puzzler.tuning", 1).flatten();
  for (const auto& field : fields.items())
    EXPECT_TRUE(now.contains(Json::json_pointer(field.key()))) << field.key();

  for (const auto& [text, words] : std::map<std::string, std::string>{
           {stored.substr(0, 40), "is not JSON"},
           {replace_all(stored, "\"version\": 1", "\"version\": 2"), "from a later puzzler"},
           {replace_all(stored, "\"device\"", "\"gpu\""), "must have an engine, a device"},
           {replace_all(stored, "wrong", "1 -w"), "without spaces"}}) {
    scratch.write(winners, text);
    EXPECT_TRUE(fails(run("moody"), {winners, words}));
    EXPECT_TRUE(refuses(tune("seven"), {winners, words}));
    EXPECT_EQ(scratch.read(winners), text);
  }
}

}  // namespace
}  // namespace puzzler::test
