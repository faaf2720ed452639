#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <unistd.h>

#include <thread>

#include "host/host_memory.hpp"
#include "host/machine.hpp"
#include "model/wire_writer.hpp"
#include "tests/plugin/toys.hpp"
#include "tests/support/fixtures.hpp"

namespace puzzler::test {
namespace {

using toys::Everything;
using namespace std::string_literals;

Document echo_input(const Everything& body) {
  return {&find_puzzle("echo"), Role::input, 3, 0, body};
}

template <class T>
List<T> any_list() {
  const auto values = *rc::gen::arbitrary<std::vector<T>>();
  return {values.begin(), values.end()};
}

Lists any_lists() {
  Lists lists;
  for (const auto& list :
       *rc::gen::scale(0.2, rc::gen::arbitrary<std::vector<std::vector<std::uint32_t>>>())) {
    lists.items.insert(lists.items.end(), list.begin(), list.end());
    lists.end_list();
  }
  return lists;
}

Everything anything() {
  Everything body{*rc::gen::arbitrary<std::uint32_t>(),
                  *rc::gen::arbitrary<std::int32_t>(),
                  *rc::gen::arbitrary<std::uint64_t>(),
                  *rc::gen::arbitrary<float>(),
                  *rc::gen::arbitrary<double>(),
                  any_list<std::uint8_t>(),
                  any_list<std::uint64_t>(),
                  any_list<float>(),
                  {any_list<std::uint8_t>()},
                  any_lists(),
                  any_list<std::int32_t>(),
                  any_lists()};
  for (std::uint8_t& bit : body.bits.values) bit %= 2;
  body.labels.resize(body.targets.size(), -5);
  return body;
}

auto members(const Everything& e) {
  return std::tie(e.u32, e.i32, e.u64, e.f32, e.f64, e.bytes, e.longs, e.floats, e.bits.values,
                  e.lists.offsets, e.lists.items, e.labels, e.targets.offsets, e.targets.items);
}

/// Arrives in small, unaligned pieces, and with no size known in advance.
Document decode_from_pipe(const std::string& bytes) {
  std::array<int, 2> ends{};
  EXPECT_EQ(pipe(ends.data()), 0);
  File in(ends[0], "the pipe");
  const std::jthread writer([&] {
    File out(ends[1], "the pipe");
    for (std::size_t at = 0; at < bytes.size(); at += 1021)
      out.write(std::string_view(bytes).substr(at, 1021));
  });
  return read_document(in, Role::input);
}

TEST(Wire, EncodesEachTypeAsSpecified) {
  const Everything body{0x01020304,
                        -2,
                        0x1112131415161718,
                        1.5F,
                        -2.0,
                        {0xaa},
                        {1},
                        {},
                        {{1, 0, 0, 1, 0, 0, 0, 0, 1}},
                        {{0, 0, 1}, {9}},
                        {-1},
                        {{0, 1}, {5}}};
  EXPECT_EQ(encode(echo_input(body)),
            "\0\0\0\x0fpuzzle.input.v0"
            "\0\0\0\4echo"
            "\0\0\0\3"  // The scale, and in 2016 no serial.
            "\1\2\3\4"
            "\xff\xff\xff\xfe"
            "\x11\x12\x13\x14\x15\x16\x17\x18"
            "\x3f\xc0\0\0"
            "\xc0\0\0\0\0\0\0\0"
            "\0\0\0\1\xaa"
            "\0\0\0\1\0\0\0\0\0\0\0\1"
            "\0\0\0\0"
            "\0\0\0\x09\x09\x01"
            "\0\0\0\2\0\0\0\0\0\0\0\1\0\0\0\x09"
            "\0\0\0\1\xff\xff\xff\xff\0\0\0\1\0\0\0\5"s);
}

TEST(Wire, AnOutputCarriesTheSerialInEightBytes) {
  const Document input{&find_puzzle("halve"), Role::input, 7, 0x81020304, toys::Number{0}};
  EXPECT_EQ(encode(output_for(decode(encode(input)), toys::Number{0})),
            "\0\0\0\x10puzzle.output.v0\0\0\0\5halve\0\0\0\0\x81\2\3\4\0\0\0\0\0\0\0\0"s);
}

TEST(Wire, IgnoresSpareBits) {
  Everything body;
  body.bits.values = {1, 0, 1};
  std::string bytes = encode(echo_input(body));
  ASSERT_EQ(bytes[bytes.size() - 9], 5);
  bytes[bytes.size() - 9] = '\xfd';
  EXPECT_EQ(std::any_cast<Everything>(decode(bytes).body).bits.values, body.bits.values);
}

RC_GTEST_PROP(Wire, RoundTrips, ()) {
  const Everything body = anything();
  const std::string bytes = encode(echo_input(body));
  for (const Document& read : {decode(bytes), decode_from_pipe(bytes)}) {
    const bool same = members(std::any_cast<const Everything&>(read.body)) == members(body);
    RC_ASSERT(same);
  }
}

TEST(Wire, RoundTripsListsLongerThanItsBuffers) {
  Everything body;
  body.bytes.assign(300001, 3);  // So that what follows is unaligned.
  for (std::uint64_t i = 0; i < 100000; ++i) body.longs.push_back(i * 0x9e3779b97f4a7c15);
  const std::string bytes = encode(echo_input(body));
  EXPECT_EQ(std::any_cast<Everything>(decode(bytes).body).longs, body.longs);
  EXPECT_EQ(std::any_cast<Everything>(decode_from_pipe(bytes).body).longs, body.longs);
}

/// Small items look like counts, which misleads a thread that guesses where a row begins.
Lists many_lists(Random& random, std::uint32_t longest, std::uint32_t items_below) {
  Lists lists;
  for (int row = 0; row < 150000; ++row) {
    const std::uint32_t length = row == 90000 ? 400000 : random.next() % (longest + 1);
    for (std::uint32_t i = 0; i < length; ++i) lists.items.push_back(random.next() % items_below);
    lists.end_list();
  }
  return lists;
}

TEST(Wire, RoundTripsManyRowsOnAnyNumberOfThreads) {
  Random random(1);
  for (const auto& [threads, longest, items_below] :
       {std::tuple(1, 3U, 9U), {5, 0U, 1U}, {5, 4U, 1U}, {3, 6U, 3U}, {4, 7U, UINT32_MAX}}) {
    Everything body;
    body.bytes = {1};  // So that what follows is unaligned.
    body.lists = many_lists(random, longest, items_below);
    body.targets = many_lists(random, longest, items_below);
    for (std::size_t i = 0; i < body.targets.size(); ++i)
      body.labels.push_back(static_cast<std::int32_t>(random.next() % items_below));
    Settings chosen = default_settings();
    chosen.threads = threads;
    const Using scope(chosen);
    with_threads([&] {
      const std::string bytes = encode(echo_input(body));
      for (const Document& read : {decode(bytes), decode_from_pipe(bytes)})
        EXPECT_TRUE(members(std::any_cast<const Everything&>(read.body)) == members(body));
      const std::string cut = bytes.substr(0, bytes.size() - 100001);
      EXPECT_THAT(refusal(ErrorKind::input, [&] { decode(cut); }), HasSubstr("'rows'"));
      EXPECT_THAT(refusal(ErrorKind::input, [&] { decode_from_pipe(cut); }), HasSubstr("'rows'"));
    });
  }
}

RC_GTEST_PROP(Wire, RefusesEveryTruncationAndExtension, ()) {
  const std::string bytes = encode(echo_input(anything()));
  const std::string cut = bytes.substr(0, *rc::gen::inRange<std::size_t>(0, bytes.size()));
  RC_ASSERT_THROWS_AS(decode(cut), Error);
  RC_ASSERT_THROWS_AS(decode_from_pipe(cut), Error);
  RC_ASSERT_THROWS_AS(decode(bytes + '\0'), Error);
}

RC_GTEST_PROP(Wire, ADamagedFileIsRefusedOrReadWhole, ()) {
  const Using scope(with_limits("host_mem=8M"));
  std::string bytes = encode(echo_input(anything()));
  bytes[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bytes.size()))] =
      *rc::gen::resize(100, rc::gen::arbitrary<char>());
  try {
    RC_ASSERT(encode(decode(bytes)).size() == bytes.size());
  } catch (const Error& error) {
    RC_ASSERT(error.kind() == ErrorKind::input);
  }
}

