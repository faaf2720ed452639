#include "driver/signature.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.hpp"

namespace puzzler::ocl {
namespace {

using detail::ValueType;

struct Builtin {
  std::string_view name;
  ValueType type;
};

constexpr std::array<Builtin, 10> builtins{{
    {"char", {ValueType::signed_integer, 1}},
    {"short", {ValueType::signed_integer, 2}},
    {"int", {ValueType::signed_integer, 4}},
    {"long", {ValueType::signed_integer, 8}},
    {"uchar", {ValueType::unsigned_integer, 1}},
    {"ushort", {ValueType::unsigned_integer, 2}},
    {"uint", {ValueType::unsigned_integer, 4}},
    {"ulong", {ValueType::unsigned_integer, 8}},
    {"float", {ValueType::real, 4}},
    {"double", {ValueType::real, 8}},
}};

}  // namespace

Parameter::Parameter(std::string name, std::string type_name, cl_kernel_arg_address_qualifier space)
    : name(std::move(name)), type_name(std::move(type_name)), space(space) {
  const std::string_view pointee = split(this->type_name, '*').front();
  const std::size_t letters = pointee.find_last_not_of("0123456789") + 1;
  for (const Builtin& builtin : builtins) {
    if (builtin.name != pointee.substr(0, letters)) continue;
    scalar = builtin.type;
    std::from_chars(pointee.data() + letters, pointee.data() + pointee.size(), lanes);
    if (lanes == 3) lanes = 4;  // Its size in memory.
  }
}

std::string Parameter::declaration() const {
  std::string_view prefix;
  if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL) prefix = "global ";
  if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT) prefix = "constant ";
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) prefix = "local ";
  return fmt::format("{}{} {}", prefix, type_name, name);
}

std::string type_name(ValueType type) {
  for (const Builtin& builtin : builtins) {
    if (builtin.type == type) return std::string(builtin.name);
  }
  return fmt::format("{}-byte struct", type.bytes);
}

KernelHandle create_kernel(cl_program program, const std::string& name) {
  cl_int status = CL_SUCCESS;
  KernelHandle kernel(clCreateKernel(program, name.c_str(), &status));
  if (status != CL_SUCCESS) fail_call(status, "clCreateKernel", name);
  return kernel;
}

Signatures read_signatures(cl_program program) {
  const auto names =
      query<std::string>("clGetProgramInfo", clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
  Signatures signatures;
  for (const std::string_view name : split(names, ';')) {
    if (name.empty()) continue;
    const KernelHandle kernel = create_kernel(program, std::string(name));
    const auto count =
        query<cl_uint>("clGetKernelInfo", clGetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS);
    std::vector<Parameter>& parameters = signatures[std::string(name)];
    for (cl_uint i = 0; i < count; ++i) {
      constexpr std::string_view call = "clGetKernelArgInfo";
      parameters.emplace_back(
          query<std::string>(call, clGetKernelArgInfo, kernel.get(), i, CL_KERNEL_ARG_NAME),
          query<std::string>(call, clGetKernelArgInfo, kernel.get(), i, CL_KERNEL_ARG_TYPE_NAME),
          query<cl_kernel_arg_address_qualifier>(call, clGetKernelArgInfo, kernel.get(), i,
                                                 CL_KERNEL_ARG_ADDRESS_QUALIFIER));
    }
  }
  return signatures;
}

}  // namespace puzzler::ocl
