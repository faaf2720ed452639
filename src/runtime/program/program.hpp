// A kernel file, built for one device.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/signature.hpp"
#include "runtime/device/context.hpp"
#include "runtime/program/kernel_source.hpp"
#include "runtime/program/source_scan.hpp"

namespace puzzler::ocl {

/// How many groups of a launch of this size ran within the watchdog's allowance. That is trusted
/// for launches down to half the size, since many algorithms shrink as they go.
struct Pace {
  std::uint64_t total_groups = 0;
  std::uint64_t groups_per_launch = 0;
};

struct Kernel {
  std::string name;
  KernelHandle handle;
  /// Its first parameter is a LaunchRange.
  bool splittable = false;
  /// Those that the caller supplies, which the LaunchRange is not.
  std::vector<Parameter> parameters;
  std::uint64_t max_group_size = 0;
  std::uint64_t group_multiple = 1;
  std::optional<Sides> required_group;
  /// Declared in its body.
  std::uint64_t local_bytes = 0;
  /// Why it can never be launched, or "".
  std::string fault;
  bool warned = false;
  Pace pace;
};

class Program {
 public:
  Program(Context& context, KernelSource source);

  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] const KernelSource& source() const { return source_; }

  Kernel& kernel(Name name);

  void forget_paces();

 private:
  void add_kernel(const std::string& name, const std::vector<Parameter>& parameters,
                  const SourceScan& scan);

  Context& context_;
  KernelSource source_;
  ProgramHandle handle_;
  std::vector<Kernel> kernels_;
};

}  // namespace puzzler::ocl
