// Reading what users type, and writing quantities for them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace puzzler {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
/// The trimmed pieces of `text` between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

std::string replace_all(std::string_view text, std::string_view old, std::string_view fresh);

/// Replaces each key by its value in one pass, so that no value is ever taken for a key.
std::string replace_keys(std::string_view text, const std::map<std::string, std::string>& values);

/// A decimal integer from `least` to `most`. Throws ErrorKind::usage, naming it `what`.
std::int64_t parse_integer(std::string_view text, std::string_view what, std::int64_t least,
                           std::int64_t most);

/// `text` in quotes, cut short and with control characters escaped.
std::string quote(std::string_view text);
/// `word` as a shell must be given it.
std::string shell_word(std::string_view word);

/// `text` as it must be written in HTML or SVG, inside a quoted attribute too.
std::string markup_text(std::string_view text);
/// At most `bytes` of UTF-8 text, with an ellipsis if it was cut.
std::string shorten(std::string_view text, std::size_t bytes);

/// "did you mean 'x'?" for a near miss, otherwise the list of choices.
std::string suggest(std::string_view typed, const std::vector<std::string>& choices);

/// Rows of cells as a table: the first column to the left, and the rest to the right.
std::string align(const std::vector<std::vector<std::string>>& rows);

/// "1.50 MiB"
std::string format_size(std::uint64_t bytes);
/// "1572864 bytes (1.50 MiB)"
std::string format_bytes(std::uint64_t bytes);
/// "12.3 ms"
std::string format_seconds(double seconds);

}  // namespace puzzler
