// The CPU engine advances each tile by sixteen steps while it is in the cache (tile.cpp), and lets
// tiles that the heat has not reached sleep (plate.hpp).
#include <algorithm>
#include <vector>

#include "puzzler/engine.hpp"
#include "puzzles/heat_world/tile.hpp"
#include "puzzles/shared/parallel.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::heat_world {
namespace {

/// The plate in whole tiles, with insulators round it.
class Tiles {
 public:
  Tiles(const Input& input, const Plate& plate)
      : input_(input),
        plate_(plate),
        across_(ceil_div(input.n, tile_side)),
        pitch_(across_ * tile_side + 2 * halo),
        heat_(pitch_ * pitch_),
        next_(heat_.size()),
        factors_(heat_.size()),
        awake_(across_ * across_, 0) {
    for_pieces(pitch_, 64, [&](std::size_t first, std::size_t end) {
      for (std::size_t y = first; y < end; ++y) fill_row(y);
    });
  }

  void run_round(std::size_t steps, bool is_first) {
    std::vector<std::size_t> wakeful;
    for (std::size_t i = 0; i < awake_.size(); ++i) {
      if (is_first || is_near_awake(i % across_, i / across_)) wakeful.push_back(i);
    }
    for_pieces(wakeful.size(), 1, [&](std::size_t first, std::size_t end) {
      for (const std::size_t i : std::span(wakeful).subspan(first, end - first)) {
        const std::size_t corner = (i / across_ * pitch_ + i % across_) * tile_side;
        const Tile tile{&heat_[corner], &factors_[corner], &next_[corner], pitch_};
        if (awake_[i] == 0 && is_quiet(plate_.rule, tile)) continue;
        awake_[i] = 1;
        advance(plate_.rule, tile, steps);
      }
    });
    heat_.swap(next_);
  }

  [[nodiscard]] List<float> heat() const {
    const std::size_t n = input_.n;
    List<float> result(n * n);
    for_pieces(n, 64, [&](std::size_t first, std::size_t end) {
      for (std::size_t y = first; y < end; ++y) {
        const float* const row = &heat_[(y + halo) * pitch_ + halo];
        for (std::size_t x = 0, cell = y * n; x < n; ++x, ++cell) {
          const float limited = std::min(std::max(row[x], -1.0F), 1.0F);
          const float unchanged = input_.heat[cell];
          result[cell] = plate_.codes[cell] < held_code ? limited : unchanged;
        }
      }
    });
    return result;
  }

 private:
  void fill_row(std::size_t y) {
    float* const heat = &heat_[y * pitch_];
    float* const factors = &factors_[y * pitch_];
    std::fill_n(heat, pitch_, 0);
    std::fill_n(factors, pitch_, 0);
    if (const std::size_t n = input_.n; y >= halo && y < halo + n) {
      const std::uint8_t* const codes = &plate_.codes[(y - halo) * n];
      const float* const given = &input_.heat[(y - halo) * n];
      for (std::size_t x = 0; x < n; ++x) factors[halo + x] = plate_.rule.factors[codes[x]];
      for (std::size_t x = 0; x < n; ++x) {
        const float value = given[x];
        heat[halo + x] = codes[x] == insulator_code ? 0 : value;
      }
    }
    std::copy_n(heat, pitch_, &next_[y * pitch_]);
  }

  [[nodiscard]] bool is_near_awake(std::size_t column, std::size_t row) const {
    for (std::size_t y = row - std::min<std::size_t>(row, 1); y < std::min(across_, row + 2); ++y) {
      for (std::size_t x = column - std::min<std::size_t>(column, 1);
           x < std::min(across_, column + 2); ++x) {
        if (awake_[y * across_ + x] != 0) return true;
      }
    }
    return false;
  }

  const Input& input_;
  const Plate& plate_;
  std::size_t across_;
  std::size_t pitch_;
  List<float> heat_;
  List<float> next_;  ///< A sleeping tile is the same in both.
  List<float> factors_;
  List<std::uint8_t> awake_;
};

Output solve(const Input& input) {
  require_memory(input.heat.size(), 17, fmt::format("heat_world.tbb at n = {}", input.n));
  const Plate plate = survey(input);
  Tiles tiles(input, plate);
  for (std::size_t done = 0; done < input.n; done += halo) {
    tiles.run_round(std::min(halo, input.n - done), done == 0);
  }
  return {tiles.heat()};
}

const Engine engine("heat_world.tbb", "sixteen steps a tile in the cache; cold tiles sleep", solve);

}  // namespace
}  // namespace puzzler::heat_world
