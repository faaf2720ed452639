// Which puzzler this is.
#pragma once

#include <string_view>

namespace puzzler {

inline constexpr std::string_view version = "0.1.0";

namespace detail {
/// Every plugin carries this text, which is compared before any of its code runs. The number rises
/// whenever plugins must be compiled again; their source needs no change.
[[gnu::used]] inline constexpr char api_mark[] = "puzzler plugin API 1";
}  // namespace detail

}  // namespace puzzler
