// Mistakes in launching a kernel. The kernels are right.
#include "engines.hpp"

namespace mistakes {
namespace {

Output missing_argument(const Input& input, Device& device) {
  const Buffers b(input, device);
  device.launch("project", input.n, b.vector, b.keys, b.totals);  // MISTAKE: a range, but no n.
  return {b.totals.download()};
}

Output float_for_uint(const Input& input, Device& device) {
  const Buffers b(input, device);
  const auto n =
      static_cast<float>(input.n);  // MISTAKE: the same size as a uint, so drivers take it.
  device.launch("project", input.n, n, b.vector, b.keys, b.totals);
  return {b.totals.download()};
}

Output bad_group_size(const Input& input, Device& device) {
  const Buffers b(input, device);
  const Range range = Range(input.n).in_groups_of(64);  // MISTAKE: n may not be a multiple of 64.
  device.launch("project", range, input.n, b.vector, b.keys, b.totals);
  return {b.totals.download()};
}

Output too_much_local(const Input& input, Device& device) {
  const Buffers b(input, device);
  const Local<std::uint32_t> cache(input.n);  // MISTAKE: grows with n, and local memory is tiny.
  device.launch("project_cached", input.n, input.n, b.vector, b.keys, cache, b.totals);
  return {b.totals.download()};
}

Output rows_left_out(const Input& input, Device& device) {
  const Buffers b(input, device);
  const Range range(input.n / 8 * 8);  // MISTAKE: rounds down.
  device.launch("project", range, input.n, b.vector, b.keys, b.totals);
  return {b.totals.download()};
}

const std::array engines{
    Engine("random_projection.missing_argument", "leaves out an argument", "correct.cl",
           missing_argument),
    Engine("random_projection.float_for_uint", "passes a float for a uint", "correct.cl",
           float_for_uint),
    Engine("random_projection.bad_group_size", "uses groups that do not divide the range",
           "correct.cl", bad_group_size),
    Engine("random_projection.too_much_local", "caches every key in local memory", "correct.cl",
           too_much_local),
    Engine("random_projection.rows_left_out", "launches too few work-items", "correct.cl",
           rows_left_out),
};

}  // namespace
}  // namespace mistakes
