#include "cli/bench_output.hpp"

#include <algorithm>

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

/// The `common` fields of the report lead every row.
std::string to_csv(const Json& report, const Row& common, const Row& columns) {
  std::string text = join(common, ",") + "," + join(columns, ",") + "\n";
  for (const Json& result : report["results"]) {
    Row cells;
    for (const std::string& field : common) cells.push_back(csv_cell(report[field]));
    for (const std::string& column : columns) cells.push_back(csv_cell(result[column]));
    text += join(cells, ",") + "\n";
  }
  return text;
}

std::string as_csv(const Json& report) {
  return to_csv(report, {"version", "repeats"},
                {"puzzle", "engine", "solved_by", "device", "driver", "n", "seed", "verdict",
                 "verified_by", "setup_seconds", "solve_seconds", "min_seconds", "max_seconds",
                 "speedup", "peak_host_bytes", "peak_device_bytes"});
}

std::string scores_as_csv(const Json& report) {
  return to_csv(report, {"version", "seed", "budget_seconds", "cap_seconds"},
                {"puzzle", "engine", "score", "lower_bound", "ended_by", "solved", "largest_n",
                 "seconds", "device", "driver"});
}

std::string scores_as_table(const Json& report) {
  std::vector<Row> rows{{"engine", "score", "ended by", "largest n", "solving", "last ran on"}};
  for (const Json& result : report["results"]) {
    const Json& score = result["score"];
    rows.push_back({plain(result["engine"]),
                    score.is_null()
                        ? "-"
                        : fmt::format("{}{:.2f}", result["lower_bound"] ? "at least " : "",
                                      score.get<double>()),
                    plain(result["ended_by"]), plain(result["largest_n"]),
                    seconds_cell(result["seconds"]), plain(result["device"])});
  }
  return fmt::format("{}\nseed {}; a budget of {} and a cap of {} for each row\n", align(rows),
                     plain(report["seed"]), seconds_cell(report["budget_seconds"]),
                     seconds_cell(report["cap_seconds"]));
}

BenchPrinter choose_printer(std::string_view format, BenchPrinter table, BenchPrinter csv) {
  const std::string name = lower_case(format);
  if (name == "table") return table;
  if (name == "json") return as_json;
  if (name == "csv") return csv;
  fail(ErrorKind::usage, "--format must be table, json or csv, not {}", quote(format));
}

}  // namespace

BenchPrinter bench_printer(std::string_view format) {
  return choose_printer(format, as_table, as_csv);
}

BenchPrinter score_printer(std::string_view format) {
  return choose_printer(format, scores_as_table, scores_as_csv);
}

}  // namespace puzzler::cli
