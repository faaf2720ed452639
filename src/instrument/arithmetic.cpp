// Integer arithmetic that can fault. Clang marks the operations on signed scalars.
#include <llvm/IR/Constants.h>

#include "instrument/body.hpp"

namespace puzzler::instrument {
namespace {

using llvm::Instruction;

void report(Body& body, const Instruction& at, const std::string& verb,
            const std::string& condition, const std::string& left, const std::string& right) {
  if (body.is_silenced(at, check::Kind::arithmetic)) return;
  const std::size_t site =
      body.site(at, {check::Kind::arithmetic, verb, {}, at.getType()->getScalarSizeInBits() / 8});
  body.on_fault("PZ_ARITH && " + condition,
                fmt::format("PZ_FAULT({}, 0, {}, {});", site, left, right));
}

void write_division(Body& body, const Instruction& at) {
  Values& values = body.values;
  const unsigned code = at.getOpcode();
  const bool is_signed = code == Instruction::SDiv || code == Instruction::SRem;
  const std::string symbol = code == Instruction::SDiv || code == Instruction::UDiv ? "/" : "%";
  const std::string scalar = type_name(at.getType()->getScalarType(), is_signed);
  const std::string quotient = Values::by_lanes(at.getType(), [&](unsigned lane) {
    const std::string left = fmt::format("({}){}", scalar, values.lane(at.getOperand(0), lane));
    const std::string right = fmt::format("({}){}", scalar, values.lane(at.getOperand(1), lane));
    std::string fails = right + " == 0";
    if (is_signed) {
      fails += fmt::format(" || ({} == -1 && {} == ({})(1UL << {}))", right, left, scalar,
                           at.getType()->getScalarSizeInBits() - 1);
    }
    report(body, at, symbol, "(" + fails + ")", left, right);
    return fmt::format("{} {} ({} ? 1 : {})", left, symbol, fails, right);
  });
  body.line("{} = {};", values.of(&at), quotient);
}

void write_overflow(Body& body, const Instruction& at) {
  static const std::map<unsigned, std::pair<std::string, std::string>> operations{
      {Instruction::Add, {"+", "SUM"}},
      {Instruction::Sub, {"-", "DIFFERENCE"}},
      {Instruction::Mul, {"*", "PRODUCT"}}};
  Values& values = body.values;
  const auto& [symbol, name] = operations.at(at.getOpcode());
  const std::string left = values.signed_of(at.getOperand(0));
  const std::string right = values.signed_of(at.getOperand(1));
  // Left signed when it is not checked, since the device's compiler makes much of that.
  body.line("{} = PZ_ARITH ? {} : ({})({} {} {});", values.of(&at),
            values.expression(llvm::cast<llvm::Operator>(at)), type_name(at.getType()), left,
            symbol, right);
  report(body, at, symbol,
         fmt::format("PZ_{}_OVERFLOWS({}, {}, {}, {})", name, type_name(at.getType(), true),
                     values.of(at.getOperand(0)), values.of(at.getOperand(1)), values.of(&at)),
         left, right);
}

}  // namespace

bool write_checked_arithmetic(Body& body, const Instruction& instruction) {
  const unsigned code = instruction.getOpcode();
  if (instruction.isIntDivRem()) {
    const auto* divisor = llvm::dyn_cast<llvm::Constant>(instruction.getOperand(1));
    if (divisor != nullptr && divisor->getType()->isVectorTy()) divisor = divisor->getSplatValue();
    if (llvm::isa_and_nonnull<llvm::ConstantInt>(divisor) && !divisor->isZeroValue() &&
        !divisor->isAllOnesValue())
      return false;
    write_division(body, instruction);
    return true;
  }
  const llvm::Type* const type = instruction.getType();
  if ((code != Instruction::Add && code != Instruction::Sub && code != Instruction::Mul) ||
      !instruction.hasNoSignedWrap() || (!type->isIntegerTy(32) && !type->isIntegerTy(64))) {
    return false;
  }
  write_overflow(body, instruction);
  return true;
}

}  // namespace puzzler::instrument
