// The pool behind List, and the count of host memory in use.
#pragma once

#include <cstdint>
#include <string_view>

#include "puzzler/list.hpp"

namespace puzzler {

/// Counts memory that someone else allocates (a CPU device's buffers) against the host's capacity.
/// Returns false, and counts nothing, if it does not fit.
[[nodiscard]] bool reserve_host_memory(std::uint64_t bytes);
void unreserve_host_memory(std::uint64_t bytes);

std::uint64_t free_host_bytes();
std::uint64_t pooled_host_bytes();
/// Gives every pooled block back to the system.
void empty_host_pool();
/// Overwrites the pooled blocks, so that no answer survives in them.
void scrub_host_pool();

/// What fresh and recycled memory is filled with, where it is filled at all. Repeated, it makes a
/// huge integer or float, which no sum hides.
inline constexpr std::uint8_t poison_byte = 0x7b;
void poison_new_host_memory(bool is_on);

/// Whether a List may reserve this much on the chance that it is needed. None may while new
/// memory is poisoned.
bool has_untouched_room(std::uint64_t bytes);

}  // namespace puzzler
