// `puzzler new`, and plugins.
#include "base/text.hpp"
#include "tests/support/shell.hpp"

namespace puzzler::test {
namespace {

TEST(New, EveryPuzzlesProjectBuildsAndIsRight) {
  // One project with every puzzle's source in it, since each compile takes seconds.
  const Scratch scratch;
  std::string sources;
  std::string engines;
  for (const PuzzleEntry* puzzle : all_puzzles()) {
    if (!puzzle->plugin.empty()) continue;
    ASSERT_TRUE(succeeds(fmt::format("puzzler new {} {}", puzzle->name, scratch[puzzle->name])));
    const std::string source = scratch.read(puzzle->name + "/engine.cpp");
    const std::size_t engine = source.rfind("namespace {");
    sources +=
        source.substr(0, engine) + "namespace of_" + puzzle->name + source.substr(engine + 9);
    engines += puzzle->name + ".mine ";
  }
  scratch.write("rank/engine.cpp", sources);
  EXPECT_TRUE(succeeds(
      fmt::format("cd {} && make -s CXXFLAGS=-Werror && puzzler bench {} -n 40 --repeats 1 "
                  "--seed 1 --verify reference --plugin engines.so",
                  scratch["rank"], engines),
      {"decompose.mine", "rank.mine"}));
}

TEST(New, TheReadmeWorksAndAKernelEditNeedsNoBuild) {
  const Scratch scratch;
  ASSERT_TRUE(
      succeeds(fmt::format("puzzler new collatz {} --plugin \"$COLLATZ\"", scratch["a $b #c"]),
               {"make -C"}));
  const std::string in_project = "cd " + scratch["a $b #c"] + " && ";
  EXPECT_TRUE(succeeds(in_project + "sed -n 's/^    //p' README.md | sed 's/ check / check "
                                    "--max-size 40 /' | CXXFLAGS=-O0 bash -e",
                       {"verdict  correct", "sanitize      passed", "kernel 'square'"}));

  const std::string plugins = " --plugin \"$COLLATZ\" --plugin engines.so";
  EXPECT_THAT(
      shell(in_project +
            "sed -i 's/] \\* values/] + values/' kernels.cl && run_puzzle collatz.mine 5 3" +
            plugins)
          .err,
      HasSubstr("3 squared is 6"));
  const Result broken =
      shell(in_project +
            "echo oops >> kernels.cl; puzzler bench collatz.{mine,ref} ising.opencl -n 5 --json" +
            plugins);
  EXPECT_EQ(json_at(broken.out, "/results/0/error/kind"), "build");
  EXPECT_EQ(json_at(broken.out, "/results/1/verdict"), "correct");
  EXPECT_EQ(json_at(broken.out, "/results/2/verdict"), "correct");

  EXPECT_TRUE(refuses(in_project + "run_puzzle collatz.mine 5 --plugin engines.so",
                      {"give that --plugin too"}));
  EXPECT_TRUE(refuses("run_puzzle collatz 5 --plugin \"$COLLATZ\"", {"has no .opt engine"}));
}

TEST(New, HasItsStatementFollowsItsFlagsAndFindsAnOverrunOfALargeList) {
  const Scratch scratch;
  ASSERT_TRUE(succeeds("puzzler new julia " + scratch[""]));
  EXPECT_EQ(scratch.read("julia.md"), read_bytes("docs/puzzles/julia.md"));
  EXPECT_EQ(scratch.read("julia.png"), read_bytes("docs/puzzles/julia.png"));
  const std::string make = "make --no-print-directory -C " + scratch[""];
  ASSERT_TRUE(succeeds(make + " CXXFLAGS=-O0"));
  EXPECT_THAT(scratch.read("compile_flags.txt"), HasSubstr("\n-std=c++20\n"));
  EXPECT_THAT(shell(make + " CXXFLAGS=-O0").out, Not(HasSubstr("engine.cpp")));
  EXPECT_THAT(shell(make + " CXXFLAGS=--no-such-flag").err, HasSubstr("no-such-flag"));

  scratch.write("engine.cpp", replace_all(scratch.read("engine.cpp"), "  return mine::solve",
                                          "  List<char> large(1 << 20);\n"
                                          "  *(volatile char*)(&large.back() + input.w % 2) = 1;\n"
                                          "  return mine::solve"));
  EXPECT_TRUE(succeeds(make + " asan N=50", {"verdict  correct"}));
  EXPECT_TRUE(contains_all(shell(make + " asan N=51").err, {"AddressSanitizer", "engine.cpp:"}));
}

TEST(New, NeverOverwrites) {
  const Scratch scratch;
  scratch.write("kernels.cl", "mine");
  std::filesystem::create_symlink("elsewhere", scratch.path("Makefile"));
  EXPECT_TRUE(refuses("puzzler new rank " + scratch[""], {"already has Makefile, kernels.cl"}));
  EXPECT_EQ(scratch.read("kernels.cl"), "mine");
  EXPECT_FALSE(std::filesystem::exists(scratch.path("engine.cpp")));
  EXPECT_TRUE(refuses("puzzler new rank " + scratch["kernels.cl"], {"is not a folder"}));
}

TEST(New, SaysWhatAPuzzleLacks) {
  const Scratch scratch;
  EXPECT_TRUE(refuses("puzzler new rnak " + scratch["a"], {"did you mean 'rank'"}));
  EXPECT_TRUE(refuses("puzzler new halve --plugin \"$PLUGIN\" " + scratch["a"],
                      {"reference.hpp, which must be beside"}));
  EXPECT_TRUE(refuses("cd " + scratch[""] +
                          " && cp \"$COLLATZ\" . && touch puzzle.hpp reference.hpp && "
                          "puzzler new collatz a --plugin collatz.so",
                      {"define solve() in namespace puzzler::collatz::plain"}));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("a")));
}

