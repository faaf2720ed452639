#include "instrument/values.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

#include <bit>

#include "base/text.hpp"
#include "instrument/builtins.hpp"

namespace puzzler::instrument {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
using llvm::Value;

[[noreturn]] void refuse_unknown(const auto& thing) {
  std::string text;
  llvm::raw_string_ostream(text) << thing;
  refuse("it needs `{}`, which puzzler cannot write as OpenCL C", shorten(trim(text), 80));
}

std::string signed_lane(const std::string& lane, const llvm::Type* type) {
  if (type->isIntOrIntVectorTy(1)) return fmt::format("(-(int){})", lane);
  return fmt::format("({}){}", type_name(type->getScalarType(), true), lane);
}

}  // namespace

unsigned lanes_of(const llvm::Type* type) {
  return type->isVectorTy() ? llvm::cast<llvm::FixedVectorType>(type)->getNumElements() : 1;
}

std::string_view word_type(unsigned bytes) {
  return std::array{"uchar", "ushort", "uint", "ulong"}.at(std::countr_zero(bytes));
}

std::string_view space_name(check::Space space) {
  return std::array{"private", "global", "constant", "local"}.at(static_cast<std::size_t>(space));
}

std::string type_name(const llvm::Type* type, bool is_signed) {
  const unsigned lanes = lanes_of(type);
  if (type->isVectorTy()) {
    if (lanes < 2 || lanes > 16 || !std::has_single_bit(padded_lanes(lanes))) refuse_unknown(*type);
    return fmt::format(
        "{}{}", type->isIntOrIntVectorTy(1) ? "uchar" : type_name(type->getScalarType(), is_signed),
        lanes);
  }
  if (type->isPointerTy()) return "long";
  if (type->isHalfTy()) return "half";
  if (type->isFloatTy()) return "float";
  if (type->isDoubleTy()) return "double";
  if (type->isIntegerTy(1)) return "bool";
  const unsigned bits = type->isIntegerTy() ? type->getIntegerBitWidth() : 0;
  if (bits < 8 || bits > 64 || !std::has_single_bit(bits)) refuse_unknown(*type);
  return std::string(word_type(bits / 8).substr(is_signed ? 1 : 0));
}

std::string Values::declare(const std::string& type) {
  std::string name = fmt::format("v{}", declared_++);
  // A vote can lead anywhere, so to the driver a value may seem to be used before it is set.
  // NVIDIA's compiler has been seen to confuse two such variables.
  declarations += fmt::format("{} {} = 0;\n", type, name);
  return name;
}

std::string Values::by_lanes(const llvm::Type* type,
                             const std::function<std::string(unsigned)>& lane) {
  if (!type->isVectorTy()) return fmt::format("(({})({}))", type_name(type), lane(0));
  const std::string scalar =
      type->isIntOrIntVectorTy(1) ? "uchar" : type_name(type->getScalarType());
  std::vector<std::string> lanes(lanes_of(type));
  for (unsigned i = 0; i < lanes.size(); ++i) lanes[i] = fmt::format("({})({})", scalar, lane(i));
  return fmt::format("(({})({}))", type_name(type), join(lanes, ", "));
}

std::string Values::of(const Value* value) {
  if (const auto* const parameter = dyn_cast<llvm::Argument>(value)) {
    if (!value->getType()->isPointerTy() || is_handle(*value))
      return fmt::format("a{}", parameter->getArgNo());
    return "0L";
  }
  if (isa<llvm::AllocaInst, llvm::GlobalVariable>(value)) return "0L";
  if (const auto* const fixed = dyn_cast<llvm::Constant>(value)) return constant(*fixed);
  std::string& name = names_[value];
  if (name.empty() && is_handle(*value)) {
    name = fmt::format("v{}", declared_++);
    declarations +=
        fmt::format("const sampler_t {} = {};\n", name,
                    llvm::cast<llvm::ConstantInt>(llvm::cast<Instruction>(value)->getOperand(0))
                        ->getZExtValue());
  }
  if (name.empty()) name = declare(type_name(value->getType()));
  return name;
}

