#include "show/summary.hpp"

#include <algorithm>
#include <cmath>

#include "model/field_arrays.hpp"

namespace puzzler::show {
namespace {

std::string line(std::string_view name, const std::string& text) {
  return fmt::format("  {:<18} {}\n", name, text);
}

template <class T>
std::string describe(std::span<T> values, bool is_scalar) {
  constexpr std::size_t shown = 6;
  if (is_scalar) return fmt::format("{}", values[0]);
  std::string text = fmt::format("{} value{}", values.size(), values.size() == 1 ? "" : "s");
  T least{};
  T most{};
  double sum = 0;
  std::size_t numbers = 0;
  for (const T value : values) {
    if (std::isnan(value)) continue;
    if (numbers++ == 0) least = most = value;
    least = std::min(least, value);
    most = std::max(most, value);
    sum += value;
  }
  if (numbers > 0) text += fmt::format(" from {} to {}, mean {:.6g}", least, most, sum / numbers);
  if (numbers < values.size()) text += fmt::format(", {} NaN", values.size() - numbers);
  for (std::size_t i = 0; i < std::min(shown, values.size()); ++i)
    text += fmt::format("{} {}", i == 0 ? ":" : ",", values[i]);
  return values.size() > shown ? text + ", ..." : text;
}

template <class T>
std::string describe_difference(std::span<T> first, std::span<T> second, bool is_scalar) {
  if (first.size() != second.size())
    return fmt::format("{} values against {}", first.size(), second.size());
  std::size_t differing = 0;
  std::size_t worst = 0;
  long double widest = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i] == second[i] || (std::isnan(first[i]) && std::isnan(second[i]))) continue;
    ++differing;
    const long double gap = std::abs(static_cast<long double>(first[i]) - second[i]);
    if (!std::isnan(widest) && !(gap <= widest)) std::tie(widest, worst) = std::pair(gap, i);
  }
  if (differing == 0) return "the same";
  const std::string values = fmt::format("{} against {}", first[worst], second[worst]);
  return is_scalar ? values
                   : fmt::format("{} of {} values differ, most at [{}]: {}", differing,
                                 first.size(), worst, values);
}

}  // namespace

std::string summarise(const Document& document) {
  const bool is_input = document.role == Role::input;
  std::string text =
      fmt::format("an {} of {}", is_input ? "input" : "output", document.puzzle->name);
  if (is_input) text += fmt::format(", made at size {}", document.scale);
  if (document.puzzle->has_serial()) text += fmt::format(", serial {}", document.serial);
  text += '\n';
  for (const FieldArray& array : arrays_of(document.fields())) {
    // A list of lists has one more offset than it has lists.
    if (array.name.ends_with(".offsets")) {
      text += line(array.name.substr(0, array.name.rfind('.')),
                   fmt::format("{} lists", array.size() - 1));
    } else {
      text += line(
          array.name,
          std::visit([&](auto values) { return describe(values, array.is_scalar); }, array.values));
    }
  }
  return text;
}

std::string summarise_difference(const Document& first, const Document& second) {
  const std::vector<FieldArray> ours = arrays_of(first.fields());
  const std::vector<FieldArray> theirs = arrays_of(second.fields());
  std::string text;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const auto compare = [&](auto values) {
      return describe_difference(values, std::get<decltype(values)>(theirs[i].values),
                                 ours[i].is_scalar);
    };
    text += line(ours[i].name, std::visit(compare, ours[i].values));
  }
  return text;
}

}  // namespace puzzler::show
