// Single transfer commands, for those who manage the host memory's lifetime themselves.
#pragma once

#include "runtime/memory/allocation.hpp"

namespace puzzler::ocl {

/// Unless `blocking`, `host` must stay untouched until the returned event completes.
EventHandle enqueue_write(Queue& queue, Allocation& buffer, std::uint64_t offset_bytes,
                          std::span<const std::byte> host, bool blocking, Site site);
EventHandle enqueue_read(Queue& queue, Allocation& buffer, std::uint64_t offset_bytes,
                         std::span<std::byte> host, bool blocking, Site site);

}  // namespace puzzler::ocl