std::string Values::constant(const llvm::Constant& value) {
  const llvm::Type* const type = value.getType();
  if (const auto* const operation = dyn_cast<llvm::ConstantExpr>(&value))
    return fmt::format("({})", expression(*llvm::cast<llvm::Operator>(operation)));
  if (const auto* const real = dyn_cast<llvm::ConstantFP>(&value)) {
    return fmt::format("as_{}(({}){:#x}UL)", type_name(type),
                       word_type(type->getScalarSizeInBits() / 8),
                       real->getValueAPF().bitcastToAPInt().getZExtValue());
  }
  if (const auto* const whole = dyn_cast<llvm::ConstantInt>(&value);
      whole != nullptr && whole->getBitWidth() >= 32)
    return fmt::format("{}{}", whole->getZExtValue(), type_name(type) == "uint" ? "U" : "UL");
  return by_lanes(type, [&](unsigned i) -> std::string {
    if (type->isVectorTy()) return of(value.getAggregateElement(i));
    if (const auto* const whole = dyn_cast<llvm::ConstantInt>(&value))
      return fmt::format("{}UL", whole->getZExtValue());
    if (!isa<llvm::UndefValue, llvm::ConstantPointerNull>(value)) refuse_unknown(value);
    return "0";
  });
}

std::string Values::signed_of(const Value* value) {
  if (!value->getType()->isVectorTy()) return signed_lane(of(value), value->getType());
  return fmt::format("as_{}({})", type_name(value->getType(), true), of(value));
}

std::string Values::lane(const Value* value, unsigned lane) {
  if (!value->getType()->isVectorTy()) return of(value);
  const auto* const fixed = dyn_cast<llvm::Constant>(value);
  const Value* const element = fixed != nullptr ? fixed->getAggregateElement(lane) : nullptr;
  return element != nullptr ? of(element) : fmt::format("{}.s{:x}", of(value), lane);
}

bool Values::is_tagged(const Value* value) const {
  return !value->getType()->isPointerTy() || regions_.origins(value).size() > 1;
}

std::string Values::tagged(const Value* value) {
  return is_tagged(value) ? of(value)
                          : fmt::format("({} + PZ_TAG({}))", of(value), region_of(value));
}

std::string Values::for_target(const Value* value, const Value* target) {
  return is_tagged(target) ? tagged(value) : of(value);
}

std::string Values::region_of(const Value* pointer) {
  return is_tagged(pointer) ? fmt::format("PZ_REGION({})", of(pointer))
                            : std::to_string(*regions_.origins(pointer).begin());
}

std::string Values::offset_of(const Value* pointer) {
  return is_tagged(pointer) ? fmt::format("PZ_OFFSET({})", of(pointer)) : of(pointer);
}

std::string Values::pick(const Value* pointer, const std::function<std::string(unsigned)>& name,
                         const std::string& otherwise) {
  std::string choice = otherwise;
  for (const unsigned region : regions_.origins(pointer)) {
    if (region == 0) continue;
    choice = is_tagged(pointer) ? fmt::format("({} == {} ? {} : {})", region_of(pointer), region,
                                              name(region), choice)
                                : name(region);
  }
  return choice;
}

check::Space Values::space_of(const Value* pointer) const {
  Origins origins = regions_.origins(pointer);
  const check::Space space = regions_.all[*origins.rbegin()].space;
  origins.erase(0);
  if (llvm::any_of(origins, [&](unsigned each) { return regions_.all[each].space != space; }))
    refuse("one of its pointers leads into several address spaces");
  return space;
}

std::string Values::address(const Value* pointer, const std::string& type,
                            const std::string& offset) {
  const std::string_view space = space_name(space_of(pointer));
  const auto base = [&](unsigned region) {
    return fmt::format("({} uchar*)PZ_BASE{}", space, region);
  };
  return fmt::format("(({} {}*)({} + {}))", space, type,
                     pick(pointer, base, fmt::format("({} uchar*)0", space)),
                     offset.empty() ? offset_of(pointer) : offset);
}

