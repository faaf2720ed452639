#include "cli/comparison.hpp"

#include "core/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::cli {
namespace {

/// A few solves in one process agree better than two processes do.
constexpr double least_ratio = 1.05;

/// A change is beyond the noise if the two runs' solves do not overlap, and the medians differ
/// enough.
std::string_view change(const Json& before, const Json& now, double speedup) {
  if (speedup > least_ratio && now["max_seconds"] < before["min_seconds"]) return "faster";
  if (speedup < 1 / least_ratio && now["min_seconds"] > before["max_seconds"]) return "slower";
  return "same";
}

}  // namespace

Json read_benchmark(const std::string& path) {
  Json old = read_json(path, "puzzler.bench", 1);
  Json timed = Json::array();
  for (Json& row : old["results"]) {
    if (row.is_object() && row["solve_seconds"].is_null()) continue;
    for (const char* field : {"n", "seed", "solve_seconds", "min_seconds", "max_seconds"}) {
      if (!row.is_object() || !row[field].is_number())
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
                           {"change", change(before, row, speedup)}};
    }
  }
}

}  // namespace puzzler::cli
