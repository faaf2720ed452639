// An input or output type lists its fields once, in file order. Reading, writing and exact
// comparison follow from that list:
//
//   struct Input {
//     std::uint32_t n;
//     List<float> heat;
//     Fields fields() { return {{"n", &n}, {"heat", &heat}}; }
//   };
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "puzzler/list.hpp"

namespace puzzler {

struct Column {
  std::string_view name;
  std::variant<List<std::uint32_t>*, List<std::int32_t>*, Lists*> values;
};

/// A list of tuples, held as one column for each member. The columns have equal lengths.
using Columns = std::vector<Column>;

struct Field {
  std::string_view name;
  std::variant<std::uint32_t*, std::int32_t*, std::uint64_t*, float*, double*, List<std::uint8_t>*,
               List<std::uint32_t>*, List<std::int32_t>*, List<std::uint64_t>*, List<float>*,
               List<double>*, Bits*, Lists*, Columns>
      value;
};

using Fields = std::vector<Field>;

}  // namespace puzzler
