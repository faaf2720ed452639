// Loads, stores, atomics, copies and fills, with their checks.
#include "instrument/body.hpp"
#include "instrument/builtins.hpp"
#include "instrument/used_parts.hpp"

namespace puzzler::instrument {
namespace {

using check::Kind;
using check::Space;
using llvm::Value;

/// One access, once its bounds have been tested.
class Checked : public Bounds {
 public:
  Checked(Body& body, const Access& access)
      : Bounds(test_bounds(body, access)),
        body_(body),
        access_(access),
        region_(body.values.region_of(access.pointer)),
        offset_(body.values.offset_of(access.pointer)),
        space_(body.values.space_of(access.pointer)) {
    for (const unsigned each : body.regions.origins(access.pointer))
      has_shadow_ = has_shadow_ || body.regions.all[each].has_shadow();
  }

  [[nodiscard]] std::string address(const std::string& type) const {
    return body_.values.address(access_.pointer,
                                (access_.instruction->isVolatile() ? "volatile " : "") + type);
  }

  /// `test` is "any", "all" or "still".
  void test_written(std::string_view test, std::uint64_t start, std::uint64_t bytes,
                    unsigned word) {
    if (!has_shadow_ || body_.is_silenced(*access_.instruction, Kind::uninitialised)) return;
    body_.on_fault(fmt::format("{} && pz_{}_unwritten_{}({} + {}, {})", has_written_bytes(), test,
                               word_type(word), written_bytes(), start, bytes),
                   fmt::format("PZ_FAULT({}, {}, {} + {}, 0);", site(Kind::uninitialised), region_,
                               offset_, start));
  }

  void set_written() {
    if (has_shadow_)
      body_.line("if ({}) pz_set_written_{}({}, {});", has_written_bytes(), word_type(access_.word),
                 written_bytes(), access_.bytes);
  }

  /// `value` is that of a write, which must be of at most 8 bytes.
  void test_race(const std::string& start, std::uint64_t bytes, const std::string& value = "0") {
    if (!has_shadow_ || body_.is_silenced(*access_.instruction, Kind::race) ||
        (!access_.changes() && body_.sheltered.contains(access_.instruction))) {
      return;
    }
    const bool is_local = space_ == Space::local;
    const std::size_t number = site(Kind::race);
    const char* const is_wanted = is_local                                        ? "PZ_GROUPS"
                                  : body_.regions.may_be_written(access_.pointer) ? "1"
                                                                                  : "PZ_ALIASED";
    body_.line("if (PZ_RACES && {} && {} && {})", is_wanted, is_inside,
               is_local ? "1" : shadow("cells") + " != 0");
    body_.line("PZ_RACE({}, {}, {}, {}, {}, {} + {}, {}, {} + {} + {}, {}, {}, {});",
               is_local ? "pz_local_clock" : "pz_global_clock", access_.sort, body_.mark(number),
               number, region_, offset_, start, shadow("cells"), shadow("origin"), offset_, start,
               bytes, shadow("shift"), value);
  }

 private:
  std::size_t site(Kind kind) { return body_.site(access_, kind); }

  std::string shadow(std::string_view part) {
    return body_.values.pick(
        access_.pointer,
        [&](unsigned region) {
          return body_.regions.all[region].has_shadow() ? fmt::format("pz_{}{}", part, region)
                                                        : "0";
        },
        "0");
  }

  std::string has_written_bytes() {
    return fmt::format("PZ_UNINIT && {} && {}", is_inside,
                       space_ == Space::local ? "PZ_GROUPS" : shadow("written") + " != 0");
  }

  std::string written_bytes() {
    return fmt::format("{} + {} + {}", shadow("written"), shadow("origin"), offset_);
  }

