// Cuts a streamed job into batches that fit a device. Pure arithmetic.
#pragma once

#include <cstdint>
#include <optional>

#include "puzzler/opencl.hpp"

namespace puzzler::ocl {

/// A job in bytes. Sizes that would not fit in 64 bits are `unlimited`.
struct BatchCosts {
  std::uint64_t items;
  std::uint64_t input_bytes;           ///< For each item.
  std::uint64_t output_bytes;          ///< For each item.
  std::uint64_t extra_bytes;           ///< Of input, for each batch.
  std::uint64_t wanted_per_batch = 0;  ///< Items; 0 leaves it to the plan.
};

/// One batch is uploading, one computing and one downloading.
inline constexpr unsigned overlapped_batches = 3;

struct BatchPlan {
  std::uint64_t items;
  std::uint64_t items_per_batch;
  unsigned in_flight;

  [[nodiscard]] std::uint64_t batches() const;
  [[nodiscard]] Part batch(std::uint64_t index) const;
};

/// Nothing if even a single item does not fit.
std::optional<BatchPlan> plan_batches(const BatchCosts& costs, std::uint64_t max_buffer_bytes,
                                      std::uint64_t free_bytes);

}  // namespace puzzler::ocl
