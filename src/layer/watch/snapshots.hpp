// --save: buffers as launches left them, in NumPy's .npy format.
#pragma once

#include "layer/command.hpp"

namespace puzzler::layer {

/// Launches are counted from 1 again.
void restart_snapshots();
void take_snapshots(Command& launch, const Kernel& kernel, const check::Shape& shape);
/// Names the items of the list that have saved nothing.
void report_missed_snapshots();

}  // namespace puzzler::layer
