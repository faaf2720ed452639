// What --limits says.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/numbers.hpp"

namespace puzzler {

/// Caps laid over the real hardware's limits.
struct Limits {
  std::uint64_t max_alloc = unlimited;
  std::uint64_t global_mem = unlimited;
  std::uint64_t local_mem = unlimited;
  std::uint64_t constant_mem = unlimited;
  std::uint64_t work_group = unlimited;
  std::uint64_t launch_items = unlimited;
  std::uint64_t launch_groups = unlimited;
  std::uint64_t host_mem = unlimited;

  bool operator==(const Limits&) const = default;
};

Limits parse_limits(std::string_view text);

}  // namespace puzzler
