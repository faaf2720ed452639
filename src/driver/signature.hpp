// The parameters of a kernel, as the compiler reports them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/api.hpp"

namespace puzzler::ocl {

struct Parameter {
  Parameter(std::string name, std::string type_name, cl_kernel_arg_address_qualifier space);

  std::string name;
  std::string type_name;  ///< "uint4*".
  cl_kernel_arg_address_qualifier space;
  /// The built-in scalar type that it is, points to or is a vector of; else kind `other`.
  detail::ValueType scalar{detail::ValueType::other, 0};
  std::size_t lanes = 1;

  /// "global uint* totals"
  [[nodiscard]] std::string declaration() const;
};

/// By kernel name.
using Signatures = std::map<std::string, std::vector<Parameter>>;

/// The program must have been built from source, with -cl-kernel-arg-info.
Signatures read_signatures(cl_program program);

KernelHandle create_kernel(cl_program program, const std::string& name);

/// "uint", or "12-byte struct".
std::string type_name(detail::ValueType type);

}  // namespace puzzler::ocl
