// --save, as NumPy sees its files.
#include "tests/support/debugged.hpp"

namespace puzzler::test {
namespace {

class SanitizeSave : public testing::Test {
 protected:
  SanitizeSave() {
    folder.write("k.cl", R"(
// run paint 4x2 0 e8 e16 -1
// run paint 4x2 0 e8 e16 10
// run mark 3 0 z3
kernel void paint(global int* grid, global float2* distance, int step) {
  const int x = get_global_id(0), y = get_global_id(1);
  grid[4 * y + x] = step * (4 * y + x);
  distance[4 * y + x] = (float2)(x, y) / 2;
}
kernel void mark(global ushort* grid) { grid[2 * get_global_id(0)] = 65535; })");
  }

  Result run(const std::string& command) {
    return shell(fmt::format("launch=$PWD/{}launch; cd {} && {}", programs, folder[""], command));
  }

  /// A line for each file: its name, and this Python expression of its array `a`.
  std::string saved(const std::string& what = "a.dtype, a.tolist()") {
    folder.write("show.py",
                 "import glob, numpy\nfor name in sorted(glob.glob('*.npy')):\n"
                 "  a = numpy.load(name)\n  print(name, " +
                     what + ")");
    return run("/usr/bin/python3 show.py").out;
  }

  const Scratch folder;
};

TEST_F(SanitizeSave, WritesABufferAfterEachLaunchWithItsTypeAndShape) {
  ASSERT_EQ(run("puzzler debug --save grid -- $launch k.cl").status, 0);
  EXPECT_EQ(saved(),
            "grid.0001.paint.npy int32 [[0, -1, -2, -3], [-4, -5, -6, -7]]\n"
            "grid.0002.paint.npy int32 [[0, 10, 20, 30], [40, 50, 60, 70]]\n"
            "grid.0003.mark.npy uint16 [65535, 0, 65535, 0, 65535, 0]\n");
}

TEST_F(SanitizeSave, ChoosesLaunchesByKernelOrNumber) {
  ASSERT_EQ(
      run("puzzler debug --sanitize --save distance@2 --save grid@mark -- $launch k.cl").status, 0);
  EXPECT_EQ(saved("a.dtype, a.shape, a.ravel()[-2:].tolist()"),
            "distance.0002.paint.npy float32 (2, 4, 2) [1.5, 0.5]\n"
            "grid.0003.mark.npy uint16 (6,) [65535, 0]\n");
}

TEST_F(SanitizeSave, SaysWhatMatchedNothing) {
  EXPECT_TRUE(contains_all(
      run("puzzler debug --save gird,grid@9 -- $launch k.cl").err,
      {"gird matched nothing", "grid@9 matched nothing", "3 launches", "distance, grid"}));
  EXPECT_EQ(saved(), "");
  EXPECT_TRUE(refuses("puzzler debug --save grid@ -- true", {"NAME@KERNEL"}));
}

TEST_F(SanitizeSave, TakesASplitLaunchOfAnEngineAsOne) {
  const std::string engine =
      "run_puzzle random_projection.simple 200 --seed 1 --save totals "
      "--plugin \"$EXAMPLES\"";
  ASSERT_EQ(run(engine).status, 0);
  const std::string whole = saved();
  EXPECT_THAT(whole, testing::StartsWith("totals.0001.project.npy uint64 ["));
  ASSERT_EQ(run("rm *.npy && " + engine + " --limits work_group=8,launch_groups=2").status, 0);
  EXPECT_EQ(saved(), whole);
}

}  // namespace
}  // namespace puzzler::test