TEST(Plugin, EveryProgramTakesOne) {
  const Scratch scratch;
  EXPECT_TRUE(succeeds(
      "cd " + scratch[""] +
          " && p=--plugin=$COLLATZ && create_puzzle_input collatz 9 $p >in && "
          "execute_puzzle ref $p <in >out && compare_puzzle_output in out out $p && puzzler show "
          "out $p && "
          "puzzler list $p && puzzler devices $p && POCL_DEVICES=pthread puzzler doctor $p",
      {"9 values", "collatz.ref", "ok: built"}));
  EXPECT_TRUE(
      refuses("printf "
              "'\\0\\0\\0\\17puzzle.input."
              "v0\\0\\0\\0\\7collatz\\0\\0\\0\\1\\0\\0\\0\\1\\0\\0\\0\\1\\0\\0\\0\\0' | "
              "execute_puzzle ref --plugin \"$COLLATZ\"",
              {"starts[0] is 0"}));
}

TEST(Plugin, ABadOneGetsAClearError) {
  const Scratch scratch;
  const std::string examples = read_bytes(built("lib/examples/engines.so"));
  const std::string list = "cd " + scratch[""] + " && puzzler list --plugin ";
  scratch.write("other.so", replace_all(examples, "puzzler plugin API 1", "puzzler plugin API 9"));
  scratch.write("copy.so", examples);
  scratch.write("engine.cpp", "int main() {}");
  EXPECT_TRUE(
      refuses(list + "other.so", {"built for API version '9'", "has version 1", "rebuild"}));
  EXPECT_TRUE(refuses(list + "copy.so --plugin \"$EXAMPLES\"",
                      {"registered twice, by", "copy.so", "engines.so"}));
  EXPECT_TRUE(refuses(list + "absent.so", {"absent.so: No such file", "`make`"}));
  EXPECT_TRUE(refuses(list + ".", {"it is not a file"}));
  EXPECT_TRUE(refuses(list + "engine.cpp", {"not a shared library"}));
  EXPECT_TRUE(refuses(list + "\"$LAYER\"", {"defines no Engine and no Puzzle"}));
  std::filesystem::resize_file(scratch.path("copy.so"), std::uint64_t{2} << 30);
  EXPECT_TRUE(refuses(list + "copy.so", {"larger than the limit"}));
}

TEST(Library, ServesAProgramWithAMainOfItsOwn) {
  const Scratch scratch;
  scratch.write("main.cpp", R"(
    #include <cstdio>
    #include "puzzler/list.hpp"
    #include "puzzler/random.hpp"
    int main() {
      puzzler::List<std::uint32_t> draws(10000);
      puzzler::Random(5489).fill(draws);
      std::printf("%u\n", draws.back());
    })");
  const std::string lib = built("lib");
  EXPECT_TRUE(
      succeeds(fmt::format("cd {0} && g++ main.cpp $(PKG_CONFIG_PATH={1}/pkgconfig "
                           "pkg-config --cflags --libs puzzler) && LD_LIBRARY_PATH={1} ./a.out",
                           scratch[""], lib),
               {"4123659995"}));
}

TEST(Completion, OffersCommandsFlagsAndNames) {
  const auto offers = [](const std::string& line) {
    return shell(fmt::format("source packaging/completion.bash; COMP_WORDS=({}); "
                             "COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); "
                             "_puzzler ${{COMP_WORDS[0]}} \"${{COMP_WORDS[-1]}}\" "
                             "${{COMP_WORDS[-2]}}; echo -n ${{COMPREPLY[*]}}",
                             line))
        .out;
  };
  EXPECT_EQ(offers("puzzler d"), "devices doctor debug");
  EXPECT_EQ(offers("puzzler bench --s"), "--sizes --score --seed --sanitize");
  EXPECT_EQ(offers("puzzler new deco"), "decompose");
  EXPECT_EQ(offers("run_puzzle rank.o"), "rank.opencl rank.opt");
  EXPECT_EQ(offers("puzzler check --plugin $COLLATZ col"), "collatz.ref");
  EXPECT_EQ(offers("run_puzzle --verify r"), "reference");
  EXPECT_EQ(offers("run_puzzle --plugin ra"), "");
}

}  // namespace
}  // namespace puzzler::test
