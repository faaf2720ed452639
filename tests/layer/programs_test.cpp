// `puzzler debug` on programs that know nothing of puzzler: those of tests/programs, and others'.
#include "base/text.hpp"
#include "runtime/device/hardware.hpp"
#include "tests/support/debugged.hpp"

namespace puzzler::test {
namespace {

struct Mistake {
  std::string name;
  /// "" for a failed call, which is explained but is no finding.
  std::string kind;
  std::string words;
};

class PlainMistake : public testing::TestWithParam<Mistake> {};

TEST_P(PlainMistake, IsNamedAndItsTwinPasses) {
  const auto& [name, kind, words] = GetParam();
  const std::string flags =
      kind.empty() ? "--limits max_alloc=1M,global_mem=4M,work_group=64,local_mem=16K" : "";
  const Debugged right = debug(programs + "mistakes " + name + " right", flags);
  EXPECT_TRUE(is_clean(right));
  EXPECT_THAT(right.err, Not(HasSubstr("failed")));

  const Debugged wrong = debug(programs + "mistakes " + name + " wrong", flags);
  EXPECT_TRUE(contains_all(wrong.err, {words, "puzzler: tests/programs/"}));
  const bool on_pocl = std::ranges::all_of(ocl::find_hardware(), &ocl::Hardware::is_pocl);
  // NVIDIA's driver adds a few bytes of its own.
  if (on_pocl && name == "some_local") {
    EXPECT_THAT(wrong.err, HasSubstr("each group needs 20000 bytes"));
  }
  // PoCL lets these two through. Other drivers refuse the call themselves.
  const bool is_refused =
      kind.empty() ||
      (!on_pocl && (name == "short_struct" || name == "much_local") && wrong.status == 2);
  EXPECT_EQ(wrong.status, is_refused ? 2 : 1);
  ASSERT_EQ(wrong.report["findings"].size(), is_refused ? 0 : 1) << wrong.err;
  if (is_refused) return;
  EXPECT_EQ(wrong.report["findings"][0]["kind"], kind);
  EXPECT_THAT(plain(wrong.report["findings"][0]["message"]), HasSubstr(words));
}

INSTANTIATE_TEST_SUITE_P(
    Debug, PlainMistake,
    testing::ValuesIn(std::vector<Mistake>{
        {"long_upload", "transfer", "host array, which has 2000"},
        {"long_download", "transfer", "reading 4194304 bytes"},
        {"long_copy", "transfer", "clCreateBuffer: taking 2048 bytes"},
        {"long_rectangle", "transfer", "host array, which has 756"},
        {"long_image", "transfer", "writing 256 bytes of image"},
        {"never_waited", "transfer", "never waited for"},
        {"other_queue", "transfer", "never waited for"},
        {"changed", "transfer", "host memory was changed"},
        {"freed", "transfer", "host memory was freed"},
        {"released_buffer", "lifetime", "was released at tests/programs/mistakes.cpp:"},
        {"released_argument", "lifetime", "(`global uint* out`): buffer 'out'"},
        {"released_twice", "lifetime", "kernel 'count' was released"},
        {"released_event", "lifetime", "its event was released"},
        {"buffer_for_image", "call", "it takes an image, not a buffer"},
        {"array_for_buffer", "call", "the value is not a cl_mem"},
        {"short_struct", "call", "it takes 8 bytes, and was given 4"},
        {"much_local", "call", "of local memory"},
        {"much_constant", "call", "of constant memory"},
        {"past_end", "out_of_bounds", "first at out[500]"},
        {"before_start", "out_of_bounds", "first at out[-1]"},
        {"past_end_later", "out_of_bounds", "first at out[7]"},
        {"read_only", "read_only", "first at in[5]"},
        {"large_read_only", "read_only", "between out[999424] and out[1000000]"},
        {"unwritten", "uninitialised", "52 of the 500 elements"},
        {"unwritten_map", "uninitialised", "first at element 499"},
        {"far_away", "crash", "clEnqueueNDRangeKernel 'poke'"},
        {"empty_buffer", "", "cannot have 0 bytes"},
        {"big_buffer", "", "can hold at most 1048576 bytes"},
        {"many_buffers", "", "free of its 4.00 MiB"},
        {"null_buffer", "", "its buffer is NULL"},
        {"past_buffer", "", "reading 36 bytes from byte 0 runs past the end"},
        {"missing_argument", "", "nothing has set argument 1 (`long index`)"},
        {"narrow_argument", "", "it takes 8 bytes, and was given 4"},
        {"extra_argument", "", "has no argument 2"},
        {"uneven_group", "", "64 does not divide the range 500"},
        {"big_group", "", "a group of 128 items is too large"},
        {"some_local", "", "(19.53 KiB in arguments"},
        {"silent_build", "", "undeclared identifier 'oops'"},
        {"misspelt_kernel", "", "did you mean 'count'?"},
    }),
    [](const auto& info) { return info.param.name; });

class PlainProgram : public testing::TestWithParam<std::string> {};

TEST_P(PlainProgram, DoesNotNoticeTheLayer) {
  ASSERT_TRUE(succeeds(programs + "correct " + GetParam(), {"passed"}));
  const Debugged run = debug(programs + "correct " + GetParam(), "--timeout 60");
  EXPECT_TRUE(is_clean(run));
  EXPECT_EQ(run.out, "passed\n");
}

INSTANTIATE_TEST_SUITE_P(Debug, PlainProgram,
                         testing::Values("queries", "sub_buffers", "maps", "host_pointers",
                                         "rectangles", "images", "buffer_images",
                                         "fills_and_copies", "padded_structs", "user_events",
                                         "callbacks", "out_of_order", "threads", "binaries",
                                         "opened_loader", "noise"),
                         [](const auto& info) { return info.param; });

TEST(DebugCommand, NamesTheExampleMistakeAtTheSizeWhereItHappens) {
  EXPECT_TRUE(is_clean(debug(programs + "table 200")));
  const Debugged run = debug(programs + "table 500");
  EXPECT_EQ(run.out, "499 x 499 = 249001\n");
  EXPECT_TRUE(run.err.ends_with("puzzler: 1 launch checked, 2 findings\n")) << run.err;
  const Json stored = read_json("tests/stored/findings.json").flatten();
  for (const auto& field : stored.items())
    EXPECT_TRUE(run.report.contains(Json::json_pointer(field.key()))) << field.key();
  EXPECT_EQ(run.report["findings"][1]["file"], "examples/plain/table.c");
  const std::string source = read_bytes("examples/plain/table.c");
  EXPECT_THAT(split(source, '\n').at(run.report["findings"][1]["line"].get<int>() - 1),
              HasSubstr("clEnqueueReadBuffer"));
}

TEST(DebugCommand, CountsAFindingAcrossChildProcessesAndPrintsItOnce) {
  const Debugged run =
      debug(fmt::format("sh -c '{0} 2>/dev/null; {0}'", programs + "mistakes past_end wrong"));
  EXPECT_EQ(run.report["launches"], 6);
  EXPECT_EQ(run.report["findings"][0]["count"], 6);
  EXPECT_EQ(run.report["findings"][0]["kernel"], "count");
  EXPECT_THAT(run.err, HasSubstr("occurred 6 times"));
  EXPECT_NE(run.err.find("wrote past"), std::string::npos);
  EXPECT_EQ(run.err.find("wrote past"), run.err.rfind("wrote past"));
}

TEST(DebugCommand, SeesAChildCrashOrHang) {
  EXPECT_EQ(
      debug("sh -c '" + programs + "mistakes far_away wrong; true'").report["findings"][0]["kind"],
      "crash");
  ASSERT_TRUE(succeeds(programs + "mistakes endless right"));  // It fills the driver's cache.
  const Debugged hung =
      debug("sh -c 'TEST_ON_CPU=1 " + programs + "mistakes endless wrong & echo $!; wait'",
            "--timeout 4");
  EXPECT_EQ(hung.report["findings"][0]["kind"], "timeout");
  EXPECT_EQ(hung.report["findings"][0]["kernel"], "spin");
  EXPECT_FALSE(std::filesystem::exists(fmt::format("/proc/{}", trim(hung.out))));
}

TEST(DebugCommand, LeavesTheProgramItsStreamsArgumentsAndStatus) {
  const Result result =
      shell("echo in | puzzler debug -- sh -c 'cat; echo \"$@\"; exit 7' 0 list --help [a,b] --");
  EXPECT_EQ(result.out, "in\nlist --help [a,b] --\n");
  EXPECT_EQ(result.status, 7);
  EXPECT_THAT(result.err, HasSubstr("no OpenCL call was seen"));
}

TEST(DebugCommand, SaysWhatItDidNotCheck) {
  const Debugged run = debug(programs + "correct host_pointers");
  EXPECT_THAT(run.err, HasSubstr("1 launch checked, no findings; not checked: writes around"));
  EXPECT_EQ(run.report["unchecked"].size(), 1);
  EXPECT_EQ(debug(programs + "correct opened_loader").report["launches"], 1);
  const Debugged ignoring =
      debug(programs + "mistakes unwritten wrong", "--ignore Uninitialized,call");
  EXPECT_TRUE(is_clean(ignoring));
  EXPECT_THAT(ignoring.err, HasSubstr("--ignore"));
}

TEST(DebugCommand, LogsAndTraces) {
  const Scratch folder;
  EXPECT_TRUE(contains_all(debug(programs + "table 200", "--log --trace " + folder["t.json"]).err,
                           {"> clEnqueueNDRangeKernel 'multiply' at examples/plain/table.c:",
                            "200 x 200 items in groups of 8 x 8; n=200, table='table' (40000 uint)",
                            "< clEnqueueReadBuffer 'table': CL_COMPLETE after"}));
  EXPECT_THAT(json_at(folder.read("t.json"), "/traceEvents"), HasSubstr("\"multiply\""));
}

TEST(DebugCommand, RefusesBadArguments) {
  EXPECT_TRUE(refuses("puzzler debug -- no-such-program", {"no program 'no-such-program'"}));
  EXPECT_TRUE(refuses("puzzler debug --", {"PROGRAM"}));
  EXPECT_TRUE(refuses("puzzler debug --ignore transfr -- true", {"did you mean 'transfer'"}));
  EXPECT_TRUE(refuses("puzzler debug --limits host_mem=1G -- true", {"only to engines"}));
  EXPECT_TRUE(refuses("puzzler debug --report /nonexistent/r -- echo ran", {"cannot write"}));
}

TEST(DebugCommand, WorksUnderGdb) {
  EXPECT_TRUE(
      succeeds("gdb -nx -batch -iex 'set debuginfod enabled off' -ex 'set breakpoint pending on' "
               "-ex 'break puzzler_finding' "
               "-ex run -ex bt --args puzzler debug -- " +
                   programs + "table 500 2>&1 | cat",
               {"runs past the end", "in main (argc=2", "1 finding"}));
}

TEST(DebugCommand, ChecksOurOwnPrograms) {
  EXPECT_TRUE(is_clean(debug("run_puzzle random_projection.opencl 50")));
  const Debugged run =
      debug("run_puzzle random_projection.write_past_end 20 --plugin \"$MISTAKES\"");
  EXPECT_EQ(run.report["findings"][0]["buffer"], "totals");
}

TEST(OthersPrograms, ClinfoSeesTheSameDevicesOrSmallerOnes) {
  EXPECT_EQ(debug("clinfo --raw | grep -v GLOBAL_MEM_SIZE").out,
            shell("clinfo --raw | grep -v GLOBAL_MEM_SIZE").out);
  EXPECT_THAT(debug("clinfo --prop CL_DEVICE_LOCAL_MEM_SIZE", "--limits local_mem=16K").out,
              HasSubstr(" 16384\n"));
}

TEST(OthersPrograms, ClblastPasses) {
  const Debugged run = debug("clblast_test_xswap");
  EXPECT_TRUE(is_clean(run));
  EXPECT_GT(run.report["launches"], 10);
}

TEST(OthersPrograms, PyOpenCLIsChecked) {
  const std::string script = "/usr/bin/python3 tests/programs/squares.py";
  const Debugged run = debug(script);
  EXPECT_TRUE(is_clean(run));
  EXPECT_EQ(run.out, "328350\n");
  EXPECT_THAT(debug(script + " wrong").err, HasSubstr("first at squares[100]"));
}

}  // namespace
}  // namespace puzzler::test
