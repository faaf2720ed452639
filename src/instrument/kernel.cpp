#include "instrument/kernel.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <bit>

#include "base/numbers.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "instrument/builtins.hpp"
#include "instrument/control_flow.hpp"
#include "instrument/simplify.hpp"

namespace puzzler::instrument {
namespace {

using check::Region;
using check::Space;
using llvm::dyn_cast;

// Structs this small start as zeros, so that two items' copies of one value have the same padding.
constexpr std::uint64_t max_cleared_bytes = 256;

/// The parts of a kernel's text that come before its statements.
struct Frame {
  std::string outside;
  Words parameters;
  std::string variables;
  /// These come once the group has its slot.
  std::string shadows;
  std::string undefinitions;
};

void put_bytes(const llvm::Constant& value, const Body& body, const llvm::DataLayout& layout,
               std::uint8_t* to) {
  llvm::Type* const type = value.getType();
  if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value)) return;
  if (type->isAggregateType() || type->isVectorTy()) {
    auto* const record = dyn_cast<llvm::StructType>(type);
    for (unsigned i = 0; const llvm::Constant* const part = value.getAggregateElement(i); ++i) {
      put_bytes(*part, body, layout,
                to + (record != nullptr ? layout.getStructLayout(record)->getElementOffset(i)
                                        : i * layout.getTypeAllocSize(part->getType())));
    }
    return;
  }
  llvm::APInt bits(64, 0);
  if (type->isPointerTy()) {
    value.stripAndAccumulateConstantOffsets(layout, bits, true);
    bits += std::uint64_t{*body.regions.origins(&value).begin()} << 48;
  } else if (const auto* const real = dyn_cast<llvm::ConstantFP>(&value)) {
    bits = real->getValueAPF().bitcastToAPInt();
  } else if (const auto* const whole = dyn_cast<llvm::ConstantInt>(&value)) {
    bits = whole->getValue();
  } else {
    refuse("one of its constants is made from an address");
  }
  llvm::StoreIntToMemory(bits, to, layout.getTypeStoreSize(type));
}

/// An array of words that is as large and as aligned as the region.
std::string storage(const std::string& name, const Region& region, llvm::Align alignment) {
  const unsigned word = 1U << std::countr_zero(region.bytes | alignment.value() | 8);
  return fmt::format("{} {}[{}] __attribute__((aligned({})))", word_type(word), name,
                     std::max<std::uint64_t>(1, region.bytes / word), alignment.value());
}

std::string constant_table(const std::string& name, const llvm::GlobalVariable& table,
                           const Body& body) {
  const llvm::DataLayout& layout = table.getParent()->getDataLayout();
  std::vector<std::uint32_t> words(layout.getTypeAllocSize(table.getValueType()) / 4 + 1);
  put_bytes(*table.getInitializer(), body, layout, reinterpret_cast<std::uint8_t*>(words.data()));
  std::string text = fmt::format("constant uint {}[] __attribute__((aligned({}))) = {{", name,
                                 std::max<std::uint64_t>(16, table.getAlignment()));
  for (const std::uint32_t word : words) text += fmt::format("{}U,", word);
  return text + "};\n";
}

std::string declaration_of(const llvm::Argument& parameter, const Body& body,
                           const std::string& prefix, Frame& frame) {
  const std::string name = fmt::format("a{}", parameter.getArgNo());
  if (is_handle(parameter)) {
    const std::string type = about(parameter, "kernel_arg_base_type");
    if (!type.starts_with("image") && type != "sampler_t") refuse("it takes a {}", type);
    return fmt::format("{} {} {}",
                       type == "sampler_t" ? "" : about(parameter, "kernel_arg_access_qual"), type,
                       name);
  }
  if (!parameter.getType()->isPointerTy()) return type_name(parameter.getType()) + " " + name;
  const Region& region = body.regions.all[*body.regions.origins(&parameter).begin()];
  if (parameter.hasByValAttr()) {
    frame.outside +=
        fmt::format("typedef struct {{ {}; }} {}{};\n",
                    storage("words", region, parameter.getParamAlign().valueOrOne()), prefix, name);
    return fmt::format("{0}{1} {1}", prefix, name);
  }
  // The driver aligns local memory to suit the type.
  const unsigned words = std::clamp(1U << std::countr_zero(region.element_bytes), 4U, 64U) / 4;
  return fmt::format("{} {} uint{}* {} {}", region.is_written ? "" : "const",
                     space_name(region.space), words > 1 ? std::to_string(words) : "",
                     parameter.hasNoAliasAttr() ? "restrict" : "", name);
}

/// Gives region N the names PZ_BASEN and pz_bytesN.
void add_memory(unsigned number, const Body& body, const std::string& prefix, Frame& frame) {
  const Region& region = body.regions.all[number];
  const llvm::Value* const value = body.regions.values[number];
  std::string name = fmt::format("{}r{}", prefix, number);
  if (const auto* const parameter = dyn_cast<llvm::Argument>(value)) {
    name = fmt::format("a{}{}", parameter->getArgNo(), parameter->hasByValAttr() ? ".words" : "");
  } else if (const auto* const variable = dyn_cast<llvm::AllocaInst>(value)) {
    const bool clears =
        variable->getAllocatedType()->isStructTy() && region.bytes <= max_cleared_bytes;
    frame.variables +=
        fmt::format("{}{};\n", storage(name, region, variable->getAlign()), clears ? " = {0}" : "");
  } else if (const auto& array = *llvm::cast<llvm::GlobalVariable>(value);
             region.space == Space::local) {
    frame.variables += fmt::format(
        "local {};\n",
        storage(name, region, std::max(llvm::Align(16), array.getAlign().valueOrOne())));
  } else {
    frame.outside += constant_table(name, array, body);
  }
  frame.outside += fmt::format("#define PZ_BASE{} {}\n", number, name);
  frame.undefinitions += fmt::format("#undef PZ_BASE{}\n", number);
  if (region.parameter >= 0) {
    frame.parameters.push_back(fmt::format("ulong pz_bytes{}", number));
  } else {
    frame.variables += fmt::format("const ulong pz_bytes{} = {};\n", number, region.bytes);
  }
}

