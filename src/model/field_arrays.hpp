// Any document's fields, seen as plain arrays of numbers.
#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "puzzler/fields.hpp"

namespace puzzler {

struct FieldArray {
  std::string name;
  std::variant<std::span<std::uint8_t>, std::span<std::uint32_t>, std::span<std::int32_t>,
               std::span<std::uint64_t>, std::span<float>, std::span<double>>
      values;
  bool is_scalar = false;

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::span<std::byte> bytes() const;
};

/// Two documents of one type give the same arrays in the same order.
std::vector<FieldArray> arrays_of(const Fields& fields);

}  // namespace puzzler
