// A line on the terminal that shows how far a long computation has got.
#pragma once

namespace puzzler::cli {

/// Does nothing unless standard error is a terminal.
void show_progress_on_terminal();
void clear_progress();

}  // namespace puzzler::cli
