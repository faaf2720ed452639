// The statements of an instrumented kernel as they are written, and the sites of its checks.
#pragma once

#include <fmt/core.h>

#include "instrument/front_end.hpp"
#include "instrument/values.hpp"

namespace puzzler::instrument {

class Body {
 public:
  /// The number that tells where an access strayed to.
  struct Clue {
    std::string type;
    std::string value;
    /// Given that number, it makes the region and the place for PZ_FAULT.
    std::function<std::string(const std::string&)> fault{};
    /// False if `fault` uses other variables too, which may have changed by the end of a loop.
    bool can_wait = true;
  };

  Body(const Source& source, const llvm::Function& kernel)
      : source(source), regions(kernel), values(regions, kernel.getParent()->getDataLayout()) {}

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text += fmt::format(format, std::forward<Args>(args)...) + "\n";
  }

  /// Whether a comment on the line, or on that of a call that led to it, turns this check off.
  [[nodiscard]] bool is_silenced(const llvm::Instruction& at, check::Kind kind) const;
  /// The number of the site, which is shared with any that is just the same. Its lines are filled
  /// in.
  std::size_t site(const llvm::Instruction& at, check::Site site);
  std::size_t site(const Access& access, check::Kind kind, std::uint64_t length = 0);
  std::size_t unshared_site(const llvm::Instruction& at, check::Site site);
  /// What stands for a race's site in a cell.
  std::size_t mark(std::size_t site);

  /// Runs the statement if the condition holds, by the end of the block. A run of loads then has
  /// one branch after it and none within, so that a GPU can have them all in flight at once.
  void on_fault(const std::string& condition, const std::string& statement);
  void flush_faults();
  [[nodiscard]] std::size_t waiting_faults() const { return faults_.size(); }

  /// The same for an access that is out of bounds, unless strays are being held.
  void on_stray(const std::string& condition, std::size_t site, const Clue& clue);
  /// From here to `release_strays`, which is a loop, each access only keeps its last stray in a
  /// register. With no branch or call in it, the loop is unrolled as it would be unchecked.
  void hold_strays() { held_from_ = text.size(); }
  void release_strays();
  /// Stands for the report of the held strays, on each way out of the loop.
  static constexpr std::string_view loop_exit = "PZ_LOOP_EXIT ";

  const Source& source;
  const Regions regions;
  Values values;
  std::string text;
  std::vector<check::Site> sites;
  std::vector<std::size_t> marks;
  check::Probes probes;
  /// The reads that need no check for races.
  std::set<const llvm::Instruction*> sheltered;
  /// An item that keeps straying here is stopped.
  bool stops_strays = false;

 private:
  std::map<check::Site, std::size_t> numbers_;
  std::vector<std::pair<std::string, std::string>> faults_;
  std::optional<std::size_t> held_from_;
  /// Each one's variable and report.
  std::vector<std::pair<std::string, std::string>> held_;
};

struct Bounds {
  /// A variable or a constant.
  std::string is_inside = "1";
  /// The access's own offset if it is inside, and otherwise another that is. It may be "".
  std::string safe_offset;
};

/// Writes the test, and the report for when it fails.
Bounds test_bounds(Body& body, const Access& access);

/// Each returns false, and writes nothing, if the instruction is not of its sort.
bool write_access(Body& body, const llvm::Instruction& instruction);
bool write_checked_arithmetic(Body& body, const llvm::Instruction& instruction);
bool write_call(Body& body, const llvm::Instruction& instruction);

/// A call of a built-in function, with its arguments and its result cast to suit.
std::string builtin_call(Values& values, const llvm::CallInst& call);

}  // namespace puzzler::instrument
