// Text files, as editors and spreadsheets save them.
#pragma once

#include <cstdint>
#include <string>

namespace puzzler {

bool is_utf8(const std::string& bytes);

/// A file of up to `max_bytes`, as UTF-8 if it was that or UTF-16. A byte-order mark is kept.
std::string read_text(const std::string& path, std::uint64_t max_bytes);

}  // namespace puzzler
