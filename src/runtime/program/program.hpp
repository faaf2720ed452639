// A kernel file, built for one device.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/device/context.hpp"
#include "runtime/program/program_cache.hpp"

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
  std::vector<check::Parameter> parameters;
  check::Kernel limits;
  std::uint64_t group_multiple = 1;
  /// Declared in its body.
  std::uint64_t local_bytes = 0;
  /// Why it can never be launched, or "".
  std::string fault;
  /// Why it might be wrong to split it, or "".
  std::string doubt;
  /// The lines at which items outside its range skip a barrier, or "".
  std::string skipped_barrier;
  bool warned = false;
  Pace pace;
};

class Program {
 public:
  Program(Context& context, const KernelSource& source);

  [[nodiscard]] Context& context() const { return context_; }
  /// Null without a kernel file.
  [[nodiscard]] cl_program handle() const { return handle_.get(); }

  Kernel& kernel(Name name);

  void forget_paces();

 private:
  void add_kernel(const std::string& name, const ProgramFacts& facts);

  Context& context_;
  std::string path_;
  ProgramHandle handle_;
  std::vector<Kernel> kernels_;
};

}  // namespace puzzler::ocl
