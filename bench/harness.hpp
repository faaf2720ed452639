// What the benchmark programs share. Those that use OpenCL run on the device named by
// PUZZLER_DEVICE.
#pragma once

#include <cmath>
#include <cstdio>
#include <functional>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "host/log.hpp"
#include "host/machine.hpp"
#include "host/settings.hpp"
#include "measure/measure.hpp"
#include "model/acceptance.hpp"
#include "runtime/device/runtime.hpp"
#include "runtime/device/selection.hpp"

namespace puzzler::bench {

inline double seconds_of(const std::function<void()>& work) {
  const double start = now_seconds();
  work();
  return now_seconds() - start;
}

/// Tables are Markdown, for docs/performance.md.
inline void print_row(const std::vector<std::string>& cells) {
  fmt::print("| {} |\n", join(cells, " | "));
  std::fflush(stdout);
}

/// The first `words` columns hold text, and the rest numbers.
inline void print_head(const std::vector<std::string>& titles, std::size_t words) {
  std::vector<std::string> rules(titles.size(), "--:");
  std::fill_n(rules.begin(), words, "---");
  print_row(titles);
  print_row(rules);
}

inline std::string time_cell(double seconds) {
  return replace_all(format_seconds(seconds), "us", "µs");
}

inline std::string ratio_cell(double ratio) {
  return fmt::format("{:.{}f}×", ratio, ratio < 10 ? 1 : 0);
}

/// "16,384"
inline std::string count_cell(std::uint64_t count) {
  return count < 1000 ? std::to_string(count)
                      : fmt::format("{},{:03}", count_cell(count / 1000), count % 1000);
}

inline Settings settings_from_variables() {
  Settings chosen{.device = variable("PUZZLER_DEVICE"),
                  .cache_folder = variable("PUZZLER_CACHE_DIR")};
  if (const std::string threads = variable("PUZZLER_THREADS"); !threads.empty())
    chosen.threads = static_cast<int>(parse_integer(threads, "PUZZLER_THREADS", 1, 1024));
  return chosen;
}

inline Solver solver_for(std::string_view variant, const Document& input,
                         const Settings& settings = settings_from_variables()) {
  return {*engine_variant(*input.puzzle, variant), input, settings, Startup::ignored};
}

/// Whether a warm `.opt` would stay on the host.
inline bool picks_host(const Document& input) {
  const EngineEntry& opt = *engine_variant(*input.puzzle, "opt");
  return place(opt, input, settings_from_variables(), Startup::ignored).hardware.empty();
}

inline int run(const std::function<void()>& body) {
  try {
    ocl::prepare_process(settings_from_variables());
    set_log_level(LogLevel::error);
    body();
    return 0;
  } catch (...) {
    fmt::print(stderr, "{}\n", current_error().what());
    return 1;
  }
}

inline int run(const std::function<void(const ocl::Hardware&, Device&)>& body) {
  return run([&] {
    const Settings settings = settings_from_variables();
    const ocl::Hardware hardware = ocl::select_hardware(settings).front();
    fmt::print(stderr, "{}, {} {}\n", hardware.label(), hardware.platform, hardware.driver);
    Device device = ocl::open_device(hardware, ocl::find_kernel_source("bench.cl", settings));
    body(hardware, device);
  });
}

/// An input that the generator does not make.
inline Document input_of(std::string_view puzzle, std::any body) {
  return {&find_puzzle(puzzle), Role::input, 1, 0, std::move(body)};
}

struct Timed {
  Document output;
  double seconds;
};

/// The median of `repeats` solves, after one to warm up.
inline Timed time_solves(const std::function<Document()>& solve, int repeats) {
  Timed timed{solve(), 0};
  std::vector<double> seconds(repeats);
  for (double& each : seconds) {
    timed.output.body.reset();
    each = seconds_of([&] { timed.output = solve(); });
  }
  timed.seconds = median(seconds);
  return timed;
}

/// As `puzzler bench` would, with every answer checked. A slow engine solves only once.
inline Measurement measure_engine(std::string_view variant, const Document& input,
                                  Verifier& verifier) {
  Solver solver = solver_for(variant, input);
  Measurement result = measure(solver, verifier, 0, 1);
  const double first = result.seconds[0];
  if (first <= 0.3 || !solver.placement().hardware.empty())
    result.seconds = measure(solver, verifier, 0, first > 0.1 ? 3 : 5).seconds;
  return result;
}

inline Timed time_engine(std::string_view variant, const Document& input, int repeats) {
  Solver solver = solver_for(variant, input);
  return time_solves([&] { return solver.solve().output; }, repeats);
}

inline void require_agreement(const Document& input, const Document& one, const Document& other) {
  if (const Check check = check_output(input, one, other, true); !check.passed()) {
    fail(ErrorKind::mismatch, "the answers to {} disagree: {}", input.puzzle->name, check.report());
  }
}

inline List<std::uint8_t> random_bytes(std::size_t count, Random& random) {
  List<std::uint8_t> bytes(count);
  for (std::uint8_t& byte : bytes) byte = random.next();
  return bytes;
}

}  // namespace puzzler::bench
