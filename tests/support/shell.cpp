#include "tests/support/shell.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace puzzler::test {
namespace {

testing::AssertionResult wrong(const std::string& command, const Result& result) {
  return testing::AssertionFailure() << command << "\nexited with " << result.status
                                     << "\nstdout: " << result.out << "\nstderr: " << result.err;
}

}  // namespace

Result shell(const std::string& command) {
  setenv("EXAMPLES", built("lib/examples/engines.so").c_str(), 1);
  setenv("MISTAKES", built("lib/examples/mistakes/engines.so").c_str(), 1);
  setenv("COLLATZ", built("lib/examples/collatz/collatz.so").c_str(), 1);
  setenv("PLUGIN", built("build/tests/plugin.so").c_str(), 1);
  setenv("LAYER", built("build/tests/small_gpu.so").c_str(), 1);
  const Scratch streams;
  const int status = std::system(
      fmt::format("PATH={}:$PATH timeout 300 bash -o pipefail -c {} </dev/null >{} 2>{}",
                  shell_word(built("bin")), shell_word("ulimit -c 0; " + command), streams["out"],
                  streams["err"])
          .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, streams.read("out"), streams.read("err")};
}

std::string pocl_name(const std::string& driver) {
  const Result result =
      shell("POCL_DEVICES=" + driver +
            R"( puzzler devices | grep -zoP '\n0:0  CPU  \K.*?(?=  \[selected)' | tr -d '\0')");
  EXPECT_NE(result.out, "");
  return result.out;
}

std::string json_at(const std::string& json, const std::string& pointer) {
  const nlohmann::json value =
      nlohmann::json::parse(json).at(nlohmann::json::json_pointer(pointer));
  return value.is_string() ? value.get<std::string>() : value.dump();
}

testing::AssertionResult contains_all(const std::string& text,
                                      std::initializer_list<std::string> parts) {
  for (const std::string& part : parts) {
    if (text.find(part) == std::string::npos) {
      return testing::AssertionFailure() << "'" << part << "' is missing from:\n" << text;
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult succeeds(const std::string& command,
                                  std::initializer_list<std::string> parts) {
  const Result result = shell(command);
  return result.status == 0 ? contains_all(result.out, parts) : wrong(command, result);
}

testing::AssertionResult fails(const std::string& command,
                               std::initializer_list<std::string> parts) {
  const Result result = shell(command);
  return result.status == 1 ? contains_all(result.err, parts) : wrong(command, result);
}

testing::AssertionResult refuses(const std::string& command,
                                 std::initializer_list<std::string> parts) {
  const Result result = shell(command);
  return result.status == 1 && result.out.empty() ? contains_all(result.err, parts)
                                                  : wrong(command, result);
}

}  // namespace puzzler::test
