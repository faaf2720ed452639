// A size such as 4 * n * n has already wrapped by the time it reaches puzzler. But a launch reveals
// the factors, and the size then equals their product modulo 2^32 exactly.
#pragma once

#include "runtime/launch/launch.hpp"

namespace puzzler::ocl {

/// Refuses the launch if the factors are the sides of its range.
void check_wrapped_sizes(const Launch& launch);

/// Warns if the factors are an argument `n`, twice. That can be a coincidence: an empty buffer
/// looks like 65536 x 65536.
void warn_of_wrapped_square(const Launch& launch, std::uint64_t n);

}  // namespace puzzler::ocl
