// Small puzzles, for the parts of the harness that the real ones do not reach.
#pragma once

#include "puzzler/fields.hpp"

namespace puzzler::toys {

/// The input and the output of `echo`, a puzzle of the 2016 dialect with every type of field.
struct Everything {
  std::uint32_t u32 = 0;
  std::int32_t i32 = 0;
  std::uint64_t u64 = 0;
  float f32 = 0;
  double f64 = 0;
  List<std::uint8_t> bytes;
  List<std::uint64_t> longs;
  List<float> floats;
  Bits bits;
  Lists lists;
  List<std::int32_t> labels;
  Lists targets;

  Fields fields() {
    return {{"u32", &u32},
            {"i32", &i32},
            {"u64", &u64},
            {"f32", &f32},
            {"f64", &f64},
            {"bytes", &bytes},
            {"longs", &longs},
            {"floats", &floats},
            {"bits", &bits},
            {"lists", &lists},
            {"rows", Columns{{"label", &labels}, {"targets", &targets}}}};
  }
};

/// The input and the output of `halve`, which has a tolerance, a strict rule and invalid inputs.
struct Number {
  double value;
  Fields fields() { return {{"value", &value}}; }
};

}  // namespace puzzler::toys
