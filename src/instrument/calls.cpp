// The calls that touch no memory which needs checking, written out again for the device.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

#include <regex>

#include "base/process.hpp"
#include "base/text.hpp"
#include "instrument/body.hpp"
#include "instrument/builtins.hpp"

namespace puzzler::instrument {
namespace {

using llvm::CallInst;
using llvm::Value;

std::string cast_to(const std::string& type, bool is_vector, const std::string& value) {
  return fmt::format(fmt::runtime(is_vector ? "as_{}({})" : "({})({})"), type, value);
}

std::string literal(llvm::StringRef text) {
  std::string quoted = "\"";
  for (const unsigned char each : text)
    quoted += llvm::isPrint(each) && each != '"' && each != '\\' && each != '?'
                  ? std::string(1, each)
                  : fmt::format("\\{:03o}", each);
  return quoted + "\"";
}

std::string printf_argument(Values& values, const Value* argument) {
  llvm::StringRef text;
  if (!argument->getType()->isPointerTy()) return values.of(argument);
  if (llvm::getConstantStringInfo(argument, text)) return literal(text);
  return values.address(argument, "char");
}

/// Only instructions that work on registers are let through. PTX names memory in square brackets.
void write_assembly(Body& body, const CallInst& call) {
  const auto& assembly = *llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
  const std::string& code = assembly.getAsmString();
  if (std::regex_search(code,
                        std::regex(R"(\[|\b(bar|barrier|membar|fence|exit|ret|call|trap)\b)")) ||
      llvm::any_of(call.args(), [](const Value* each) { return each->getType()->isPointerTy(); })) {
    refuse("it has inline assembly that may touch memory or wait");
  }
  Words results;
  Words outputs;
  Words inputs;
  for (const std::string_view constraint : split(assembly.getConstraintString(), ',')) {
    if (constraint.starts_with('=')) {
      llvm::Type* const type = call.getType();
      results.push_back(type->isStructTy() ? body.values.declare(type_name(
                                                 type->getStructElementType(results.size())))
                                           : body.values.of(&call));
      outputs.push_back(fmt::format("\"{}\"({})", constraint, results.back()));
    } else if (!constraint.empty() && !constraint.starts_with('~')) {
      inputs.push_back(
          fmt::format("\"{}\"({})", constraint, body.values.of(call.getArgOperand(inputs.size()))));
    }
  }
  const std::string text = replace_keys(
      code, {{"%", "%%"}, {"$$", "$"}, {"$(", "{"}, {"$|", "|"}, {"$)", "}"}, {"$", "%"}});
  body.line("asm {}({} : {} : {});", assembly.hasSideEffects() ? "volatile" : "", literal(text),
            join(outputs, ", "), join(inputs, ", "));
  for (const llvm::User* user : call.users()) {
    if (const auto* const part = llvm::dyn_cast<llvm::ExtractValueInst>(user))
      body.line("{} = {};", body.values.of(part), results.at(part->getIndices()[0]));
  }
}

void write_intrinsic(Body& body, const llvm::IntrinsicInst& call) {
  static const std::map<llvm::Intrinsic::ID, std::string_view> same{
      {llvm::Intrinsic::fabs, "fabs"},
      {llvm::Intrinsic::fma, "fma"},
      {llvm::Intrinsic::sqrt, "sqrt"},
      {llvm::Intrinsic::ctpop, "popcount"}};
  Words operands;
  if (call.isAssumeLikeIntrinsic() && call.use_empty()) return;
  for (const Value* each : call.args()) operands.push_back(body.values.of(each));
  if (call.getIntrinsicID() == llvm::Intrinsic::fmuladd) {
    body.line("{{\n#pragma OPENCL FP_CONTRACT ON\n{} = {} * {} + {};\n}}", body.values.of(&call),
              operands[0], operands[1], operands[2]);
  } else if (same.contains(call.getIntrinsicID())) {
    body.line("{} = {}({});", body.values.of(&call), same.at(call.getIntrinsicID()),
              join(operands, ", "));
  } else {
    refuse("it calls {}, which is not in OpenCL C 1.2", Builtin(call).name);
  }
}

}  // namespace

std::string builtin_call(Values& values, const CallInst& call) {
  const Builtin builtin(call);
  const bool is_known =
      call.getCalledOperand()->getName().startswith("_Z") || builtin.name.starts_with("pz_");
  if ((!is_known && builtin.name != "printf") || builtin.name.starts_with("work_group_") ||
      builtin.name == "sub_group_barrier" || call.getType()->isPointerTy()) {
    refuse("it calls {}, which is not in OpenCL C 1.2", builtin.name);
  }
  Words arguments;
  for (const Value* each : call.args()) {
    if (!is_known) {
      arguments.push_back(printf_argument(values, each));
      continue;
    }
    const Builtin::Parameter& parameter = builtin.parameters.at(arguments.size());
    if (is_handle(*each)) {
      arguments.push_back(values.of(each));
    } else if (parameter.type.empty() || (parameter.is_pointer && !builtin.is_atomic() &&
                                          !llvm::isa<llvm::AllocaInst>(each))) {
      refuse("it gives {} an argument that is not in OpenCL C 1.2", builtin.name);
    } else {
      arguments.push_back(
          parameter.is_pointer
              ? values.address(each, parameter.type)
              : cast_to(parameter.type, each->getType()->isVectorTy(), values.of(each)));
    }
  }
  const std::string text = fmt::format("{}({})", builtin.name, join(arguments, ", "));
  return call.getType()->isVoidTy()
             ? text
             : cast_to(type_name(call.getType()), call.getType()->isVectorTy(), text);
}

bool write_call(Body& body, const llvm::Instruction& instruction) {
  const auto* const call = llvm::dyn_cast<CallInst>(&instruction);
  if (call == nullptr)
    return llvm::isa<llvm::ExtractValueInst>(instruction) &&
           llvm::isa<CallInst>(instruction.getOperand(0));
  if (call->isInlineAsm()) {
    write_assembly(body, *call);
  } else if (const auto* const intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(call)) {
    write_intrinsic(body, *intrinsic);
  } else if (!is_handle(*call) && !Builtin(*call).is_barrier()) {
    // A kernel that is counted also runs as usual, and has no copy of its images or its output.
    const std::string name = Builtin(*call).name;
    if (name == "printf") body.line("{} = 0;", body.values.of(call));
    if (name == "printf" || name.starts_with("write_image")) body.line("if (!PZ_COUNTS)");
    body.line("{}{};", call->getType()->isVoidTy() ? "" : body.values.of(call) + " = ",
              builtin_call(body.values, *call));
  }
  return true;
}

}  // namespace puzzler::instrument
