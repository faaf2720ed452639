// How the layer speaks. Under `puzzler debug` each thing is printed once, and counted in the
// record. In an engine's debug mode, a finding waits to be thrown.
#pragma once

#include "layer/layer.hpp"
#include "layer/record.hpp"

namespace puzzler::layer {

inline constexpr std::string_view line_prefix = "puzzler: ";

const Config& config();
/// Whether the layer follows the program's objects, rather than only keeping the crash record.
bool tracking();

void report_finding(const check::Finding& finding);
/// Those of one launch, which an engine is told of together.
void report_findings(const std::vector<check::Finding>& findings);
/// A warning, or why a call failed. There is one for each `topic` and place.
void report_note(const check::Place& place, std::string_view topic, const std::string& message);
/// `what` completes "not checked: ...".
void report_unchecked(const std::string& what);
void forget_findings();

/// As it is printed, less the prefix.
std::string text_of(const Remark& remark);

/// Does something of the layer's own, whose failure must not become the program's.
bool attempt(std::string_view what, const std::function<void()>& action);

}  // namespace puzzler::layer

/// Called at each finding, for a debugger to break on.
extern "C" void puzzler_finding(const char* message);
