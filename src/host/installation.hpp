// Where puzzler's own files are. An installed tree and a built checkout can both be moved.
#pragma once

#include <filesystem>

#include "base/process.hpp"

namespace puzzler {

/// The folder that holds puzzles/, templates/ and examples/.
std::filesystem::path data_folder();

/// What to type before a program's name to get this puzzler's: nothing, if it is the one on PATH.
std::string program_folder();

}  // namespace puzzler
