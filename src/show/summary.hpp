// Inputs and outputs as text.
#pragma once

#include <string>

#include "model/document.hpp"

namespace puzzler::show {

/// The header, and a line for each field.
std::string summarise(const Document& document);

/// A line for each field of two outputs of one puzzle: how many values differ, and by how much.
std::string summarise_difference(const Document& first, const Document& second);

/// Every value, in the format puzzler.file.
std::string as_json(const Document& document);

}  // namespace puzzler::show
