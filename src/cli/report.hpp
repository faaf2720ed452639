// The JSON fields that describe a run, which run_puzzle and `puzzler bench` share.
#pragma once

#include <nlohmann/json.hpp>

#include "bench/solve.hpp"
#include "bench/verify.hpp"

namespace puzzler::cli {

using Json = nlohmann::ordered_json;

/// Never throws: bytes that are not UTF-8 are replaced.
std::string to_text(const Json& json, int indent = -1);

/// Every field, null until it is known.
Json blank_run();
void note_engine(Json& run, const EngineEntry& engine);
void note_solver(Json& run, const Solver& solver);
void note_accepted(Json& run, Verify method);
void note_failure(Json& run, const Error& error);

/// A null as "", a string without quotes.
std::string plain(const Json& value);

}  // namespace puzzler::cli
