#include "instrument/regions.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include <bit>

#include "instrument/builtins.hpp"

namespace puzzler::instrument {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
using llvm::Value;

constexpr std::size_t max_regions = 30'000;  // Their numbers must fit in the top of a pointer.

unsigned word_for(std::uint64_t bytes, std::uint64_t alignment) {
  return 1U << std::countr_zero(bytes | alignment | 8);
}

check::Space space_of(const Value& pointer) {
  constexpr std::array spaces{check::Space::value, check::Space::global, check::Space::constant,
                              check::Space::local};
  const unsigned number = pointer.getType()->getPointerAddressSpace();
  return number < spaces.size() ? spaces.at(number) : check::Space::value;
}

std::uint64_t element_bytes(llvm::Type* type, const llvm::DataLayout& layout) {
  while (type->isArrayTy()) type = type->getArrayElementType();
  return std::max<std::uint64_t>(1, layout.getTypeAllocSize(type));
}

/// The size of what a pointer parameter points to, which only debug information has.
std::uint64_t pointee_bytes(const llvm::Argument& parameter) {
  const llvm::DISubprogram* const kernel = parameter.getParent()->getSubprogram();
  const llvm::DIType* type =
      kernel != nullptr ? kernel->getType()->getTypeArray()[parameter.getArgNo() + 1] : nullptr;
  while (const auto* const derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type))
    type = derived->getBaseType();
  return type != nullptr ? std::max<std::uint64_t>(1, type->getSizeInBits() / 8) : 1;
}

std::string name_of(const Value& value) {
  const auto* const variable = dyn_cast<Instruction>(&value);
  if (const llvm::MDNode* const name =
          variable != nullptr ? variable->getMetadata("name") : nullptr)
    return llvm::cast<llvm::MDString>(name->getOperand(0))->getString().str();
  llvm::SmallVector<llvm::DIGlobalVariableExpression*> notes;
  if (const auto* const global = dyn_cast<llvm::GlobalVariable>(&value))
    global->getDebugInfo(notes);
  return (notes.empty() ? value.getName().split('.').first : notes[0]->getVariable()->getName())
      .str();
}

bool is_from_memory(const Value& pointer) {
  return isa<llvm::LoadInst>(pointer) ||
         llvm::Operator::getOpcode(&pointer) == Instruction::IntToPtr;
}

}  // namespace

std::vector<Access> accesses_of(const Instruction& instruction) {
  if (const Value* const pointer = llvm::getLoadStorePointerOperand(&instruction)) {
    auto* const access = const_cast<Instruction*>(&instruction);
    llvm::Type* const type = llvm::getLoadStoreType(access);
    const llvm::DataLayout& layout = instruction.getModule()->getDataLayout();
    const std::uint64_t alignment = llvm::getLoadStoreAlignment(access).value();
    // A float3 takes 16 bytes, and vload3 takes 12.
    const std::uint64_t bytes = alignment >= layout.getTypeAllocSize(type)
                                    ? layout.getTypeAllocSize(type)
                                    : layout.getTypeStoreSize(type);
    const unsigned sort = isa<llvm::StoreInst>(instruction) ? check::pz_writes
                          : instruction.isVolatile()        ? 0
                                                            : check::pz_reads;
    return {
        {&instruction, pointer, sort, bytes, word_for(layout.getTypeStoreSize(type), alignment)}};
  }
  const Builtin builtin(instruction);
  if (builtin.is_atomic()) {
    const unsigned bytes = builtin.parameters.empty() ? 0 : builtin.parameters[0].bytes;
    if (bytes == 0 || builtin.name.starts_with("atomic_fetch") ||
        builtin.name.ends_with("_explicit"))
      refuse("it calls {}, which is not in OpenCL C 1.2", builtin.name);
    return {{&instruction, instruction.getOperand(0), check::pz_is_atomic, bytes, bytes}};
  }
  if (builtin.name != copy_name && builtin.name != fill_name) return {};
  const auto number = [&](unsigned i) {
    return llvm::cast<llvm::ConstantInt>(instruction.getOperand(i))->getZExtValue();
  };
  const Access write{&instruction, instruction.getOperand(0), check::pz_writes, number(2),
                     word_for(number(2), number(3))};
  if (builtin.name == fill_name) return {write};
  return {{&instruction, instruction.getOperand(1), check::pz_reads, write.bytes, write.word},
          write};
}

std::string about(const llvm::Argument& parameter, const char* key) {
  const llvm::MDNode* const list = parameter.getParent()->getMetadata(key);
  return llvm::cast<llvm::MDString>(list->getOperand(parameter.getArgNo()))->getString().str();
}

bool is_handle(const Value& value) {
  if (Builtin(value).name == "__translate_sampler_initializer") return true;
  const auto* const parameter = dyn_cast<llvm::Argument>(&value);
  return parameter != nullptr && parameter->getType()->isPointerTy() &&
         !parameter->hasByValAttr() && !about(*parameter, "kernel_arg_base_type").ends_with("*");
}

