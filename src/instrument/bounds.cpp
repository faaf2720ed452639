// Whether an access is inside its buffer or array, in the cheapest exact form that it allows.
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>

#include "base/process.hpp"
#include "base/text.hpp"
#include "instrument/body.hpp"

namespace puzzler::instrument {
namespace {

using check::Kind;
using llvm::dyn_cast;
using llvm::Value;

struct Subscript {
  const Value* index;
  std::uint64_t length;
};

/// The subscripts of an access like `tile[y][x]` or `points[i].at[k]`, whose arrays have lengths of
/// their own. `are_enough` if the access is sure to be in bounds when they are.
std::vector<Subscript> subscripts_of(const Access& access, const Regions& regions,
                                     bool& are_enough) {
  const llvm::DataLayout& layout = access.instruction->getModule()->getDataLayout();
  std::vector<Subscript> subscripts;
  std::uint64_t needed = access.bytes;
  const Value* pointer = access.pointer;
  are_enough = false;
  for (bool is_inside = true; const auto* const step = dyn_cast<llvm::GEPOperator>(pointer);) {
    // Anything else is a cast, or arithmetic on a pointer that may then be anywhere.
    if (layout.getTypeAllocSize(step->getResultElementType()) < needed) return subscripts;
    const auto* const first = dyn_cast<llvm::ConstantInt>(step->getOperand(1));
    auto index = llvm::gep_type_begin(step);
    for (llvm::Type* outer = (index++).getIndexedType(); index != llvm::gep_type_end(step);
         outer = (index++).getIndexedType()) {
      // An array of one at the end of a struct may stand for any number.
      if (outer->isArrayTy() && outer->getArrayNumElements() > 1) {
        subscripts.push_back({index.getOperand(), outer->getArrayNumElements()});
      } else if (!outer->isStructTy()) {
        is_inside = false;
      }
    }
    if (!is_inside || first == nullptr || !first->isZero()) return subscripts;
    needed = layout.getTypeAllocSize(step->getSourceElementType());
    pointer = step->getPointerOperand();
  }
  const unsigned region = *regions.origins(pointer).begin();
  are_enough = regions.values[region] == pointer && regions.all[region].bytes >= needed;
  return subscripts;
}

/// A pointer as the start of its region, plus a constant, plus multiples of some indices.
struct Sum {
  std::int64_t constant = 0;
  std::vector<std::pair<const Value*, std::int64_t>> strides;
};

std::optional<Sum> sum_of(const Access& access, const Regions& regions) {
  const llvm::DataLayout& layout = access.instruction->getModule()->getDataLayout();
  llvm::MapVector<Value*, llvm::APInt> strides;
  llvm::APInt constant(64, 0);
  const Value* pointer = access.pointer;
  while (const auto* const step = dyn_cast<llvm::GEPOperator>(pointer)) {
    if (!step->collectOffset(layout, 64, strides, constant)) return {};
    pointer = step->getPointerOperand();
  }
  if (regions.values[*regions.origins(pointer).begin()] != pointer) return {};
  Sum sum{constant.getSExtValue(), {}};
  for (const auto& [index, stride] : strides)
    sum.strides.emplace_back(index, stride.getSExtValue());
  return sum;
}

/// A condition that an access must meet, and what to report if it does not.
struct Test {
  std::string passes;
  /// The index or the pointer.
  Body::Clue clue;
  /// Of the array that the index is for, or 0 if the report has a byte's offset.
  std::uint64_t length = 0;
};

Body::Clue index_clue(Values& values, const Value* index) {
  const auto* const cast = dyn_cast<llvm::CastInst>(index);
  const bool was_narrow = llvm::isa<llvm::SExtInst, llvm::ZExtInst>(index) &&
                          cast->getSrcTy()->getIntegerBitWidth() <= 32;
  const char* const type = index->getType()->getIntegerBitWidth() <= 32 ? "int"
                           : !was_narrow                                ? "long"
                           : llvm::isa<llvm::SExtInst>(index)           ? "int"
                                                                        : "uint";
  return {type, fmt::format("(({}){})", type, values.signed_of(index))};
}

class Tester {
 public:
  Tester(Body& body, const Access& access)
      : body_(body),
        values_(body.values),
        access_(access),
        sum_(sum_of(access, body.regions)),
        region_(values_.region_of(access.pointer)) {}

