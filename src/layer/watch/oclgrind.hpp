// Deep debug mode: kernels run in Oclgrind, a simulator that checks every memory access.
#pragma once

#include "layer/command.hpp"

namespace puzzler::layer {

/// Makes Oclgrind the only driver. It must come before the process's first OpenCL call.
void use_oclgrind();
bool simulating();

/// In place of guards: Oclgrind checks bounds and first writes itself, on exact, fresh buffers.
void prepare_simulated(Memory& memory, bool is_empty);
/// Call for a command that fills, copies to or partly writes a buffer.
void mend_simulated(Command& command, const std::shared_ptr<Memory>& memory);

/// Reports a finding if Oclgrind has logged anything: it signals faults in no other way.
void check_oclgrind_log(const Command& launch, const Kernel& kernel);

}  // namespace puzzler::layer
