#include "cli/commands/bench_output.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "measure/plot.hpp"
#include "puzzler/error.hpp"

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

std::string change_cell(const Json& comparison) {
  if (comparison.is_null()) return "-";
  if (comparison["change"] == "same") return "within noise";
  const double speedup = comparison["speedup"];
  return fmt::format("{:.2f}x {}", std::max(speedup, 1 / speedup), plain(comparison["change"]));
}

std::string breakdown_table(const Json& result) {
  if (!result.contains("breakdown") || result["breakdown"]["parts"].empty()) return {};
  const Json& breakdown = result["breakdown"];
  const auto share = [&](double seconds) {
    return fmt::format("{:.0f}%", 100 * seconds / breakdown["seconds"].get<double>());
  };
  std::vector<Row> rows{{fmt::format("{} at n = {}", plain(result["engine"]), plain(result["n"])),
                         "time", "share", "calls", "moved", "rate"}};
  for (const Json& part : breakdown["parts"]) {
    const double seconds = part["seconds"];
    const std::uint64_t bytes = part["bytes"];
    rows.push_back(
        {fmt::format("  {} '{}'", plain(part["kind"]), plain(part["name"])),
         format_seconds(seconds), share(seconds), plain(part["count"]),
         bytes == 0 ? "-" : format_size(bytes),
         bytes == 0 || seconds <= 0 ? "-" : fmt::format("{:.3g} GB/s", bytes / seconds / 1e9)});
  }
  rows.push_back({"  host, with the device idle", seconds_cell(breakdown["host_seconds"]),
                  share(breakdown["host_seconds"]), "-", "-", "-"});
  return align(rows) + "\n";
}

/// Where a row ran; and where its old time did, if that was elsewhere.
std::string device_line(const Json& result) {
  if (result["device"].is_null()) return {};
  const Json before = result.value("comparison", Json());
  return fmt::format("{} ran on {}{}{}{}\n", plain(result["solved_by"]), plain(result["device"]),
                     result["driver"].is_null() ? "" : ", ", plain(result["driver"]),
                     before.is_null() || before["device"] == result["device"]
                         ? ""
                         : "; but before on " + plain(before["device"]));
}

std::string as_table(const Json& report) {
  std::vector<Row> rows{{"engine", "n", "median", "min", "max", "set-up", "speed-up", "host mem",
                         "device mem", "checked"}};
  const bool compared = report["results"][0].contains("comparison");
  if (compared) rows[0].insert(rows[0].end(), {"before", "change"});
  std::string breakdowns;
  std::string devices;
  for (const Json& result : report["results"]) {
    Row& row = rows.emplace_back(table_row(result));
    if (compared) {
      const Json& before = result["comparison"];
      row.insert(row.end(), {before.is_null() ? "-" : seconds_cell(before["solve_seconds"]),
                             change_cell(before)});
    }
    breakdowns += breakdown_table(result);
    if (const std::string line = device_line(result); devices.find(line) == std::string::npos)
      devices += line;
  }
  return fmt::format("{}\n{}{}seed {}; {} warm-up and {} timed solves for each row\n", align(rows),
                     breakdowns, devices, plain(report["results"][0]["seed"]),
                     plain(report["warmup"]), plain(report["repeats"]));
}

std::string as_json(const Json& report) { return to_text(report, 2) + "\n"; }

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

std::string as_csv(const Json& nested) {
  Row columns{"puzzle",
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
  Json report = nested;
  if (report["results"][0].contains("comparison")) {
    columns.insert(columns.end(), {"old_solve_seconds", "change"});
    for (Json& row : report["results"]) {
      Json before = row["comparison"];
      row.update({{"old_solve_seconds", before["solve_seconds"]}, {"change", before["change"]}});
    }
  }
  return to_csv(report, {"version", "repeats"}, columns);
}

std::string scores_as_csv(const Json& report) {
  return to_csv(report, {"version", "seed", "budget_seconds", "cap_seconds"},
                {"puzzle", "engine", "score", "lower_bound", "ended_by", "solved", "largest_n",
                 "seconds", "device", "driver", "checked", "unchecked"});
}

std::string checks_line(const Json& result) {
  std::string ways;
  for (const auto& [method, count] : result["checked_by"].items())
    ways += fmt::format("{} {} by {}", ways.empty() ? ":" : ",", plain(count), method);
  const std::uint64_t checked = result["checked"];
  return fmt::format("{} had {} of {} answers checked{}\n", plain(result["engine"]), checked,
                     checked + result["unchecked"].get<std::uint64_t>(), ways);
}

std::string scores_as_table(const Json& report) {
  std::vector<Row> rows{{"engine", "score", "ended by", "largest n", "solving", "last ran on"}};
  std::string checks;
  for (const Json& result : report["results"]) {
    checks += checks_line(result);
    const Json& score = result["score"];
    rows.push_back({plain(result["engine"]),
                    score.is_null()
                        ? "-"
                        : fmt::format("{}{:.2f}", result["lower_bound"] ? "at least " : "",
                                      score.get<double>()),
                    plain(result["ended_by"]), plain(result["largest_n"]),
                    seconds_cell(result["seconds"]), plain(result["device"])});
  }
  return fmt::format("{}\n{}seed {}; a budget of {} and a cap of {} for each row\n", align(rows),
                     checks, plain(report["seed"]), seconds_cell(report["budget_seconds"]),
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

std::string as_plot(const Json& report) {
  std::vector<Series> all;
  const auto add = [&](const std::string& name, const Json& n, const Json& seconds, bool is_old) {
    auto series =
        std::find_if(all.begin(), all.end(), [&](const Series& one) { return one.name == name; });
    if (series == all.end()) series = all.insert(series, {name, {}, is_old});
    series->points.emplace_back(n, seconds);
  };
  for (const Json& row : report["results"]) {
    if (!row["solve_seconds"].is_null())
      add(plain(row["engine"]), row["n"], row["solve_seconds"], false);
    if (const Json before = row.value("comparison", Json()); !before.is_null())
      add(plain(row["engine"]) + ", before", row["n"], before["solve_seconds"], true);
  }
  return plot_times(fmt::format("Solve time, median of {}", plain(report["repeats"])), all);
}

BenchPrinter score_printer(std::string_view format) {
  return choose_printer(format, scores_as_table, scores_as_csv);
}

}  // namespace puzzler::cli
