// What is registered, as text.
#pragma once

#include <string>

namespace puzzler::cli {

/// The two forms that the course's programs print after their usage.
std::string course_puzzle_listing();
std::string course_engine_listing();

/// For `puzzler list`.
std::string full_listing();

}  // namespace puzzler::cli
