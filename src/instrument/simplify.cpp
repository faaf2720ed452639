#include "instrument/simplify.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "instrument/builtins.hpp"
#include "instrument/lower_builtins.hpp"

namespace puzzler::instrument {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
using llvm::Value;

constexpr unsigned max_instructions = 400'000;

template <class Type = Instruction>
std::vector<Type*> all_of(llvm::Function& kernel) {
  std::vector<Type*> found;
  for (Instruction& each : llvm::instructions(kernel)) {
    if (auto* const typed = dyn_cast<Type>(&each)) found.push_back(typed);
  }
  return found;
}

void inline_calls(llvm::Function& kernel) {
  for (bool any = true; any;) {
    any = false;
    for (llvm::CallInst* call : all_of<llvm::CallInst>(kernel)) {
      const auto* const callee = dyn_cast<llvm::Function>(call->getCalledOperand());
      if (callee == nullptr || callee->isDeclaration()) continue;
      llvm::InlineFunctionInfo notes;
      if (!llvm::InlineFunction(*call, notes, false, nullptr, false).isSuccess())
        refuse("its call of '{}' cannot be inlined", callee->getName().str());
      any = true;
    }
    if (kernel.getInstructionCount() > max_instructions)
      refuse("it is recursive, or has over {} instructions once its calls are inlined",
             max_instructions);
  }
  llvm::removeUnreachableBlocks(kernel);
}

/// Inlining and shadowing give variables suffixes.
void keep_names(llvm::Function& kernel) {
  llvm::LLVMContext& context = kernel.getContext();
  for (llvm::DbgInfoIntrinsic* note : all_of<llvm::DbgInfoIntrinsic>(kernel)) {
    const auto* const declaration = dyn_cast<llvm::DbgDeclareInst>(note);
    if (auto* const variable = declaration != nullptr ? llvm::dyn_cast_or_null<llvm::AllocaInst>(
                                                            declaration->getAddress())
                                                      : nullptr) {
      variable->setMetadata(
          "name", llvm::MDNode::get(context, llvm::MDString::get(
                                                 context, declaration->getVariable()->getName())));
    }
    note->eraseFromParent();
  }
}

void promote_scalars(llvm::Function& kernel) {
  llvm::DominatorTree dominators(kernel);
  for (;;) {
    std::vector<llvm::AllocaInst*> variables = all_of<llvm::AllocaInst>(kernel);
    std::erase_if(variables,
                  [](const llvm::AllocaInst* each) { return !llvm::isAllocaPromotable(each); });
    if (variables.empty()) return;
    llvm::PromoteMemToReg(variables, dominators);
  }
}

/// Whether its operands, which are constants, make a fault that must be left for the checks.
bool faults(const Instruction& operation) {
  if (operation.isIntDivRem()) return true;
  if (!isa<llvm::OverflowingBinaryOperator>(operation) || !operation.hasNoSignedWrap())
    return false;
  return llvm::any_of(operation.operand_values(), [](const Value* operand) {
    const auto* const number = dyn_cast<llvm::ConstantInt>(operand);
    return number == nullptr || !number->getValue().isSignedIntN(number->getBitWidth() / 2);
  });
}

/// Inlining leaves many a constant index or flag.
void fold_constants(llvm::Function& kernel) {
  for (bool any = true; any;) {
    any = false;
    for (Instruction* each : all_of(kernel)) {
      if (!isa<llvm::CastInst, llvm::CmpInst, llvm::BinaryOperator, llvm::PHINode>(each) ||
          !each->getType()->isIntegerTy())
        continue;
      llvm::Constant* const value =
          llvm::ConstantFoldInstruction(each, kernel.getParent()->getDataLayout());
      if (!llvm::isa_and_nonnull<llvm::ConstantInt>(value) || faults(*each)) continue;
      each->replaceAllUsesWith(value);
      each->eraseFromParent();
      any = true;
    }
    for (llvm::BasicBlock& block : kernel) any = llvm::ConstantFoldTerminator(&block) || any;
    llvm::removeUnreachableBlocks(kernel);
  }
}

bool is_only_read(const Value& pointer, const Instruction* except = nullptr) {
  return llvm::all_of(pointer.uses(), [&](const llvm::Use& use) {
    const llvm::User* const user = use.getUser();
    if (isa<llvm::GetElementPtrInst>(user)) return is_only_read(*user);
    return user == except || isa<llvm::LoadInst>(user) ||
           (isa<llvm::MemCpyInst>(user) && use.getOperandNo() == 1);
  });
}

/// A struct parameter such as a LaunchRange is copied into every helper that takes it.
void share_parameters(llvm::Function& kernel) {
  for (llvm::MemCpyInst* copy : all_of<llvm::MemCpyInst>(kernel)) {
    const llvm::DataLayout& layout = kernel.getParent()->getDataLayout();
    copy->setDestAlignment(std::max(copy->getDestAlign().valueOrOne(),
                                    copy->getRawDest()->getPointerAlignment(layout)));
    copy->setSourceAlignment(std::max(copy->getSourceAlign().valueOrOne(),
                                      copy->getRawSource()->getPointerAlignment(layout)));
  }
  for (bool any = true; any;) {
    any = false;
    for (llvm::MemCpyInst* copy : all_of<llvm::MemCpyInst>(kernel)) {
      auto* const source = dyn_cast<llvm::Argument>(copy->getRawSource());
      auto* const target = dyn_cast<llvm::AllocaInst>(copy->getRawDest());
      if (source == nullptr || target == nullptr ||
          source->getParamByValType() != target->getAllocatedType() || !is_only_read(*source) ||
          !is_only_read(*target, copy)) {
        continue;
      }
      copy->eraseFromParent();
      target->replaceAllUsesWith(source);
      target->eraseFromParent();
      any = true;
    }
  }
}

/// Clang compiles `v.x = a` to a load of v, a change and a store. Only the lanes that change count.
void narrow_store(llvm::StoreInst& store) {
  auto* const change = dyn_cast<Instruction>(store.getValueOperand());
  if (!llvm::isa_and_nonnull<llvm::InsertElementInst, llvm::ShuffleVectorInst>(change)) return;
  auto* const old = dyn_cast<llvm::LoadInst>(change->getOperand(0));
  if (old == nullptr || old->getPointerOperand() != store.getPointerOperand() ||
      !old->hasOneUse() || old->getType() != change->getType() ||
      old->getDebugLoc() != store.getDebugLoc()) {
    return;
  }
  llvm::IRBuilder<> builder(&store);
  const auto store_lane = [&](Value* lane, Value* value) {
    builder.CreateStore(value, builder.CreateGEP(value->getType(), store.getPointerOperand(), lane),
                        store.isVolatile());
  };
  if (const auto* const shuffle = dyn_cast<llvm::ShuffleVectorInst>(change)) {
    const int lanes = static_cast<int>(shuffle->getShuffleMask().size());
    for (int lane = 0; lane < lanes; ++lane) {
      if (const int from = shuffle->getMaskValue(lane); from >= lanes)
        store_lane(builder.getInt64(lane),
                   builder.CreateExtractElement(shuffle->getOperand(1), from - lanes));
    }
  } else {
    store_lane(change->getOperand(2), change->getOperand(1));
  }
  store.eraseFromParent();
  change->eraseFromParent();
  old->eraseFromParent();
}

/// The variable that is sure to be overrun by this access, if any. SROA would drop the access.
Value* overrun_variable(Instruction& access) {
  Value* const pointer = llvm::getLoadStorePointerOperand(&access);
  if (pointer == nullptr) return nullptr;
  const llvm::DataLayout& layout = access.getModule()->getDataLayout();
  llvm::APInt offset(64, 0);
  auto* const variable =
      dyn_cast<llvm::AllocaInst>(pointer->stripAndAccumulateConstantOffsets(layout, offset, true));
  if (variable == nullptr) return nullptr;
  const std::uint64_t size = layout.getTypeAllocSize(variable->getAllocatedType());
  const bool fits =
      offset.ult(size) &&
      offset.getZExtValue() + layout.getTypeStoreSize(llvm::getLoadStoreType(&access)) <= size;
  return fits ? nullptr : variable;
}

void split_aggregates(llvm::Function& kernel) {
  llvm::IRBuilder<> builder(kernel.getContext());
  std::vector<Instruction*> pins;
  for (Instruction* each : all_of(kernel)) {
    if (Value* const variable = overrun_variable(*each)) {
      builder.SetInsertPoint(each);
      pins.push_back(call(builder, "pz_pin", builder.getVoidTy(), {variable}));
    }
  }
  llvm::FunctionAnalysisManager analyses;
  analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return llvm::DominatorTreeAnalysis(); });
  analyses.registerPass([] { return llvm::AssumptionAnalysis(); });
  analyses.registerPass([] { return llvm::TargetIRAnalysis(); });
  llvm::SROAPass(llvm::SROAOptions::PreserveCFG).run(kernel, analyses);
  for (Instruction* pin : pins) pin->eraseFromParent();
}

