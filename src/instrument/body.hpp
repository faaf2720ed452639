// The statements of an instrumented kernel as they are written, and the sites of its checks.
#pragma once

#include "instrument/front_end.hpp"
#include "instrument/values.hpp"

namespace puzzler::instrument {

class Body {
 public:
  Body(const Source& source, const llvm::Function& kernel)
      : regions(kernel), values(regions, kernel.getParent()->getDataLayout()), source_(source) {}

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text += fmt::format(format, std::forward<Args>(args)...) + "\n";
  }

  /// Whether a comment on the line, or on that of a call that led to it, turns this check off.
  [[nodiscard]] bool is_silenced(const llvm::Instruction& at, check::Kind kind) const;
  /// The number of the site, which is shared with any that is just the same. Its lines are filled
  /// in.
  std::size_t site(const llvm::Instruction& at, check::Site site);
  std::size_t unshared_site(const llvm::Instruction& at, check::Site site);
  /// What stands for a race's site in a cell.
  std::size_t mark(std::size_t site);

  /// Runs the statement if the condition holds, by the end of the block. A run of loads then has
  /// one branch after it and none within, so that a GPU can have them all in flight at once.
  void on_fault(const std::string& condition, const std::string& statement);
  void flush_faults();
  [[nodiscard]] std::size_t waiting_faults() const { return faults_.size(); }

  const Regions regions;
  Values values;
  std::string text;
  std::vector<check::Site> sites;
  std::vector<std::size_t> marks;
  /// The reads that need no check for races.
  std::set<const llvm::Instruction*> sheltered;
  /// An item that keeps straying here is stopped.
  bool stops_strays = false;

 private:
  const Source& source_;
  std::map<check::Site, std::size_t> numbers_;
  std::vector<std::pair<std::string, std::string>> faults_;
};

/// Each returns false, and writes nothing, if the instruction is not of its sort.
bool write_access(Body& body, const llvm::Instruction& instruction);
bool write_checked_arithmetic(Body& body, const llvm::Instruction& instruction);
bool write_call(Body& body, const llvm::Instruction& instruction);

/// A call of a built-in function, with its arguments and its result cast to suit.
std::string builtin_call(Values& values, const llvm::CallInst& call);

}  // namespace puzzler::instrument
