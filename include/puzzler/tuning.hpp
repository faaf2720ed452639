// An engine's parameters, which `puzzler tune` varies and `--define NAME=V` sets. Each is a macro
// in the kernel file, and the host code can read it:
//
//   const Tunable tunable("squares.mine", {{"GROUP", 64, {32, 64, 128, 256}}});
//
//   device.launch("square", Range(n).in_groups_of(parameter("GROUP")), values, squares);
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace puzzler {

/// Declares the parameters of an engine. One object at namespace scope does it.
class Tunable {
 public:
  struct Parameter {
    std::string name;
    std::int64_t usual;  ///< Its value until the engine is tuned for the device.
    std::vector<std::int64_t> choices;
  };

  Tunable(const std::string& engine, std::vector<Parameter> parameters);
};

/// A parameter of the engine that is running. Read it in each solve, or in the set-up step. Throws
/// if its value is not an integer, or if it has none and there is no `otherwise`.
std::int64_t parameter(const std::string& name, std::optional<std::int64_t> otherwise = {});

/// The same for a value of any kind, such as `float4` or `0.5f`.
std::optional<std::string> parameter_text(const std::string& name);

}  // namespace puzzler