bool is_private(const Value* pointer) {
  return pointer->getType()->getPointerAddressSpace() == private_space;
}

/// A copy of a struct must stay whole, or its padding would seem to be read.
void lower_copies(llvm::Function& kernel, bool private_ones_too) {
  for (llvm::MemIntrinsic* each : all_of<llvm::MemIntrinsic>(kernel)) {
    const auto* const copy = dyn_cast<llvm::MemTransferInst>(each);
    const bool is_shared =
        !is_private(each->getRawDest()) || (copy != nullptr && !is_private(copy->getRawSource()) &&
                                            !isa<llvm::GlobalVariable>(copy->getRawSource()));
    if (!is_shared && !private_ones_too) continue;
    if (!isa<llvm::ConstantInt>(each->getLength()))
      refuse("it copies a number of bytes that varies");
    llvm::Align alignment = each->getDestAlign().valueOrOne();
    if (copy != nullptr) alignment = std::min(alignment, copy->getSourceAlign().valueOrOne());
    llvm::IRBuilder<> builder(each);
    call(builder, copy != nullptr ? copy_name : fill_name, builder.getVoidTy(),
         {each->getRawDest(), each->getArgOperand(1), each->getLength(),
          builder.getInt64(alignment.value())});
    each->eraseFromParent();
  }
}

}  // namespace

void simplify(llvm::Function& kernel) {
  inline_calls(kernel);
  keep_names(kernel);
  promote_scalars(kernel);
  fold_constants(kernel);
  share_parameters(kernel);
  for (llvm::StoreInst* store : all_of<llvm::StoreInst>(kernel)) {
    if (!is_private(store->getPointerOperand())) narrow_store(*store);
  }
  for (llvm::CallInst* each : all_of<llvm::CallInst>(kernel)) lower_builtin(*each);
  lower_copies(kernel, false);
  split_aggregates(kernel);
  fold_constants(kernel);
  lower_copies(kernel, true);
  for (llvm::CallInst* each : all_of<llvm::CallInst>(kernel)) {
    if (Builtin(*each).is_barrier()) each->getParent()->splitBasicBlock(each->getNextNode());
  }
}

}  // namespace puzzler::instrument
