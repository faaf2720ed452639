#include <gtest/gtest.h>

#include <cstdlib>

#include "host/log.hpp"
#include "model/registry.hpp"
#include "runtime/device/runtime.hpp"
#include "tests/support/fixtures.hpp"

// PoCL and its compiler leak on a cold kernel cache.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:libpocl\nleak:libLLVM\nleak:libclang\n";
}

int main(int argc, char** argv) {
  using namespace puzzler;
  const std::string cache = std::filesystem::absolute("build/test-cache");
  std::filesystem::create_directories(cache);
  setenv("XDG_CACHE_HOME", cache.c_str(), 1);
  setenv("POCL_DEVICES", "pthread pthread pthread", 1);
  setenv("RC_PARAMS", "seed=1 max_success=200", 0);
  // For the programs that tests start: some must die by their own signals, and some run in gdb.
  // PoCL's LLVM gives a thread a signal stack, which ASan would take for its own.
  setenv("ASAN_OPTIONS",
         "detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_abort=0:use_sigaltstack=0", 1);
  ocl::prepare_process(test::default_settings());
  for (const char* variable :
       {"PUZZLER_DEVICE", "PUZZLER_THREADS", "PUZZLER_DEBUG", "PUZZLER_LIMITS", "PUZZLER_TRACE",
        "PUZZLER_KERNEL_DIR", "PUZZLER_CACHE_DIR", "HPCE_SELECT_PLATFORM", "HPCE_SELECT_DEVICE",
        "HPCE_CL_SRC_DIR", "DT10_DET_SEED"}) {
    unsetenv(variable);
  }
  set_log_level(LogLevel::error);

  // The registry suite covers whatever is registered when GoogleTest starts.
  load_plugin(test::built("lib/examples/engines.so"));
  testing::InitGoogleTest(&argc, argv);
  load_plugin(test::built("build/tests/plugin.so"));

  const int status = RUN_ALL_TESTS();
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  fmt::print("{} passed, {} failed, {} skipped\n", all.successful_test_count(),
             all.failed_test_count(), all.skipped_test_count());
  return status;
}
