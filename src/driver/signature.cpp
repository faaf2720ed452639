#include "driver/signature.hpp"

#include "base/text.hpp"
#include "driver/type_probe.hpp"

namespace puzzler::ocl {
namespace {

template <class T>
T ask_parameter(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name) {
  return query<T>("clGetKernelArgInfo", clGetKernelArgInfo, kernel, index, name);
}

check::Space space_of(cl_kernel_arg_address_qualifier qualifier) {
  if (qualifier == CL_KERNEL_ARG_ADDRESS_GLOBAL) return check::Space::global;
  if (qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT) return check::Space::constant;
  return qualifier == CL_KERNEL_ARG_ADDRESS_LOCAL ? check::Space::local : check::Space::value;
}

check::Parameter read_parameter(cl_kernel kernel, cl_uint index) {
  check::Parameter parameter(
      ask_parameter<std::string>(kernel, index, CL_KERNEL_ARG_NAME),
      ask_parameter<std::string>(kernel, index, CL_KERNEL_ARG_TYPE_NAME),
      space_of(ask_parameter<cl_uint>(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER)));
  // PoCL renames one that has a built-in function's name, such as `distance`.
  if (parameter.name.starts_with("_cl_")) parameter.name.erase(0, 4);
  parameter.is_const = (ask_parameter<cl_bitfield>(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER) &
                        CL_KERNEL_ARG_TYPE_CONST) != 0;
  return parameter;
}

}  // namespace

Signatures read_signatures(cl_program program, cl_device_id device, const std::string& options) {
  Signatures signatures;
  for (const std::string& name : kernel_names(program)) {
    const KernelHandle kernel = create_kernel(program, name);
    const auto count =
        query<cl_uint>("clGetKernelInfo", clGetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS);
    std::vector<check::Parameter>& parameters = signatures[name];
    for (cl_uint i = 0; i < count; ++i) parameters.push_back(read_parameter(kernel.get(), i));
  }
  resolve_types(signatures, program, device, options);
  return signatures;
}

std::vector<std::string> kernel_names(cl_program program) {
  const auto list =
      query<std::string>("clGetProgramInfo", clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
  std::vector<std::string> names;
  for (const std::string_view name : split(list, ';')) {
    if (!name.empty()) names.emplace_back(name);
  }
  return names;
}

KernelHandle create_kernel(cl_program program, const std::string& name) {
  cl_int status = CL_SUCCESS;
  KernelHandle kernel(clCreateKernel(program, name.c_str(), &status));
  if (status != CL_SUCCESS) fail_call(status, "clCreateKernel", name);
  return kernel;
}

void run_once(cl_command_queue queue, cl_kernel kernel, cl_mem argument) {
  const std::size_t one = 1;
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &argument), "clSetKernelArg");
  check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr),
        "clEnqueueNDRangeKernel");
}

ProgramHandle create_program(cl_context context, const std::string& source) {
  const char* start = source.c_str();
  return ProgramHandle(
      create("clCreateProgramWithSource", clCreateProgramWithSource, context, 1, &start, nullptr));
}

std::string build_log(cl_program program, cl_device_id device) {
  return std::string(trim(query<std::string>("clGetProgramBuildInfo", clGetProgramBuildInfo,
                                             program, device, CL_PROGRAM_BUILD_LOG)));
}

bool has_warnings(std::string_view log) { return log.find("warning: ") != std::string_view::npos; }

}  // namespace puzzler::ocl
