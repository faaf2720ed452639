#include "runtime/program/program.hpp"

#include "base/text.hpp"
#include "runtime/program/compiler.hpp"

namespace puzzler::ocl {
namespace {

constexpr std::string_view range_type = "LaunchRange";

std::string find_fault(const Kernel& kernel, const SourceScan& scan) {
  for (const Parameter& parameter : kernel.parameters) {
    if (parameter.type_name == range_type) return "its LaunchRange must be the first parameter";
  }
  if (!kernel.splittable) return {};
  const std::optional<std::string_view> call = scan.launch_dependent_call(kernel.name);
  if (!call) return {};
  return fmt::format(
      "it takes a LaunchRange, so it may be split, but it calls {}, which describes only one "
      "piece. Use item_index, item_count, group_index and group_count instead.",
      *call);
}

}  // namespace

Program::Program(Context& context, KernelSource source)
    : context_(context), source_(std::move(source)) {
  Compiled compiled = compile(context.handle.get(), context.hardware, source_);
  handle_ = std::move(compiled.program);
  const SourceScan scan(source_.text);
  for (const auto& [name, parameters] : compiled.signatures) add_kernel(name, parameters, scan);
}

void Program::add_kernel(const std::string& name, const std::vector<Parameter>& parameters,
                         const SourceScan& scan) {
  Kernel& kernel = kernels_.emplace_back();
  kernel.name = name;
  kernel.handle = create_kernel(handle_.get(), name);
  for (const Parameter& each : parameters) {
    kernel.parameters.emplace_back(each.name, scan.resolve_typedefs(each.type_name), each.space);
  }
  kernel.splittable = !parameters.empty() && kernel.parameters.front().type_name == range_type;
  if (kernel.splittable) kernel.parameters.erase(kernel.parameters.begin());
  kernel.fault = find_fault(kernel, scan);

  const auto ask = [&]<class T>(cl_kernel_work_group_info key, T /*type*/) {
    return query<T>("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo, kernel.handle.get(),
                    context_.hardware.id, key);
  };
  kernel.max_group_size = std::min<std::uint64_t>(ask(CL_KERNEL_WORK_GROUP_SIZE, std::size_t{}),
                                                  context_.hardware.max_group_size);
  kernel.group_multiple =
      std::max<std::size_t>(1, ask(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, std::size_t{}));
  kernel.local_bytes = ask(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong{});
  const auto required = ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, std::array<std::size_t, 3>{});
  if (required[0] != 0) kernel.required_group = Sides{required[0], required[1], required[2]};
}

Kernel& Program::kernel(Name name) {
  for (Kernel& kernel : kernels_) {
    if (kernel.name == name.text) return kernel;
  }
  std::vector<std::string> names;
  names.reserve(kernels_.size());
  for (const Kernel& kernel : kernels_) names.push_back(kernel.name);
  fail(ErrorKind::launch, "{}: {} has no kernel {}; {}", to_string(name.site), source_.path,
       quote(name.text), suggest(name.text, names));
}

void Program::forget_paces() {
  for (Kernel& kernel : kernels_) kernel.pace = {};
}

}  // namespace puzzler::ocl