std::string Values::arithmetic(const llvm::Operator& operation) {
  static const std::map<unsigned, std::string_view> symbols{
      {Instruction::Add, "+"},   {Instruction::FAdd, "+"},  {Instruction::Sub, "-"},
      {Instruction::FSub, "-"},  {Instruction::Mul, "*"},   {Instruction::FMul, "*"},
      {Instruction::UDiv, "/"},  {Instruction::SDiv, "/"},  {Instruction::FDiv, "/"},
      {Instruction::URem, "%"},  {Instruction::SRem, "%"},  {Instruction::Shl, "<<"},
      {Instruction::LShr, ">>"}, {Instruction::AShr, ">>"}, {Instruction::And, "&"},
      {Instruction::Or, "|"},    {Instruction::Xor, "^"}};
  const unsigned code = operation.getOpcode();
  if (!symbols.contains(code)) refuse_unknown(operation);
  const llvm::Type* const type = operation.getType();
  const bool is_signed =
      code == Instruction::SDiv || code == Instruction::SRem || code == Instruction::AShr;
  const auto operand = [&](unsigned i) {
    if (is_signed) return signed_of(operation.getOperand(i));
    // C would make a narrow one an int, whose product can overflow.
    return (type->isIntegerTy(8) || type->isIntegerTy(16) ? "(uint)" : "") +
           of(operation.getOperand(i));
  };
  return fmt::format(fmt::runtime(type->isVectorTy() ? "as_{}({} {} {})" : "({})({} {} {})"),
                     type_name(type), operand(0), symbols.at(code), operand(1));
}

std::string Values::comparison(const llvm::Operator& operation) {
  using Compare = llvm::CmpInst;
  static const std::map<llvm::StringRef, std::string_view> patterns{
      {"eq", "{0} == {1}"},
      {"ne", "{0} != {1}"},
      {"gt", "{0} > {1}"},
      {"ge", "{0} >= {1}"},
      {"lt", "{0} < {1}"},
      {"le", "{0} <= {1}"},
      {"rd", "{0} == {0} && {1} == {1}"}};
  const auto* const instruction = dyn_cast<Compare>(&operation);
  auto predicate = instruction != nullptr
                       ? instruction->getPredicate()
                       : static_cast<Compare::Predicate>(
                             llvm::cast<llvm::ConstantExpr>(operation).getPredicate());
  const bool is_negated = Compare::isUnordered(predicate);
  if (is_negated) predicate = Compare::getInversePredicate(predicate);
  const llvm::StringRef key = Compare::getPredicateName(predicate).take_back(2);
  if (!patterns.contains(key)) refuse_unknown(operation);
  const std::string_view pattern =
      predicate == Compare::FCMP_ONE ? "{0} < {1} || {0} > {1}" : patterns.at(key);

  const Value* const left = operation.getOperand(0);
  const Value* const right = operation.getOperand(1);
  const auto operand = [&](const Value* value, unsigned i) {
    if (!value->getType()->isPointerTy())
      return Compare::isSigned(predicate) ? signed_lane(lane(value, i), value->getType())
                                          : lane(value, i);
    if (!is_tagged(value) && regions_.origins(left) == regions_.origins(right)) return of(value);
    // Two parameters may be one buffer, and one may be null.
    const auto start = [&](unsigned region) {
      const check::Region& known = regions_.all[region];
      return fmt::format(fmt::runtime(known.parameter >= 0 && known.space != check::Space::local
                                          ? "(long)PZ_BASE{}"
                                          : "PZ_TAG({})"),
                         region);
    };
    return fmt::format("({} + {})", pick(value, start, "0L"), offset_of(value));
  };
  return by_lanes(operation.getType(), [&](unsigned i) {
    return fmt::format("{}({})", is_negated ? "!" : "",
                       fmt::format(fmt::runtime(pattern), operand(left, i), operand(right, i)));
  });
}

