#include "runtime/launch/wrapped_sizes.hpp"

#include "base/numbers.hpp"
#include "runtime/memory/allocation.hpp"

namespace puzzler::ocl {
namespace {

std::string explain(std::string_view what, std::string_view factors, std::uint64_t product) {
  return fmt::format(
      "{} has wrapped. It was worked out in 32 bits, where {} = {} becomes {}. Give the factors as "
      "{{a, b}}, or use uint64_t.",
      what, factors, product, static_cast<std::uint32_t>(product));
}

/// Describes a buffer of the launch whose size is a wrapped multiple of `factors`; "" if none is.
std::string find_wrapped_buffer(const Launch& launch, const Extent& factors) {
  const std::uint64_t cells = volume(factors.sides);
  for (const std::uint64_t size : {1, 2, 4, 8}) {
    const std::uint64_t product = saturating_product(cells, size);
    const auto wrapped = static_cast<std::uint32_t>(product);
    if (product == wrapped) continue;
    for (const detail::Argument& argument : launch.arguments) {
      const Allocation* const buffer = argument.memory;
      if (buffer == nullptr || !buffer->count_may_have_wrapped) continue;
      if (wrapped == buffer->count() ||
          (size == buffer->type.bytes && wrapped == buffer->bytes())) {
        return explain("the size of " + buffer->describe(),
                       (size == 1 ? "" : fmt::format("{} x ", size)) +
                           to_string(factors.sides, factors.dimensions),
                       product);
      }
    }
  }
  return {};
}

}  // namespace

void check_wrapped_sizes(const Launch& launch) {
  const Extent& items = launch.range.items;
  if (volume(items.sides) == items.sides[0]) return;
  if (const std::string fault = find_wrapped_buffer(launch, items); !fault.empty())
    launch.refuse("{}", fault);
}

void warn_of_wrapped_square(const Launch& launch, std::uint64_t n) {
  if (n > UINT32_MAX) return;
  const Extent& items = launch.range.items;
  std::string fault;
  if (items.sides[0] == n) {
    fault = find_wrapped_buffer(launch, {n, n});
  } else if (items.may_have_wrapped && n * n > UINT32_MAX &&
             static_cast<std::uint32_t>(n * n) == items.sides[0]) {
    fault = explain("its range", to_string({n, n, 1}, 2), n * n);
  }
  if (!fault.empty()) launch.warn("it looks as if " + fault);
}

}  // namespace puzzler::ocl
