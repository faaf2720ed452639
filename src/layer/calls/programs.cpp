// Building programs, whose logs are shown, and making their kernels.
#include "check/launch.hpp"
#include "driver/binaries.hpp"
#include "layer/calls/calls.hpp"
#include "layer/sanitize/sources.hpp"

namespace puzzler::layer::calls {
namespace {

using Notify = void(CL_CALLBACK*)(cl_program, void*);

/// With the option that makes the driver keep the parameters' names.
std::string with_names(cl_program program, const char* options) {
  const std::shared_ptr<Program> known = record_of(program);
  known->options = options != nullptr ? options : "";
  known->signatures.reset();
  return *known->options + " -cl-kernel-arg-info";
}

/// The layer's builds are synchronous, so it is the layer that calls back.
void note_build(cl_program program, cl_int status, Notify notify, void* data) {
  const bool source_failed = status == CL_BUILD_PROGRAM_FAILURE ||
                             status == CL_COMPILE_PROGRAM_FAILURE ||
                             status == CL_LINK_PROGRAM_FAILURE;
  if (program == nullptr || (status != CL_SUCCESS && !source_failed)) return;
  attempt("a build's log", [&] {
    if (call().label != nullptr) return;
    for (cl_device_id device : ocl::devices_of(program)) {
      const std::string log = ocl::build_log(program, device);
      if (source_failed && !log.empty()) call().expect(check::Fault{status, "its log is:\n" + log});
      if (!source_failed && checking() && ocl::has_warnings(log))
        report_note(call().place(), "warnings", "the kernel compiler warns:\n" + log);
    }
  });
  if (notify == nullptr) return;
  const Visit outside(Where::program);
  notify(program, data);
}

}  // namespace

cl_program load_program(cl_context context, cl_uint count, const cl_device_id* devices,
                        const size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                        cl_int* status) {
  cl_program program =
      clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, status);
  if (*status != CL_SUCCESS) return program;
  const std::shared_ptr<Program> known = adopt(program);
  for (cl_uint i = 0; i < count; ++i)
    recall_twins(*known, context, devices[i], {binaries[i], sizes[i]});
  return program;
}

cl_int get_program_info(cl_program program, cl_program_info name, size_t room, void* value,
                        size_t* bytes) {
  const cl_int status =
      lending<::clGetProgramInfo, CL_PROGRAM_CONTEXT>(program, name, room, value, bytes);
  if (status == CL_SUCCESS && name == CL_PROGRAM_BINARIES && value != nullptr)
    keep_twins(program, static_cast<const unsigned char* const*>(value));
  return status;
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices,
                     const char* options, Notify notify, void* data) {
  const cl_int status =
      clBuildProgram(program, count, devices, with_names(program, options).c_str(), nullptr,
                     notify == nullptr ? data : nullptr);
  if (status == CL_INVALID_BUILD_OPTIONS)
    call().expect(check::Fault{status, fmt::format("the options were `{}`", options)});
  if (status == CL_SUCCESS && keep_source(program, {})) make_twins(program);
  note_build(program, status, notify, data);
  return status;
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* devices,
                       const char* options, cl_uint header_count, const cl_program* headers,
                       const char** names, Notify notify, void* data) {
  const cl_int status =
      clCompileProgram(program, count, devices, with_names(program, options).c_str(), header_count,
                       headers, names, nullptr, notify == nullptr ? data : nullptr);
  if (status == CL_SUCCESS) keep_source(program, {headers, names, header_count});
  note_build(program, status, notify, data);
  return status;
}

cl_program link_program(cl_context context, cl_uint count, const cl_device_id* devices,
                        const char* options, cl_uint input_count, const cl_program* inputs,
                        Notify notify, void* data, cl_int* status) {
  // Linking has no option to keep the parameters' names. PoCL keeps them only if there are none.
  if (options != nullptr && *options == 0) options = nullptr;
  cl_program program = clLinkProgram(context, count, devices, options, input_count, inputs, nullptr,
                                     notify == nullptr ? data : nullptr, status);
  if (program != nullptr) adopt(program);
  if (*status == CL_SUCCESS && join_sources(program, {inputs, input_count}) &&
      std::string_view(options != nullptr ? options : "").find("-create-library") ==
          std::string_view::npos) {
    make_twins(program);
  }
  note_build(program, *status, notify, data);
  return program;
}

cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info name,
                      size_t room, void* value, size_t* bytes) {
  const std::optional<std::string> options = record_of(program)->options;
  if (name != CL_PROGRAM_BUILD_OPTIONS || !options)
    return clGetProgramBuildInfo(program, device, name, room, value, bytes);
  return Answer{room, value, bytes}.give(
      std::as_bytes(std::span(options->c_str(), options->size() + 1)));
}

cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
  cl_kernel kernel = clCreateKernel(program, name, status);
  if (*status == CL_SUCCESS) adopt(kernel);
  if (*status == CL_INVALID_KERNEL_NAME) {
    call().expect(check::Fault{
        *status, "the program " + check::no_such_kernel(name, ocl::kernel_names(program))});
  }
  return kernel;
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
  cl_uint made = 0;
  const cl_int status = clCreateKernelsInProgram(program, room, kernels, &made);
  if (status != CL_SUCCESS) return status;
  if (count != nullptr) *count = made;
  for (cl_kernel kernel : std::span(kernels, kernels != nullptr ? made : 0)) adopt(kernel);
  return status;
}

cl_kernel clone_kernel(cl_kernel kernel, cl_int* status) {
  const std::shared_ptr<Kernel> original = record_of(kernel);
  cl_kernel clone = clCloneKernel(kernel, status);
  if (*status == CL_SUCCESS) adopt(clone)->arguments = original->arguments;
  return clone;
}

}  // namespace puzzler::layer::calls
