// Files that only save work. Each is a 64-bit checksum and then a CBOR document, and anything wrong
// with one, or with its folder, only makes it a miss.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

namespace puzzler {

/// Where the entry for `key` belongs in `folder`.
std::filesystem::path entry_path(const std::filesystem::path& folder, std::string_view key,
                                 std::string_view extension);

/// Both throw if they fail. Any number of processes may store and load one entry at once.
nlohmann::json load_entry(const std::filesystem::path& path);
void store_entry(const std::filesystem::path& path, const nlohmann::json& entry);

}  // namespace puzzler
