// Compiled programs on disk.
#pragma once

#include <filesystem>
#include <optional>

#include "driver/signature.hpp"
#include "runtime/device/hardware.hpp"
#include "runtime/program/piece_calls.hpp"
#include "runtime/program/skipped_barriers.hpp"

namespace puzzler::ocl {

/// What only a build from source tells.
struct ProgramFacts {
  Signatures signatures{};
  std::string log{};
  /// Why it does not build as OpenCL C 1.2, if it was tried as that.
  std::string log_as_1_2{};
  /// Nothing if they could not be found out.
  std::optional<PieceCalls> piece_calls = PieceCalls{};
  SkippedBarriers skipped_barriers{};
};

struct CachedProgram {
  std::vector<std::uint8_t> binary;
  ProgramFacts facts;
};

/// Where the entry for this build belongs in `folder`.
std::filesystem::path cache_path(const std::filesystem::path& folder, const Hardware& hardware,
                                 std::string_view source, std::string_view options);

std::optional<CachedProgram> load_program(const std::filesystem::path& path);
/// Atomic, so any number of processes may store and load one entry at once.
void store_program(const std::filesystem::path& path, const CachedProgram& program);

}  // namespace puzzler::ocl
