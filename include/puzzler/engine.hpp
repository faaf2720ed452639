// Registering an engine. One object at namespace scope does it:
//
//   const Engine mine("random_projection.mine", "my first try", solve);
#pragma once

#include <any>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "puzzler/version.hpp"

namespace puzzler {

class Device;
class Devices;

/// Roughly how long a puzzle's `.tbb` and `.opencl` engines take on an input, once set up.
struct Forecast {
  double tbb_serial_seconds;    ///< The part that more threads do not shorten.
  double tbb_parallel_seconds;  ///< The rest, on one thread.
  double opencl_cpu_seconds;    ///< On one thread of a CPU device.
  double opencl_gpu_seconds;    ///< On a large GPU.
};

/// `"mine.cl"`, or with options for the compiler, `{"mine.cl", "-D TILE=16 -cl-mad-enable"}`.
struct KernelFile {
  KernelFile(const char* name = "", std::string options = {})
      : name(name), options(std::move(options)) {}
  std::string name;
  std::string options;
};

namespace detail {

struct EngineParts {
  std::string name;
  std::string summary;
  const std::type_info* input = nullptr;
  const std::type_info* output = nullptr;
  KernelFile kernel_file{};
  // Exactly one of these is set.
  std::function<std::any(const std::any&)> on_host{};
  std::function<std::any(const std::any&, Device&)> on_device{};
  std::function<std::any(const std::any&, Devices&)> on_devices{};
  std::function<Forecast(const std::any&)> forecast{};
};

/// For an engine with a set-up step, in place of those in EngineParts.
struct PreparedParts {
  std::function<std::shared_ptr<void>(Device&)> set_up{};
  std::function<std::any(const std::any&, Device&, void*)> on_prepared{};
};

void add_engine(EngineParts parts);
void add_engine(EngineParts parts, PreparedParts prepared);

template <class Result, class Input, class... Rest>
auto taking_any(Result (*function)(const Input&, Rest...)) {
  return [function](const std::any& input, Rest... rest) {
    return function(std::any_cast<const Input&>(input), rest...);
  };
}

template <class Output, class Input, class... Rest>
void add_function(EngineParts parts, std::function<Output(const Input&, Rest...)> solve) {
  parts.input = &typeid(Input);
  parts.output = &typeid(Output);
  auto erased = [solve = std::move(solve)](const std::any& input, Rest... rest) {
    return solve(std::any_cast<const Input&>(input), rest...);
  };
  if constexpr (sizeof...(Rest) == 0) {
    parts.on_host = std::move(erased);
  } else if constexpr ((std::is_same_v<Rest, Devices&> && ...)) {
    parts.on_devices = std::move(erased);
  } else {
    parts.on_device = std::move(erased);
  }
  add_engine(std::move(parts));
}

}  // namespace detail

/// An engine's name is `<puzzle>.<variant>`.
class Engine {
 public:
  /// An engine that runs on the host.
  template <class Input, class Output>
  Engine(const std::string& name, const std::string& summary, Output (*solve)(const Input&)) {
    detail::add_function({.name = name, .summary = summary}, std::function(solve));
  }

  /// An OpenCL engine. The device is opened and `kernel_file` built before the clock starts.
  template <class Input, class Output>
  Engine(const std::string& name, const std::string& summary, const KernelFile& kernel_file,
         Output (*solve)(const Input&, Device&)) {
    detail::add_function({.name = name, .summary = summary, .kernel_file = kernel_file},
                         std::function(solve));
  }

  /// An OpenCL engine that can use every chosen device.
  template <class Input, class Output>
  Engine(const std::string& name, const std::string& summary, const KernelFile& kernel_file,
         Output (*solve)(const Input&, Devices&)) {
    detail::add_function({.name = name, .summary = summary, .kernel_file = kernel_file},
                         std::function(solve));
  }

  /// Any of those three, as a lambda, which may capture. Its parameters cannot be `auto`.
  template <class Solve>
  requires std::is_class_v<Solve> Engine(const std::string& name, const std::string& summary,
                                         Solve solve) {
    detail::add_function({.name = name, .summary = summary}, std::function(std::move(solve)));
  }

  template <class Solve>
  requires std::is_class_v<Solve> Engine(const std::string& name, const std::string& summary,
                                         const KernelFile& kernel_file, Solve solve) {
    detail::add_function({.name = name, .summary = summary, .kernel_file = kernel_file},
                         std::function(std::move(solve)));
  }

  /// An OpenCL engine with a set-up step, which runs once, before the clock starts and without the
  /// input. Each solve gets what it returned. `kernel_file` may be "".
  template <class Input, class Output, class State>
  Engine(const std::string& name, const std::string& summary, const KernelFile& kernel_file,
         State (*set_up)(Device&), Output (*solve)(const Input&, Device&, State&)) {
    detail::add_engine(
        {.name = name,
         .summary = summary,
         .input = &typeid(Input),
         .output = &typeid(Output),
         .kernel_file = kernel_file},
        {[set_up](Device& device) { return std::shared_ptr<State>(new State(set_up(device))); },
         [solve](const std::any& input, Device& device, void* state) {
           return solve(std::any_cast<const Input&>(input), device, *static_cast<State*>(state));
         }});
  }

  /// An `.opt` engine: it runs whichever of `.tbb` and `.opencl` should finish first.
  template <class Input>
  Engine(const std::string& name, const std::string& summary, Forecast (*forecast)(const Input&)) {
    detail::add_engine({.name = name,
                        .summary = summary,
                        .input = &typeid(Input),
                        .forecast = detail::taking_any(forecast)});
  }
};

}  // namespace puzzler
