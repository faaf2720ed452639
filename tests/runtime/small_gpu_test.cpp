// The programs on a small, unreliable GPU: tests/small_gpu, through the real OpenCL loader.
#include <thread>

#include "base/json.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

const std::string on_gpu = "POCL_DEVICES=pthread OPENCL_LAYERS=$LAYER ";

TEST(Layer, IsActive) {
  EXPECT_TRUE(succeeds(on_gpu + "puzzler devices",
                       {"GPU", "largest buffer    256.00 KiB", "address bits      32"}));
}

/// Fails each call in turn, until the run makes no more.
void fail_every_call(const std::string& arguments, int status) {
  int errors = 0;
  for (int call = 1;; ++call) {
    const Result result =
        shell(fmt::format("{} LAYER_FAIL_CALL={} LAYER_FAIL_STATUS={} run_puzzle {} 0 --seed 1 "
                          "--device gpu --json --plugin \"$EXAMPLES\"",
                          on_gpu, call, status, arguments));
    SCOPED_TRACE(fmt::format("call {}: {}", call, result.err));
    const bool injected = result.err.find("layer: failing this call") != std::string::npos;
    if (result.status == 0 || !injected) {
      ASSERT_EQ(json_at(result.out, "/verdict"), "correct");
    } else {
      ASSERT_EQ(result.status, 1);
      ASSERT_EQ(json_at(result.out, "/verdict"), "error");
      ASSERT_THAT(json_at(result.out, "/error/kind"), testing::StartsWith("device"));
      ASSERT_THAT(
          json_at(result.out, "/error/message"),
          testing::AnyOf(HasSubstr("failed with CL_"), HasSubstr("there is no OpenCL GPU")));
      ++errors;
    }
    if (!injected) break;
  }
  EXPECT_GT(errors, 30);
}

TEST(Layer, AnyFailedCallGivesAnErrorOrTheRightAnswer) {
  const std::array<std::pair<const char*, int>, 4> runs{{
      {"--cache-dir none random_projection.simple 20", -5},
      {"random_projection.opencl 50", -5},
      {"--debug random_projection.simple 20", -4},
      {"random_projection.stored_matrix 60", -4},
  }};
  std::vector<std::jthread> threads;
  threads.reserve(runs.size());
  for (const auto& [arguments, status] : runs)
    threads.emplace_back(fail_every_call, arguments, status);
}

TEST(Layer, AFailedCommandIsNoticedThoughEveryCallSucceeds) {
  for (const std::string flag : {"", " --debug"}) {
    EXPECT_TRUE(fails(on_gpu + "LAYER_FAULT=event run_puzzle random_projection.opencl 20" + flag,
                      {"CL_OUT_OF_RESOURCES (-5)", "last enqueue"}));
  }
}

TEST(Layer, LargeTransfersPassThroughThePinnedRing) {
  // Each makes one transfer of between 64 and 128 KiB, which is two pieces.
  for (const auto& [job, buffer] : {std::pair("rank.opencl -n 3000", "targets"),
                                    std::pair("random_projection.opencl -n 9001", "totals")}) {
    const Result result =
        shell(fmt::format("{} puzzler bench {} --seed 1 --device gpu --verify engine --repeats 1 "
                          "--breakdown --json --log-level 1",
                          on_gpu, job));
    ASSERT_EQ(result.err, "");
    const Json row = Json::parse(result.out)["results"][0];
    EXPECT_EQ(row["verdict"], "correct");
    std::map<std::string, int> counts;
    for (const Json& part : row["breakdown"]["parts"]) counts[part["name"]] = part["count"];
    EXPECT_EQ(counts[buffer], 2) << job;
  }
}

TEST(Layer, TheRuntimeRefusesBeforeTheDriverHasTo) {
  const Result result =
      shell(on_gpu + "run_puzzle random_projection.buffers_together 200 0 --plugin \"$MISTAKES\"");
  EXPECT_THAT(result.err, HasSubstr("free of its 4.00 MiB"));
  EXPECT_THAT(result.err, Not(HasSubstr("layer: a limit was broken")));
}

TEST(Layer, OptCountsStartUpUnlessBenchmarking) {
  EXPECT_TRUE(succeeds(on_gpu + "run_puzzle random_projection 1500 --threads 1 --verify none",
                       {"random_projection.tbb"}));
  EXPECT_TRUE(succeeds(
      on_gpu + "puzzler bench random_projection -n 1500 --threads 1 --repeats 1 --verify engine",
      {"(.opencl)"}));
}

