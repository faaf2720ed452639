// A benchmark report as a table, JSON or CSV.
#pragma once

#include "cli/report.hpp"

namespace puzzler::cli {

using BenchPrinter = std::string (*)(const Json& report);

/// Throws ErrorKind::usage for an unknown format.
BenchPrinter bench_printer(std::string_view format);
BenchPrinter score_printer(std::string_view format);

}  // namespace puzzler::cli
