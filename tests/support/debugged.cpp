#include "tests/support/debugged.hpp"

#include <regex>

namespace puzzler::test {

Debugged debug(const std::string& command, const std::string& flags) {
  const Scratch folder;
  const Result result =
      shell(fmt::format("puzzler debug --report {} {} -- {}", folder["r.json"], flags, command));
  return {result, read_json(folder.path("r.json"), "puzzler.findings", 1)};
}

testing::AssertionResult is_clean(const Debugged& run) {
  if (run.status == 0 && run.report["findings"].empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << run.status << "\n" << run.out << run.err;
}

testing::AssertionResult is_wholly_clean(const Debugged& run) {
  const auto is_about_kernels = [](const Json& what) {
    return std::regex_search(plain(what), std::regex("inside|races|barriers|unwritten"));
  };
  if (run.report["launches"] > 0 && std::ranges::none_of(run.report["unchecked"], is_about_kernels))
    return is_clean(run);
  return testing::AssertionFailure() << run.out << run.err;
}

}  // namespace puzzler::test
