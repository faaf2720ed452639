// Kernel files and the program cache.
#include <set>

#include "runtime/device/runtime.hpp"
#include "runtime/device/selection.hpp"
#include "runtime/program/program_cache.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

namespace fs = std::filesystem;

std::uint32_t run_kernel(std::string_view source) {
  ocl::close_devices();
  Device device = open(source);
  const auto out = device.allocate<std::uint32_t>("out", 1);
  device.launch("k", 1, out);
  return out.download()[0];
}

std::string giving(std::string_view value) {
  return fmt::format("kernel void k(global uint* out) {{ out[0] = {}; }}", value);
}

std::vector<fs::path> files_in(const std::string& folder) {
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

TEST(KernelFile, WorksHoweverItWasSaved) {
  EXPECT_EQ(run_kernel("\xEF\xBB\xBF#define V \\\r\n 5\r\n" + giving("V") + " // café"), 5);
  EXPECT_EQ(run_kernel("// old line ends\r" + giving("6")), 6);
}

TEST(KernelFile, NamesUtf16) {
  EXPECT_THAT(refusal(ErrorKind::build, [] { run_kernel(std::string_view("\xFF\xFEk\0", 4)); }),
              HasSubstr("save it as UTF-8"));
}

TEST(KernelFile, AnErrorGivesItsFileAndLine) {
  EXPECT_TRUE(contains_all(
      refusal(ErrorKind::build, [] { run_kernel("\xEF\xBB\xBF\r\n\r\n" + giving("oops")); }),
      {"test.cl:3:", "oops", "CL_BUILD_PROGRAM_FAILURE"}));
}

TEST(KernelFile, IncludesItsNeighboursAndKeepsTheirLineNumbers) {
  const Scratch folder;
  folder.write("common.h", "#pragma once\r\nuint broken(void) { return first; }");
  folder.write("main.cl", "#include \"common.h\"\n\n" + giving("second"));
  EXPECT_TRUE(contains_all(refusal(ErrorKind::build,
                                   [&] {
                                     ocl::open_device(ocl::select_hardware(settings()).front(),
                                                      ocl::find_kernel_source("main.cl", settings(),
                                                                              folder.path()));
                                   }),
                           {"/common.h:2:", "/main.cl:3:"}));
}

TEST(KernelFile, MeansWhatACompilerSays) {
  const Scratch folder;
  fs::create_directory(folder.path("sub"));
  folder.write("sub/once.h", "#pragma once\n#include \"near.h\"\nuint one(void) { return NEAR; }");
  folder.write("sub/near.h", "#define NEAR 1");
  folder.write("broken.h", "nonsense");
  Settings chosen = default_settings();
  chosen.kernel_folder = folder.path();
  const Using scope(chosen);
  const std::string twice = "#include \"sub/once.h\"\n#include \"sub/once.h\"\n";
  EXPECT_EQ(run_kernel(twice + "/*\n#include \"broken.h\"\n*/\n" + giving("one()")), 1);
  for (const std::uint32_t value : {2, 3}) {
    folder.write("sub/near.h", fmt::format("#define NEAR {}", value));
    EXPECT_EQ(run_kernel(twice + giving("one()")), value);
    EXPECT_EQ(run_kernel("#define FILE \"sub/once.h\"\n#include FILE\n" + giving("one()")), value);
  }
  EXPECT_EQ(run_kernel("kernel void k(LaunchRange range, global uint* out) {\n#if "
                       "0\nget_global_id(0);\n#endif\nout[0] = 4; }"),
            4);
}

TEST(KernelFile, NeedsNoClangButThenWarnsOfWhatItCannotTell) {
  const Scratch folder;
  folder.write("simple.cl", read_bytes("examples/simple.cl") +
                                "size_t unused(void) { return get_global_id(0); }");
  const std::string run = built("bin/run_puzzle") +
                          " random_projection.simple 300 --limits launch_items=64 --plugin "
                          "\"$EXAMPLES\" --kernel-dir " +
                          folder[""] + " 2>&1";
  EXPECT_THAT(shell(run).out, testing::AllOf(HasSubstr("correct"), Not(HasSubstr("warning"))));
  // PoCL needs the linker.
  EXPECT_TRUE(succeeds(fmt::format("ln -s $(which ld) {0}; PATH={0} {1}", folder[""], run),
                       {"With Clang installed", "correct"}));
}

TEST(KernelFile, TellsWhichKernelsSkipABarrierOutsideTheirRange) {
  const ocl::KernelSource source = ocl::make_kernel_source({"a (é).cl", R"(
    #define K(name) kernel void name(LaunchRange r, global int* out, int flag)
    #define WAIT barrier(CLK_LOCAL_MEM_FENCE)
    void wait(void) { WAIT; }
    K(helper) { const bool live = in_range(r); if (!live || flag) return; wait(); }
    K(second) { WAIT;
                if (in_range(r)) { *out = 1; WAIT; } }
    K(guarded) { if (in_range(r)) *out = 1; wait(); if (!in_range(r)) return; *out = 2; }
    K(looped) { for (int i = 0; i < flag; ++i) { WAIT; if (in_range(r)) out[i] = 1; } }
    K(dead) { if (!in_range(r)) return; if (0) WAIT; })"},
                                                           settings());
  ASSERT_TRUE(ocl::may_skip_barriers(source));
  ocl::SkippedBarriers found = ocl::find_skipped_barriers(source, ocl::SourceTree(source), "");
  EXPECT_EQ(found.size(), 2);
  EXPECT_TRUE(contains_all(found["helper"], {"a (é).cl:5: K(helper)", ".cl:4: void wait"}));
  EXPECT_THAT(found["second"], testing::AllOf(HasSubstr(".cl:7:"), Not(HasSubstr(".cl:6:"))));
}

TEST(KernelFile, NamesAKernelThatHasABuiltInsName) {
  Settings chosen = default_settings();
  chosen.device = "cpu";
  const Using scope(chosen);
  EXPECT_THAT(
      refusal(ErrorKind::launch, [] { open("kernel void step(int a) {}").launch("step", 1, 1); }),
      HasSubstr("the name of a built-in function"));
}

TEST(KernelFile, TakesCompilerOptions) {
  for (const std::uint32_t value : {3, 4}) {
    ocl::KernelSource source = ocl::make_kernel_source({"test.cl", giving("V")}, settings());
    source.options = fmt::format("-D V={}", value);
    Device device = ocl::open_device(ocl::select_hardware(settings()).front(), source);
    const auto out = device.allocate<std::uint32_t>("out", 1);
    device.launch("k", 1, out);
    EXPECT_EQ(out.download()[0], value);
  }
}

TEST(KernelFile, ObscureBuildErrorsComeWithAdvice) {
  EXPECT_THAT(refusal(ErrorKind::build, [] { run_kernel("int in_range(int a) { return a; }"); }),
              HasSubstr("puzzler itself defines"));
  EXPECT_THAT(refusal(ErrorKind::build, [] { run_kernel("#error Parsing error near '}'"); }),
              HasSubstr("a kernel without parameters"));
}

TEST(KernelFile, AFolderIsPreferredToTheEmbeddedOne) {
  const Scratch folder;
  EXPECT_TRUE(succeeds("run_puzzle random_projection.opencl 5 --kernel-dir " + folder[""]));
  folder.write("random_projection.cl", "\nnonsense");
  for (const std::string variable : {"PUZZLER_KERNEL_DIR=", "HPCE_CL_SRC_DIR="}) {
    EXPECT_TRUE(refuses(variable + folder[""] + " run_puzzle random_projection.opencl 5",
                        {"/random_projection.cl:2:"}));
  }
}

TEST(KernelFile, MissingAndOversizedFilesAreNamed) {
  const Scratch folder;
  EXPECT_TRUE(
      contains_all(refusal(ErrorKind::build,
                           [&] { ocl::find_kernel_source("no.cl", settings(), folder.path()); }),
                   {"'no.cl'", folder.path()}));
  folder.write("huge.cl", "");
  fs::resize_file(folder.path("huge.cl"), 17 << 20);
  EXPECT_THAT(refusal(ErrorKind::io,
                      [&] { ocl::find_kernel_source("huge.cl", settings(), folder.path()); }),
              HasSubstr("limit of 16.00 MiB"));
}

class Cache : public testing::Test {
 protected:
  static std::string log_of_running(std::string_view value, std::uint32_t expected) {
    return log_of([&] { EXPECT_EQ(run_kernel(giving(value)), expected); });
  }

  const Scratch folder;
  const Using scope{{.device = default_settings().device,
                     .kernel_folder = folder.path(),
                     .cache_folder = folder.path()}};
};

TEST_F(Cache, ServesOnlyTheSameSourceAndKeepsItsSignature) {
  EXPECT_THAT(log_of_running("1", 1), HasSubstr("from source"));
  EXPECT_THAT(log_of_running("2", 2), HasSubstr("from source"));
  EXPECT_THAT(log_of_running("1", 1), HasSubstr("from the program cache"));
  EXPECT_THAT(refusal(ErrorKind::launch, [] { open(giving("1")).launch("k", 1); }),
              HasSubstr("(global uint* out)"));
}

TEST_F(Cache, KeepsTheCompilersWarnings) {
  for (const char* how : {"from source", "from the program cache"})
    EXPECT_TRUE(contains_all(log_of_running("1; out == 0", 1), {how, ", 2, warning: test.cl:1:"}));
}

TEST_F(Cache, IsKeyedByOptionsDeviceAndDriver) {
  ocl::Hardware hardware{};
  const auto key = [&](std::string_view options) {
    return ocl::cache_path("", hardware, "source", options);
  };
  std::set<fs::path> keys{key(""), key("-D X")};
  for (std::string* part : {&hardware.info.name, &hardware.driver, &hardware.platform}) {
    *part = "other";
    keys.insert(key(""));
  }
  EXPECT_EQ(keys.size(), 5);
}

TEST_F(Cache, RebuildsADamagedEntry) {
  log_of_running("1", 1);
  const std::string name = files_in(folder.path()).at(0).filename();
  const std::string good = folder.read(name);
  std::string flipped = good;
  flipped[good.size() / 2] ^= 1;
  for (const std::string& damaged : {flipped, good.substr(0, good.size() / 2), std::string()}) {
    folder.write(name, damaged);
    EXPECT_THAT(log_of_running("1", 1), HasSubstr("from source"));
  }
  EXPECT_THAT(log_of_running("1", 1), HasSubstr("from the program cache"));
}

TEST_F(Cache, NoticesAChangeInAnIncludedFile) {
  for (const char* pattern : {"# include \"{}\"\n{}", "#include <{}>\n{}"}) {
    for (const std::uint32_t value : {7, 8}) {
      folder.write("value.h", fmt::format("#define V {}", value));
      EXPECT_EQ(run_kernel(fmt::format(fmt::runtime(pattern), folder.path("value.h"), giving("V"))),
                value);
    }
  }
}

TEST_F(Cache, IsHarmlessWhenUnwritable) {
  folder.write("file", "");
  EXPECT_TRUE(succeeds("run_puzzle random_projection.opencl 20 --cache-dir " + folder["file/cache"],
                       {"correct"}));
}

TEST_F(Cache, IsSafeWithEightColdProcesses) {
  const std::string run = "run_puzzle random_projection.direct 20 3 --cache-dir " + folder[""];
  EXPECT_TRUE(
      succeeds(fmt::format("for i in 1 2 3 4 5 6 7 8; do {} & jobs+=($!); done; "
                           "for job in ${{jobs[@]}}; do wait $job || exit; done",
                           run)));
  EXPECT_EQ(files_in(folder.path()).size(), 1);
  EXPECT_TRUE(succeeds(run + " 2>&1", {"from the program cache", "correct"}));
}

}  // namespace
}  // namespace puzzler::test