std::string Values::conversion(const llvm::Operator& operation) {
  const Value* const source = operation.getOperand(0);
  const llvm::Type* const type = operation.getType();
  const unsigned code = operation.getOpcode();
  if (type->isPointerTy() && source->getType()->isPointerTy())
    return for_target(source, &operation);
  if (code == Instruction::BitCast) {
    if (source->getType()->isIntOrIntVectorTy(1) || type->isIntOrIntVectorTy(1))
      refuse_unknown(operation);
    return fmt::format("as_{}({})", type_name(type), of(source));
  }
  return by_lanes(type, [&](unsigned i) {
    if (code == Instruction::PtrToInt) return tagged(source);
    if (code == Instruction::SExt || code == Instruction::SIToFP)
      return signed_lane(lane(source, i), source->getType());
    if (code == Instruction::FPToSI) return signed_lane(lane(source, i), type);
    return lane(source, i) + (type->isIntOrIntVectorTy(1) ? " & 1" : "");
  });
}

std::string Values::rearrangement(const llvm::Operator& operation) {
  const Value* const vector = operation.getOperand(0);
  const unsigned lanes = lanes_of(vector->getType());
  if (const auto* const shuffle = dyn_cast<llvm::ShuffleVectorInst>(&operation)) {
    return by_lanes(operation.getType(), [&](unsigned i) {
      const int from = shuffle->getMaskValue(i);
      return from < 0 ? "0" : lane(operation.getOperand(from / lanes), from % lanes);
    });
  }
  const Value* const index = operation.getOperand(operation.getNumOperands() - 1);
  const auto choose = [&](unsigned i, const std::string& chosen, const std::string& otherwise) {
    if (const auto* const fixed = dyn_cast<llvm::ConstantInt>(index))
      return fixed->equalsInt(i) ? chosen : otherwise;
    return fmt::format("({} == {} ? {} : {})", of(index), i, chosen, otherwise);
  };
  if (operation.getOpcode() == Instruction::InsertElement)
    return by_lanes(operation.getType(), [&](unsigned i) {
      return choose(i, of(operation.getOperand(1)), lane(vector, i));
    });
  std::string found = lane(vector, 0);
  for (unsigned i = 1; i < lanes; ++i) found = choose(i, lane(vector, i), found);
  return found;
}

std::string Values::element_pointer(const llvm::GEPOperator& step) {
  std::string sum = for_target(step.getPointerOperand(), &step);
  for (auto index = llvm::gep_type_begin(step); index != llvm::gep_type_end(step); ++index) {
    const auto* const fixed = dyn_cast<llvm::ConstantInt>(index.getOperand());
    if (fixed != nullptr && fixed->isZero()) continue;
    if (llvm::StructType* const record = index.getStructTypeOrNull()) {
      sum += fmt::format(" + {}",
                         layout_.getStructLayout(record)->getElementOffset(fixed->getZExtValue()));
    } else {
      sum += fmt::format(" + {} * {}L", signed_of(index.getOperand()),
                         layout_.getTypeAllocSize(index.getIndexedType()).getFixedValue());
    }
  }
  return sum;
}

std::string Values::expression(const llvm::Operator& operation) {
  const unsigned code = operation.getOpcode();
  const auto operand = [&](unsigned i) { return operation.getOperand(i); };
  if (Instruction::isBinaryOp(code)) return arithmetic(operation);
  if (Instruction::isCast(code)) return conversion(operation);
  switch (code) {
    case Instruction::FNeg:
      return "-" + of(operand(0));
    case Instruction::Freeze:
      return of(operand(0));
    case Instruction::ICmp:
    case Instruction::FCmp:
      return comparison(operation);
    case Instruction::GetElementPtr:
      return element_pointer(llvm::cast<llvm::GEPOperator>(operation));
    case Instruction::ExtractElement:
    case Instruction::InsertElement:
    case Instruction::ShuffleVector:
      return rearrangement(operation);
    case Instruction::Select:
      if (!operand(0)->getType()->isVectorTy())
        return fmt::format("{} ? {} : {}", of(operand(0)), for_target(operand(1), &operation),
                           for_target(operand(2), &operation));
      return by_lanes(operation.getType(), [&](unsigned i) {
        return fmt::format("{} ? {} : {}", lane(operand(0), i), lane(operand(1), i),
                           lane(operand(2), i));
      });
    default:
      refuse_unknown(operation);
  }
}

}  // namespace puzzler::instrument