  Body& body_;
  const Access& access_;
  std::string region_;
  std::string offset_;
  Space space_;
  bool has_shadow_ = false;
};

/// As vloadn and vstoren need, and members of packed structs.
bool is_unaligned(const Access& access, llvm::Type* type) {
  return llvm::getLoadStoreAlignment(const_cast<llvm::Instruction*>(access.instruction)) <
         access.instruction->getModule()->getDataLayout().getABITypeAlign(type);
}

std::string stored_type(const llvm::Type* type) {
  return "pz_" + (type->isPointerTy() ? "ulong" : type->isIntegerTy(1) ? "uchar" : type_name(type));
}

/// Moves a value that is less aligned than its type, a word at a time.
void move_words(Body& body, const Checked& checked, const Access& access, const llvm::Type* type,
                const std::string& value) {
  const std::string word = fmt::format("pz_{}", word_type(access.word));
  const std::string holder = body.values.declare(type_name(type));
  const std::string own = fmt::format("(({}*)&{})", word, holder);
  const std::string far = checked.address(word);
  if (access.changes()) body.line("{} = {};", holder, value);
  body.line("if ({}) {{", checked.is_inside);
  for (std::uint64_t i = 0; i < access.bytes / access.word; ++i)
    body.line("{0}[{2}] = {1}[{2}];", access.changes() ? far : own, access.changes() ? own : far,
              i);
  if (!access.changes()) body.line("{} = {};", value, holder);
  body.line("}}");
}

void write_load(Body& body, const Access& access) {
  Checked checked(body, access);
  llvm::Type* const type = access.instruction->getType();
  const std::string result = body.values.of(access.instruction);
  body.line("{} = 0;", result);
  if (is_unaligned(access, type)) {
    move_words(body, checked, access, type, result);
  } else if (!checked.safe_offset.empty() && !access.instruction->isVolatile()) {
    body.line("{} = *{};", result,
              body.values.address(access.pointer, stored_type(type), checked.safe_offset));
  } else {
    body.line("if ({}) {} = *{};", checked.is_inside, result, checked.address(stored_type(type)));
  }

  const std::string_view test = access.sort == 0 ? "still" : "any";
  const std::set<unsigned> used =
      type->isVectorTy() ? used_lanes(*access.instruction) : std::set<unsigned>{0};
  const unsigned lane_bytes = type->isVectorTy() ? type->getScalarSizeInBits() / 8 : access.bytes;
  if (used.size() == lanes_of(type)) {
    checked.test_written(test, 0, lane_bytes * used.size(), access.word);
    checked.test_race("0", lane_bytes * used.size());
    return;
  }
  for (const unsigned lane : used) {
    checked.test_written(test, lane * lane_bytes, lane_bytes, std::min(lane_bytes, access.word));
    checked.test_race(std::to_string(lane * lane_bytes), lane_bytes);
  }
}

void write_store(Body& body, const Access& access) {
  Checked checked(body, access);
  const Value* const stored = access.instruction->getOperand(0);
  llvm::Type* const type = stored->getType();
  const std::string value = body.values.tagged(stored);
  const unsigned lanes = lanes_of(type);
  const unsigned bytes =
      lanes == 3 ? type->getScalarSizeInBits() / 8 : std::min<unsigned>(access.bytes, 8);
  const unsigned pieces = lanes == 3 ? 3 : access.bytes / bytes;
  for (unsigned i = 0; i < pieces; ++i) {
    checked.test_race(
        std::to_string(i * bytes), bytes,
        lanes == 3    ? fmt::format("as_{}({})", word_type(bytes), body.values.lane(stored, i))
        : pieces == 1 ? fmt::format("as_{}(({}){})", word_type(bytes), stored_type(type), value)
                      : fmt::format("as_ulong{}({}).s{:x}", pieces, value, i));
  }
  checked.set_written();
  if (is_unaligned(access, type)) return move_words(body, checked, access, type, value);
  body.line("if ({}) *{} = {};", checked.is_inside, checked.address(stored_type(type)), value);
}

void write_atomic(Body& body, const Access& access) {
  Checked checked(body, access);
  const auto& call = llvm::cast<llvm::CallInst>(*access.instruction);
  if (!Builtin(call).name.ends_with("_xchg") || !call.use_empty())
    checked.test_written("still", 0, access.bytes, access.word);
  checked.set_written();
  checked.test_race("0", access.bytes);
  body.line("{0} = 0; if ({1}) {0} = {2};", body.values.of(&call), checked.is_inside,
            builtin_call(body.values, call));
}

/// A struct may have padding, so a copy is at fault only if nothing at all was written.
void write_copy_or_fill(Body& body, const std::vector<Access>& accesses) {
  const Access& write = accesses.back();
  const std::string word = fmt::format("pz_{}", word_type(write.word));
  std::string value;
  if (accesses.size() == 1) {
    value = fmt::format("({})({} * 0x0101010101010101UL)", word,
                        body.values.of(write.instruction->getOperand(1)));
  } else {
    Checked source(body, accesses.front());
    source.test_written("all", 0, write.bytes, write.word);
    for (const Run run : used_runs(write)) source.test_race(std::to_string(run.start), run.bytes);
    value = fmt::format("{} ? {}[i] : 0", source.is_inside, source.address(word));
  }
  Checked target(body, write);
  target.set_written();
  body.line("if ({}) for (uint i = 0; i < {}; ++i) {{", target.is_inside, write.bytes / write.word);
  body.line("const {} word = {};", word, value);
  target.test_race(fmt::format("i * {}", write.word), write.word, "word");
  body.line("{}[i] = word;\n}}", target.address(word));
}

}  // namespace

bool write_access(Body& body, const llvm::Instruction& instruction) {
  const std::vector<Access> accesses = accesses_of(instruction);
  if (accesses.empty()) return false;
  if (instruction.isAtomic())
    refuse("it has an atomic load or store, which is not in OpenCL C 1.2");
  if (llvm::isa<llvm::LoadInst>(instruction)) {
    write_load(body, accesses[0]);
  } else if (llvm::isa<llvm::StoreInst>(instruction)) {
    write_store(body, accesses[0]);
  } else if (accesses[0].sort == check::pz_is_atomic) {
    write_atomic(body, accesses[0]);
  } else {
    write_copy_or_fill(body, accesses);
  }
  return true;
}

}  // namespace puzzler::instrument
