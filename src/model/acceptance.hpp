// Deciding whether an output answers an input.
#pragma once

#include "model/document.hpp"

namespace puzzler {

/// Whether `output` has the input's puzzle and serial, and lists of the right lengths.
Check check_shape(const Document& input, const Document& output);

/// Applies the puzzle's acceptance rule. Throws if `expected` itself does not fit the input.
Check check_output(const Document& input, const Document& expected, const Document& got,
                   bool strict);

/// The 2016 form, which has no input. Both throw for a later puzzle.
void require_comparable_without_input(const PuzzleEntry& puzzle);
Check check_without_input(const Document& expected, const Document& got, bool strict);

/// Recomputes some of the values from the definition. The puzzle must have a `sample`.
Check check_sample(const Document& input, const Document& got);

}  // namespace puzzler
