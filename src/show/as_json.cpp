#include <cmath>

#include "base/json.hpp"
#include "model/field_arrays.hpp"
#include "show/summary.hpp"

namespace puzzler::show {
namespace {

template <class T>
Json value_of(const T* number) {
  // JSON has no such numbers.
  if (std::isnan(*number)) return "NaN";
  if (std::isinf(*number)) return *number > 0 ? "Infinity" : "-Infinity";
  return *number;
}

template <class T>
Json array_of(std::span<const T> values) {
  Json::array_t array;
  array.reserve(values.size());
  for (const T& value : values) array.push_back(value_of(&value));
  return array;
}

template <class T>
Json value_of(const List<T>* list) {
  return array_of<T>(*list);
}

Json value_of(const Bits* bits) { return value_of(&bits->values); }

Json value_of(const Lists* lists) {
  Json::array_t array;
  for (std::size_t i = 0; i < lists->size(); ++i) array.push_back(array_of((*lists)[i]));
  return array;
}

Json value_of(const Columns& columns) {
  Json object = Json::object();
  for (const Column& column : columns)
    object[std::string(column.name)] =
        std::visit([](const auto* values) { return value_of(values); }, column.values);
  return object;
}

}  // namespace

std::string as_json(const Document& document) {
  std::uint64_t values = 0;
  for (const FieldArray& array : arrays_of(document.fields())) values += array.size();
  require_memory(values, 64, "the file as JSON");

  const bool is_input = document.role == Role::input;
  Json json{{"format", "puzzler.file"},
            {"version", 1},
            {"puzzle", document.puzzle->name},
            {"role", is_input ? "input" : "output"},
            {"scale", is_input ? Json(document.scale) : Json()},
            {"serial", document.puzzle->has_serial() ? Json(document.serial) : Json()},
            {"fields", Json::object()}};
  for (const Field& field : document.fields())
    json["fields"][std::string(field.name)] =
        std::visit([](const auto& value) { return value_of(value); }, field.value);
  return to_text(json) + "\n";
}

}  // namespace puzzler::show
