// Oclgrind writes a paragraph for each faulty access by each work-item. A student needs one.
#pragma once

#include <string>
#include <string_view>

#include "runtime/program/kernel_source.hpp"

namespace puzzler::ocl {

/// One entry, after a newline, for each kind of fault on each line of `source`.
std::string condense_oclgrind_log(std::string_view log, const KernelSource& source);

}  // namespace puzzler::ocl
