// The programs' side of puzzler/log.hpp.
#pragma once

#include <functional>
#include <string>

#include "puzzler/log.hpp"

namespace puzzler {

void set_log_tag(std::string tag);
void set_log_level(LogLevel most_detailed);

/// Receives the fraction done from report_progress, one call at a time.
void set_progress_sink(std::function<void(double)> sink);

}  // namespace puzzler