  Bounds write() {
    bool are_enough = false;
    const std::vector<Subscript> subscripts = subscripts_of(access_, body_.regions, are_enough);
    // The line of one that is silenced may mean to run on into the next row.
    const bool is_silenced = body_.is_silenced(*access_.instruction, Kind::out_of_bounds);
    bool can_clamp = are_enough && !is_silenced;
    std::vector<Test> tests;
    for (const auto [index, length] : is_silenced ? std::vector<Subscript>{} : subscripts) {
      const auto* const fixed = dyn_cast<llvm::ConstantInt>(index);
      if (fixed != nullptr && fixed->getValue().ult(length)) continue;
      can_clamp = can_clamp && fixed == nullptr;
      Body::Clue clue = index_clue(values_, index);
      clue.fault = [region = region_](const std::string& held) { return region + ", " + held; };
      clue.can_wait = body_.regions.origins(access_.pointer).size() == 1;
      tests.push_back({fmt::format("((ulong){} < {})", clue.value, length), clue, length});
    }
    if ((is_silenced || !are_enough) && !is_fixed_inside()) tests.push_back(test_of_whole());
    if (tests.empty()) return {};

    Bounds bounds{values_.declare("bool"), can_clamp && sum_ ? clamped(subscripts) : ""};
    std::string passed = "1";
    for (const Test& test : llvm::reverse(tests)) {
      if (!is_silenced)
        body_.on_stray(fmt::format("({} & !{})", passed, test.passes),
                       body_.site(access_, Kind::out_of_bounds, test.length), test.clue);
      passed += " & " + test.passes;
    }
    body_.line("{} = {};", bounds.is_inside, passed);
    return bounds;
  }

 private:
  [[nodiscard]] bool is_fixed_inside() const {
    const std::uint64_t size =
        body_.regions.all[*body_.regions.origins(access_.pointer).begin()].bytes;
    return sum_ && sum_->strides.empty() && sum_->constant >= 0 && size >= access_.bytes &&
           static_cast<std::uint64_t>(sum_->constant) <= size - access_.bytes;
  }

  /// For `a[i]` or `a[i].member` it compares i, which is mostly 32 bits wide and is at hand anyway.
  Test test_of_whole() {
    const std::string size = values_.pick(
        access_.pointer, [](unsigned region) { return fmt::format("pz_bytes{}", region); }, "0");
    if (sum_ && sum_->strides.size() == 1 && sum_->constant >= 0 &&
        sum_->constant < sum_->strides[0].second) {
      const auto [index, stride] = sum_->strides[0];
      Body::Clue clue = index_clue(values_, index);
      clue.fault = [this, stride = stride](const std::string& held) {
        return fmt::format("{}, {} * {}L + {}", region_, held, stride, sum_->constant);
      };
      return {fmt::format("pz_has_{}({}, pz_elements({}, {}, {}))", clue.type, clue.value, size,
                          sum_->constant + access_.bytes, stride),
              clue};
    }
    const bool is_tagged = body_.regions.origins(access_.pointer).size() > 1;
    const auto fault = [is_tagged, region = region_](const std::string& held) {
      return is_tagged ? fmt::format("PZ_REGION({0}), PZ_OFFSET({0})", held) : region + ", " + held;
    };
    return {fmt::format("pz_has_long({}, pz_elements({}, {}, 1))",
                        values_.offset_of(access_.pointer), size, access_.bytes),
            {"long", values_.of(access_.pointer), fault}};
  }

  /// The offset, with 0 in place of each subscript that strays. A load from there needs no guard,
  /// so the device's compiler can still merge it with its neighbours.
  std::string clamped(const std::vector<Subscript>& subscripts) {
    Words terms{std::to_string(sum_->constant)};
    for (const auto& [index, stride] : sum_->strides) {
      std::uint64_t least = UINT32_MAX;
      for (const Subscript& each : subscripts)
        least = each.index == index ? std::min(least, each.length) : least;
      terms.push_back(fmt::format("((ulong){0} < {1} ? (uint){0} : 0) * {2}L",
                                  index_clue(values_, index).value, least, stride));
    }
    return join(terms, " + ");
  }

  Body& body_;
  Values& values_;
  const Access& access_;
  std::optional<Sum> sum_;
  std::string region_;
};

}  // namespace

Bounds test_bounds(Body& body, const Access& access) { return Tester(body, access).write(); }

}  // namespace puzzler::instrument
