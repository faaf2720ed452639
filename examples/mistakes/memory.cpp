// Mistakes in sizing and copying buffers. The kernels are right.
#include "engines.hpp"

namespace mistakes {
namespace {

/// Generates each matrix into the buffer that `storage` gives, and multiplies by it.
Output project_stored(const Input& input, Device& device, auto storage) {
  const Draws draws = draw(input);
  const auto vector = device.upload("vector", draws.vector);
  const auto totals = device.zeroes<std::uint64_t>("totals", input.n);
  for (const std::uint32_t key : draws.keys) {
    const Buffer<std::uint32_t> matrix = storage();
    device.launch("generate", {input.n, input.n}, input.n, key, matrix);
    device.launch("multiply", input.n, input.n, matrix, vector, totals);
  }
  return {totals.download()};
}

Output buffer_too_large(const Input& input, Device& device) {
  // MISTAKE: 4 n^2 bytes soon pass the limit for one buffer.
  const auto matrix = device.allocate<std::uint32_t>("matrix", {input.n, input.n});
  return project_stored(input, device, [&] { return matrix; });
}

Output buffers_together(const Input& input, Device& device) {
  std::vector<Buffer<std::uint32_t>> matrices;  // MISTAKE: each fits, but all n are kept.
  return project_stored(input, device, [&] {
    return matrices.emplace_back(device.allocate<std::uint32_t>("matrix", {input.n, input.n}));
  });
}

Output size_wraps(const Input& input, Device& device) {
  const std::uint32_t bytes = 4 * input.n * input.n;  // MISTAKE: wraps from n = 32768.
  const auto matrix = device.allocate<std::uint32_t>("matrix", bytes / 4);
  return project_stored(input, device, [&] { return matrix; });
}

Output transfer_past_buffer(const Input& input, Device& device) {
  const Buffers b(input, device);
  device.launch("project", input.n, input.n, b.vector, b.keys, b.totals);
  List<std::uint64_t> totals(input.n);
  b.totals.read(totals, Part{0, input.n * sizeof(std::uint64_t)});  // MISTAKE: counts bytes.
  return {totals};
}

Output transfer_past_host(const Input& input, Device& device) {
  const Buffers b(input, device);
  device.launch("project", input.n, input.n, b.vector, b.keys, b.totals);
  List<std::uint64_t> totals;
  totals.reserve(input.n);  // MISTAKE: it needs resize.
  b.totals.read(totals, Part{0, input.n});
  return {totals};
}

const std::array engines{
    Engine("random_projection.buffer_too_large", "stores a whole matrix", "correct.cl",
           buffer_too_large),
    Engine("random_projection.buffers_together", "keeps every matrix", "correct.cl",
           buffers_together),
    Engine("random_projection.size_wraps", "works out 4*n*n in 32 bits", "correct.cl", size_wraps),
    Engine("random_projection.transfer_past_buffer", "reads more than the buffer holds",
           "correct.cl", transfer_past_buffer),
    Engine("random_projection.transfer_past_host", "reads more than the host array holds",
           "correct.cl", transfer_past_host),
};

}  // namespace
}  // namespace mistakes
