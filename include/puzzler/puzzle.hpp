// Defining a puzzle. One object at namespace scope registers it, and its `.ref` engine:
//
//   const Puzzle<Input, Output> puzzle({.name = "sum", .generate = generate, ...});
#pragma once

#include <any>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <typeinfo>

#include "puzzler/check.hpp"
#include "puzzler/error.hpp"
#include "puzzler/fields.hpp"
#include "puzzler/random.hpp"
#include "puzzler/version.hpp"

namespace puzzler {

enum class Palette {
  grey,           ///< From black at 0 to white at 255.
  spectrum,       ///< Black at 0, and a run of colours up to 255.
  signed_values,  ///< Blue below 0, white at 0 and red above, scaled to the largest value.
};

/// A grid of values, row by row. NaN marks a cell that has none.
struct Picture {
  std::uint64_t width;  ///< 0 if it cannot be told without the input.
  Palette palette;
  List<float> values;
};

/// `Input` and `Output` each have a `fields()` member; see fields.hpp.
template <class Input, class Output>
struct Definition {
  std::string name{};
  std::string summary{};
  /// The coursework year, which decides the dialect: files of 2016 carry no serial.
  int year = 2018;
  std::uint32_t min_scale = 1;

  std::function<Input(std::uint32_t scale, Random&)> generate{};
  /// Optional. Throws ErrorKind::input, naming the field and its value, if the input is invalid.
  std::function<void(const Input&)> validate{};

  /// The definition, written plainly, and roughly how many seconds it takes.
  std::function<Output(const Input&)> reference{};
  std::function<double(const Input&)> reference_seconds{};

  /// Checks the lengths of an output's lists. Optional if it has none.
  std::function<void(const Input&, const Output&, Check&)> check_shape{};
  /// Optional; the default demands equal fields. Called only on outputs of the right shape. The
  /// 2016 dialect compares outputs without an input, so puzzles of that year must not read it.
  std::function<void(const Input&, const Output& expected, const Output& got, Check&)> accept{};

  /// Optional. Recomputes some values from the definition, using every thread, and roughly how
  /// many seconds that would take on one.
  std::function<void(const Input&, const Output& got, Random&, Check&)> sample{};
  std::function<double(const Input&)> sample_seconds{};
  /// Whether `sample` judges the whole answer, so that no expected output need be computed.
  bool sample_is_complete = false;

  /// Optional. The scale of input 1, 2, ... of the time-budget score; `u` is uniform on [0, 1).
  std::function<double(double step, double u)> schedule{};

  /// Optional, for `puzzler show --png`. An output shown without its input is given `Input{}`.
  std::function<Picture(const Input&)> draw_input{};
  std::function<Picture(const Input&, const Output&)> draw_output{};
};

namespace detail {

/// How the harness makes and inspects a value whose type it does not know.
struct BodyType {
  const std::type_info* type;
  std::any (*make)();
  Fields (*fields)(std::any&);
};

template <class T>
BodyType body_type() {
  return {&typeid(T), [] { return std::any(T{}); },
          [](std::any& body) { return std::any_cast<T&>(body).fields(); }};
}

template <class T, class Argument>
decltype(auto) unwrap(Argument& argument) {
  if constexpr (std::is_same_v<Argument, const std::any>) {
    return std::any_cast<T>(argument);
  } else {
    return argument;
  }
}

/// Lets a function of Input and Output be called with std::any in their place.
template <class Result, class... Parameters, class... Erased, class ErasedResult>
void erase(const std::function<Result(Parameters...)>& typed,
           std::function<ErasedResult(Erased...)>& erased) {
  if (typed) {
    erased = [typed](Erased... arguments) { return typed(unwrap<Parameters>(arguments)...); };
  }
}

void add_puzzle(Definition<std::any, std::any> definition, BodyType input, BodyType output);

}  // namespace detail

template <class Input, class Output>
class Puzzle {
 public:
  explicit Puzzle(const Definition<Input, Output>& typed) {
    Definition<std::any, std::any> erased{typed.name, typed.summary, typed.year, typed.min_scale};
    detail::erase(typed.generate, erased.generate);
    detail::erase(typed.validate, erased.validate);
    detail::erase(typed.reference, erased.reference);
    detail::erase(typed.reference_seconds, erased.reference_seconds);
    detail::erase(typed.check_shape, erased.check_shape);
    detail::erase(typed.accept, erased.accept);
    detail::erase(typed.sample, erased.sample);
    detail::erase(typed.sample_seconds, erased.sample_seconds);
    detail::erase(typed.draw_input, erased.draw_input);
    detail::erase(typed.draw_output, erased.draw_output);
    erased.sample_is_complete = typed.sample_is_complete;
    erased.schedule = typed.schedule;
    detail::add_puzzle(std::move(erased), detail::body_type<Input>(), detail::body_type<Output>());
  }
};

}  // namespace puzzler