Regions::Regions(const llvm::Function& kernel) : layout_(kernel.getParent()->getDataLayout()) {
  for (const llvm::Argument& parameter : kernel.args()) add_parameter(parameter);
  for (const Instruction& each : llvm::instructions(kernel)) {
    if (const auto* const variable = dyn_cast<llvm::AllocaInst>(&each)) {
      add(each, {.name = name_of(each),
                 .bytes = layout_.getTypeAllocSize(variable->getAllocatedType()),
                 .element_bytes = element_bytes(variable->getAllocatedType(), layout_)});
    }
    for (const Value* operand : each.operand_values()) add_constants(*operand);
  }
  if (all.size() > max_regions) refuse("it has over {} arrays", max_regions);

  for (bool changed = true; changed;) {
    changed = false;
    for (const Instruction& each : llvm::instructions(kernel)) changed = spread(each) || changed;
  }
  for (const Instruction& each : llvm::instructions(kernel)) {
    for (const Access& access : accesses_of(each)) {
      if (is_from_memory(*access.pointer->stripInBoundsOffsets()) &&
          origins(access.pointer) == Origins{0})
        refuse("it follows a pointer that was made outside it");
      for (const unsigned number : origins(access.pointer)) {
        check::Region& region = all[number];
        region.is_used = true;
        region.is_written = region.is_written || access.changes();
        region.shift = std::min<unsigned>(region.shift, std::countr_zero(access.word));
      }
    }
  }
}

void Regions::add(const Value& value, check::Region region) {
  region.space = space_of(value);
  origins_[&value] = {static_cast<unsigned>(all.size())};
  all.push_back(std::move(region));
  values.push_back(&value);
}

void Regions::add_parameter(const llvm::Argument& parameter) {
  if (!parameter.getType()->isPointerTy() || is_handle(parameter)) return;
  check::Region region{.name = about(parameter, "kernel_arg_name")};
  if (parameter.hasByValAttr()) {
    region.bytes = layout_.getTypeAllocSize(parameter.getParamByValType());
  } else {
    region.parameter = static_cast<int>(parameter.getArgNo());
    region.element_bytes = pointee_bytes(parameter);
  }
  add(parameter, region);
}

void Regions::add_constants(const Value& value) {
  if (!isa<llvm::Constant>(value) || isa<llvm::Function>(value) || origins_.contains(&value))
    return;
  if (const auto* const variable = dyn_cast<llvm::GlobalVariable>(&value)) {
    if (variable->getAddressSpace() == global_space || !variable->hasInitializer())
      refuse("it uses the variable '{}', which outlasts the launch", name_of(value));
    add(value, {.name = name_of(value),
                .bytes = layout_.getTypeAllocSize(variable->getValueType()),
                .element_bytes = element_bytes(variable->getValueType(), layout_)});
  }
  const bool keeps_pointers = !isa<llvm::ConstantExpr>(value) || isa<llvm::PtrToIntOperator>(value);
  for (const Value* part : llvm::cast<llvm::Constant>(value).operand_values()) {
    add_constants(*part);
    if (keeps_pointers) escape(*part);
  }
}

bool Regions::escape(const Value& value) {
  if (!value.getType()->isPointerTy()) return false;
  const std::size_t before = escaped_.size();
  escaped_.merge(origins(&value));
  return escaped_.size() > before;
}

bool Regions::spread(const Instruction& instruction) {
  if (isa<llvm::StoreInst, llvm::PtrToIntInst>(instruction))
    return escape(*instruction.getOperand(0));
  if (!instruction.getType()->isPointerTy() || isa<llvm::AllocaInst>(instruction) ||
      is_from_memory(instruction))
    return false;
  Origins& known = origins_[&instruction];
  const std::size_t before = known.size();
  for (const Value* operand : instruction.operand_values()) {
    // What has not been reached yet adds nothing, and nor does a variable before its first value.
    const bool is_pending =
        isa<Instruction>(operand) && !is_from_memory(*operand) && origins_[operand].empty();
    if (operand->getType()->isPointerTy() && !is_pending && !isa<llvm::UndefValue>(operand))
      known.merge(origins(operand));
  }
  return known.size() > before;
}

Origins Regions::origins(const Value* pointer) const {
  Origins found{0};
  if (is_from_memory(*pointer)) {
    const bool is_generic = pointer->getType()->getPointerAddressSpace() > local_space;
    std::ranges::copy_if(escaped_, std::inserter(found, found.end()), [&](unsigned number) {
      return is_generic || all[number].space == space_of(*pointer);
    });
    return found;
  }
  if (const auto* const expression = dyn_cast<llvm::ConstantExpr>(pointer))
    return origins(expression->getOperand(0));
  const auto known = origins_.find(pointer);
  return known != origins_.end() && !known->second.empty() ? known->second : found;
}

bool Regions::may_be_written(const Value* pointer) const {
  return std::ranges::any_of(origins(pointer),
                             [&](unsigned number) { return all[number].is_written; });
}

}  // namespace puzzler::instrument
