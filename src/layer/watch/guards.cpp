#include "layer/watch/guards.hpp"

#include <algorithm>
#include <random>

namespace puzzler::layer {
namespace {

constexpr std::uint64_t front_bytes = 4096;
constexpr std::uint64_t rear_bytes = 32768;

/// Random bytes, so that no simple overrun reproduces them; and different ones for each zone, or
/// `out[n] = in[n]` would copy one guard onto another unseen.
std::span<const std::uint8_t> next_pattern(std::uint64_t bytes) {
  constexpr std::size_t starts = 65521;
  static const auto noise = [] {
    std::array<std::uint8_t, starts + rear_bytes> values{};
    std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): every run is to be alike.
    // Never near 0 or 255, the commonest bytes in real data.
    for (std::uint8_t& value : values) value = 0x88 + random() % 0x70;
    return values;
  }();
  static std::size_t zones = 0;
  return std::span(noise).subspan(zones++ * 4099 % starts, bytes);
}

}  // namespace

GuardLayout::GuardLayout(std::uint64_t bytes, std::uint64_t max_bytes,
                         std::uint64_t alignment_bytes)
    : data(bytes) {
  const std::uint64_t spare = max_bytes - bytes;
  // A sub-buffer must start on an aligned address, but may end anywhere.
  front = std::min(std::max(front_bytes, alignment_bytes), spare / 2) / alignment_bytes *
          alignment_bytes;
  rear = std::min(rear_bytes, spare - front);
}

Guards::Guards(cl_context context, cl_command_queue queue, cl_mem_flags flags,
               const GuardLayout& layout, const void* contents, const check::Poison& poison)
    : whole_(
          ocl::create("clCreateBuffer", clCreateBuffer, context, flags, layout.total(), nullptr)),
      layout_(layout),
      front_(next_pattern(std::min(layout.front, rear_bytes))),
      rear_(next_pattern(layout.rear)) {
  if (contents != nullptr) {
    write(queue, layout.front, contents, layout.data);
  } else {
    const std::uint64_t odd = layout.data % poison.size();
    if (layout.data > odd) {
      ocl::check(clEnqueueFillBuffer(queue, whole(), poison.data(), poison.size(), layout.front,
                                     layout.data - odd, 0, nullptr, nullptr),
                 "clEnqueueFillBuffer");
    }
    write(queue, layout.front + layout.data - odd, poison.data(), odd);
  }
  write_zones(queue);
}

void Guards::write(cl_command_queue queue, std::uint64_t offset, const void* from,
                   std::size_t bytes) const {
  if (bytes == 0) return;
  ocl::check(
      clEnqueueWriteBuffer(queue, whole(), CL_TRUE, offset, bytes, from, 0, nullptr, nullptr),
      "clEnqueueWriteBuffer");
}

void Guards::write_zones(cl_command_queue queue) const {
  write(queue, layout_.front - front_.size(), front_.data(), front_.size());
  write(queue, layout_.front + layout_.data, rear_.data(), rear_.size());
  ocl::check(clFinish(queue), "clFinish");
}

std::optional<std::int64_t> Guards::find_damage(cl_command_queue queue) const {
  const auto rear = read_bytes(queue, whole(), {layout_.front + layout_.data, rear_.size()});
  const auto front = read_bytes(queue, whole(), {layout_.front - front_.size(), front_.size()});
  if (std::ranges::equal(rear, rear_) && std::ranges::equal(front, front_)) return std::nullopt;
  write_zones(queue);
  const auto past = std::mismatch(rear.begin(), rear.end(), rear_.begin()).first;
  if (past != rear.end()) return static_cast<std::int64_t>(layout_.data) + (past - rear.begin());
  return -1 - (std::mismatch(front.rbegin(), front.rend(), front_.rbegin()).first - front.rbegin());
}

void Guards::drop_front(cl_command_queue queue) {
  const auto contents = read_bytes(queue, whole(), {layout_.front, layout_.data});
  layout_.front = 0;
  front_ = {};
  write(queue, 0, contents.data(), contents.size());
  write_zones(queue);
}

std::vector<std::uint8_t> read_bytes(cl_command_queue queue, cl_mem memory, Part bytes) {
  std::vector<std::uint8_t> read(bytes.count);
  if (read.empty()) return read;
  ocl::check(clEnqueueReadBuffer(queue, memory, CL_TRUE, bytes.first, bytes.count, read.data(), 0,
                                 nullptr, nullptr),
             "clEnqueueReadBuffer");
  return read;
}

}  // namespace puzzler::layer
