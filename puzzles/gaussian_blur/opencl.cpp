// The OpenCL engine is bound by the bus, so it streams the image through in strips, each with a
// halo of rows, and the copies in both directions overlap the kernels. Strips are shared among the
// devices.
#include <algorithm>

#include "kernels/gaussian_blur_shared.h"
#include "puzzler/opencl.hpp"
#include "puzzles/gaussian_blur/coarse.hpp"
#include "puzzles/gaussian_blur/weights.hpp"
#include "puzzles/shared/groups.hpp"
#include "puzzles/shared/sizes.hpp"

namespace puzzler::gaussian_blur {
namespace {

using Pixels = std::span<const std::uint8_t>;

constexpr std::uint64_t strip_pixels = 15 << 20;

/// The weights for the kernels' sliding window: zeroes, the whole Gaussian, and more zeroes.
List<float> padded_weights(const std::vector<double>& weights, std::int64_t radius) {
  List<float> padded(2 * (radius + weight_padding) + 1, 0);
  for (std::int64_t d = -radius; d <= radius; ++d) {
    padded[weight_padding + radius + d] = static_cast<float>(weights[std::abs(d)]);
  }
  return padded;
}

Range lines_and_runs(Device& device, const char* kernel, std::uint64_t lines,
                     std::uint64_t length) {
  const std::uint64_t group = group_size(device, kernel, 2 * device.group_multiple(kernel), 64);
  return Range(lines, ceil_div(length, run_length)).in_groups_of(group, 1);
}

/// Copies the rows from `first` on, which may begin and end outside the image.
void copy_rows(const Input& input, std::int64_t first, std::span<std::uint8_t> strip) {
  const std::size_t above = std::max<std::int64_t>(-first, 0) * input.w;
  Pixels inside = Pixels(input.image).subspan(std::max<std::int64_t>(first, 0) * input.w);
  inside = inside.first(std::min(inside.size(), strip.size() - above));
  std::fill_n(strip.data(), above, 0);
  parallel_copy(inside, strip.data() + above);
  std::fill(strip.data() + above + inside.size(), strip.data() + strip.size(), 0);
}

void blur_directly(const Input& input, Device& device, Part rows, List<std::uint8_t>& image) {
  const std::uint64_t w = input.w;
  const std::vector<double> weights = direct_weights(input.variance);
  const auto radius = static_cast<std::int64_t>(weights.size()) - 1;
  const std::int64_t halo = std::min<std::int64_t>(radius, input.h - 1);
  const auto across =
      device.upload("weights across", padded_weights(weights, radius), Access::read_only);
  const auto down = device.upload("weights down", padded_weights(weights, halo), Access::read_only);

  // Between the passes a strip is held as floats, which must fit beside the stream's own buffers.
  const std::uint64_t room = std::min(device.info().max_buffer_bytes, device.free_bytes() / 2);
  const std::uint64_t strip_rows = std::min(
      rows.count, std::max<std::uint64_t>(1, std::min(room / sizeof(float), strip_pixels) / w));
  const auto columns = device.allocate<float>("columns", {w, strip_rows});

  device.stream<std::uint8_t, std::uint8_t>(
      "image", {rows.count, w, w, 2 * halo * w, strip_rows},
      [&](Part strip, std::span<std::uint8_t> pixels) {
        copy_rows(input, static_cast<std::int64_t>(rows.first + strip.first) - halo, pixels);
      },
      [&](Part strip, const Buffer<std::uint8_t>& pixels, const Buffer<std::uint8_t>& blurred) {
        device.launch("blur_down", lines_and_runs(device, "blur_down", w, strip.count), pixels,
                      strip.count, down, halo, columns);
        device.launch("blur_across", lines_and_runs(device, "blur_across", strip.count, w), columns,
                      w, across, radius, blurred);
      },
      [&](Part strip, Pixels blurred) {
        parallel_copy(blurred, &image[(rows.first + strip.first) * w]);
      });
}

/// Streams `rows` of `from` through the kernel that shrinks or expands them, into `to`.
template <class From, class To>
void resample(Device& device, const char* kernel, const Sampling& sampling, const Taps& taps,
              std::uint64_t height, Part rows, const List<From>& from, List<To>& to) {
  const std::uint64_t from_width = from.size() / height;
  const std::uint64_t to_width = to.size() / height;
  const auto weights = device.upload("weights", taps.weights, Access::read_only);
  device.stream<From, To>(
      "rows", {rows.count, from_width, to_width},
      [&](Part strip, std::span<From> in) {
        parallel_copy(std::span(&from[(rows.first + strip.first) * from_width], in.size()),
                      in.data());
      },
      [&](Part strip, const Buffer<From>& in, const Buffer<To>& out) {
        device.launch(kernel, {to_width, strip.count}, in, from_width, sampling.origin,
                      sampling.step, weights, taps.reach, out);
      },
      [&](Part strip, std::span<const To> out) {
        parallel_copy(out, &to[(rows.first + strip.first) * to_width]);
      });
}

Output solve(const Input& input, Devices& devices) {
  if (turns_black(input)) return {List<std::uint8_t>(input.image.size(), 0)};
  List<std::uint8_t> image(input.image.size());
  const auto share_rows = [&](const auto& work) {
    devices.shard(input.h, [&](Device& device, Shard& shard) {
      while (const std::optional<Part> rows = shard.next()) work(device, *rows);
    });
  };

  if (input.variance <= widest_direct_variance) {
    share_rows([&](Device& device, Part rows) { blur_directly(input, device, rows, image); });
    return {std::move(image)};
  }
  const Sampling across(input.variance, input.w);
  List<float> samples(across.samples * input.h);
  share_rows([&](Device& device, Part rows) {
    resample(device, "shrink_rows", across, across.shrink, input.h, rows, input.image, samples);
  });
  blur_columns(input.variance, input.h, samples);
  share_rows([&](Device& device, Part rows) {
    resample(device, "expand_rows", across, across.expand, input.h, rows, samples, image);
  });
  return {std::move(image)};
}

const Engine engine("gaussian_blur.opencl", "two short passes over strips that stream through",
                    "gaussian_blur.cl", solve);

}  // namespace
}  // namespace puzzler::gaussian_blur
