#include <random>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "host/host_memory.hpp"
#include "tests/plugin/toys.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

TEST(Random, MatchesTheStandardGenerator) {
  Random ours(5489);
  std::mt19937 standard(5489);
  for (const std::size_t count : {1, 622, 1, 1, 624, 2000}) {
    std::vector<std::uint32_t> values(count);
    ours.fill(values);
    for (const std::uint32_t value : values) ASSERT_EQ(value, standard());
    ASSERT_EQ(ours.next(), standard());
  }
  EXPECT_EQ(Random(5489).real(), (3499211612.0 + 581869302.0 * 0x1p32) * 0x1p-64);
}

TEST(Random, SkipsAsIfItHadDrawn) {
  for (const std::uint64_t first : {0, 1, 624}) {
    for (const std::uint64_t count : {0, 1, 623, 624, 625, 624 * 4097, 624 * 4097 + 1, 9999991}) {
      Random ours(7);
      std::mt19937 standard(7);
      for (const std::uint64_t part : {first, count}) ours.skip(part);
      standard.discard(first + count);
      for (int i = 0; i < 700; ++i) ASSERT_EQ(ours.next(), standard()) << first << " " << count;
    }
  }
  Random once(7);
  Random twice(7);
  once.skip(1ULL << 41);
  for (const std::uint64_t part : {(1ULL << 40) + 5, (1ULL << 40) - 5}) twice.skip(part);
  EXPECT_EQ(once.real(), twice.real());
}

TEST(Limits, AreReadAsPeopleTypeThem) {
  for (const char* text : {"max_alloc=1M,work_group=64", " MAX_ALLOC = 1 MiB ; work_group=64,\r\n",
                           "work_group=64,max_alloc=1024kb"}) {
    const Limits limits = parse_limits(text);
    EXPECT_EQ(limits.max_alloc, 1 << 20) << text;
    EXPECT_EQ(limits.work_group, 64) << text;
    EXPECT_EQ(limits.global_mem, unlimited) << text;
  }
}

TEST(Limits, RefuseWhatTheyCannotMean) {
  for (const char* text : {"max_alloc", "max_alloc=", "max_alloc=0", "max_alloc=-1",
                           "max_alloc=1.5M", "max_alloc=1X", "max_alloc=99999999999T"}) {
    EXPECT_THAT(refusal(ErrorKind::usage, [&] { parse_limits(text); }),
                HasSubstr("positive whole number"))
        << text;
  }
  EXPECT_THAT(refusal(ErrorKind::usage, [] { parse_limits("workgroup=1"); }),
              HasSubstr("did you mean 'work_group'"));
}

TEST(Text, AShellWordSurvivesTheShell) {
  const std::string word = "it's $HOME; `a` \"b\" *";
  EXPECT_EQ(shell("printf %s " + shell_word(word)).out, word);
}

TEST(Text, Utf8EndsWhereUnicodeDoes) {
  for (const char* text : {"", "plain", "Zoë 李", "\xf4\x8f\xbf\xbf"}) EXPECT_TRUE(is_utf8(text));
  for (const char* text : {"Zo\xeb", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80"})
    EXPECT_FALSE(is_utf8(text));
}

TEST(HostMemory, IsRecycledWithoutBeingCleared) {
  empty_host_pool();
  const void* first = nullptr;
  {
    const List<std::uint8_t> used((1 << 20) - 1, 9);
    first = used.data();
  }
  const List<std::uint8_t> second((1 << 20) - 100);
  EXPECT_EQ(second.data(), first);
  EXPECT_EQ(second[12345], 9);
}

TEST(HostMemory, IsRefusedPastTheLimit) {
  const Using scope(with_limits("host_mem=8M"));
  const List<std::uint8_t> held(4 << 20);
  EXPECT_THAT(
      refusal(ErrorKind::memory, [] { static_cast<void>(List<std::uint8_t>((6 << 20) - 1)); }),
      HasSubstr("6.00 MiB"));
  EXPECT_THAT(refusal(ErrorKind::memory, [] { require_memory(1ULL << 40, 1ULL << 40, "it"); }),
              HasSubstr("it needs 2^64 bytes or more"));
}

TEST(HostMemory, ThePoolGivesWayUnderPressure) {
  const Using scope(with_limits("host_mem=16M"));
  empty_host_pool();
  static_cast<void>(List<std::uint8_t>((3 << 20) - 1));
  EXPECT_EQ(pooled_host_bytes(), 3 << 20);
  const List<std::uint8_t> large(14 << 20);
  EXPECT_EQ(pooled_host_bytes(), 0);
}

TEST(HostMemory, AParallelCopyIsExactAtAnyAlignment) {
  List<std::uint8_t> from(600000);
  for (std::size_t i = 0; i < from.size(); ++i) from[i] = i % 251 + 1;
  for (const std::size_t count : {0, 100, 589825, 599000}) {
    for (const std::size_t offset : {0, 1, 15}) {
      List<std::uint8_t> to(from.size(), 0);
      List<std::uint8_t> expected = to;
      std::copy_n(&from[3], count, &expected[offset]);
      parallel_copy<std::uint8_t>({&from[3], count}, &to[offset]);
      EXPECT_TRUE(to == expected) << count << " bytes to " << offset;
    }
  }
}

toys::Number identity(const toys::Number& input) { return input; }

TEST(Registration, FaultsAreReportedAtTheNextLookUp) {
  const auto fault = [] { return refusal(ErrorKind::engine, [] { all_engines(); }); };
  const Engine twice("halve.rough", "", identity);
  EXPECT_THAT(fault(), HasSubstr("'halve.rough' is registered twice"));
  const Engine bare("nodot", "", identity);
  EXPECT_THAT(fault(), HasSubstr("must be named PUZZLE.VARIANT"));
  const Puzzle<toys::Number, toys::Number> hollow({.name = "hollow"});
  EXPECT_THAT(fault(), HasSubstr("must set generate"));
  EXPECT_THAT(refusal(ErrorKind::engine, [] { find_engine("echo.misfit"); }),
              HasSubstr("must take the Input"));
}

}  // namespace
}  // namespace puzzler::test
