// JSON, as every report is kept and printed.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace puzzler {

using Json = nlohmann::ordered_json;

/// Never throws: bytes that are not UTF-8 are replaced.
std::string to_text(const Json& json, int indent = -1);

/// A null as "", a string without quotes.
std::string plain(const Json& value);

/// A file of up to 64 MiB that holds an object. It may have comments.
Json read_json(const std::string& path);
/// The same, but it must be one of our own, and no newer than `version`.
Json read_json(const std::string& path, std::string_view format, int version);

/// A value as a cell of a CSV file, which no spreadsheet will take for a formula.
std::string csv_cell(const Json& value);

}  // namespace puzzler
