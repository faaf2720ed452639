// What a student is told about each engine in examples/mistakes.
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

/// `outcome` is the verdict and the error's kind.
void expect_told(const std::string& arguments, const std::string& outcome,
                 std::initializer_list<std::string> parts) {
  const Result result =
      shell("run_puzzle --plugin \"$MISTAKES\" --seed 1 --json random_projection." + arguments);
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(json_at(result.out, "/verdict") + " " + json_at(result.out, "/error/kind"), outcome)
      << result.err;
  EXPECT_TRUE(contains_all(json_at(result.out, "/error/message"), parts));
  EXPECT_TRUE(contains_all(result.err, parts));
}

TEST(Mistake, WritePastEnd) {
  expect_told("write_past_end 20 --debug", "wrong debug",
              {"kernel 'write_past_end' wrote past the end of buffer 'totals'", "totals[20]"});
}

TEST(Mistake, ReadPastEnd) {
  expect_told("read_past_end 9 --debug=deep", "wrong debug",
              {"Invalid read of size 1", "9 times", "faulty.cl:", "vector[j]"});
}

TEST(Mistake, FarOverrun) {
  expect_told("far_overrun 20", "error crash",
              {"Segmentation fault",
               "clEnqueueNDRangeKernel 'far_overrun' at examples/mistakes/kernels.cpp:"});
  expect_told("far_overrun 9 --debug=deep", "wrong debug",
              {"Invalid write of size 8", "a wild index"});
}

TEST(Mistake, WriteReadOnly) {
  expect_told("write_read_only 20 --debug", "wrong debug",
              {"read-only buffer 'vector'", "vector[19]"});
}

TEST(Mistake, BufferTooLarge) {
  EXPECT_TRUE(
      succeeds("PUZZLER_LIMITS=max_alloc=512K run_puzzle random_projection.buffer_too_large 200 "
               "--plugin \"$MISTAKES\""));
  expect_told("buffer_too_large 500 --limits max_alloc=512K", "error device_memory",
              {"memory.cpp:", "'matrix' of 500 x 500 uint needs 1000000 bytes", "524288 bytes"});
}

TEST(Mistake, BuffersTogether) {
  expect_told("buffers_together 200 --limits global_mem=2M", "error device_memory",
              {"free of its 2.00 MiB", "156.25 KiB  buffer 'matrix'", "and 5 more"});
}

TEST(Mistake, SizeWraps) {
  expect_told("size_wraps 32768", "error launch",
              {"'matrix'", "has wrapped", "4 x 32768 x 32768 = 4294967296 becomes 0"});
  expect_told("size_wraps 33000", "error launch", {"4356000000 becomes 61032704"});
}

TEST(Mistake, TransferPastBuffer) {
  expect_told("transfer_past_buffer 10", "error transfer",
              {"reading 80 elements", "'totals' (10 ulong"});
}

TEST(Mistake, TransferPastHost) {
  expect_told("transfer_past_host 10", "error transfer", {"host array, which has 0"});
}

TEST(Mistake, MissingArgument) {
  expect_told("missing_argument 10", "error launch",
              {"takes 4 arguments but was given 3", "(uint n, "});
}

TEST(Mistake, FloatForUint) {
  expect_told("float_for_uint 10", "error launch", {"argument 1 is the float 10", "`uint n`"});
}

TEST(Mistake, BadGroupSize) {
  expect_told("bad_group_size 100", "error launch", {"64 does not divide the range 100"});
}

TEST(Mistake, TooMuchLocal) {
  expect_told("too_much_local 5000 --limits local_mem=16K", "error launch",
              {"needs 20000 bytes", "has 16384 bytes"});
}

TEST(Mistake, RowsLeftOut) {
  expect_told("rows_left_out 9 --debug=deep", "wrong debug", {"1 of the 9 elements"});
  expect_told("rows_left_out 21 --debug", "wrong debug",
              {"5 of the 21 elements", "never written", "first at element 16"});
}

TEST(Mistake, SyntaxError) {
  expect_told("syntax_error 10", "error build", {"syntax_error.cl:4:", "expected ';'"});
  expect_told("syntax_error 10 --debug=deep", "error build", {"syntax_error.cl:4:"});
}

TEST(Mistake, Uninitialised) {
  expect_told("uninitialised 9 --debug", "wrong mismatch", {"9 of 9 values differ", "--sanitize"});
  expect_told("uninitialised 9 --debug=deep", "wrong debug",
              {"Uninitialized value", "never zeroed"});
}

TEST(Mistake, Race) {
  expect_told("race 9 --debug=deep", "wrong debug", {"data race", "share this total"});
}

TEST(Mistake, EarlyReturn) {
  for (const char* mode : {"--debug", "--debug=deep", "--sanitize"})
    expect_told(fmt::format("early_return 9 {}", mode), "wrong debug",
                {"waits for this item", "barrier("});
  const std::string run = "run_puzzle --plugin \"$MISTAKES\" random_projection.early_return ";
  EXPECT_THAT(shell(run + "9").err, HasSubstr("the extra items return early"));
  EXPECT_THAT(shell(run + "16").err, Not(HasSubstr("warning about")));
}

