// Deep debug mode: kernels run in Oclgrind, a simulator that checks every memory access.
#pragma once

#include "runtime/device/hardware.hpp"

namespace puzzler::ocl {

struct Launch;

/// Makes Oclgrind the only driver. It must come before the process's first OpenCL call.
void use_oclgrind();

inline bool is_oclgrind(const Hardware& hardware) { return hardware.platform == "Oclgrind"; }

/// Reports a finding if Oclgrind has logged anything: it signals faults in no other way.
void check_oclgrind_log(const Launch& launch);

}  // namespace puzzler::ocl
