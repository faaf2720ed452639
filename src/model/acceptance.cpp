#include "model/acceptance.hpp"

#include <tbb/parallel_for.h>

#include <atomic>

#include "model/field_arrays.hpp"
#include "model/locator.hpp"

namespace puzzler {
namespace {

void check_header(const Document& wanted, const Document& got, Check& check) {
  if (got.puzzle != wanted.puzzle) {
    check.reject(
        fmt::format("it is an output of {}, not {}", got.puzzle->name, wanted.puzzle->name));
  } else if (got.serial != wanted.serial) {
    check.reject(fmt::format("it answers another input: its serial is {}, not {}", got.serial,
                             wanted.serial));
  }
}

template <class T>
void check_equal(const FieldArray& array, std::span<T> expected, std::span<T> got, Check& check) {
  if (array.is_scalar) return check.value(array.name, expected[0], got[0], expected[0] == got[0]);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    check.item(array.name, i, expected[i], got[i], expected[i] == got[i]);
  }
}

/// The usual verdict, found on all threads. Floats are compared as numbers, so a NaN differs.
bool are_equal(const FieldArray& expected, const FieldArray& got) {
  std::atomic<bool> equal = true;
  std::visit(
      [&]<class T>(std::span<T> values) {
        const T* const others = std::get<std::span<T>>(got.values).data();
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, values.size(), 1 << 18),
                          [&](const auto& part) {
                            if (!std::equal(values.data() + part.begin(),
                                            values.data() + part.end(), others + part.begin()))
                              equal = false;
                          });
      },
      expected.values);
  return equal;
}

Check compare(const std::any& input, const Document& expected, const Document& got, bool strict) {
  Check lengths(strict);
  const std::vector<FieldArray> wanted = arrays_of(expected.fields());
  const std::vector<FieldArray> found = arrays_of(got.fields());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    lengths.length(wanted[i].name, wanted[i].size(), found[i].size());
  }
  if (!lengths.passed()) return lengths;

  return detail::Locator::judge(input, got, strict, [&](Check& check) {
    if (expected.puzzle->accept)
      return expected.puzzle->accept(input, expected.body, got.body, check);
    if (std::ranges::equal(wanted, found, are_equal)) return;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      std::visit(
          [&](auto values) {
            check_equal(wanted[i], values, std::get<decltype(values)>(found[i].values), check);
          },
          wanted[i].values);
    }
  });
}

}  // namespace

Check check_shape(const Document& input, const Document& output) {
  Check check(true);
  check_header(input, output, check);
  if (check.passed() && input.puzzle->check_shape) {
    input.puzzle->check_shape(input.body, output.body, check);
  }
  return check;
}

Check check_output(const Document& input, const Document& expected, const Document& got,
                   bool strict) {
  if (const Check fit = check_shape(input, expected); !fit.passed()) {
    fail(ErrorKind::input, "the expected output does not fit the input: {}", fit.report());
  }
  Check shape = check_shape(input, got);
  return shape.passed() ? compare(input.body, expected, got, strict) : shape;
}

void require_comparable_without_input(const PuzzleEntry& puzzle) {
  if (puzzle.has_serial()) {
    fail(ErrorKind::usage, "outputs of {} are compared with their input: give INPUT EXPECTED GOT",
         puzzle.name);
  }
}

Check check_without_input(const Document& expected, const Document& got, bool strict) {
  const PuzzleEntry& puzzle = *expected.puzzle;
  require_comparable_without_input(puzzle);
  Check header(strict);
  check_header(expected, got, header);
  return header.passed() ? compare(puzzle.input.make(), expected, got, strict) : header;
}

Check check_sample(const Document& input, const Document& got) {
  if (Check shape = check_shape(input, got); !shape.passed()) return shape;
  return detail::Locator::judge(input.body, got, true, [&](Check& check) {
    // Seeded by the input, so that repeating a run repeats its verdict.
    Random random(static_cast<std::uint32_t>(input.serial) ^ input.scale);
    input.puzzle->sample(input.body, got.body, random, check);
  });
}

}  // namespace puzzler
