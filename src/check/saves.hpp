// The buffers that --save asks for.
#pragma once

#include <string_view>
#include <vector>

namespace puzzler::check {

struct Save {
  std::string_view text;
  std::string_view buffer;
  /// A kernel's name, a launch's number, or "" for every launch that has the buffer.
  std::string_view when;
};

/// NAME or NAME@WHEN, with commas between. The results point into `list`.
std::vector<Save> parse_saves(std::string_view list);

}  // namespace puzzler::check
