// --sanitize on programs that know nothing of puzzler, where the host's part matters.
#include "base/text.hpp"
#include "tests/support/debugged.hpp"

namespace puzzler::test {
namespace {

testing::AssertionResult finds_only(const Debugged& run, const std::string& kind,
                                    const std::string& words) {
  const Json& findings = run.report["findings"];
  if (run.status == 1 && findings.size() == 1 && findings[0]["kind"] == kind)
    return contains_all(plain(findings[0]["message"]), {words});
  return testing::AssertionFailure() << "status " << run.status << "\n" << run.err;
}

/// Clean, and with `words` in the reason why something was not checked.
testing::AssertionResult leaves_unchecked(const Debugged& run,
                                          std::initializer_list<std::string> words) {
  if (!is_clean(run)) return is_clean(run);
  return contains_all(run.report["unchecked"].dump(), words);
}

struct HostFault {
  std::string name;
  std::string kind;
  std::string words;
};

using SanitizeHostFault = testing::TestWithParam<HostFault>;

TEST_P(SanitizeHostFault, IsNamedAndItsTwinPasses) {
  const auto& [name, kind, words] = GetParam();
  const std::string command = programs + "sanitized " + name;
  EXPECT_TRUE(is_wholly_clean(debug(command + " right", "--sanitize")));
  EXPECT_TRUE(finds_only(debug(command + " wrong", "--sanitize"), kind, words));
}

INSTANTIATE_TEST_SUITE_P(Sanitize, SanitizeHostFault,
                         testing::ValuesIn(std::vector<HostFault>{
                             {"launches", "uninitialised", "read values[15]"},
                             {"writes", "uninitialised", "read values[5]"},
                             {"fills", "uninitialised", "read values[15]"},
                             {"copies", "uninitialised", "read values[15]"},
                             {"maps", "uninitialised", "read values[15]"},
                             {"rectangles", "uninitialised", "read values[15]"},
                             {"written_parts", "uninitialised", "read values[0]"},
                             {"short_parts", "out_of_bounds", "values[15], past the end"},
                             {"offsets", "out_of_bounds", "work-item 1024 of kernel 'count'"},
                             {"held_up", "out_of_bounds", "values[15], past the end"},
                             {"linked", "out_of_bounds",
                              "in[17], past the end of buffer 'in' (17 uint"},
                         }),
                         [](const auto& info) { return info.param.name; });

TEST(SanitizePrograms, CorrectOnesDoNotNotice) {
  for (const char* name :
       {"sub_buffers", "maps", "host_pointers", "images", "buffer_images", "padded_structs",
        "user_events", "callbacks", "out_of_order", "threads", "binaries", "opened_loader"}) {
    const Debugged run = debug(programs + "correct " + name, "--sanitize");
    EXPECT_TRUE(is_wholly_clean(run)) << name;
    EXPECT_EQ(run.out, "passed\n") << name;
  }
}

TEST(SanitizePrograms, AStrayAccessIsNotPerformed) {
  EXPECT_TRUE(finds_only(debug(programs + "mistakes far_away wrong", "--sanitize"), "out_of_bounds",
                         "kernel 'poke' wrote out["));
}

TEST(SanitizePrograms, PyOpenCLIsChecked) {
  const std::string script = "/usr/bin/python3 tests/programs/squares.py";
  const Debugged run = debug(script, "--sanitize");
  EXPECT_TRUE(is_wholly_clean(run));
  EXPECT_EQ(run.out, "328350\n");
  EXPECT_TRUE(finds_only(debug(script + " wrong", "--sanitize"), "out_of_bounds",
                         "work-item 100 of kernel 'square' wrote squares[100]"));
}

TEST(SanitizeBinaries, AreCheckedInALaterRunIfTheirSourceWasSeen) {
  const Scratch folder;
  const std::string command =
      fmt::format("env BINARY={} {}sanitized saved ", folder["b"], programs);
  const std::string cached = "--sanitize --cache-dir " + folder["cache"];
  EXPECT_TRUE(is_wholly_clean(debug(command + "right", cached)));
  EXPECT_TRUE(finds_only(debug(command + "wrong", cached), "out_of_bounds", "read v[15]"));
  EXPECT_TRUE(leaves_unchecked(debug(command + "right", "--sanitize --cache-dir none"),
                               {"the inside of kernel 'twice'", "came from a binary"}));
}

class SanitizeOwnKernel : public testing::Test {
 protected:
  Debugged run(const std::string& flags = "", const std::string& options = "-I.") {
    return debug(fmt::format("env -C {} $PWD/{}launch k.cl {}", folder[""], programs, options),
                 "--sanitize " + flags);
  }

