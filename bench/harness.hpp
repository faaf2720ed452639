// What the benchmark programs share. Those that use OpenCL run on the device named by
// PUZZLER_DEVICE.
#pragma once

#include <cstdlib>
#include <functional>

#include "bench/measure.hpp"
#include "core/acceptance.hpp"
#include "core/errors.hpp"
#include "core/log.hpp"
#include "core/settings.hpp"
#include "ocl/runtime.hpp"
#include "ocl/selection.hpp"

namespace puzzler::bench {

inline double seconds_of(const std::function<void()>& work) {
  const double start = now_seconds();
  work();
  return now_seconds() - start;
}

inline int run(const std::function<void()>& body) {
  try {
    const char* const choice = std::getenv("PUZZLER_DEVICE");
    configure({.device = choice == nullptr ? "auto" : choice});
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
    const ocl::Hardware hardware = ocl::select_hardware().front();
    fmt::print("{}, {} {}\n", hardware.label(), hardware.platform, hardware.driver);
    Device device = ocl::open_device(hardware, ocl::find_kernel_source("bench.cl"));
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

inline Timed time_engine(std::string_view variant, const Document& input, int repeats) {
  Solver solver(*engine_variant(*input.puzzle, variant), input);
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
