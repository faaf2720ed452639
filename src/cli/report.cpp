#include "cli/report.hpp"

#include "core/errors.hpp"

namespace puzzler::cli {

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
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

void note_solver(Json& run, const Solver& solver) {
  const Placement& placement = solver.placement();
  run["solved_by"] = placement.engine->name;
  run["device"] = placement.device();
  run["driver"] = placement.hardware.empty() ? Json() : Json(placement.driver());
  run["setup_seconds"] = solver.setup_seconds();
}

void note_accepted(Json& run, Verify method) {
  run["verdict"] = method == Verify::none ? "unchecked" : "correct";
  run["verified_by"] = name_of(method);
}

void note_failure(Json& run, const Error& error) {
  const ErrorKind kind = error.kind();
  run["verdict"] = kind == ErrorKind::timeout ? "timeout" : "error";
  if (kind == ErrorKind::mismatch || kind == ErrorKind::debug) run["verdict"] = "wrong";
  run["error"] = {{"kind", name_of(kind)}, {"message", error.what()}};
}

std::string plain(const Json& value) {
  if (value.is_null()) return {};
  return value.is_string() ? value.get<std::string>() : to_text(value);
}

}  // namespace puzzler::cli