  const Scratch folder;
};

TEST_F(SanitizeOwnKernel, TheCacheIsUsedUntilAHeaderChangesOrItIsDamaged) {
  folder.write("step.h", "#define STEP 0\n");
  folder.write("k.cl", R"(#include "step.h"
// run k 4 4 z4
kernel void k(global int* out) { out[get_global_id(0) + STEP] = 1; })");
  const std::string cached = "--cache-dir " + folder["cache"];
  const auto entries = [&] { return shell("stat -c '%n %i %y' " + folder["cache"] + "/*").out; };
  EXPECT_TRUE(is_wholly_clean(run(cached)));
  const std::string first = entries();
  EXPECT_TRUE(contains_all(first, {".instrumented", ".program"}));
  EXPECT_TRUE(is_wholly_clean(run(cached)));
  EXPECT_EQ(entries(), first);

  ASSERT_TRUE(succeeds("truncate -s 100 " + folder["cache"] + "/*"));
  EXPECT_TRUE(is_wholly_clean(run(cached)));
  folder.write("step.h", "#define STEP 1\n");
  EXPECT_TRUE(finds_only(run(cached), "out_of_bounds", "wrote out[4]"));
}

TEST_F(SanitizeOwnKernel, OneThatCannotBeInstrumentedRunsUnchangedAndIsListed) {
  folder.write("k.cl", R"(
// run misspelt 4 4 z4
kernel void misspelt(global int* out) { out[0] = 1; }  // puzzler: ignore raec
// run newer 4 4 z4
kernel void newer(global int* out) { out[get_global_id(0)] = __builtin_bswap32(out[get_global_id(0)] + 1); }
// run faulty 4 4 z4
kernel void faulty(global int* out) { out[get_global_id(0)] = out[4]; })");
  const Debugged result = run();
  EXPECT_TRUE(finds_only(result, "out_of_bounds", "kernel 'faulty'"));
  EXPECT_TRUE(contains_all(result.report["unchecked"].dump(),
                           {"the inside of kernel 'misspelt'", "did you mean 'race'",
                            "the inside of kernel 'newer'", "not in OpenCL C 1.2"}));
  const Result unchecked = shell(fmt::format("{}launch {} '' newer", programs, folder["k.cl"]));
  EXPECT_THAT(unchecked.out, HasSubstr("newer"));
  EXPECT_THAT(result.out, HasSubstr(unchecked.out));
}

TEST_F(SanitizeOwnKernel, MayBeOldAndFromWindowsAndOverloadABuiltIn) {
  folder.write("k.cl",
               "\xef\xbb\xbf// Gr\xf6\xdf\r\n"
               "float dot(global float* v) { return v[4]; }\r\n"
               "// run k 1 1 z4\r\n"
               "kernel void k(global float* out) { *out = dot(out) + dot(*out, *out); }\r\n");
  const Debugged result = run("", "-cl-std=CL1.1");
  EXPECT_TRUE(finds_only(result, "out_of_bounds", "return v[4]; }\n"));
  EXPECT_THAT(result.report["unchecked"], testing::IsEmpty());
}

TEST_F(SanitizeOwnKernel, AShadowThatDoesNotFitIsNamedWithWhatWould) {
  folder.write("k.cl", R"(
// run k 4 4 z200000
kernel void k(global int* out) { out[0] = get_global_id(0); out[200000] = 1; })");
  const Debugged small = run("--limits max_alloc=1M");
  EXPECT_TRUE(finds_only(small, "out_of_bounds", "wrote out[200000]"));
  EXPECT_TRUE(contains_all(small.report["unchecked"].dump(),
                           {"races in buffer 'out'", "A buffer of up to 512"}));
  const Debugged large = run("--limits max_alloc=2M");
  EXPECT_EQ(large.report["findings"].size(), 2) << large.err;
  EXPECT_THAT(large.report["unchecked"], testing::IsEmpty());
}

}  // namespace
}  // namespace puzzler::test
