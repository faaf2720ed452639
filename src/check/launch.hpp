// What can be wrong with a kernel's name, its arguments or the shape of its launch. Each reason
// follows the words "cannot launch kernel 'k':".
#pragma once

#include <span>

#include "check/finding.hpp"

namespace puzzler::check {

/// "has no kernel 'x'; did you mean ...", for a program whose kernels are `names`.
std::string no_such_kernel(std::string_view name, const std::vector<std::string>& names);

/// "(uint n, global float* out)"
std::string list_of(std::span<const Parameter> parameters);

/// These three follow the parameter's declaration.
Verdict wrong_size(const Parameter& parameter, std::uint64_t given_bytes);
Verdict wrong_object(const Parameter& parameter, bool given_an_image);
Verdict too_large_for_constant(std::uint64_t bytes, const Device& device);

Verdict too_many_constants(std::uint64_t count, const Device& device);
Verdict too_much_local(std::uint64_t argument_bytes, std::uint64_t declared_bytes,
                       const Device& device);

/// An empty group, or one that differs from the kernel's reqd_work_group_size.
Verdict wrong_group(const Shape& shape, const Kernel& kernel);
Verdict group_too_large(const Shape& shape, const Kernel& kernel, const Device& device);
Verdict group_does_not_divide(const Shape& shape);
Verdict range_too_large(const Shape& shape, const Device& device);

/// The largest group, of at most `room` items, that divides the range.
Sides dividing_group(const Sides& items, std::uint64_t room, const Device& device);

/// A warning, for a launch that took so long.
std::optional<std::string> too_slow_for_a_watchdog(std::string_view kernel, double seconds);

}  // namespace puzzler::check
