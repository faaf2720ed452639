#include "instrument/used_parts.hpp"

#include <llvm/IR/IntrinsicInst.h>

#include "instrument/builtins.hpp"
#include "instrument/values.hpp"

namespace puzzler::instrument {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using llvm::Value;
using Lane = std::pair<const Value*, unsigned>;

// A longer chain of copies may be a cycle.
constexpr unsigned max_copies_followed = 4;
constexpr std::size_t max_runs = 8;

/// Adds the lanes of the user that this lane of its operand goes into. False if it does more.
bool follow_lane(const llvm::Use& use, unsigned lane, std::vector<Lane>& open) {
  const llvm::User* const user = use.getUser();
  const unsigned lanes = lanes_of(use->getType());
  const auto* const intrinsic = dyn_cast<llvm::IntrinsicInst>(user);
  if (const auto* const shuffle = dyn_cast<llvm::ShuffleVectorInst>(user)) {
    for (unsigned to = 0; to < lanes_of(user->getType()); ++to) {
      if (std::cmp_equal(shuffle->getMaskValue(to), lane + lanes * use.getOperandNo()))
        open.emplace_back(user, to);
    }
  } else if (isa<llvm::ExtractElementInst, llvm::InsertElementInst>(user)) {
    const auto* const index =
        dyn_cast<llvm::ConstantInt>(user->getOperand(user->getNumOperands() - 1));
    if (index == nullptr || use.getOperandNo() != 0) return false;
    const bool extracts = isa<llvm::ExtractElementInst>(user);
    if (index->equalsInt(lane) == extracts) open.emplace_back(user, extracts ? 0 : lane);
  } else if (lanes_of(user->getType()) == lanes &&
             (isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst, llvm::PHINode>(user) ||
              (intrinsic != nullptr && intrinsic->getIntrinsicID() == llvm::Intrinsic::fmuladd))) {
    open.emplace_back(user, lane);
  } else {
    return false;
  }
  return true;
}

bool is_used(Lane first) {
  std::set<Lane> seen;
  for (std::vector<Lane> open{first}; !open.empty();) {
    const Lane next = open.back();
    open.pop_back();
    if (!seen.insert(next).second) continue;
    for (const llvm::Use& use : next.first->uses()) {
      if (!follow_lane(use, next.second, open)) return true;
    }
  }
  return false;
}

std::vector<bool> used_bytes(const Access& write, unsigned copies);

/// Marks the bytes that are used through a pointer that is `at` bytes from the first of them. False
/// if that cannot be told.
bool mark_uses(const Value& pointer, std::int64_t at, std::vector<bool>& used, unsigned copies) {
  const auto mark = [&](std::int64_t byte) {
    if (at + byte >= 0 && at + byte < std::ssize(used)) used[at + byte] = true;
  };
  return llvm::all_of(pointer.uses(), [&](const llvm::Use& use) {
    const auto& user = *llvm::cast<llvm::Instruction>(use.getUser());
    if (const auto* const step = dyn_cast<llvm::GetElementPtrInst>(&user)) {
      llvm::APInt offset(64, 0);
      return step->accumulateConstantOffset(user.getModule()->getDataLayout(), offset) &&
             mark_uses(user, at + offset.getSExtValue(), used, copies);
    }
    const std::vector<Access> accesses = accesses_of(user);
    if (isa<llvm::LoadInst>(user)) {
      const unsigned width = user.getType()->isVectorTy()
                                 ? user.getType()->getScalarSizeInBits() / 8
                                 : accesses[0].bytes;
      for (const unsigned lane : used_lanes(user)) {
        for (unsigned i = 0; i < width; ++i) mark(lane * width + i);
      }
      return true;
    }
    if (isa<llvm::StoreInst>(user)) return use.getOperandNo() == 1;
    if (accesses.size() == 2 && use.getOperandNo() == 1) {
      const std::vector<bool> copied = used_bytes(accesses[1], copies + 1);
      for (std::int64_t i = 0; i < std::ssize(copied); ++i) {
        if (copied[i]) mark(i);
      }
    }
    return !accesses.empty();
  });
}

std::vector<bool> used_bytes(const Access& write, unsigned copies) {
  llvm::APInt offset(64, 0);
  const Value* const variable = write.pointer->stripAndAccumulateConstantOffsets(
      write.instruction->getModule()->getDataLayout(), offset, true);
  std::vector<bool> used(write.bytes);
  if (copies > max_copies_followed || !isa<llvm::AllocaInst>(variable) ||
      !mark_uses(*variable, -offset.getSExtValue(), used, copies))
    used.assign(write.bytes, true);
  return used;
}

}  // namespace

std::set<unsigned> used_lanes(const llvm::Instruction& value) {
  std::set<unsigned> used;
  for (unsigned lane = 0; lane < lanes_of(value.getType()); ++lane) {
    if (is_used({&value, lane})) used.insert(lane);
  }
  return used;
}

std::vector<Run> used_runs(const Access& write) {
  const std::vector<bool> used = used_bytes(write, 0);
  std::vector<Run> runs;
  for (std::uint64_t byte = 0; byte < used.size(); ++byte) {
    if (!used[byte]) continue;
    const bool joins =
        !runs.empty() && (runs.back().start + runs.back().bytes == byte || runs.size() == max_runs);
    if (!joins) runs.push_back({byte, 0});
    runs.back().bytes = byte + 1 - runs.back().start;
  }
  return runs;
}

}  // namespace puzzler::instrument
