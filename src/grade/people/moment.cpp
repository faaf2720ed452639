#include "grade/people/moment.hpp"

#include <array>
#include <cstring>
#include <ctime>

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

/// Takes what the first of `formats` that fits reads from the start of `text`.
bool take(const char*& text, std::initializer_list<const char*> formats, std::tm& time) {
  for (const char* format : formats) {
    std::tm tried = time;
    if (const char* rest = strptime(text, format, &tried)) {
      text = rest;
      time = tried;
      return true;
    }
  }
  return false;
}

}  // namespace

Moment parse_moment(const std::string& text, std::string_view what,
                    std::optional<std::int64_t> offset) {
  const std::string words = replace_all(replace_all(text, ",", " "), "\u202f", " ");
  const char* rest = words.c_str();
  std::tm time{};
  take(rest, {" %a"}, time);
  // No form has the day and the month as numbers before the year, since countries differ.
  const bool has_date =
      take(rest, {" %d-%b-%Y", " %Y-%m-%d", " %Y/%m/%d", " %d %b %Y", " %b %d %Y"}, time);
  take(rest, {"T", " at"}, time);
  if (!take(rest, {" %I:%M:%S %p", " %I:%M %p", " %I %p", " %H:%M:%S", " %H:%M"}, time))
    strptime("23:59:59", "%T", &time);
  if (*rest == '.') rest += 1 + std::strspn(rest + 1, "0123456789");
  if (take(rest, {" UTC%z", " GMT%z", " %z", " UTC", " GMT"}, time)) offset = time.tm_gmtoff;

  std::tm on_the_clock = time;
  const std::int64_t as_if_utc = timegm(&on_the_clock);
  if (!has_date || !trim(rest).empty() || on_the_clock.tm_mday != time.tm_mday ||
      time.tm_year < 70) {
    fail(ErrorKind::input,
         "{} is {}, but must be a time such as 2026-03-02 17:00, or 2026-03-02T17:00+01:00 with "
         "its zone",
         what, quote(text));
  }
  time.tm_isdst = -1;
  return {offset ? as_if_utc - *offset : std::mktime(&time), offset};
}

Moment later_by(const Moment& moment, std::int64_t seconds) {
  if (moment.offset) return {moment.unix_seconds + seconds, moment.offset};
  std::tm time{};
  tzset();
  localtime_r(&moment.unix_seconds, &time);
  time.tm_mday += static_cast<int>(seconds / day_seconds);
  time.tm_isdst = -1;
  return {std::mktime(&time) + seconds % day_seconds};
}

std::string format_moment(std::int64_t unix_seconds, std::optional<std::int64_t> offset) {
  const std::time_t shown = unix_seconds + offset.value_or(0);
  std::tm time{};
  (offset ? gmtime_r : localtime_r)(&shown, &time);
  time.tm_gmtoff = offset.value_or(time.tm_gmtoff);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F %T %z", &time)};
}

}  // namespace puzzler::grade
