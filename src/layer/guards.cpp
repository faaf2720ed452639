#include "layer/guards.hpp"

#include <algorithm>
#include <atomic>

#include "base/numbers.hpp"
#include "layer/poison.hpp"
#include "puzzler/random.hpp"

namespace puzzler::ocl {
namespace {

constexpr std::uint64_t front_bytes = 4096;
constexpr std::uint64_t rear_bytes = 32768;

/// Random bytes, so that no simple overrun reproduces them; and different ones for each zone, or
/// `out[n] = in[n]` would copy one guard onto another unseen.
std::span<const std::uint8_t> next_pattern(std::uint64_t bytes) {
  constexpr std::size_t starts = 65521;
  static const std::vector<std::uint8_t> noise = [] {
    std::vector<std::uint8_t> values(starts + rear_bytes);
    Random random(1);
    // Never near 0 or 255, the commonest bytes in real data.
    for (std::uint8_t& value : values) value = 0x88 + random.next() % 0x70;
    return values;
  }();
  static std::atomic<std::size_t> zones = 0;
  return std::span(noise).subspan(zones++ * 4099 % starts, bytes);
}

}  // namespace

GuardLayout::GuardLayout(std::uint64_t bytes, const Hardware& hardware) : data(bytes) {
  const std::uint64_t spare = hardware.real_max_buffer_bytes - bytes;
  // A sub-buffer must start on an aligned address, but may end anywhere.
  front = std::min(front_bytes, spare / 2) / hardware.alignment_bytes * hardware.alignment_bytes;
  rear = std::min(rear_bytes, spare - front);
}

Guards::Guards(cl_command_queue queue, cl_mem whole, const GuardLayout& layout)
    : queue_(queue),
      whole_(whole),
      layout_(layout),
      front_(next_pattern(layout.front)),
      rear_(next_pattern(layout.rear)) {
  fill_with_poison(queue, whole, layout.total());
  const auto write = [&](std::uint64_t offset, std::span<const std::uint8_t> pattern) {
    if (pattern.empty()) return;
    check(clEnqueueWriteBuffer(queue, whole, CL_TRUE, offset, pattern.size(), pattern.data(), 0,
                               nullptr, nullptr),
          "clEnqueueWriteBuffer");
  };
  write(0, front_);
  write(layout.front + layout.data, rear_);
  check(clFinish(queue), "clFinish");

  // An empty sub-buffer is illegal, so an empty buffer's reaches one byte into the guard.
  const cl_buffer_region region{layout.front, std::max<std::uint64_t>(layout.data, 1)};
  cl_int status = CL_SUCCESS;
  interior_.reset(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
  check(status, "clCreateSubBuffer");
}

std::vector<std::uint8_t> Guards::read(std::uint64_t offset, std::uint64_t bytes) const {
  std::vector<std::uint8_t> zone(bytes);
  if (bytes > 0) {
    check(clEnqueueReadBuffer(queue_, whole_, CL_TRUE, offset, bytes, zone.data(), 0, nullptr,
                              nullptr),
          "clEnqueueReadBuffer");
  }
  return zone;
}

std::optional<std::int64_t> Guards::find_damage() const {
  const std::vector<std::uint8_t> rear = read(layout_.front + layout_.data, layout_.rear);
  if (const auto at = std::mismatch(rear.begin(), rear.end(), rear_.begin()).first;
      at != rear.end()) {
    return static_cast<std::int64_t>(layout_.data) + (at - rear.begin());
  }
  const std::vector<std::uint8_t> front = read(0, layout_.front);
  if (const auto at = std::mismatch(front.rbegin(), front.rend(), front_.rbegin()).first;
      at != front.rend()) {
    return -1 - (at - front.rbegin());
  }
  return std::nullopt;
}

}  // namespace puzzler::ocl