TEST(Layer, OptTurnsToTheCpuOnlyIfNoDeviceWasAskedFor) {
  const std::string bench =
      on_gpu +
      "puzzler bench random_projection -n 1000 --threads 1 --repeats 1 --limits max_alloc=1K";
  EXPECT_TRUE(succeeds(bench + " 2>&1", {"using the CPU", "(.tbb)"}));
  EXPECT_TRUE(fails(bench + " --device gpu", {"can hold at most 1024 bytes"}));
}

TEST(Doctor, PassesAWorkingMachine) {
  EXPECT_TRUE(succeeds(on_gpu + "puzzler doctor", {"0:0  GPU", "ok: built and ran"}));
  EXPECT_TRUE(succeeds("OCL_ICD_VENDORS=pocl.icd puzzler doctor | grep -c ok:", {"3"}));
}

TEST(Doctor, ReportsADeviceThatHangsOrMiscomputes) {
  const Result hung = shell(on_gpu + "LAYER_FAULT=hang puzzler doctor --timeout 2");
  EXPECT_EQ(hung.status, 1);
  EXPECT_TRUE(contains_all(hung.out, {"FAILED: the time limit of 2 s", "test kernel"}));
  EXPECT_TRUE(contains_all(shell(on_gpu + "LAYER_FAULT=skip puzzler doctor").out,
                           {"FAILED: the test kernel gave"}));
}

TEST(Doctor, ExplainsAMissingPlatform) {
  const Scratch vendors;
  const Result result = shell("OCL_ICD_VENDORS=" + vendors[""] + " puzzler doctor");
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(contains_all(result.out, {"No OpenCL platform", "apt install pocl-opencl-icd"}));
}

TEST(Doctor, ADeviceThatIsTooOldIsNamedAndNeverChosen) {
  const std::string old = on_gpu + "LAYER_FAULT=old PUZZLER_DEVICE=auto ";
  EXPECT_THAT(shell(old + "puzzler doctor").out, HasSubstr("FAILED: it is too old"));
  EXPECT_TRUE(refuses(old + "run_puzzle julia.opencl 9", {"that has OpenCL C 1.2", "(too old)"}));
  EXPECT_TRUE(succeeds(old + "puzzler bench julia -n 900 --repeats 1 --verify sample", {"(.tbb)"}));
}

TEST(Doctor, GivesTheReasonThatADriverDoesNotLoad) {
  const Scratch vendors;
  vendors.write("gone.icd", "libgone.so.1\n");
  EXPECT_TRUE(contains_all(shell("OCL_ICD_VENDORS=" + vendors[""] + " puzzler doctor").out,
                           {"gone.icd names does not load", "libgone.so.1: cannot open"}));
  EXPECT_TRUE(refuses("POCL_CACHE_DIR=/dev/null/cache run_puzzle julia.opencl 9",
                      {"cannot write to POCL_CACHE_DIR"}));
  EXPECT_THAT(shell("OCL_ICD_VENDORS=" + vendors[""] + " run_puzzle julia.opencl 9").err,
              Not(HasSubstr("POCL_CACHE_DIR")));
}

TEST(Doctor, ExplainsAHiddenNvidiaDriver) {
  const Scratch folder;
  std::filesystem::copy(built("build/tests/small_gpu.so"), folder.path("libnvidia-opencl.so.1"));
  const std::string doctor = fmt::format(
      "LD_LIBRARY_PATH={0}:$LD_LIBRARY_PATH OCL_ICD_VENDORS={0} puzzler doctor", folder[""]);
  EXPECT_TRUE(
      contains_all(shell(doctor).out, {"no ICD file", "echo libnvidia-opencl.so.1 | sudo tee"}));
  folder.write("nvidia.icd", "libnvidia-opencl.so.1\n");
  EXPECT_TRUE(contains_all(shell(doctor).out, {"installed and registered", "nvidia-smi"}));
}

TEST(Doctor, NotesThatThereIsOnlyACpu) {
  if (shell("ldconfig -p | grep libnvidia-opencl").status == 0)
    GTEST_SKIP() << "NVIDIA's driver is here";
  EXPECT_TRUE(succeeds("OCL_ICD_VENDORS=pocl.icd puzzler doctor", {"only a CPU device"}));
}

}  // namespace
}  // namespace puzzler::test
