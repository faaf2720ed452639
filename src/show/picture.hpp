// Inputs and outputs as pictures.
#pragma once

#include "model/document.hpp"

namespace puzzler::show {

/// The picture of `document`. An output's `input` may be null; else the output must fit it.
Picture draw(const Document& document, const Document* input);

/// `second` less `first`. A cell that has a value in only one of them counts as infinite.
Picture difference(const Picture& first, const Picture& second);

/// Writes one pixel for each cell, and returns a line that says how to read the colours.
std::string write_png(const Picture& picture, const std::string& path);

}  // namespace puzzler::show
