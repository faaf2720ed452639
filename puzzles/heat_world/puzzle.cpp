// The generator and the checks.
#include "puzzles/heat_world/puzzle.hpp"

#include <algorithm>
#include <cmath>

#include "puzzler/puzzle.hpp"
#include "puzzles/heat_world/reference.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/schedules.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::heat_world {
namespace {

constexpr std::size_t rows_to_a_thread = 256;

Input generate(std::uint32_t scale, Random& random) {
  const std::uint64_t n = scale;
  const std::uint64_t cells = square_cells("heat_world", n);
  require_memory(cells, 12, fmt::format("heat_world at n = {}", n));
  Input input{scale, 0.1F, List<std::uint32_t>(cells), List<float>(cells)};
  for_pieces(n, rows_to_a_thread, [&](std::size_t y, std::size_t end) {
    for (; y < end; ++y) {
      std::fill_n(&input.heat[y * n], n, 0);
      std::fill_n(&input.kinds[y * n], n, y == 0 || y == n - 1 ? insulator : 0);
      input.kinds[y * n] = input.kinds[y * n + n - 1] = insulator;
    }
  });

  const auto thickness = static_cast<std::uint64_t>(scale * (0.25 + random.real() / 8));
  const std::uint64_t top = n / 4 - thickness / 2;
  for (const bool is_mirrored : {false, true}) {
    for_pieces(thickness, rows_to_a_thread, [&](std::size_t row, std::size_t end) {
      for (; row < end; ++row) {
        const std::uint64_t y = top + row;
        std::fill_n(&input.kinds[is_mirrored ? (n - 1 - y) * n + thickness : y * n], n - thickness,
                    insulator);
      }
    });
  }

  for (int sources = 0; sources < 10;) {
    const std::uint64_t x = random.next() % n;
    const std::uint64_t cell = random.next() % n * n + x;
    if (input.kinds[cell] != 0) continue;
    input.kinds[cell] = held;
    input.heat[cell] = static_cast<float>(2 * random.real() - 1);
    ++sources;
  }
  return input;
}

void validate(const Input& input) {
  const std::uint64_t n = input.n;
  if (n == 0) fail(ErrorKind::input, "n is 0, but must be at least 1");
  for (const auto& [name, size] :
       {std::pair("kinds", input.kinds.size()), std::pair("heat", input.heat.size())}) {
    if (size != n * n) {
      fail(ErrorKind::input, "{} has {} items, but n = {} makes {}", name, size, n, n * n);
    }
  }
  if (!(input.rate >= 0 && input.rate < 4)) {
    fail(ErrorKind::input, "rate is {}, but must be at least 0 and less than 4", input.rate);
  }
  for (std::uint64_t y = 0; y < n; ++y) {
    for (std::uint64_t x = 0; x < n; x += y == 0 || y == n - 1 ? 1 : n - 1) {
      if (const std::uint64_t cell = y * n + x; (input.kinds[cell] & inert) == 0) {
        fail(ErrorKind::input,
             "kinds[{}] is {}, but the cell ({}, {}) is on the border, so must be held or an "
             "insulator",
             cell, input.kinds[cell], x, y);
      }
    }
  }
  const auto is_in_range = [heat = input.heat.data()](std::size_t cell) {
    return std::abs(heat[cell]) <= 1e30F;
  };
  if (holds_for_all(n * n, is_in_range)) return;
  std::size_t cell = 0;
  while (is_in_range(cell)) ++cell;
  fail(ErrorKind::input, "heat[{}] is {}, but must be from -1e+30 to 1e+30", cell,
       input.heat[cell]);
}

void check_shape(const Input& input, const Output& output, Check& check) {
  check.length("heat", input.heat.size(), output.heat.size());
}

/// The root mean square of the heat that takes part in the diffusion, limited to [-1, 1].
double size_of(const Input& input, const List<float>& heat) {
  const double squares = sum_of(heat.size(), [&](std::size_t cell) {
    return (input.kinds[cell] & insulator) == 0 ? std::min(std::pow(heat[cell], 2), 1.0) : 0;
  });
  return std::sqrt(squares) / input.n;
}

/// Sixteen roundings a step, all one way; and some that are relative to heat that later cancels.
double strict_limit(const Input& input, const Output& expected) {
  return 0x1p-20 *
             ((input.n + 16.0) * size_of(input, expected.heat) + 4 * size_of(input, input.heat)) +
         0x1p-90;
}

void accept(const Input& input, const Output& expected, const Output& got, Check& check) {
  const auto sum_errors = [&](const auto& square) {
    return sum_of(got.heat.size(),
                  [&](std::size_t cell) { return square(expected.heat[cell] - got.heat[cell]); });
  };
  const auto holds = [&](std::string_view rule, double squares, double limit) {
    const double error = std::sqrt(squares / static_cast<double>(got.heat.size()));
    if (error < limit) return true;
    check.reject(
        fmt::format("the root-mean-square error is {:.3g}, but the {} rule needs less than {:.3g}",
                    error, rule, limit));
    for (std::size_t cell = 0; cell < got.heat.size(); ++cell) {
      check.item("heat", cell, expected.heat[cell], got.heat[cell],
                 std::abs(expected.heat[cell] - got.heat[cell]) < limit);
    }
    return false;
  };
  // The course's squares are floats, and so can vanish.
  if (holds("course's", sum_errors([](float e) { return e * e; }), input.n * 0x1p-20) &&
      check.strict()) {
    holds("strict", sum_errors([](double e) { return e * e; }), strict_limit(input, expected));
  }
}

Picture draw(const Input& input, const List<float>& heat) {
  Picture picture{side_of_square(heat.size()), Palette::signed_values, heat};
  for (std::size_t cell = 0; cell < input.kinds.size(); ++cell) {
    if ((input.kinds[cell] & insulator) != 0) picture.values[cell] = NAN;
  }
  return picture;
}

const Puzzle<Input, Output> puzzle({
    .name = "heat_world",
    .summary = "diffuse heat over a plate with insulators and fixed cells",
    .year = 2017,
    .min_scale = 7,
    .generate = generate,
    .validate = validate,
    .reference = plain::solve,
    .reference_seconds = [](const Input& input) { return 4e-9 * std::pow(input.n, 3); },
    .check_shape = check_shape,
    .accept = accept,
    .schedule = schedule::linear,
    .draw_input = [](const Input& input) { return draw(input, input.heat); },
    .draw_output = [](const Input& input,
                      const Output& output) { return draw(input, output.heat); },
});

}  // namespace
}  // namespace puzzler::heat_world
