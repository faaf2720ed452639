// What the process was last doing, kept in memory that its parent can still read after a crash.
#pragma once

#include <string>
#include <string_view>

#include "puzzler/buffer.hpp"

namespace puzzler {

/// Call before forking, so that the child shares the record.
void reset_flight_recorder();

/// `activity` completes "while ...".
void record_activity(std::string_view activity);
/// Notes an OpenCL command as it is queued. Takes tens of nanoseconds.
void record_enqueue(std::string_view call, std::string_view subject, Site site, bool is_kernel);

std::string recorded_activity();
/// Lines that name the last enqueue and the last kernel, each after a newline; "" if none.
std::string recorded_enqueues();

}  // namespace puzzler
