// What `puzzler profile` forecasts for each fault in examples/slow, beside what its cure gains.
// Run it from the project's root, on a machine with a GPU.
#include "base/json.hpp"
#include "base/process.hpp"
#include "base/temporary.hpp"
#include "bench/harness.hpp"

namespace puzzler::bench {
namespace {

Json profile_example(const std::string& kind, const std::string& version) {
  const TemporaryFolder folder;
  const std::string report = folder.path / "report.json";
  output_of({{"bin/puzzler", "profile", "--report", report, "--", "lib/examples/slow/slow", kind,
              version}},
            60);
  return read_json(report);
}

/// Of one launch of the slowest kernel.
double kernel_seconds(const Json& report) {
  const Json& kernel = report["kernels"].at(0);
  return kernel["seconds"].get<double>() / kernel["launches"].get<double>();
}

double run_seconds(const Json& report) {
  return report["seconds"].get<double>() - report["time"]["set_up"].get<double>();
}

void compare_with_cure(const std::string& kind) {
  const Json slow = profile_example(kind, "slow");
  const Json cured = profile_example(kind, "cured");
  const auto named = [&](const Json& report) {
    return std::ranges::find_if(report["advice"],
                                [&](const Json& each) { return each["kind"] == kind; });
  };
  if (named(slow) == slow["advice"].end()) return print_row({kind, "", "", "not named", "", ""});
  const Json& advice = *named(slow);
  const bool is_kernel = !advice["gain"].is_null();
  const auto seconds = is_kernel ? kernel_seconds : run_seconds;
  const double forecast = advice[is_kernel ? "gain" : "saves_seconds"];
  const double gained = is_kernel ? seconds(slow) / seconds(cured) : seconds(slow) - seconds(cured);
  const auto cell = is_kernel ? ratio_cell : time_cell;
  print_row({"`" + kind + "`", time_cell(seconds(slow)), time_cell(seconds(cured)), cell(forecast),
             cell(gained), fmt::format("{:.2f}", gained / forecast)});
}

}  // namespace
}  // namespace puzzler::bench

int main() {
  using namespace puzzler::bench;
  return run([] {
    print_head({"Kind", "Slow", "Cured", "Forecast", "Gained", "Gained over forecast"}, 1);
    for (const char* kind : {"strided_access", "bank_conflict", "divergence", "contended_atomics",
                             "too_few_items", "many_launches", "transfers", "host"}) {
      compare_with_cure(kind);
    }
  });
}
