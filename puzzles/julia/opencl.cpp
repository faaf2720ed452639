// The OpenCL engine gives each pixel a work-item, which stops once the pixel is shown never to
// escape (trap.hpp). The image streams back in bands while later ones are drawn, on every chosen
// device.
#include <array>
#include <cmath>

#include "puzzler/opencl.hpp"
#include "puzzles/julia/trap.hpp"

namespace puzzler::julia {
namespace {

constexpr std::uint64_t band_pixels = 8 << 20;

/// A device may take subnormal numbers for 0. Adding c hides that, unless a part of c is tiny.
void require_exact(const Input& input, Device& device) {
  if (std::min(std::abs(input.c_re), std::abs(input.c_im)) >= 0x1p-60F) return;
  const auto square = device.allocate<float>("square", 1);
  device.launch("square", 1, 0x1p-70F, square);
  if (square.download()[0] != 0) return;
  fail(ErrorKind::device,
       "{} has no subnormal numbers, so cannot be exact when c is {} + {}i; use julia.tbb",
       device.info().name, input.c_re, input.c_im);
}

Output solve(const Input& input, Devices& devices) {
  List<std::uint8_t> image(std::size_t{input.w} * input.h);
  if (image.empty()) return {};
  const Trap trap = find_trap(input);
  devices.shard(image.size(), [&](Device& device, Shard& shard) {
    require_exact(input, device);
    while (const std::optional<Part> part = shard.next()) {
      device.stream<std::uint8_t, std::uint8_t>(
          "image", {.items = part->count, .inputs_per_item = 0, .items_per_batch = band_pixels},
          [](Part /*band*/, std::span<std::uint8_t> /*inputs*/) {},
          [&](Part band, const Buffer<std::uint8_t>& /*inputs*/,
              const Buffer<std::uint8_t>& pixels) {
            device.launch("draw", band.count, part->first + band.first, input.w,
                          std::array{spacing(input.w), spacing(input.h)},
                          std::array{input.c_re, input.c_im}, input.limit,
                          std::array{trap.re, trap.im}, trap.radius_squared, pixels);
          },
          [&](Part band, std::span<const std::uint8_t> pixels) {
            parallel_copy(pixels, &image[part->first + band.first]);
          });
    }
  });
  return {std::move(image)};
}

const Engine engine("julia.opencl",
                    "a work-item for each pixel, stopped once it is shown never to escape",
                    "julia.cl", solve);

}  // namespace
}  // namespace puzzler::julia
