// What the libFuzzer targets share. scripts/fuzz.sh builds and runs them.
#pragma once

#include <stdexcept>
#include <string_view>

namespace puzzler {

/// Each target defines this. It may refuse its input with an Error, and in no other way.
void fuzz(std::string_view bytes);

inline void insist(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(claim);
}

}  // namespace puzzler
