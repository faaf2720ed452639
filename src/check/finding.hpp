// What the checks return.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "check/records.hpp"

namespace puzzler::check {

/// Why a call is against the rules. The runtime throws it, and the layer explains it.
struct Fault {
  /// The OpenCL error code for it.
  std::int32_t status;
  std::string reason;
};

using Verdict = std::optional<Fault>;

/// docs/debugging.md says what each means.
enum class Kind {
  transfer,
  lifetime,
  call,
  crash,
  timeout,
  read_only,
  out_of_bounds,
  uninitialised,
  race,
  barrier,
  arithmetic,
  simulated,  ///< By Oclgrind, so only in an engine.
};

std::string_view name_of(Kind kind);
/// Throws ErrorKind::usage, with the nearest name.
Kind parse_kind(std::string_view name);

/// A mistake that no error code told the program about.
struct Finding {
  Kind kind;
  std::string message;
  std::string kernel{};
  std::string buffer{};
  Place place{};
  std::uint64_t count = 1;
};

}  // namespace puzzler::check
