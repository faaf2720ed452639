#include "cli/comparison.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::cli {
namespace {

/// Solves in one process agree better than two processes do, so it is not enough that the two runs'
/// ranges do not overlap. A modest change must also be wider than both ranges together.
std::string_view change(const Json& before, const Json& now) {
  const auto seconds = [](const Json& row, const char* field) { return row[field].get<double>(); };
  const auto range = [&](const Json& row) {
    return seconds(row, "max_seconds") - seconds(row, "min_seconds");
  };
  const auto is_faster = [&](const Json& quick, const Json& slow) {
    const double median = seconds(quick, "solve_seconds");
    const double gap = seconds(slow, "solve_seconds") - median;
    return quick["max_seconds"] < slow["min_seconds"] &&
           gap > std::clamp(range(quick) + range(slow), 0.05 * median, median);
  };
  if (is_faster(now, before)) return "faster";
  return is_faster(before, now) ? "slower" : "same";
}

}  // namespace

Json read_benchmark(const std::string& path) {
  Json old = read_json(path, "puzzler.bench", 1);
  Json timed = Json::array();
  for (Json& row : old["results"]) {
    if (row.is_object() && row["solve_seconds"].is_null()) continue;
    for (const char* field : {"n", "seed", "solve_seconds", "min_seconds", "max_seconds"}) {
      if (!row.is_object() || !row[field].is_number() || row[field] < 0)
        fail(ErrorKind::input, "{} is damaged: a result has no number for {}", quote(path), field);
    }
    timed.push_back(row);
  }
  if (timed.empty()) fail(ErrorKind::input, "{} has no times to compare with", quote(path));
  return timed;
}

void compare_with(const Json& old, Json& report) {
  for (Json& row : report["results"]) {
    row["comparison"] = nullptr;
    if (row["solve_seconds"].is_null()) continue;
    for (const Json& before : old) {
      if (before.value("engine", Json()) != row["engine"] || before["n"] != row["n"]) continue;
      const double speedup =
          before["solve_seconds"].get<double>() / row["solve_seconds"].get<double>();
      row["comparison"] = {{"solve_seconds", before["solve_seconds"]},
                           {"device", before.value("device", Json())},
                           {"speedup", speedup},
                           {"change", change(before, row)}};
    }
  }
}

}  // namespace puzzler::cli
