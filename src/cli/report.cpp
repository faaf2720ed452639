#include "cli/report.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"
#include "host/machine.hpp"

namespace puzzler::cli {

Json report_header(std::string_view format, const Options& options) {
  return {{"format", format},
          {"version", 1},
          {"puzzler", version},
          {"host", {{"cpu", cpu_name()}, {"threads", thread_count()}}},
          {"flags", trim(repeat_flags(options))}};
}

Json blank_run() {
  Json run;
  for (const char* field : {"puzzle", "engine", "solved_by", "device", "driver", "n", "seed",
                            "verdict", "verified_by", "setup_seconds", "solve_seconds", "error"}) {
    run[field] = nullptr;
  }
  return run;
}

void note_engine(Json& run, const EngineEntry& engine) {
  run["puzzle"] = engine.puzzle_name();
  run["engine"] = engine.name;
}

void note_device(Json& run, const Placement& placement) {
  run["device"] = placement.device();
  run["driver"] = placement.hardware.empty() ? Json() : Json(placement.driver());
}

void note_solver(Json& run, const Solver& solver) {
  run["solved_by"] = solver.placement().engine->name;
  note_device(run, solver.placement());
  run["setup_seconds"] = solver.setup_seconds();
}

void note_accepted(Json& run, Verify method) {
  run["verdict"] = method == Verify::none ? "unchecked" : "correct";
  run["verified_by"] = name_of(method);
}

void note_failure(Json& run, const Error& error) {
  run["verdict"] = verdict_of(error);
  run["error"] = describe(error);
}

std::string_view verdict_of(const Error& error) {
  if (error.kind() == ErrorKind::mismatch || error.kind() == ErrorKind::debug) return "wrong";
  return error.kind() == ErrorKind::timeout ? "timeout" : "error";
}

Json describe(const Error& error) {
  return {{"kind", name_of(error.kind())}, {"message", error.what()}};
}

}  // namespace puzzler::cli
