#include "instrument/control_flow.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>

#include "instrument/barriers.hpp"
#include "instrument/builtins.hpp"
#include "instrument/counts.hpp"

namespace puzzler::instrument {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

// Each keeps its operands in registers until it is tested.
constexpr std::size_t max_waiting_faults = 12;
// A longer loop has enough loads in flight as it is.
constexpr std::size_t max_held_strays = 12;
constexpr std::size_t max_holding_exits = 4;

/// The line that asks the device's compiler to unroll the loop as the source did, or "".
std::string unroll_pragma(const llvm::Loop& loop) {
  if (const auto count = llvm::getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count"))
    return fmt::format("#pragma unroll {}", *count);
  if (llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable")) return "#pragma unroll 1";
  const bool unrolls = llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") ||
                       llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full");
  return unrolls ? "#pragma unroll" : "";
}

/// Whether the loop may end on a value that it reads.
bool ends_on_data(const llvm::Loop& loop) {
  llvm::SmallVector<BasicBlock*> exits;
  loop.getExitingBlocks(exits);
  std::vector<const llvm::Value*> open;
  for (const BasicBlock* each : exits) open.push_back(each->getTerminator());
  for (std::set<const llvm::Value*> seen; !open.empty();) {
    const auto* const next = llvm::dyn_cast<Instruction>(open.back());
    open.pop_back();
    if (next == nullptr || !seen.insert(next).second) continue;
    if (!accesses_of(*next).empty() && loop.contains(next)) return true;
    open.insert(open.end(), next->value_op_begin(), next->value_op_end());
  }
  return false;
}

class Writer {
 public:
  Writer(Body& body, llvm::Function& kernel)
      : body_(body),
        kernel_(kernel),
        dominators_(kernel),
        loops_(dominators_),
        counter_(body, kernel, dominators_, loops_),
        has_barriers_(llvm::any_of(kernel, barrier_of)),
        may_diverge_(may_diverge(kernel, body.regions, dominators_, loops_) &&
                     llvm::none_of(kernel, [&](const BasicBlock& block) {
                       return barrier_of(block) != nullptr &&
                              body.is_silenced(*barrier_of(block), check::Kind::barrier);
                     })) {
    for (const BasicBlock& block : kernel) numbers_.emplace(&block, numbers_.size());
    for (const llvm::Loop* loop : loops_.getLoopsInPreorder()) {
      if (!has_barriers_ && ends_on_data(*loop))
        open_ended_.insert(loop->block_begin(), loop->block_end());
    }
  }

  bool write() {
    if (may_diverge_) {
      // PoCL adds barriers of its own to a loop that has one, and to any way around one. So the
      // kernel starts with a vote, which heads the only such loop.
      body_.line("#if PZ_VOTES\npz_at = pz_turning; goto pz_vote;\n#endif");
      resumptions_ = "default: goto b0;\n";
    }
    write_blocks_of(nullptr);
    if (may_diverge_) {
      body_.line(
          "#if PZ_VOTES\npz_vote:\nif (!pz_meet(pz_report, pz_shared, pz_at, pz_this_item)) goto "
          "pz_end;");
      body_.line("pz_resume:\nswitch (pz_at) {{\n{}}}\n#endif", resumptions_);
    }
    body_.line("pz_end:;");
    counter_.finish();
    return may_diverge_;
  }

 private:
  /// A loop's blocks are kept together, so that it can be given a pragma.
  void write_blocks_of(const llvm::Loop* loop) {
    if (loop != nullptr) write_block(*loop->getHeader());
    for (const BasicBlock& block : kernel_) {
      const llvm::Loop* const inner = loops_.getLoopFor(&block);
      if (inner == loop && !loops_.isLoopHeader(&block)) {
        body_.line("b{}:;", numbers_.at(&block));
        write_block(block);
      } else if (loops_.isLoopHeader(&block) && inner->getParentLoop() == loop) {
        write_loop(*inner);
      }
    }
  }

  [[nodiscard]] bool can_hold_strays(const llvm::Loop& loop) const {
    std::size_t accesses = 0;
    for (const BasicBlock* block : loop.blocks()) {
      if (barrier_of(*block) != nullptr) return false;
      // The tests of a private array mostly vanish when the loop is unrolled.
      for (const Instruction& each : *block)
        accesses += llvm::count_if(accesses_of(each), [](const Access& access) {
          return access.pointer->getType()->getPointerAddressSpace() != private_space;
        });
    }
    llvm::SmallVector<BasicBlock*> exits;
    loop.getExitBlocks(exits);
    return accesses <= max_held_strays && exits.size() <= max_holding_exits &&
           (has_barriers_ || llvm::none_of(loop.getLoopsInPreorder(),
                                           [](const auto* each) { return ends_on_data(*each); }));
  }

  void write_loop(const llvm::Loop& loop) {
    const std::size_t header = numbers_.at(loop.getHeader());
    body_.line("b{}:;", header);
    counter_.before_loop(loop);
    if (holding_ == nullptr && can_hold_strays(loop)) {
      holding_ = &loop;
      body_.hold_strays();
    }
    body_.line("#if PZ_UNROLLS\n{}\n#endif\nfor (;;) {{", unroll_pragma(loop));
    write_blocks_of(&loop);
    body_.line("again{}:;", header);
    resume_loop(loop);
    body_.line("}}");
    if (holding_ != &loop) return;
    holding_ = nullptr;
    body_.stops_strays = open_ended_.contains(loop.getHeader());
    body_.release_strays();
  }

  /// A vote resumes in the middle of the loops around a barrier. PoCL crashes on a loop with two
  /// ways in, so those loops also turn through the place that it resumes from.
  void resume_loop(const llvm::Loop& loop) {
    if (!may_diverge_ ||
        llvm::none_of(loop.blocks(), [](const BasicBlock* each) { return barrier_of(*each); }))
      return;
    const std::size_t header = numbers_.at(loop.getHeader());
    body_.line("#if PZ_VOTES\npz_at = pz_turning | {}; goto pz_resume;\n#endif", header);
    resumptions_ += fmt::format("case pz_turning | {0}: goto b{0};\n", header);
  }

  void write_block(const BasicBlock& block) {
    body_.stops_strays = holding_ == nullptr && open_ended_.contains(&block);
    counter_.begin_block(block);
    for (const Instruction& each : block) {
      if (each.isTerminator() || llvm::isa<llvm::PHINode, llvm::AllocaInst>(each)) continue;
      counter_.before(each);
      if (!write_access(body_, each) && !write_checked_arithmetic(body_, each) &&
          !write_call(body_, each)) {
        const std::string value = body_.values.expression(llvm::cast<llvm::Operator>(each));
        body_.line("{} = {};", body_.values.of(&each), value);
      }
      if (body_.waiting_faults() >= max_waiting_faults) body_.flush_faults();
    }
    body_.flush_faults();
    if (const llvm::CallInst* const barrier = barrier_of(block)) write_barrier(*barrier);
    write_terminator(*block.getTerminator());
  }

  void write_barrier(const llvm::CallInst& barrier) {
    const std::string flags = body_.values.of(barrier.getArgOperand(0));
    body_.line("if (PZ_RACES && ({} & {})) pz_tick(pz_report, &pz_local_clock);", flags,
               +local_fence);
    const bool writes_buffers = llvm::any_of(body_.regions.all, [](const check::Region& each) {
      return each.space == check::Space::global && each.is_written;
    });
    if (writes_buffers)
      body_.line("if (PZ_RACES && ({} & {})) pz_tick(pz_report, &pz_global_clock);", flags,
                 +global_fence);
    if (may_diverge_) {
      const std::size_t site = body_.unshared_site(barrier, {check::Kind::barrier, "barrier", {}});
      body_.line("#if PZ_VOTES\npz_at = {0}; goto pz_vote; after{0}:;\n#else", site);
      resumptions_ += fmt::format("case {0}: goto after{0};\n", site);
    }
    // The shadows of local memory may be in global memory.
    body_.line("barrier(PZ_RACES || PZ_UNINIT ? PZ_BOTH_FENCES : {});", flags);
    if (may_diverge_) body_.line("#endif");
  }

  /// The statement that goes from one block to another.
  std::string jump(const BasicBlock& from, const BasicBlock& to) {
    std::string reads;
    std::string writes;
    for (const llvm::PHINode& choice : to.phis()) {
      const std::string held = fmt::format("t{}", body_.values.of(&choice));
      reads +=
          fmt::format("const {} {} = {}; ", type_name(choice.getType()), held,
                      body_.values.for_target(choice.getIncomingValueForBlock(&from), &choice));
      writes += fmt::format("{} = {}; ", body_.values.of(&choice), held);
    }
    const std::string_view exit =
        holding_ != nullptr && !holding_->contains(&to) ? Body::loop_exit : "";
    // Clang gathers all returns in one block, and the branches to it have their lines.
    if (may_diverge_ && llvm::isa<llvm::ReturnInst>(to.front()))
      return fmt::format("{{ {}{} }}", exit, leave(*from.getTerminator()));
    const bool goes_back = loops_.isLoopHeader(&to) && loops_.getLoopFor(&to)->contains(&from);
    return fmt::format("{{ {}{}{}goto {}{}; }}", exit, reads, writes, goes_back ? "again" : "b",
                       numbers_.at(&to));
  }

  std::string leave(const Instruction& at) {
    if (!may_diverge_) return "goto pz_end;";
    return fmt::format(
        "{{\n#if PZ_VOTES\npz_at = pz_returned | {}; goto pz_vote;\n#endif\ngoto pz_end; }}",
        body_.site(at, {check::Kind::barrier, "return", {}}));
  }

  void write_terminator(const Instruction& last) {
    const BasicBlock& block = *last.getParent();
    if (const auto* const choice = llvm::dyn_cast<llvm::SwitchInst>(&last)) {
      body_.line("switch ({}) {{", body_.values.of(choice->getCondition()));
      for (const auto& each : choice->cases())
        body_.line("case {}UL: {}", each.getCaseValue()->getZExtValue(),
                   jump(block, *each.getCaseSuccessor()));
      body_.line("default: {}\n}}", jump(block, *choice->getDefaultDest()));
    } else if (last.getNumSuccessors() == 0) {
      body_.line("{}", leave(last));
    } else {
      if (last.getNumSuccessors() == 2)
        body_.line("if (!{}) {}", body_.values.of(last.getOperand(0)),
                   jump(block, *last.getSuccessor(1)));
      body_.line("{}", jump(block, *last.getSuccessor(0)));
    }
  }

  Body& body_;
  const llvm::Function& kernel_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  Counter counter_;
  bool has_barriers_;
  bool may_diverge_;
  std::map<const BasicBlock*, std::size_t> numbers_;
  std::set<const BasicBlock*> open_ended_;
  /// The loop that is being written, if its strays wait until it ends.
  const llvm::Loop* holding_ = nullptr;
  std::string resumptions_;
};

}  // namespace

bool write_blocks(Body& body, llvm::Function& kernel) {
  body.sheltered = sheltered_reads(kernel, body.regions);
  return Writer(body, kernel).write();
}

}  // namespace puzzler::instrument
