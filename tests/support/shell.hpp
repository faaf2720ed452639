// Runs the real programs, as a user would.
#pragma once

#include <initializer_list>
#include <string>

#include "tests/support/fixtures.hpp"

namespace puzzler::test {

struct Result {
  int status;
  std::string out;
  std::string err;
};

/// Runs a bash command with this build's programs first on PATH, and with $EXAMPLES, $MISTAKES,
/// $COLLATZ, $PLUGIN and $LAYER naming its plugins and its OpenCL layer.
Result shell(const std::string& command);

/// The name of the device of PoCL's driver "pthread" or "basic", which depends on PoCL's version.
std::string pocl_name(const std::string& driver);

/// A number or string from JSON text, by JSON pointer, as text. The test fails if it is absent.
std::string json_at(const std::string& json, const std::string& pointer);

testing::AssertionResult contains_all(const std::string& text,
                                      std::initializer_list<std::string> parts);

/// Exit status 0, with `parts` on standard output.
testing::AssertionResult succeeds(const std::string& command,
                                  std::initializer_list<std::string> parts = {});
/// Exit status 1, with `parts` on standard error.
testing::AssertionResult fails(const std::string& command,
                               std::initializer_list<std::string> parts);
/// The same, and nothing on standard output.
testing::AssertionResult refuses(const std::string& command,
                                 std::initializer_list<std::string> parts);

}  // namespace puzzler::test
