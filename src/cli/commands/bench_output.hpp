// A benchmark report as a table, JSON, CSV or a plot.
#pragma once

#include "base/json.hpp"

namespace puzzler::cli {

using BenchPrinter = std::string (*)(const Json& report);

/// Throws ErrorKind::usage for an unknown format.
BenchPrinter bench_printer(std::string_view format);
BenchPrinter score_printer(std::string_view format);

/// An SVG document, or "" if no row has a time.
std::string as_plot(const Json& report);

}  // namespace puzzler::cli
