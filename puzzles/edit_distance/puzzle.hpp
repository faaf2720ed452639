// edit_distance: the Levenshtein distance between two byte strings. As defined it takes |a| * |b|
// steps. The answer must be exact. See docs/puzzles/edit_distance.md.
#pragma once

#include <cstdint>

#include "puzzler/fields.hpp"

namespace puzzler::edit_distance {

struct Input {
  List<std::uint8_t> a;
  List<std::uint8_t> b;
  Fields fields() { return {{"a", &a}, {"b", &b}}; }
};

struct Output {
  std::uint32_t edits;
  Fields fields() { return {{"edits", &edits}}; }
};

}  // namespace puzzler::edit_distance
