#include "puzzles/heat_world/plate.hpp"

#include <tbb/combinable.h>

#include <bit>
#include <cmath>

#include "puzzles/shared/parallel.hpp"

namespace puzzler::heat_world {
namespace {

std::uint8_t code_of(std::uint32_t kind, std::uint32_t conducting) {
  const std::uint32_t unless_insulator = (kind & held) != 0 ? held_code : conducting;
  return (kind & insulator) != 0 ? insulator_code : unless_insulator;
}

void encode_row(const std::uint32_t* kinds, std::ptrdiff_t n, bool is_border,
                std::uint8_t* __restrict codes) {
  if (is_border) {
    for (std::ptrdiff_t x = 0; x < n; ++x) codes[x] = code_of(kinds[x], 0);
    return;
  }
  codes[0] = code_of(kinds[0], 0);
  codes[n - 1] = code_of(kinds[n - 1], 0);
  for (std::ptrdiff_t x = 1; x < n - 1; ++x) {
    const std::uint32_t blocked = (kinds[x - n] & insulator) + (kinds[x + n] & insulator) +
                                  (kinds[x - 1] & insulator) + (kinds[x + 1] & insulator);
    codes[x] = code_of(kinds[x], 4 - blocked / insulator);
  }
}

/// The greatest magnitude among conducting cells. Floats of one sign order as their bits do.
float peak_of(const std::uint32_t* kinds, const float* heat, std::size_t count) {
  std::int32_t peak = 0;
  for (std::size_t x = 0; x < count; ++x) {
    const std::int32_t mask = (kinds[x] & insulator) != 0 ? 0 : INT32_MAX;
    peak = std::max(peak, std::bit_cast<std::int32_t>(heat[x]) & mask);
  }
  return std::bit_cast<float>(peak);
}

bool has_any_bit(const float* heat, std::size_t count) {
  std::uint32_t bits = 0;
  for (std::size_t x = 0; x < count; ++x) bits |= std::bit_cast<std::uint32_t>(heat[x]);
  return bits != 0;
}

Rule make_rule(const Input& input, float peak) {
  Rule rule{};
  rule.rate = input.rate;
  rule.keep = 1 - input.rate / 4;
  // The ratio must not overflow.
  rule.is_wild = static_cast<std::uint32_t>(peak > 1 || input.rate < 0x1p-60F);
  rule.quiet = peak > 1 ? 0 : static_cast<float>(peak * 0x1p-21 / std::pow(input.n, 2));
  rule.ratio = rule.is_wild != 0 ? 0 : rule.keep / rule.rate;
  float weight = rule.keep;
  for (std::size_t code = 0; code < held_code; ++code, weight += rule.rate) {
    rule.factors[code] = rule.is_wild != 0 ? weight : rule.rate / weight;
  }
  rule.factors[held_code] = -1;
  return rule;
}

}  // namespace

Plate survey(const Input& input) {
  const std::size_t n = input.n;
  List<std::uint8_t> codes(n * n);
  List<std::uint8_t> warm_rows(n);
  tbb::combinable<float> peaks;
  for_pieces(n, 32768 / n + 1, [&](std::size_t first, std::size_t end) {
    float& peak = peaks.local();
    for (std::size_t y = first; y < end; ++y) {
      encode_row(&input.kinds[y * n], input.n, y == 0 || y == n - 1, &codes[y * n]);
      warm_rows[y] = static_cast<std::uint8_t>(has_any_bit(&input.heat[y * n], n));
      if (warm_rows[y] != 0)
        peak = std::max(peak, peak_of(&input.kinds[y * n], &input.heat[y * n], n));
    }
  });
  const float peak = peaks.combine([](float a, float b) { return std::max(a, b); });
  return {std::move(codes), std::move(warm_rows), make_rule(input, peak)};
}

}  // namespace puzzler::heat_world
