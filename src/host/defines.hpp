// Named values, as --define gives them.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace puzzler {

/// Of an engine's parameters, by their names.
using Values = std::map<std::string, std::string>;

/// Each is NAME=V, or NAME for NAME=1. The last of a name wins.
Values parse_defines(const std::vector<std::string>& words);

/// Throws unless the name and value can be given to a compiler. `source` is where they came from.
void require_definition(std::string_view name, std::string_view value, std::string_view source);

bool is_name_letter(char letter);

/// "GROUP=64 TILE=16"
std::string describe_values(const Values& values);

}  // namespace puzzler
