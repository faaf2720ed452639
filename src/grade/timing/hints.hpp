// Advice for the failures that real submissions have.
#pragma once

#include <string>
#include <string_view>

namespace puzzler::grade {

/// `evidence` is a failure's message and log. Returns "" if there is nothing to add.
std::string hint_for(std::string_view verdict, std::string_view evidence);

}  // namespace puzzler::grade
