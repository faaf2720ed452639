#include "instrument/lower_builtins.hpp"

#include <regex>
#include <set>

#include "instrument/builtins.hpp"

namespace puzzler::instrument {
namespace {

using llvm::Value;
using Builder = llvm::IRBuilder<>;

constexpr unsigned both_fences = 3;

Value* advance(Builder& builder, Value* pointer, Value* index, std::uint64_t stride) {
  return builder.CreateGEP(builder.getInt8Ty(), pointer,
                           builder.CreateMul(index, builder.getInt64(stride)));
}

/// Gives the call a variable in place of its last argument, and copies that to or from `pointer`.
void use_variable(llvm::CallInst& original, Value* pointer, llvm::Type* type, llvm::Align alignment,
                  bool reads) {
  Builder builder(&original.getFunction()->getEntryBlock().front());
  Value* const variable = builder.CreateAlloca(llvm::ArrayType::get(type, 1));
  builder.SetInsertPoint(&original);
  std::vector<Value*> arguments(original.arg_begin(), original.arg_end());
  arguments.back() = variable;
  if (reads) builder.CreateStore(builder.CreateAlignedLoad(type, pointer, alignment), variable);
  Value* const result =
      call(builder, original.getCalledOperand()->getName(), original.getType(), arguments);
  if (!reads) builder.CreateAlignedStore(builder.CreateLoad(type, variable), pointer, alignment);
  original.replaceAllUsesWith(result);
}

llvm::Type* vector_of(llvm::Type* lane, unsigned lanes) {
  return lanes == 1 ? lane : llvm::FixedVectorType::get(lane, lanes);
}

/// vload4, vstore_half2_rte, vloada_half3 and the rest.
void lower_vector_access(llvm::CallInst& original, const std::smatch& name) {
  Builder builder(&original);
  const bool reads = name[1] == "load";
  const unsigned lanes = name[4].length() > 0 ? std::stoi(name[4]) : 1;
  const unsigned lane_bytes = Builtin(original).parameters.back().bytes;
  const unsigned at = original.arg_size() - 2;
  Value* const pointer =
      advance(builder, original.getArgOperand(at + 1), original.getArgOperand(at),
              lane_bytes * (name[2].matched ? padded_lanes(lanes) : lanes));
  const llvm::Align alignment(lane_bytes);
  if (name[3].matched) {
    original.setArgOperand(at, builder.getInt64(0));
    use_variable(original, pointer, vector_of(builder.getInt16Ty(), lanes), alignment, reads);
  } else if (reads) {
    original.replaceAllUsesWith(builder.CreateAlignedLoad(original.getType(), pointer, alignment));
  } else {
    builder.CreateAlignedStore(original.getArgOperand(0), pointer, alignment);
  }
}

/// The items share the copy out at once, and the wait for it is a barrier. So a use of either end
/// that is not ordered with the copy is a race. Each item starts at its neighbour's element, since
/// its own is the one that it is likeliest to use too soon.
void lower_group_copy(llvm::CallInst& original, bool is_strided) {
  const unsigned bytes = Builtin(original).parameters.front().bytes;
  llvm::BasicBlock* const before = original.getParent();
  llvm::BasicBlock* const after = before->splitBasicBlock(&original);
  auto* const test =
      llvm::BasicBlock::Create(original.getContext(), "", before->getParent(), after);
  auto* const body =
      llvm::BasicBlock::Create(original.getContext(), "", before->getParent(), after);
  before->getTerminator()->setSuccessor(0, test);

  Builder builder(before->getTerminator());
  Value* const items = call(builder, "pz_local_size", builder.getInt64Ty(), {});
  Value* const next = builder.CreateAdd(call(builder, "pz_local_id", builder.getInt64Ty(), {}),
                                        builder.getInt64(1));
  Value* const first =
      builder.CreateSelect(builder.CreateICmpEQ(next, items), builder.getInt64(0), next);
  builder.SetInsertPoint(test);
  llvm::PHINode* const index = builder.CreatePHI(builder.getInt64Ty(), 2);
  builder.CreateCondBr(builder.CreateICmpULT(index, original.getArgOperand(2)), body, after);
  builder.SetInsertPoint(body);
  const auto element = [&](Value* pointer) {
    const bool strides = is_strided && pointer->getType()->getPointerAddressSpace() != local_space;
    return advance(builder, pointer,
                   strides ? builder.CreateMul(index, original.getArgOperand(3)) : index, bytes);
  };
  call(builder, copy_name, builder.getVoidTy(),
       {element(original.getArgOperand(0)), element(original.getArgOperand(1)),
        builder.getInt64(bytes), builder.getInt64(bytes)});
  index->addIncoming(first, before);
  index->addIncoming(builder.CreateAdd(index, items), body);
  builder.CreateBr(test);
  original.replaceAllUsesWith(llvm::Constant::getNullValue(original.getType()));
}

}  // namespace

llvm::CallInst* call(Builder& builder, std::string_view name, llvm::Type* result,
                     llvm::ArrayRef<Value*> arguments) {
  std::vector<llvm::Type*> types;
  for (const Value* each : arguments) types.push_back(each->getType());
  return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
                                name, llvm::FunctionType::get(result, types, false)),
                            arguments);
}

void lower_builtin(llvm::CallInst& original) {
  static const std::regex vector_access(R"(v(load|store)(a)?(_half)?(\d*)(_rt.)?)");
  static const std::set<std::string> with_second_result{"fract", "frexp",  "lgamma_r",
                                                        "modf",  "remquo", "sincos"};
  const Builtin builtin(original);
  if (builtin.parameters.empty()) return;
  Builder builder(&original);
  if (std::smatch name; std::regex_match(builtin.name, name, vector_access)) {
    lower_vector_access(original, name);
  } else if (with_second_result.contains(builtin.name)) {
    const unsigned bytes = builtin.parameters.back().bytes;
    use_variable(original, original.getArgOperand(original.arg_size() - 1),
                 builtin.parameters.back().type.starts_with("int")
                     ? original.getType()->getWithNewType(builder.getInt32Ty())
                     : original.getType(),
                 llvm::Align(bytes), false);
  } else if (builtin.name.starts_with("async_work_group_")) {
    lower_group_copy(original, builtin.name == "async_work_group_strided_copy");
  } else if (builtin.name == "wait_group_events") {
    call(builder, "_Z7barrierj", builder.getVoidTy(), {builder.getInt32(both_fences)});
  } else if (builtin.name != "prefetch") {
    return;
  }
  original.eraseFromParent();
}

}  // namespace puzzler::instrument
