// --save: buffers as launches left them, in NumPy's .npy format.
#pragma once

#include "layer/command.hpp"

namespace puzzler::layer {

/// Throws ErrorKind::usage unless each item of the list is NAME, NAME@KERNEL or NAME@NUMBER.
void validate_saves(std::string_view list);

/// Launches are counted from 1 again.
void restart_snapshots();
void take_snapshots(Command& launch, const Kernel& kernel, const check::Shape& shape);
/// Names the items of the list that have saved nothing.
void report_missed_snapshots();

}  // namespace puzzler::layer
