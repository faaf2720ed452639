// Stores the matrices, 4 n^2 bytes each, and yet runs on a device of any size: their rows stream
// through it in batches. While the device multiplies one batch, the host writes the next.
#include <tbb/parallel_for.h>

#include "puzzler/opencl.hpp"
#include "puzzles/random_projection/puzzle.hpp"

namespace {

using namespace puzzler;
using namespace puzzler::random_projection;

Output solve(const Input& input, Device& device) {
  const std::uint64_t n = input.n;
  const Draws draws = draw(input);
  const auto vector = device.upload("vector", draws.vector, Access::read_only);
  List<std::uint64_t> totals(n, 0);

  // Item k * n + i is row i of matrix k.
  device.stream<std::uint32_t, std::uint64_t>(
      "matrix rows", {.items = n * n, .inputs_per_item = n},
      [&](Part batch, std::span<std::uint32_t> rows) {
        tbb::parallel_for(std::uint64_t{0}, batch.count, [&](std::uint64_t r) {
          const std::uint32_t key = draws.keys[(batch.first + r) / n];
          const std::uint64_t i = (batch.first + r) % n;
          for (std::uint64_t j = 0; j < n; ++j) rows[r * n + j] = entry(input.n, key, i * n + j);
        });
      },
      [&](Part batch, const Buffer<std::uint32_t>& rows, const Buffer<std::uint64_t>& products) {
        device.launch("multiply", batch.count, n, rows, vector, products);
      },
      [&](Part batch, std::span<const std::uint64_t> products) {
        for (std::uint64_t r = 0; r < batch.count; ++r)
          totals[(batch.first + r) % n] += products[r];
      });
  return {std::move(totals)};
}

const Engine engine("random_projection.stored_matrix", "streams stored matrices through the device",
                    "stored_matrix.cl", solve);

}  // namespace
