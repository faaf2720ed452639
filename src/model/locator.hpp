// Says where a rejected grid is wrong. A list of an output is a grid if it has as many values as
// the puzzle's picture of that output.
#pragma once

#include "model/document.hpp"

namespace puzzler::detail {

class Locator {
 public:
  /// Applies `rule` to `got`. If it rejects items of a grid, it is applied again to see which, so
  /// that a right answer costs no more to check.
  static Check judge(const std::any& input, const Document& got, bool strict,
                     const std::function<void(Check&)>& rule);

 private:
  static void locate(const std::any& input, const Document& got,
                     const std::function<void(Check&)>& rule, Check& check);
};

}  // namespace puzzler::detail