TEST(Wire, AHugeCountAllocatesNothing) {
  const Using scope(with_limits("host_mem=1M"));
  std::string bytes = encode(echo_input({}));
  bytes.replace(bytes.size() - 20, 4, "\xff\xff\xff\xff");
  EXPECT_THAT(refusal(ErrorKind::input, [&] { decode(bytes); }),
              HasSubstr("'longs' claims 34359738360 bytes, but only 16 remain"));
  EXPECT_THAT(refusal(ErrorKind::input, [&] { decode_from_pipe(bytes); }),
              HasSubstr("inside the field 'longs'"));
}

TEST(Wire, AFalseCountInAPipeIsNotPoisonedInDebugMode) {
  const Using scope(with_debug());
  empty_host_pool();
  std::string bytes = encode(echo_input({}));
  bytes.replace(bytes.size() - 20, 4, "\x01\0\0\0"s);
  EXPECT_THAT(refusal(ErrorKind::input, [&] { decode_from_pipe(bytes); }), HasSubstr("'longs'"));
  EXPECT_LT(pooled_host_bytes(), 1 << 20);
}

TEST(Wire, NamesWhatIsWrongWithAHeader) {
  const std::string good = encode(echo_input({}));
  const auto message = [](const std::string& bytes, Role role = Role::input) {
    return refusal(ErrorKind::input, [&] { decode(bytes, role); });
  };
  EXPECT_THAT(message(""), HasSubstr("is empty"));
  EXPECT_THAT(message("\x89PNG\r\n\x1a\n"), HasSubstr("not a puzzle file"));
  EXPECT_THAT(message(std::string(good).replace(18, 1, "9")),
              HasSubstr("but with 'puzzle.input.v9'"));
  EXPECT_THAT(message(good, Role::output), HasSubstr("input, where an output is needed"));
  EXPECT_THAT(message(std::string(good).replace(23, 1, "E")),
              HasSubstr("unknown puzzle 'Echo'; did you mean 'echo'"));
  EXPECT_THAT(message(std::string(good).replace(19, 1, "\x7f")),
              HasSubstr("name is over 255 bytes"));
}

TEST(Wire, ValidatesAnInput) {
  const Document input{&find_puzzle("halve"), Role::input, 7, 0, toys::Number{-3}};
  EXPECT_EQ(refusal(ErrorKind::input, [&] { decode(encode(input)); }), "value is -3");
}

TEST(Wire, RefusesToWriteWhatItCouldNotReadBack) {
  require_countable("image", UINT32_MAX);
  EXPECT_THAT(refusal(ErrorKind::input, [] { require_countable("image", 1ULL << 32); }),
              HasSubstr("'image' has 4294967296 items"));
  Everything ragged;
  ragged.labels = {1};
  EXPECT_THAT(refusal(ErrorKind::engine, [&] { encode(echo_input(ragged)); }),
              HasSubstr("'rows' differ in length"));
}

}  // namespace
}  // namespace puzzler::test
