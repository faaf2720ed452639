// `puzzler bench --compare`: what has changed since a saved benchmark.
#pragma once

#include "base/json.hpp"

namespace puzzler::cli {

/// Reads the output of `puzzler bench --json`, keeping only the rows that have a time.
Json read_benchmark(const std::string& path);

/// Gives each of the report's rows a `comparison`, which is null if either run lacks its time.
void compare_with(const Json& old, Json& report);

}  // namespace puzzler::cli
