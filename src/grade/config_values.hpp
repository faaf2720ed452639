// Reading the config's values. Each function throws ErrorKind::usage, naming the `key`.
#pragma once

#include "base/json.hpp"
#include "base/process.hpp"

namespace puzzler::grade {

[[noreturn]] void refuse(std::string_view key, const Json& value, std::string_view wanted);

void require_object(const Json& value, std::string_view key, const Words& known);
double positive(const Json& value, std::string_view key);
/// A string without a NUL, since a program would see only what came before that.
bool is_word(const Json& value);
Words words(const Json& value, std::string_view key);

}  // namespace puzzler::grade
