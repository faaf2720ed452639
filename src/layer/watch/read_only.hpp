// Notices a change in a buffer that kernels may only read. A small one is copied to the host. A
// large one is hashed where it is, block by block, which costs one pass over it.
#pragma once

#include "layer/objects.hpp"

namespace puzzler::layer {

class Fingerprint {
 public:
  static constexpr std::uint64_t max_copied_bytes = 1 << 20;

  Fingerprint(Memory& memory, const Device& device);

  /// The bytes within which `later` first differs, if it does.
  [[nodiscard]] std::optional<Part> first_change(const Fingerprint& later) const;

 private:
  std::uint64_t bytes_;
  std::vector<std::uint8_t> values_;
};

}  // namespace puzzler::layer
