// Runs any program, and whatever it starts, with the layer preloaded.
#pragma once

#include <functional>
#include <optional>

#include "base/process.hpp"
#include "layer/record.hpp"

namespace puzzler {

struct WatchedProgram {
  Words words;
  layer::Orders orders;
  std::optional<double> timeout_seconds;
  int standard_output;
};

/// The program keeps this one's terminal and process group. `conclude` is called when it has ended,
/// with its status as a shell gives it. A crash or a timeout is in the record by then.
///
/// Under a debugger this process becomes the program, with no time limit, and a child concludes.
void run_watched(const WatchedProgram& program, const std::function<void(int status)>& conclude);

}  // namespace puzzler
