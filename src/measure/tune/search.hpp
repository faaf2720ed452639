// Which variants to try next. It is a pure function of the times so far, so a search can be resumed
// from its record, or replayed on times that were measured earlier.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace puzzler::tune {

/// How many values each parameter has.
using Shape = std::vector<std::size_t>;
/// A choice of value for each, as the digits of a number. The last parameter's is the lowest.
using Variant = std::uint64_t;
/// A failure's time is infinite.
using Times = std::map<Variant, double>;

std::uint64_t variants_in(const Shape& shape);
std::vector<std::size_t> digits_of(const Shape& shape, Variant variant);

/// Untried variants, the most promising first: at least `width` of them, or all that are left.
/// Asking until there are none is an exhaustive search.
std::vector<Variant> next_variants(const Shape& shape, const Times& times, std::size_t width,
                                   std::uint32_t seed);

}  // namespace puzzler::tune
