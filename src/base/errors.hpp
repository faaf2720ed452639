// The harness's side of puzzler/error.hpp.
#pragma once

#include <string_view>

#include "puzzler/error.hpp"

namespace puzzler {

std::string_view name_of(ErrorKind kind);

/// The exception being handled, whatever its type, as an Error. Call it inside a catch block.
Error current_error();

/// Throws ErrorKind::io: "`what`: <the text for errno>".
[[noreturn]] void fail_with_errno(std::string_view what);

}  // namespace puzzler
