#include "instrument/counts.hpp"

#include <regex>

#include "instrument/builtins.hpp"

namespace puzzler::instrument {
namespace {

using llvm::Instruction;
using llvm::isa;

bool is_shared(const Access& access) {
  return access.pointer->getType()->getPointerAddressSpace() != private_space;
}

/// Groups can wait for each other, or share out their work, only through these.
bool cooperates(const Instruction& instruction) {
  return llvm::any_of(accesses_of(instruction), [](const Access& access) {
    return (access.sort == check::pz_is_atomic || access.sort == 0) &&
           access.pointer->getType()->getPointerAddressSpace() == global_space;
  });
}

/// Roughly how many of a GPU's simplest instructions it is worth, for each lane of its result.
double arithmetic_cost(const Instruction& instruction) {
  static const std::regex free("get_.*|pz_.*|.*barrier|.*fence|llvm\\.(life|exper|assume).*");
  static const std::regex quick(
      "(native|half)_.*|r?sqrt|llvm.sqrt.*|exp.*|dot|.*length|.*distance");
  static const std::regex slow("a?(sin|cos|tan).*|log.*|pow.*|rootn|cbrt|hypot|erfc?|.gamma|fmod");
  if (instruction.isIntDivRem()) return isa<llvm::Constant>(instruction.getOperand(1)) ? 2 : 20;
  if (instruction.getOpcode() == Instruction::FDiv) return 8;
  if (isa<llvm::BinaryOperator, llvm::CmpInst, llvm::SelectInst>(instruction)) return 1;
  if (!isa<llvm::CallInst>(instruction) || !accesses_of(instruction).empty()) return 0;
  const std::string name = Builtin(instruction).name;
  return std::regex_match(name, free)    ? 0
         : std::regex_match(name, quick) ? 8
         : std::regex_match(name, slow)  ? 24
                                         : 1;
}

/// What goes into the values that the kernel stores, as opposed to its addresses and branches.
std::set<const llvm::Value*> results_of(const llvm::Function& kernel) {
  std::vector<const llvm::Value*> open;
  for (const Instruction& each : llvm::instructions(kernel)) {
    if (isa<llvm::StoreInst>(each)) open.push_back(each.getOperand(0));
    if (each.getType()->isFPOrFPVectorTy() || Builtin(each).is_atomic()) open.push_back(&each);
  }
  std::set<const llvm::Value*> results;
  while (!open.empty()) {
    const auto* const next = llvm::dyn_cast<Instruction>(open.back());
    open.pop_back();
    if (next != nullptr && !next->getType()->isPointerTy() && results.insert(next).second)
      open.insert(open.end(), next->value_op_begin(), next->value_op_end());
  }
  return results;
}

}  // namespace

Counter::Counter(Body& body, const llvm::Function& kernel, const llvm::DominatorTree& dominators,
                 const llvm::LoopInfo& loops)
    : body_(body), loops_(loops) {
  for (const llvm::BasicBlock& block : kernel) numbers_.emplace(&block, numbers_.size());
  body_.line("#if PZ_COUNTS\nconst int pz_place = pz_sample_place(pz_sample_shift);");
  if (llvm::none_of(llvm::instructions(kernel), cooperates))
    body_.line("if (pz_place < 0) return;");
  body_.line("const uint pz_mark = pz_first_mark(pz_place);\nuint pz_events = 0;");
  const std::set<const llvm::Value*> results = results_of(kernel);
  for (const llvm::BasicBlock& block : kernel) {
    const llvm::DomTreeNode* const above = dominators.getNode(&block)->getIDom();
    body_.probes.blocks.push_back({above != nullptr ? numbers_.at(above->getBlock()) : 0,
                                   line_of(*block.getTerminator()),
                                   {}});
    describe(block, results);
    body_.line("uint pz_runs{} = 0;", numbers_.at(&block));
    if (loops.isLoopHeader(&block)) body_.line("uint pz_turn{0}, pz_mark{0};", numbers_.at(&block));
  }
  body_.line("#endif");
}

std::size_t Counter::line_of(const Instruction& instruction) {
  const std::vector<check::SourceLine> calls = body_.source.lines_of(instruction);
  // The runtime's prelude is the main text, which includes the kernel's file. What it does is
  // charged to its caller.
  const bool has_prelude = calls.back().file != check::main_source;
  const check::SourceLine& line = *std::ranges::find_if(
      calls, [&](const auto& each) { return !has_prelude || each.file != check::main_source; });
  const auto [known, is_new] = lines_.try_emplace(line, lines_.size());
  if (is_new) body_.probes.lines.push_back(line);
  return known->second;
}

void Counter::describe(const llvm::BasicBlock& block, const std::set<const llvm::Value*>& results) {
  const llvm::Loop* const loop = loops_.getLoopFor(&block);
  std::map<std::size_t, check::Work> by_line;
  for (const Instruction& each : block) {
    const std::vector<Access> accesses = accesses_of(each);
    if (loop != nullptr && accesses.empty() && !isa<llvm::PHINode>(each) && !each.isTerminator() &&
        llvm::all_of(each.operand_values(), [&](const llvm::Value* operand) {
          return loop->isLoopInvariant(operand) || invariant_.contains(operand);
        })) {
      invariant_.insert(&each);
      continue;
    }
    const double arithmetic = arithmetic_cost(each);
    const double lanes = lanes_of(each.getType());
    const double cost = arithmetic * lanes +
                        static_cast<double>(llvm::count_if(accesses, is_shared)) +
                        (each.isTerminator() && each.getNumSuccessors() > 1 ? 1 : 0);
    if (cost == 0) continue;
    check::Work& work = by_line[line_of(each)];
    work.cost += cost;
    work.operations += arithmetic > 0 && results.contains(&each) ? lanes : 0;
  }
  for (auto [line, work] : by_line) {
    work.line = line;
    body_.probes.blocks.back().work.push_back(work);
  }
}

std::string Counter::mark_of(const llvm::Loop* loop) const {
  return loop != nullptr ? fmt::format("pz_mark{}", numbers_.at(loop->getHeader())) : "pz_mark";
}

void Counter::before_loop(const llvm::Loop& loop) {
  body_.line("#if PZ_COUNTS\npz_turn{} = 0;\n#endif", numbers_.at(loop.getHeader()));
}

void Counter::begin_block(const llvm::BasicBlock& block) {
  const llvm::Loop* const loop = loops_.getLoopFor(&block);
  const std::size_t number = numbers_.at(&block);
  body_.line("#if PZ_COUNTS\n++pz_runs{};", number);
  if (loops_.isLoopHeader(&block))
    body_.line("pz_mark{0} = pz_turn_mark({1}, pz_turn{0}++);", number,
               mark_of(loop->getParentLoop()));
  // One that does nothing would only fill the trace, unless it shows where lanes are lost.
  const llvm::BasicBlock* const before = block.getSinglePredecessor();
  if (number == 0 || !body_.probes.blocks[number].work.empty() ||
      (before != nullptr && before->getSingleSuccessor() == nullptr))
    body_.line("PZ_TRACE({}, {}, 0);", number, mark_of(loop));
  body_.line("#endif");
}

void Counter::before(const Instruction& instruction) {
  const llvm::BasicBlock* const block = instruction.getParent();
  for (const Access& access : accesses_of(instruction)) {
    if (!is_shared(access)) continue;
    body_.line("#if PZ_COUNTS\nPZ_TRACE({}, {}, {});\n#endif",
               numbers_.size() + body_.probes.accesses.size(), mark_of(loops_.getLoopFor(block)),
               body_.values.tagged(access.pointer));
    body_.probes.accesses.push_back({numbers_.at(block), line_of(instruction), access.sort,
                                     access.bytes,
                                     body_.values.space_of(access.pointer) == check::Space::local});
  }
}

void Counter::finish() {
  body_.line("#if PZ_COUNTS\nif (pz_place >= 0) {{\npz_tallies[pz_place] = pz_events;");
  for (std::size_t i = 0; i < numbers_.size(); ++i)
    body_.line("pz_tallies[{} * pz_sampled + pz_place] = pz_runs{};", i + 1, i);
  body_.line("}}\n#endif");
}

}  // namespace puzzler::instrument
