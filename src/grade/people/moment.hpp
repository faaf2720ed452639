// Dates and times, as deadlines and rosters give them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace puzzler::grade {

inline constexpr std::int64_t day_seconds = std::int64_t{24} * 60 * 60;

struct Moment {
  std::int64_t unix_seconds = 0;
  /// How far ahead of UTC its clock was, in seconds, if it said.
  std::optional<std::int64_t> offset{};
};

/// ISO 8601, or a date with its month in words. A date alone means the end of that day. A time
/// without a zone has `offset`, or else this machine's. Throws ErrorKind::input, naming it `what`.
Moment parse_moment(const std::string& text, std::string_view what,
                    std::optional<std::int64_t> offset = {});

/// Without a zone, whole days keep the time of day when the clocks change.
Moment later_by(const Moment& moment, std::int64_t seconds);

/// "2026-03-02 17:00:00 +0100", on a clock that is `offset` ahead of UTC, or else on this
/// machine's.
std::string format_moment(std::int64_t unix_seconds, std::optional<std::int64_t> offset);

}  // namespace puzzler::grade
