// The JSON fields that describe a run, which run_puzzle and `puzzler bench` share.
#pragma once

#include "base/json.hpp"
#include "cli/options.hpp"
#include "run/solve.hpp"
#include "run/verify.hpp"

namespace puzzler::cli {

/// What a benchmark of this format says before its results.
Json report_header(std::string_view format, const Options& options);

/// Every field, null until it is known.
Json blank_run();
void note_engine(Json& run, const EngineEntry& engine);
void note_device(Json& run, const Placement& placement);
void note_solver(Json& run, const Solver& solver);
void note_accepted(Json& run, Verify method);
void note_failure(Json& run, const Error& error);
/// Its parts: the verdict, and the `error` object.
std::string_view verdict_of(const Error& error);
Json describe(const Error& error);

}  // namespace puzzler::cli
