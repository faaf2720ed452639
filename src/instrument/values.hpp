// LLVM's types and values, and the operations that cannot fault, as OpenCL C.
//
// Every integer is unsigned, and is cast where a sign matters. A pointer is a `long`: its offset in
// its region, plus that region's tag if there are several that it may be in. So a pointer keeps its
// region however far it strays, and through memory too.
#pragma once

#include <llvm/IR/Operator.h>

#include "instrument/regions.hpp"

namespace puzzler::instrument {

std::string type_name(const llvm::Type* type, bool is_signed = false);
unsigned lanes_of(const llvm::Type* type);
/// "uchar" for 1, and so on.
std::string_view word_type(unsigned bytes);
/// "global", and so on.
std::string_view space_name(check::Space space);

class Values {
 public:
  Values(const Regions& regions, const llvm::DataLayout& layout)
      : regions_(regions), layout_(layout) {}

  /// The variable that holds it, or a constant.
  std::string of(const llvm::Value* value);
  std::string signed_of(const llvm::Value* value);
  std::string lane(const llvm::Value* value, unsigned lane);
  /// For a pointer, with its tag.
  std::string tagged(const llvm::Value* value);
  /// As the variable of `target` would hold it.
  std::string for_target(const llvm::Value* value, const llvm::Value* target);

  std::string region_of(const llvm::Value* pointer);
  std::string offset_of(const llvm::Value* pointer);
  /// Chooses among `name(region)`, for the regions that the pointer may be in.
  std::string pick(const llvm::Value* pointer, const std::function<std::string(unsigned)>& name,
                   const std::string& otherwise);
  /// The true address, as a pointer to `type`. An `offset` replaces the pointer's own.
  std::string address(const llvm::Value* pointer, const std::string& type,
                      const std::string& offset = "");
  [[nodiscard]] check::Space space_of(const llvm::Value* pointer) const;

  /// What it computes, with no checks. Refuses one that it does not know.
  std::string expression(const llvm::Operator& operation);
  /// A vector or scalar made of `lane(i)`.
  static std::string by_lanes(const llvm::Type* type,
                              const std::function<std::string(unsigned)>& lane);

  /// A new variable.
  std::string declare(const std::string& type);
  /// Of all the variables so far.
  std::string declarations;

 private:
  std::string constant(const llvm::Constant& value);
  std::string arithmetic(const llvm::Operator& operation);
  std::string comparison(const llvm::Operator& operation);
  std::string conversion(const llvm::Operator& operation);
  std::string rearrangement(const llvm::Operator& operation);
  std::string element_pointer(const llvm::GEPOperator& step);
  [[nodiscard]] bool is_tagged(const llvm::Value* value) const;

  const Regions& regions_;
  const llvm::DataLayout& layout_;
  std::map<const llvm::Value*, std::string> names_;
  std::size_t declared_ = 0;
};

}  // namespace puzzler::instrument
