#include <algorithm>
#include <numeric>

#include "puzzles/hold_time/bands.hpp"
#include "tests/support/engines.hpp"

namespace puzzler::hold_time {
namespace {

using namespace test;
using Circuit = std::vector<std::vector<std::uint32_t>>;

Input flatten(std::uint32_t registers, const Circuit& circuit) {
  Input input{registers, {}};
  for (const auto& element : circuit) {
    input.elements.items.insert(input.elements.items.end(), element.begin(), element.end());
    input.elements.end_list();
  }
  return input;
}

/// Each element is fed from a little later in a shuffled order, and the last ones by registers.
Document random_circuit(Dice& dice, std::uint32_t registers, std::uint32_t gates) {
  const std::uint32_t count = registers + gates;
  std::vector<std::uint32_t> names(count);
  std::iota(names.begin(), names.end(), 0);
  for (std::uint32_t i = registers; i < count; ++i)
    std::swap(names[i], names[dice.between(registers, i)]);
  const std::uint32_t slowest = dice.pick({1U, 20U, 70000U, 1U << 30, UINT32_MAX});
  const std::uint32_t reach = dice.between(1, gates / 5 + 1);
  Circuit circuit(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    auto& element = circuit[names[i]];
    element.push_back(dice.between(slowest / 8, slowest));
    for (std::uint32_t n = dice.between(0, dice.one_in(200) ? 1000 : 4); n > 0; --n) {
      const std::uint32_t source = std::max(i + 1, registers) + dice.between(0, reach);
      if (source < count) element.push_back(names[source]);
      if (source >= count && registers > 0) element.push_back(source % registers);
    }
  }
  return input_of("hold_time", flatten(registers, circuit));
}

TEST(HoldTime, IsRightOnAnyCircuit) {
  for_seeds(200, [](Dice& dice) {
    EXPECT_TRUE(
        agree_with_reference(random_circuit(dice, dice.between(0, 9), dice.between(0, 150))));
  });
}

TEST(HoldTime, IsRightWhenManyGatesAreEquallyFar) {
  for_seeds(
      12, [](Dice& dice) { EXPECT_TRUE(agree_with_reference(random_circuit(dice, 5000, 30000))); });
}

TEST(HoldTime, TheSearchInBandsIsRightOrGivesUp) {
  int finished = 0;
  for_seeds(16, [&](Dice& dice) {
    const Document document = random_circuit(dice, 2000, 20000);
    const auto found = search_in_bands(std::any_cast<const Input&>(document.body));
    if (!found) return;
    EXPECT_TRUE(are_right(document, output_for(document, Output{*found}), {"ref"}));
    ++finished;
  });
  EXPECT_GT(finished, 8);

  Circuit chain(1024, {1});
  for (std::uint32_t i = 1024; i < 9000; ++i) chain.push_back({i, (i + 1) % 9000});
  chain[0].push_back(1024);
  EXPECT_EQ(search_in_bands(flatten(1024, chain)), std::nullopt);
  EXPECT_TRUE(agree_with_reference(input_of("hold_time", flatten(1024, chain))));
}

TEST(HoldTime, FollowsADeepChainOfSharedGates) {
  constexpr std::uint32_t gates = 200000;
  Circuit circuit;
  for (std::uint32_t i = 0; i <= gates; ++i)
    circuit.push_back({3, (i + 1) % (gates + 1), (i + 1) % (gates + 1)});
  // In one order the reference's search is deep, and in the other shallow.
  for (int order = 0; order < 2; ++order) {
    const Document input = input_of("hold_time", flatten(1, circuit));
    EXPECT_TRUE(
        are_right(input, output_for(input, Output{3 * gates + 3}), {"ref", "tbb", "opencl"}));
    for (std::uint32_t i = 0; i <= gates; ++i) circuit[i] = {3, (i + gates) % (gates + 1)};
  }
}

TEST(HoldTime, InvalidInputsAreNamed) {
  const auto fault = [](std::uint32_t registers, const Circuit& circuit) {
    return fault_in("hold_time", flatten(registers, circuit));
  };
  EXPECT_THAT(fault(2, {{1}}), HasSubstr("registers is 2, but there are only 1 elements"));
  EXPECT_THAT(fault(1, {{1}, {}}), HasSubstr("elements[1] is empty"));
  EXPECT_THAT(fault(1, {{1, 1}}), HasSubstr("elements[0] has the source 1, but"));
  EXPECT_THAT(fault(1, {{1, 0}, {1, 1}}),
              HasSubstr("elements[1] has the source 1, which closes a cycle"));
  EXPECT_THAT(fault(1, {{1, 1}, {1, 2}, {1, 1}}), HasSubstr("closes a cycle"));
  EXPECT_THAT(fault(0, {{1, 1}, {1, 2}, {1, 0}, {1, 2}}), HasSubstr("closes a cycle"));
}

TEST(HoldTime, OneFaultIsFoundAnywhereInAnOrderedCircuit) {
  constexpr std::uint32_t registers = 130;
  constexpr std::uint32_t count = 700;
  for (const bool is_fed_from_after : {true, false}) {
    Circuit circuit(count, {1, 0});
    for (std::uint32_t i = registers + 200; i < count - 200; ++i)
      circuit[i].push_back(is_fed_from_after ? i + 200 : i - 200);
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto validate_with = [&](const std::vector<std::uint32_t>& element) {
        Circuit changed = circuit;
        changed[i] = element;
        input_of("hold_time", flatten(registers, changed));
      };
      const auto fault_with = [&](const std::vector<std::uint32_t>& element) {
        return refusal(ErrorKind::input, [&] { validate_with(element); });
      };
      EXPECT_THAT(fault_with({}), HasSubstr("is empty")) << i;
      EXPECT_THAT(fault_with({1, 0, count}), HasSubstr("there are only")) << i;
      if (i >= registers) {
        EXPECT_THAT(fault_with({1, i}), HasSubstr("closes a cycle")) << i;
      }
      EXPECT_NO_THROW(validate_with({i, registers - 1})) << i;
    }
  }
}

}  // namespace
}  // namespace puzzler::hold_time
