#include "model/field_arrays.hpp"

namespace puzzler {
namespace {

using Arrays = std::vector<FieldArray>;

template <class T>
void add(Arrays& arrays, const std::string& name, T* scalar) {
  arrays.push_back({name, std::span(scalar, 1), true});
}

template <class T>
void add(Arrays& arrays, const std::string& name, List<T>* list) {
  arrays.push_back({name, std::span(*list)});
}

void add(Arrays& arrays, const std::string& name, Bits* bits) { add(arrays, name, &bits->values); }

void add(Arrays& arrays, const std::string& name, Lists* lists) {
  add(arrays, name + ".offsets", &lists->offsets);
  add(arrays, name + ".items", &lists->items);
}

void add(Arrays& arrays, const std::string& name, const Columns& columns) {
  for (const Column& column : columns) {
    std::visit([&](auto* values) { add(arrays, name + "." + std::string(column.name), values); },
               column.values);
  }
}

}  // namespace

std::size_t FieldArray::size() const {
  return std::visit([](auto span) { return span.size(); }, values);
}

std::span<std::byte> FieldArray::bytes() const {
  return std::visit([](auto span) { return std::as_writable_bytes(span); }, values);
}

std::vector<FieldArray> arrays_of(const Fields& fields) {
  Arrays arrays;
  for (const Field& field : fields) {
    std::visit([&](const auto& value) { add(arrays, std::string(field.name), value); },
               field.value);
  }
  return arrays;
}

}  // namespace puzzler
