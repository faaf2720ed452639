// A profile as `puzzler.profile`, and that as text and as a picture.
#pragma once

#include "base/json.hpp"
#include "measure/profile/profile.hpp"

namespace puzzler {

/// All but the report's header.
Json describe(const RunProfile& profile);

std::string profile_text(const Json& report);
/// An SVG document, or "" if no kernel ran. A kernel that only moves bytes has no point in it.
std::string profile_roofline(const Json& report);

}  // namespace puzzler
