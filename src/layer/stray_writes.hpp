// Debug mode's check that a kernel wrote only where it may.
#pragma once

#include <map>

#include "runtime/launch/launch.hpp"

namespace puzzler::ocl {

class StrayWrites {
 public:
  /// Before the launch: copies its read-only buffers.
  explicit StrayWrites(const Launch& launch);

  /// After it: reports a finding if a guard zone or a read-only buffer has changed.
  void check() const;

 private:
  void check_guards(const Allocation& buffer, const Parameter& parameter) const;
  void check_unchanged(const Allocation& buffer, const Parameter& parameter) const;
  [[noreturn]] void report(const Allocation& buffer, const Parameter& parameter,
                           std::string_view fault, std::int64_t element) const;

  const Launch& launch_;
  std::map<const Allocation*, List<std::byte>> before_;
};

}  // namespace puzzler::ocl
