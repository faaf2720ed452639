// Calls of OpenCL's built-in functions. LLVM's types have no signs, so those come from the name.
#pragma once

#include <fmt/core.h>
#include <llvm/IR/Instructions.h>

#include <string>
#include <vector>

#include "puzzler/error.hpp"

namespace puzzler::instrument {

/// LLVM's numbers for the address spaces of SPIR.
enum AddressSpace : unsigned { private_space, global_space, constant_space, local_space };

/// `simplify` makes calls of these. A copy takes its target, source, size and alignment. A fill has
/// a byte in place of the source.
inline constexpr std::string_view copy_name = "pz_copy";
inline constexpr std::string_view fill_name = "pz_fill";

struct Builtin {
  /// Empty for anything but a direct call.
  explicit Builtin(const llvm::Value& value);

  [[nodiscard]] bool is_barrier() const {
    return name == "barrier" || name == "work_group_barrier";
  }
  [[nodiscard]] bool is_atomic() const {
    return name.starts_with("atomic_") || name.starts_with("atom_");
  }

  struct Parameter {
    /// As OpenCL C spells it, or what it points to: "uint4". Empty for an image or the like.
    std::string type;
    /// Of that type. 0 if there is none.
    unsigned bytes = 0;
    bool is_pointer = false;
  };

  std::string name;
  std::vector<Parameter> parameters;
};

/// The size of a vector as an array has it.
inline unsigned padded_lanes(unsigned lanes) { return lanes == 3 ? 4 : lanes; }

/// Gives up on a kernel. The text completes "since ...".
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  fail(ErrorKind::build, format, std::forward<Args>(args)...);
}

}  // namespace puzzler::instrument
