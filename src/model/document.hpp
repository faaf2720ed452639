// A puzzle's input or output, with the header that its file carries.
#pragma once

#include <any>
#include <cstdint>
#include <optional>

#include "base/file.hpp"
#include "model/registry.hpp"

namespace puzzler {

enum class Role { input, output };

struct Document {
  const PuzzleEntry* puzzle;
  Role role;
  std::uint32_t scale;  ///< What the generator was asked for; 0 in an output.
  std::uint64_t serial;
  std::any body;

  [[nodiscard]] Fields fields() const;
};

inline constexpr std::uint32_t max_scale = 0x7fffffff;

/// One seed and scale always give one document, serial included.
Document generate_input(const PuzzleEntry& puzzle, std::uint32_t scale, std::uint32_t seed);

/// The output document that answers `input` with `body`.
Document output_for(const Document& input, std::any body);

/// Reads a whole file, and validates it if it is an input. Without `role`, either kind will do.
Document read_document(File& file, std::optional<Role> role);

/// The two halves of that, for showing an input that is invalid.
Document read_unvalidated(File& file, std::optional<Role> role);
void validate(const Document& document);

void write_document(File& file, const Document& document);

}  // namespace puzzler
