// Mistakes inside a kernel. The host code is right, and each fault is in a kernel file.
#include "engines.hpp"

namespace mistakes {
namespace {

Output run(const char* kernel, const Range& range, const Input& input, Device& device) {
  const Buffers b(input, device);
  device.launch(kernel, range, input.n, b.vector, b.keys, b.totals);
  return {b.totals.download()};
}

Output write_past_end(const Input& input, Device& device) {
  return run("write_past_end", input.n / 8 * 8 + 8, input, device);
}

Output read_past_end(const Input& input, Device& device) {
  return run("read_past_end", input.n, input, device);
}

Output far_overrun(const Input& input, Device& device) {
  return run("far_overrun", input.n, input, device);
}

Output write_read_only(const Input& input, Device& device) {
  return run("write_read_only", input.n, input, device);
}

Output uninitialised(const Input& input, Device& device) {
  return run("uninitialised", input.n, input, device);
}

Output endless(const Input& input, Device& device) {
  return run("endless", input.n, input, device);
}

Output syntax_error(const Input& input, Device& device) {
  return run("syntax_error", input.n, input, device);
}

Output race(const Input& input, Device& device) {
  const Buffers b(input, device);
  b.totals.zero();
  device.launch("race", {input.n, input.n}, input.n, b.vector, b.keys, b.totals);
  return {b.totals.download()};
}

Output wraps_at_257(const Input& input, Device& device) {
  return run("wraps_at_257", input.n, input, device);
}

Output early_return(const Input& input, Device& device) {
  return run("early_return", Range(input.n).in_groups_of(8), input, device);
}

const std::array engines{
    Engine("random_projection.write_past_end", "writes one past the end", "faulty.cl",
           write_past_end),
    Engine("random_projection.read_past_end", "reads one past the end", "faulty.cl", read_past_end),
    Engine("random_projection.far_overrun", "writes far outside its buffer", "faulty.cl",
           far_overrun),
    Engine("random_projection.write_read_only", "writes to a read-only buffer", "faulty.cl",
           write_read_only),
    Engine("random_projection.uninitialised", "adds to totals that were never zeroed", "faulty.cl",
           uninitialised),
    Engine("random_projection.endless", "never finishes; use --timeout, and not on a GPU",
           "faulty.cl", endless),
    Engine("random_projection.race", "lets work-items add to one total at once", "faulty.cl", race),
    Engine("random_projection.wraps_at_257", "is right up to n = 256", "faulty.cl", wraps_at_257),
    Engine("random_projection.early_return", "returns before a barrier", "faulty.cl", early_return),
    Engine("random_projection.syntax_error", "does not compile", "syntax_error.cl", syntax_error),
};

}  // namespace
}  // namespace mistakes
