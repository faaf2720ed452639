// Some rows of the plate, on a device. Heat spreads wrongly from an edge that is not the plate's.
#pragma once

#include "puzzles/heat_world/layout.hpp"
#include "puzzles/heat_world/plate.hpp"

namespace puzzler::heat_world {

class Strip {
 public:
  /// `warm_rows` is as in Plate, or empty if that is not known.
  Strip(Device& device, const Layout& layout, const Rule& rule, std::uint64_t n,
        std::span<const float> heat, std::span<const std::uint8_t> codes,
        std::span<const std::uint8_t> warm_rows);

  /// Does not wait for the device.
  void advance(std::uint64_t steps);
  /// Updates `into`, which holds these rows as they were given. Only the tiles that woke come back.
  void read(Part rows, float* into) const;

 private:
  [[nodiscard]] Extent padded() const { return {grid_.pitch, layout_.padded(rows_)}; }
  void advance_tiles(std::uint64_t steps);

  Device& device_;
  Layout layout_;
  Rule rule_;
  std::uint64_t n_;
  std::uint64_t rows_;
  Grid grid_;
  Buffer<float> given_;
  Buffer<float> heat_;
  Buffer<float> next_;
  Buffer<std::uint8_t> codes_;
  Buffer<std::uint32_t> is_awake_;
};

}  // namespace puzzler::heat_world
