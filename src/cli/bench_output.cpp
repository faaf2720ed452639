#include "cli/bench_output.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace puzzler::cli {
namespace {

using Row = std::vector<std::string>;

std::string seconds_cell(const Json& value) {
  return value.is_null() ? "-" : format_seconds(value);
}
std::string size_cell(const Json& value) { return value.is_null() ? "-" : format_size(value); }

Row table_row(const Json& result) {
  std::string engine = plain(result["engine"]);
  if (const std::string solver = plain(result["solved_by"]); !solver.empty() && solver != engine) {
    engine += fmt::format(" ({})", solver.substr(solver.find('.')));
  }
  const Json& speedup = result["speedup"];
  return {engine,
          plain(result["n"]),
          seconds_cell(result["solve_seconds"]),
          seconds_cell(result["min_seconds"]),
          seconds_cell(result["max_seconds"]),
          seconds_cell(result["setup_seconds"]),
          speedup.is_null() ? "-" : fmt::format("{:.2f}x", speedup.get<double>()),
          size_cell(result["peak_host_bytes"]),
          size_cell(result["peak_device_bytes"]),
          result["verdict"] == "correct" ? "by " + plain(result["verified_by"])
                                         : plain(result["verdict"])};
}

std::string align(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size(), 0);
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

std::string as_table(const Json& report) {
  std::vector<Row> rows{{"engine", "n", "median", "min", "max", "set-up", "speed-up", "host mem",
                         "device mem", "checked"}};
  std::string devices;
  for (const Json& result : report["results"]) {
    rows.push_back(table_row(result));
    if (result["device"].is_null()) continue;
    const std::string line =
        fmt::format("{} ran on {}{}{}\n", plain(result["solved_by"]), plain(result["device"]),
                    result["driver"].is_null() ? "" : ", ", plain(result["driver"]));
    if (devices.find(line) == std::string::npos) devices += line;
  }
  return fmt::format("{}\n{}seed {}; {} warm-up and {} timed solves for each row\n", align(rows),
                     devices, plain(report["results"][0]["seed"]), plain(report["warmup"]),
                     plain(report["repeats"]));
}

std::string as_json(const Json& report) { return to_text(report, 2) + "\n"; }

std::string csv_cell(const Json& value) {
  std::string text = plain(value);
  if (!value.is_string()) return text;
  // A spreadsheet would run such text as a formula.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string as_csv(const Json& report) {
  constexpr std::array columns{"puzzle",
                               "engine",
                               "solved_by",
                               "device",
                               "driver",
                               "n",
                               "seed",
                               "verdict",
                               "verified_by",
                               "setup_seconds",
                               "solve_seconds",
                               "min_seconds",
                               "max_seconds",
                               "speedup",
                               "peak_host_bytes",
                               "peak_device_bytes"};
  std::string text = "version,repeats," + join({columns.begin(), columns.end()}, ",") + "\n";
  for (const Json& result : report["results"]) {
    Row cells{plain(report["version"]), plain(report["repeats"])};
    for (const char* column : columns) cells.push_back(csv_cell(result[column]));
    text += join(cells, ",") + "\n";
  }
  return text;
}

}  // namespace

BenchPrinter bench_printer(std::string_view format) {
  const std::string name = lower_case(format);
  if (name == "table") return as_table;
  if (name == "json") return as_json;
  if (name == "csv") return as_csv;
  fail(ErrorKind::usage, "--format must be table, json or csv, not {}", quote(format));
}

}  // namespace puzzler::cli