TEST(Mistake, Endless) {
  expect_told("endless 20 --device cpu --timeout 4", "timeout timeout",
              {"time limit of 4 s", "clEnqueueNDRangeKernel 'endless'"});
}

/// The example engine `simple`, with one change to its kernel.
std::string edited_simple(const Scratch& folder, const std::string& from, const std::string& to) {
  std::string source = read_bytes("examples/simple.cl");
  folder.write("simple.cl", source.replace(source.find(from), from.size(), to));
  return "random_projection.simple --plugin \"$EXAMPLES\" --kernel-dir " + folder[""];
}

TEST(Mistake, UninitialisedPrivateAccumulator) {
  const Scratch folder;
  EXPECT_TRUE(
      fails("run_puzzle " + edited_simple(folder, "total = 0;", "total;") + " 5 --debug=deep",
            {"Uninitialized value", "totals[row] = total;"}));
}

/// Runs `simple` with `code` before its last statement.
Result simple_with(const std::string& code, const std::string& flags,
                   const std::string& variables = "") {
  const Scratch folder;
  return shell(fmt::format("{} run_puzzle {} 9 --seed 1 {}", variables,
                           edited_simple(folder, "totals[row] =", code + "\ntotals[row] ="),
                           flags));
}

TEST(Mistake, DivisionByZero) {
  const std::string code = "total /= n - 9;";
  EXPECT_TRUE(contains_all(simple_with(code, "--sanitize=arith").err, {"divided by zero", code}));
  EXPECT_THAT(simple_with(code, "--debug=deep").err,
              HasSubstr("does not look for division by zero"));
}

TEST(Mistake, DeepModeSaysHowToRewriteACompareAndSwapLoop) {
  const auto loop = [](const char* first_guess) {
    return fmt::format(
        "volatile global uint* p = (global uint*)(totals + row / 2 * 2);"
        "if (row % 2 == 0) *p = 0; barrier(CLK_GLOBAL_MEM_FENCE); uint seen = {}, guess;\n"
        "do seen = atomic_cmpxchg(p, guess = seen, seen + 1); while (seen != guess);"
        "barrier(CLK_GLOBAL_MEM_FENCE);",
        first_guess);
  };
  const std::string flags = "--debug=deep --limits work_group=9";
  EXPECT_THAT(simple_with(loop("*p"), flags).err,
              HasSubstr("start from 0, or read with atomic_or"));
  for (const char* rewrite : {"0", "atomic_or(p, 0)"})
    EXPECT_THAT(simple_with(loop(rewrite), flags).out, HasSubstr("correct"));
  const Result unchecked = simple_with(loop("*p"), flags, "OCLGRIND_DATA_RACES=0");
  EXPECT_TRUE(contains_all(unchecked.out + unchecked.err, {"correct", "not checked: races"}));
}

TEST(Mistake, DeepModeHasOneEntryForAnOverrunAndSaysIfItsLogWasCut) {
  const auto overrun = [](int end) {
    return simple_with(fmt::format("uint few[10]; for (uint i = 0; i < {}; ++i) few[i] = 0;", end),
                       "--debug=deep")
        .err;
  };
  const std::string whole = overrun(60);
  EXPECT_THAT(whole, HasSubstr("Index (10) exceeds static array size (10), 450 times"));
  EXPECT_EQ(whole.find("uint few"), whole.rfind("uint few"));
  EXPECT_THAT(whole, Not(HasSubstr("cut short")));
  EXPECT_THAT(overrun(99), HasSubstr("log was cut short after 1000 errors"));
}

TEST(Mistake, ABufferThatAnIntCannotIndexIsMentioned) {
  const std::string run = "run_puzzle --plugin \"$MISTAKES\" random_projection.buffer_too_large ";
  EXPECT_TRUE(fails(run + "46341 --debug=deep", {"over 2^31 elements", "--sanitize checks"}));
  EXPECT_THAT(shell(run + "46340 --debug=deep").err,
              testing::AllOf(HasSubstr("--sanitize checks"), Not(HasSubstr("2^31"))));
}

TEST(Mistake, DeepModeFindsNoneInPartialTransfersOrRecycledBuffers) {
  EXPECT_TRUE(
      succeeds("run_puzzle random_projection.piecemeal 9 --debug=deep --plugin \"$PLUGIN\" "
               "--kernel-dir examples",
               {"verdict  correct"}));
}

TEST(Mistake, KernelPrintfDoesNotCorruptTheOutput) {
  const Scratch folder;
  const std::string engine =
      edited_simple(folder, "totals[row] =", "printf(\"row %u\\n\", row); totals[row] =");
  const Result result =
      shell("execute_puzzle " + engine + " < tests/known/random_projection/gen-n5-s21.in");
  EXPECT_EQ(result.out, read_bytes("tests/known/random_projection/gen-n5-s21.out"));
  EXPECT_THAT(result.err, HasSubstr("row 4"));
}

}  // namespace
}  // namespace puzzler::test