void add_shadow(unsigned number, const Region& region, Frame& frame) {
  if (region.space != Space::local) {
    frame.parameters.push_back(
        fmt::format("global ulong* pz_cells{0}, global uchar* pz_written{0}, ulong pz_origin{0}, "
                    "ulong pz_shift{0}",
                    number));
    return;
  }
  frame.parameters.push_back(fmt::format("ulong pz_cells_at{0}, ulong pz_written_at{0}", number));
  frame.shadows += fmt::format(
      "PZ_SLOT_SPACE ulong* const pz_cells{0} = (PZ_SLOT_SPACE ulong*)(pz_slot + pz_cells_at{0});\n"
      "PZ_SLOT_SPACE uchar* const pz_written{0} = pz_slot + pz_written_at{0};\n"
      "const uint pz_origin{0} = 0, pz_shift{0} = {1};\n",
      number, region.shift);
}

std::string group_attribute(const llvm::Function& kernel) {
  const llvm::MDNode* const sides = kernel.getMetadata("reqd_work_group_size");
  if (sides == nullptr) return "PZ_GROUP";
  const auto side = [&](unsigned d) {
    return llvm::mdconst::extract<llvm::ConstantInt>(sides->getOperand(d))->getZExtValue();
  };
  return fmt::format("__attribute__((reqd_work_group_size({}, {}, {})))", side(0), side(1),
                     side(2));
}

constexpr std::string_view kernel_pattern = R"({outside}
#pragma OPENCL FP_CONTRACT {contraction}
kernel {attribute} void pz_kernel_{name}({parameters}
#if PZ_COUNTS
, global uint* pz_tallies, global ulong2* pz_trace, uint pz_sample_shift, uint pz_sampled,
uint pz_capacity
#endif
) {{
{variables}{declarations}
const ulong pz_this_item = PZ_IS_CPU ? pz_own_item(pz_report, pz_is_first()) : 0;
uint pz_at = 0, pz_strays = 0;
pz_clock pz_global_clock, pz_local_clock;
PZ_SLOT_SPACE uchar* pz_slot = 0;
#if PZ_RACES
pz_global_clock = pz_start_clock(pz_report, pz_launch, pz_first_group, pz_groups, false);
pz_local_clock = pz_start_clock(pz_report, pz_launch, pz_first_group, pz_groups, true);
#endif
#if PZ_SLOTS && {watches_groups:d}
local uint pz_shared[pz_shared_words];
pz_slot = pz_take_slot(pz_tables, pz_shared, pz_slots, pz_slot_count, pz_slot_bytes,
                       pz_group_number(pz_first_group, pz_groups));
#endif
{shadows}{statements}
#if PZ_SLOTS && {watches_groups:d} && !PZ_NEAR
pz_give_slot(pz_tables, pz_shared);
#endif
}}
{undefinitions})";

}  // namespace

check::InstrumentedKernel instrument(const Source& source, llvm::Function& original) {
  llvm::ValueToValueMapTy copies;  // Another kernel may call this one.
  llvm::Function& kernel = *llvm::CloneFunction(&original, copies);
  simplify(kernel);
  Body body(source, kernel);
  const bool may_diverge = write_blocks(body, kernel);

  const std::string name = original.getName().str();
  const std::string prefix = fmt::format("pz_{}_", name);
  Frame frame;
  for (const llvm::Argument& parameter : kernel.args())
    frame.parameters.push_back(declaration_of(parameter, body, prefix, frame));
  frame.parameters.emplace_back(
      "global ulong* pz_report, global ulong* pz_tables, PZ_SLOT_SPACE uint4* pz_slots, "
      "ulong pz_slot_count, ulong pz_slot_bytes, ulong pz_launch, ulong4 pz_first_group, ulong4 "
      "pz_groups");
  bool watches_groups = may_diverge;
  for (unsigned number = 1; number < body.regions.all.size(); ++number) {
    const Region& region = body.regions.all[number];
    add_memory(number, body, prefix, frame);
    if (region.has_shadow()) add_shadow(number, region, frame);
    watches_groups = watches_groups || (region.has_shadow() && region.space == Space::local);
  }
  using fmt::arg;
  return {.refusal = "",
          .text = fmt::format(
              kernel_pattern, arg("outside", frame.outside),
              arg("contraction", source.forbids_contraction ? "OFF" : "DEFAULT"),
              arg("attribute", group_attribute(original)), arg("name", name),
              arg("parameters", join(frame.parameters, ",\n")), arg("variables", frame.variables),
              arg("declarations", body.values.declarations), arg("watches_groups", watches_groups),
              arg("shadows", frame.shadows), arg("statements", body.text),
              arg("undefinitions", frame.undefinitions)),
          .regions = body.regions.all,
          .sites = body.sites,
          .marks = body.marks,
          .watches_groups = watches_groups,
          .probes = body.probes};
}

}  // namespace puzzler::instrument
