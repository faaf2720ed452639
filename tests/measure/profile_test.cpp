// `puzzler profile`. No test depends on a time, except those that it makes up.
#include "base/text.hpp"
#include "measure/profile/advice.hpp"
#include "runtime/device/hardware.hpp"
#include "tests/support/debugged.hpp"

namespace puzzler::test {
namespace {

const std::string slow_program = "lib/examples/slow/slow ";

Debugged profiled(const std::string& arguments) {
  const Scratch scratch;
  const Result run = shell("puzzler profile --report " + scratch["report"] + " " + arguments);
  EXPECT_EQ(run.status, 0) << run.err;
  return {run, Json::parse(scratch.read("report"))};
}

/// Those kinds that come from counts, and so not from this machine's times.
std::vector<std::string> kernel_faults(const Json& report, const std::string& kernel) {
  std::vector<std::string> kinds;
  for (const Json& each : report["advice"]) {
    if (each["kernel"] == kernel && !each["gain"].is_null()) kinds.push_back(each["kind"]);
  }
  return kinds;
}

TEST(Profile, CountsWhatCanBeWorkedOutByHand) {
  const std::string file = "tests/kernels/counts.cl";
  const Debugged run = profiled("-- " + programs + "launch " + file);
  EXPECT_EQ(run.out, shell(programs + "launch " + file).out);
  EXPECT_EQ(run.report["uncounted"], Json::array());
  std::map<int, Json> lines;
  for (const Json& kernel : run.report["kernels"]) {
    for (const Json& line : kernel["lines"]) lines[line["line"]] = line;
  }

  const std::string text = read_bytes(file);
  double warps = 0;
  int number = 0;
  int compared = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    const std::vector<std::string_view> words = split(line, ' ');
    if (line.starts_with("// run ")) warps = std::stod(std::string(words[3])) / 32;
    if (!line.starts_with("// counts ")) continue;
    for (std::size_t i = 2; i < words.size(); i += 2, ++compared) {
      EXPECT_NEAR(lines[number + 1].value(words[i], -1.0) / warps,
                  std::stod(std::string(words[i + 1])), 1e-6)
          << words[i] << " on line " << number + 1;
    }
  }
  EXPECT_GT(compared, 35);
}

struct Example {
  std::string kind;
  std::string slow;
  std::string cured;
  std::string source;
};

class ProfileExample : public testing::TestWithParam<Example> {};

TEST_P(ProfileExample, NamesTheFaultAndNotItsCure) {
  if (std::ranges::any_of(ocl::find_hardware(), [](const auto& each) { return each.info.is_gpu; }))
    GTEST_SKIP()
        << "these sizes are too small for a GPU, where bench/advice.cpp tries the examples";
  const Example& example = GetParam();
  const Debugged slow = profiled("-- " + slow_program + example.kind + " slow 512");
  const Debugged cured = profiled("-- " + slow_program + example.kind + " cured 512");
  EXPECT_EQ(slow.out, cured.out);
  EXPECT_THAT(kernel_faults(slow.report, example.slow), testing::ElementsAre(example.kind));
  EXPECT_THAT(kernel_faults(cured.report, example.cured), testing::IsEmpty());
  EXPECT_TRUE(contains_all(slow.err, {"On a GPU with warps of 32 items", "fetched/used"}));
  for (const Json& each : slow.report["advice"]) {
    if (each["kind"] != example.kind || example.source.empty()) continue;
    const std::string text = read_bytes("examples/slow/slow.cl");
    EXPECT_THAT(split(text, '\n').at(each["line"].get<int>() - 1), HasSubstr(example.source));
  }
}

INSTANTIATE_TEST_SUITE_P(
    Profile, ProfileExample,
    testing::Values(Example{"strided_access", "by_columns", "by_rows", "out[y * n + x]"},
                    Example{"bank_conflict", "square_tile", "padded_tile", "tile[x * row"},
                    Example{"divergence", "mixed_warps", "sorted_warps", "if (way =="},
                    Example{"contended_atomics", "sum_by_items", "sum_by_groups", "atomic_add(out"},
                    Example{"too_few_items", "stir_all", "stir_all", ""}),
    [](const auto& test) { return test.param.kind; });

/// `count` commands of one kind, each queued `apart` after the last and beginning after `wait`.
RunProfile made_up(const std::string& kind, int count, double apart, double wait, double each) {
  layer::Journal journal{.start = 0, .end = count * apart};
  for (int i = 0; i < count; ++i)
    journal.spans.push_back(
        {kind, "it", 1000, i * apart, i * apart + wait, i * apart + wait + each});
  return profile_of(journal, settings());
}

std::vector<std::string_view> kinds_of(const RunProfile& profile) {
  std::vector<std::string_view> kinds;
  for (const Advice& each : advise(profile)) kinds.push_back(each.kind);
  return kinds;
}

TEST(Profile, NamesLaunchesTransfersAndTheHostOnlyWhenTheyCost) {
  using testing::ElementsAre;
  EXPECT_THAT(kinds_of(made_up("kernel", 1000, 10e-6, 6e-6, 2e-6)), ElementsAre("many_launches"));
  EXPECT_THAT(kinds_of(made_up("kernel", 1000, 1e-3, 6e-6, 0.99e-3)), ElementsAre());
  EXPECT_THAT(kinds_of(made_up("upload", 20, 1e-3, 6e-6, 0.99e-3)), ElementsAre("transfers"));
  EXPECT_THAT(kinds_of(made_up("copy", 20, 1e-3, 6e-6, 0.99e-3)), ElementsAre());
  EXPECT_THAT(kinds_of(made_up("kernel", 2, 1, 6e-6, 0.1)), ElementsAre("host"));
}

TEST(Profile, GivesEachMomentToOneCause) {
  const Timeline time = timeline_of({0,
                                     10,
                                     {{"set-up", "", 0, 0, 0, 1},
                                      {"counting", "", 0, 1, 1, 2},
                                      {"upload", "a", 8, 2, 2, 4},
                                      {"kernel", "k", 0, 2, 3, 6},
                                      {"kernel", "k", 0, 6, 6.001, 7}}});
  EXPECT_DOUBLE_EQ(time.set_up, 1);
  EXPECT_DOUBLE_EQ(time.transfers, 1);
  EXPECT_NEAR(time.kernels, 3.999, 1e-9);
  EXPECT_NEAR(time.gaps, 0.001, 1e-9);
  EXPECT_DOUBLE_EQ(time.host, 3);
}

TEST(Profile, InventsNoAdviceForAKernelAtItsLimit) {
  layer::Counts counts{};
  counts[layer::wasted_bytes] = 7168;
  const layer::Sample sample{"k", "", 1, 1e5, 256, 1024, {{{"k.cl", 3, ""}, counts}}};
  const auto taking = [&](double seconds) {
    RunProfile profile =
        profile_of({0, seconds, {{"kernel", "k", 0, 0, 0, seconds}}, {sample}}, settings());
    profile.device = "a GPU";
    profile.is_gpu = true;
    profile.ceilings = typical_gpu;
    return summarise(profile, advise(profile)).at(0);
  };
  const double least = 1e5 * 1024 * typical_gpu.device_byte;
  EXPECT_TRUE(contains_all(taking(8 * least), {"k.cl:3", "about 8.0 times faster"}));
  // A cache has hidden the waste.
  EXPECT_THAT(taking(1.1 * least), HasSubstr("near its limit"));
}

TEST(Profile, SaysHowAHostEngineUsesItsThreads) {
  const auto opening = [](std::vector<ThreadedRun> runs) {
    const RunProfile profile{.is_solve = true, .scaling = std::move(runs)};
    return summarise(profile, advise(profile)).at(0);
  };
  EXPECT_THAT(opening({{8, 1, 1}, {1, 1, 1}}), HasSubstr("only 1.0 of 8 cores busy"));
  EXPECT_THAT(opening({{8, 1, 8}, {1, 2, 1}}), HasSubstr("only 2.0 times as fast as 1"));
  EXPECT_THAT(opening({{8, 1, 8}, {1, 7, 1}}), HasSubstr("keeps 8.0 of 8 cores busy, so"));

  const Debugged run = profiled("julia.tbb 200 --threads 2");
  EXPECT_EQ(run.report["scaling"][0]["threads"], 2);
  EXPECT_THAT(run.out, HasSubstr("busy cores"));
}

TEST(Profile, ProfilesAnEngineAndDrawsItsRoofline) {
  const Scratch scratch;
  const Debugged run = profiled("julia.opencl 200 --plot " + scratch["roof.svg"]);
  EXPECT_EQ(run.report["format"], "puzzler.profile");
  EXPECT_LE(run.report["summary"].size(), 3);
  const Json& kernel = run.report["kernels"].at(0);
  EXPECT_GT(kernel["operations"], 200 * 100);
  EXPECT_GT(run.report["device"]["bytes_per_second"], 0);
  EXPECT_TRUE(contains_all(run.out, {"julia.cl:", "The ceilings of"}));
  EXPECT_THAT(run.out, Not(HasSubstr("prelude")));
  EXPECT_TRUE(contains_all(scratch.read("roof.svg"), {kernel["name"], "memory, ", "arithmetic, "}));

  const Json stored = read_json("tests/stored/profile.json", "puzzler.profile", 1);
  for (const auto& [key, value] : stored.items()) EXPECT_TRUE(run.report.contains(key)) << key;
  for (const auto& [key, value] : stored["kernels"][0].items())
    EXPECT_TRUE(kernel.contains(key)) << key;
}

TEST(Profile, SaysWhyThereIsNone) {
  EXPECT_TRUE(refuses("puzzler profile julia.opencl", {"an engine and a size"}));
  EXPECT_TRUE(refuses("puzzler profile julia.opencl 9 --plot x.png", {"ends in .svg"}));
  EXPECT_TRUE(refuses("puzzler profile -- true", {"made no OpenCL call"}));
  EXPECT_TRUE(refuses("puzzler profile -- sh -c 'kill -SEGV $$'", {"no profile", "signal 11"}));
  EXPECT_TRUE(refuses("puzzler profile --timeout 0.1 -- sleep 60", {"no profile"}));
}

}  // namespace
}  // namespace puzzler::test
