// The buffers and arrays of a simplified kernel, which of them each pointer may point into, and the
// accesses to them.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/Instruction.h>

#include <map>
#include <set>
#include <vector>

#include "check/instrumented.hpp"

namespace puzzler::instrument {

/// Numbers of regions.
using Origins = std::set<unsigned>;

struct Access {
  const llvm::Instruction* instruction;
  const llvm::Value* pointer;
  unsigned sort;  ///< pz_reads, pz_is_atomic, pz_writes, or 0 for a volatile load.
  std::uint64_t bytes;
  /// The largest power of two, up to 8, that divides its size and its address.
  unsigned word;

  [[nodiscard]] bool changes() const { return sort > check::pz_reads; }
};

/// A copy has two: its read, then its write.
std::vector<Access> accesses_of(const llvm::Instruction& instruction);

/// "image2d_t" for a kernel's parameter, with `key` "kernel_arg_base_type".
std::string about(const llvm::Argument& parameter, const char* key);
/// An image or a sampler, which LLVM takes for a pointer.
bool is_handle(const llvm::Value& value);

class Regions {
 public:
  explicit Regions(const llvm::Function& kernel);

  /// Never empty. Has 0 if the pointer may be null.
  [[nodiscard]] Origins origins(const llvm::Value* pointer) const;
  [[nodiscard]] bool may_be_written(const llvm::Value* pointer) const;

  std::vector<check::Region> all{{.name = "a null pointer"}};
  /// The parameter, variable or constant that each one is.
  std::vector<const llvm::Value*> values{nullptr};

 private:
  void add(const llvm::Value& value, check::Region region);
  void add_parameter(const llvm::Argument& parameter);
  void add_constants(const llvm::Value& value);
  bool spread(const llvm::Instruction& instruction);
  bool escape(const llvm::Value& value);

  const llvm::DataLayout& layout_;
  std::map<const llvm::Value*, Origins> origins_;
  /// Those whose pointers are kept in memory or as numbers.
  Origins escaped_;
};

}  // namespace puzzler::instrument
