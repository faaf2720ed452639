#include "runtime/program/program.hpp"

#include "check/launch.hpp"
#include "driver/limits.hpp"
#include "runtime/program/compiler.hpp"

namespace puzzler::ocl {
namespace {

constexpr std::string_view range_type = "LaunchRange";

void judge_range(Kernel& kernel, const std::optional<PieceCalls>& calls) {
  constexpr std::string_view advice =
      "which describes only one piece. Use item_index, item_count, group_index and group_count "
      "instead.";
  if (kernel.splittable && !calls) {
    kernel.doubt = fmt::format(
        "it is being split, and its file mentions a function such as get_global_id, {} With Clang "
        "installed, puzzler can tell whether this kernel calls one.",
        advice);
  } else if (kernel.splittable && calls->contains(kernel.name)) {
    kernel.fault = fmt::format("it takes a LaunchRange, so it may be split, but it calls {}, {}",
                               calls->at(kernel.name), advice);
  }
  for (const check::Parameter& parameter : kernel.parameters) {
    if (parameter.type_name == range_type)
      kernel.fault = "its LaunchRange must be the first parameter";
  }
}

}  // namespace

Program::Program(Context& context, const KernelSource& source)
    : context_(context),
      path_(source.path.empty() ? "an engine with no kernel file" : source.path) {
  if (source.path.empty()) return;
  Compiled compiled = compile(context.handle.get(), context.hardware, source);
  handle_ = std::move(compiled.program);
  for (const auto& [name, parameters] : compiled.facts.signatures) add_kernel(name, compiled.facts);
}

void Program::add_kernel(const std::string& name, const ProgramFacts& facts) {
  Kernel& kernel = kernels_.emplace_back();
  kernel.name = name;
  kernel.handle = create_kernel(handle_.get(), name);
  kernel.parameters = facts.signatures.at(name);
  kernel.splittable =
      !kernel.parameters.empty() && kernel.parameters.front().type_name == range_type;
  if (kernel.splittable) kernel.parameters.erase(kernel.parameters.begin());
  judge_range(kernel, facts.piece_calls);
  if (facts.skipped_barriers.contains(name))
    kernel.skipped_barrier = facts.skipped_barriers.at(name);

  cl_device_id device = context_.hardware.id;
  kernel.limits = limits_of(kernel.handle.get(), name, device);
  kernel.limits.max_group_size =
      std::min(kernel.limits.max_group_size, context_.hardware.limits.max_group_size);
  kernel.group_multiple = std::max<std::size_t>(
      1,
      ask<std::size_t>(kernel.handle.get(), device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
  kernel.local_bytes = ask<cl_ulong>(kernel.handle.get(), device, CL_KERNEL_LOCAL_MEM_SIZE);
}

Kernel& Program::kernel(Name name) {
  for (Kernel& kernel : kernels_) {
    if (kernel.name == name.text) return kernel;
  }
  std::vector<std::string> names;
  names.reserve(kernels_.size());
  for (const Kernel& kernel : kernels_) names.push_back(kernel.name);
  fail(ErrorKind::launch, "{}: {} {}", to_string(name.site), path_,
       check::no_such_kernel(name.text, names));
}

void Program::forget_paces() {
  for (Kernel& kernel : kernels_) kernel.pace = {};
}

}  // namespace puzzler::ocl
