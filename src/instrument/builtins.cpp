#include "instrument/builtins.hpp"

#include <llvm/Demangle/Demangle.h>

#include <map>

#include "base/text.hpp"

namespace puzzler::instrument {
namespace {

/// From "unsigned int vector[4] const AS1*".
Builtin::Parameter read_parameter(llvm::StringRef text) {
  static const std::map<llvm::StringRef, unsigned> sizes{
      {"char", 1}, {"short", 2}, {"half", 2}, {"int", 4}, {"float", 4}, {"long", 8}, {"double", 8}};
  const bool is_unsigned = text.consume_front("unsigned ");
  const llvm::StringRef scalar = text.take_while(llvm::isAlpha);
  Builtin::Parameter parameter{.type = "", .is_pointer = text.endswith("*")};
  if (!sizes.contains(scalar)) return parameter;
  const std::string lanes = text.split('[').second.split(']').first.str();
  parameter.type = fmt::format("{}{}{}", is_unsigned ? "u" : "", scalar.str(), lanes);
  parameter.bytes = sizes.at(scalar) * (lanes.empty() ? 1 : padded_lanes(std::stoi(lanes)));
  return parameter;
}

}  // namespace

Builtin::Builtin(const llvm::Value& value) {
  const auto* const call = llvm::dyn_cast<llvm::CallInst>(&value);
  if (call == nullptr || call->isInlineAsm()) return;
  const std::string signature = llvm::demangle(call->getCalledOperand()->getName().str());
  const std::size_t open = signature.find('(');
  name = signature.substr(0, open);
  if (open == std::string::npos || call->arg_empty()) return;
  for (const std::string_view each :
       split(std::string_view(signature).substr(open + 1, signature.size() - open - 2), ','))
    parameters.push_back(read_parameter(each));
}

}  // namespace puzzler::instrument
