// What the layer asks of the instrumenter, and its reply. Both travel as CBOR.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "check/finding.hpp"

namespace puzzler::check {

#include "check/shadow_layout.h"

/// What the instrumenter calls the text that was given to the driver.
inline constexpr std::string_view main_source = "<source>";
/// What our runtime calls the lines that it puts before a kernel file.
inline constexpr std::string_view prelude_name = "puzzler's prelude";

struct Request {
  std::vector<Unit> units;
  std::string extensions;
  /// For each macro that has been asked about, a directive that makes it as the device has it.
  std::map<std::string, std::string> macros{};
};

struct SourceLine {
  std::string file;
  int line = 0;
  std::string text;

  auto operator<=>(const SourceLine&) const = default;
};

/// One check on one line. What a fault there leaves in pz_first and pz_second:
///
///   out_of_bounds   the byte's offset, or with a `length` the index
///   uninitialised   the byte's offset
///   race            the byte's offset; the other access's cell, or 0 if that is lost
///   arithmetic      the operands
///   barrier         the site that the group's first item reached; how many items did otherwise
///
/// A race has two sites, and the second is for when the other access is lost.
struct Site {
  Kind kind{};
  /// "read", "wrote", "atomically changed"; an operator; "barrier" or "return".
  std::string verb;
  /// The line itself, then those of the calls that led to it.
  std::vector<SourceLine> lines;
  /// Of the access or the operands.
  std::uint64_t bytes = 0;
  std::uint64_t length = 0;

  auto operator<=>(const Site&) const = default;
};

/// A buffer or array that a kernel can point into.
struct Region {
  std::string name;
  Space space = Space::value;  ///< `value` for private memory.
  int parameter = -1;          ///< If it is a pointer parameter, which then gives its size.
  std::uint64_t bytes = 0;
  std::uint64_t element_bytes = 1;
  /// No access is narrower or less aligned than 2^shift bytes, so one cell can cover that many.
  unsigned shift = 3;
  bool is_used = false;
  bool is_written = false;

  [[nodiscard]] bool has_shadow() const {
    return is_used && (space == Space::local || parameter >= 0);
  }
};

/// What one run of a block does on one line. Its cost is in a GPU's simplest instructions.
struct Work {
  std::size_t line = 0;
  double cost = 0;
  double operations = 0;
};

struct Block {
  /// The last block that every way to this one passes through.
  std::size_t dominator = 0;
  std::size_t last_line = 0;
  std::vector<Work> work;
};

/// An access to global, constant or local memory.
struct Probe {
  std::size_t block = 0;
  std::size_t line = 0;
  unsigned sort = 0;
  std::uint64_t bytes = 0;
  bool is_local = false;
};

/// What a counting kernel counts. In a trace the blocks are numbered first, and then the accesses.
struct Probes {
  std::vector<SourceLine> lines;
  std::vector<Block> blocks;
  std::vector<Probe> accesses;
};

/// The kernel's name has `pz_kernel_` before it. After its own parameters come
///
///   the report; the tables; the slots, their number and their size; the launch's stamp;
///   the first group of this piece and the groups of the whole launch, as two ulong4;
///
/// and for each region in turn: its size if it is a parameter; and if it has a shadow,
///
///   in local memory, the offsets within a slot of its cells and of its written bytes;
///   otherwise its cells and its written bytes, which may be null, its origin in them and a shift.
///
/// One that counts then has its tallies, its trace, the sample's shift, the number of sampled items
/// and the room for each one's events.
struct InstrumentedKernel {
  /// Why there is no text.
  std::string refusal;
  std::string text;
  /// Number 0 is what a null pointer points into.
  std::vector<Region> regions;
  std::vector<Site> sites;
  /// The site that each mark in a cell stands for.
  std::vector<std::size_t> marks;
  /// It has local memory or a barrier that might diverge.
  bool watches_groups = false;
  Probes probes;
};

struct Reply {
  /// Macros that the source mentions and the request does not. If there are any, ask again.
  std::vector<std::string> questions;
  /// A hash of each file that was read.
  std::map<std::string, std::uint64_t> files;
  std::string error;
  /// To go before any kernel's text. It says which macros choose the checks.
  std::string prelude;
  std::map<std::string, InstrumentedKernel> kernels;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unit, text, options, headers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, units, extensions, macros)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, kind, verb, lines, bytes, length)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Region, name, space, parameter, bytes, element_bytes, shift,
                                   is_used, is_written)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Work, line, cost, operations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Block, dominator, last_line, work)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Probe, block, line, sort, bytes, is_local)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Probes, lines, blocks, accesses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InstrumentedKernel, refusal, text, regions, sites, marks,
                                   watches_groups, probes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, questions, files, error, prelude, kernels)

}  // namespace puzzler::check
