// gaussian_blur. Each direct pass blurs down the columns of its input and writes them as rows, so
// that neighbouring work-items read neighbouring values in both. A work-item makes a run of outputs
// from one sweep of their inputs.

#include "gaussian_blur_shared.h"

// What input `first` + `i` of a run adds to each output. The weights have weight_padding zeroes at
// each end.
float16 weights_of(global const float* restrict weights, uint radius, uint first, int i) {
  return vload16(0, weights + (weight_padding + 2 * radius - first) - i);
}

// `pixels` has `radius` more rows at each end than the `height` wanted.
kernel void blur_down(LaunchRange range, global const uchar* restrict pixels, uint height,
                      global const float* restrict weights, uint radius,
                      global float* restrict columns) {
  if (!in_range(range)) return;
  const ulong width = item_count(range, 0);
  const ulong x = item_index(range, 0);
  const uint top = (uint)item_index(range, 1) * run_length;
  const uint count = min(height - top, (uint)run_length);
  const uint taps = count + 2 * radius;

  global const uchar* const from = pixels + top * width + x;
  float16 sums = 0;
  for (uint first = 0; first < taps; first += unrolled_taps) {
#pragma unroll
    for (uint i = 0; i < unrolled_taps; ++i) {
      const float level = first + i < taps ? from[(first + i) * width] : 0;
      sums += level * weights_of(weights, radius, first, i);
    }
  }

  global float* const to = columns + x * height + top;
  if (height % run_length == 0) {
    *(global float16*)to = sums;
  } else {
    float each[run_length];
    vstore16(sums, 0, each);
    for (uint i = 0; i < count; ++i) to[i] = each[i];
  }
}

kernel void blur_across(LaunchRange range, global const float* restrict columns, uint width,
                        global const float* restrict weights, uint radius,
                        global uchar* restrict pixels) {
  if (!in_range(range)) return;
  const ulong height = item_count(range, 0);
  const ulong y = item_index(range, 0);
  const uint left = (uint)item_index(range, 1) * run_length;
  const uint count = min(width - left, (uint)run_length);
  const uint first_tap = radius - min(radius, left);
  const uint taps = radius + min(width - left, run_length + radius);

  float16 sums = 0;
  for (uint first = first_tap; first < taps; first += unrolled_taps) {
    global const float* const from = columns + (left + first - radius) * height + y;
#pragma unroll
    for (uint i = 0; i < unrolled_taps; ++i) {
      const float level = first + i < taps ? from[i * height] : 0;
      sums += level * weights_of(weights, radius, first, i);
    }
  }

  const uchar16 levels = convert_uchar16_sat(sums);
  global uchar* const to = pixels + y * width + left;
  if (width % run_length == 0) {
    *(global uchar16*)to = levels;
  } else {
    uchar each[run_length];
    vstore16(levels, 0, each);
    for (uint i = 0; i < count; ++i) to[i] = each[i];
  }
}

// The two halves of a wide blur along the rows; puzzles/gaussian_blur/coarse.hpp has the method.

kernel void shrink_rows(LaunchRange range, global const uchar* pixels, long width, long origin,
                        long step, global const float* weights, long reach, global float* samples) {
  if (!in_range(range)) return;
  const long sample = item_index(range, 0);
  const long row = item_index(range, 1);
  const long start = origin + sample * step - reach;
  const long end = min(start + 2 * reach + 1, width);
  float total = 0;
  // Many small terms are added in batches, so that rounding does not swallow them.
  for (long first = max(start, 0L); first < end; first += 2048) {
    global const uchar* const from = pixels + row * width + first;
    global const float* const by = weights + (first - start);
    const uint count = (uint)min(end - first, 2048L);
    float sum = 0;
    for (uint i = 0; i < count; ++i) sum += from[i] * by[i];
    total += sum;
  }
  samples[row * item_count(range, 0) + sample] = total;
}

kernel void expand_rows(LaunchRange range, global const float* samples, long count, long origin,
                        long step, global const float* weights, long reach, global uchar* pixels) {
  if (!in_range(range)) return;
  const long x = item_index(range, 0);
  const long row = item_index(range, 1);
  long sample = min((x - origin + reach) / step, count - 1);
  float sum = 0;
  for (long tap = x - origin + reach - sample * step; sample >= 0 && tap <= 2 * reach;
       tap += step, --sample) {
    sum += samples[row * count + sample] * weights[tap];
  }
  pixels[row * item_count(range, 0) + x] = convert_uchar_sat(sum);
}
