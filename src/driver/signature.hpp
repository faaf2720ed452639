// The parameters of a program's kernels, as the device's own compiler sees them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "check/records.hpp"
#include "driver/api.hpp"

namespace puzzler::ocl {

/// By kernel name.
using Signatures = std::map<std::string, std::vector<check::Parameter>>;

/// Drivers promise these only for a program built from source, with -cl-kernel-arg-info. A typedef
/// or struct among them costs a second build, with the same `options`; see driver/type_probe.hpp.
Signatures read_signatures(cl_program program, cl_device_id device, const std::string& options);

std::vector<std::string> kernel_names(cl_program program);
KernelHandle create_kernel(cl_program program, const std::string& name);
/// Queues one work-item of a kernel that takes one buffer.
void run_once(cl_command_queue queue, cl_kernel kernel, cl_mem argument);

/// Not yet built.
ProgramHandle create_program(cl_context context, const std::string& source);
std::string build_log(cl_program program, cl_device_id device);
/// Whether the log has a warning about the source. Drivers also put remarks of their own there.
bool has_warnings(std::string_view log);

}  // namespace puzzler::ocl
