// What an error code mostly means, for when no check has more to say.
#pragma once

#include <cstdint>
#include <string_view>

namespace puzzler::check {

/// "" if the code's name says it all.
std::string_view usual_cause(std::int32_t status);

}  // namespace puzzler::check
