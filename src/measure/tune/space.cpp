#include "measure/tune/space.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "run/parameters.hpp"

namespace puzzler::tune {
namespace {

constexpr std::size_t max_values = 1000;
constexpr std::uint64_t max_variants = 1'000'000'000'000;

void add_axis(Space& space, const std::string& name, const std::vector<std::string>& values) {
  for (const auto& [other, its_values] : space.axes) {
    if (other == name) fail(ErrorKind::usage, "--vary has {} twice: list its values once", name);
  }
  if (values.empty() || values.size() > max_values) {
    fail(ErrorKind::usage, "{} has {} values to try, but must have from 1 to {}", name,
         values.size(), max_values);
  }
  std::vector<std::string> distinct;
  for (const std::string& value : values) {
    require_definition(name, value, "--vary");
    if (std::ranges::count(distinct, value) == 0) distinct.push_back(value);
  }
  space.axes.emplace_back(name, distinct);
  if (space.size() > max_variants)
    fail(ErrorKind::usage, "there are more variants than the limit of {}", max_variants);
}

std::vector<std::string> choices_of(const Tunable::Parameter& declared) {
  std::vector<std::string> values(declared.choices.size());
  std::ranges::transform(declared.choices, values.begin(),
                         [](std::int64_t choice) { return std::to_string(choice); });
  return values;
}

}  // namespace

Shape Space::shape() const {
  Shape shape;
  for (const auto& [name, values] : axes) shape.push_back(values.size());
  return shape;
}

Values Space::values_of(Variant variant) const {
  const std::vector<std::size_t> digits = digits_of(shape(), variant);
  Values values;
  for (std::size_t d = 0; d < axes.size(); ++d) values[axes[d].first] = axes[d].second[digits[d]];
  return values;
}

std::optional<Variant> Space::find(const Values& values) const {
  Variant variant = 0;
  for (const auto& [name, choices] : axes) {
    if (!values.contains(name)) return std::nullopt;
    const auto choice = std::ranges::find(choices, values.at(name));
    if (choice == choices.end()) return std::nullopt;
    variant = variant * choices.size() + (choice - choices.begin());
  }
  return variant;
}

Space choose_space(const EngineEntry& engine, const std::vector<std::string>& varied,
                   const Values& fixed) {
  const std::vector<Tunable::Parameter> declared = declared_parameters(engine);
  Space space;
  for (const std::string_view text : varied) {
    const std::size_t equals = text.find('=');
    const std::string name(trim(text.substr(0, equals)));
    if (fixed.contains(name))
      fail(ErrorKind::usage, "{} is given to both --vary and --define", name);
    if (equals != text.npos) {
      const std::vector<std::string_view> values = split(text.substr(equals + 1), ',');
      add_axis(space, name, {values.begin(), values.end()});
      continue;
    }
    const auto found = std::ranges::find(declared, name, &Tunable::Parameter::name);
    if (found == declared.end()) {
      fail(ErrorKind::usage, "{} does not declare {}, so --vary needs the form NAME=V1,V2,...",
           engine.name, quote(name));
    }
    add_axis(space, name, choices_of(*found));
  }
  for (const Tunable::Parameter& parameter : declared) {
    if (varied.empty() && !parameter.choices.empty() && !fixed.contains(parameter.name))
      add_axis(space, parameter.name, choices_of(parameter));
  }
  if (space.axes.empty()) {
    fail(ErrorKind::usage, "{} declares no parameter {}: give --vary NAME=V1,V2,...", engine.name,
         declared.empty() ? "to tune" : "that is left to vary");
  }
  return space;
}

}  // namespace puzzler::tune
