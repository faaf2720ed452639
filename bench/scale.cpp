// Two jobs past the device's real limits, each checked in full: a launch of 9 * 2^32 work-items,
// and a stream longer than the largest buffer. They take seconds on a GPU, and minutes on a CPU.
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <atomic>

#include "base/text.hpp"
#include "bench/harness.hpp"

namespace puzzler::bench {
namespace {

using Indices = tbb::blocked_range<std::uint64_t>;

std::uint32_t hash_of_span(std::uint64_t span) {
  return tbb::parallel_reduce(
      Indices(span << 32, (span + 1) << 32), 0U,
      [](const Indices& indices, std::uint32_t sum) {
        for (std::uint64_t i = indices.begin(); i < indices.end(); ++i) {
          sum += static_cast<std::uint32_t>(i) * static_cast<std::uint32_t>(i >> 7);
        }
        return sum;
      },
      std::plus());
}

void count_items(Device& device) {
  constexpr std::uint64_t spans = 9;
  const auto counts = device.zeroes<std::uint32_t>("counts", 2 * spans);
  const auto sums = device.zeroes<std::uint32_t>("sums", spans);
  const double seconds = seconds_of([&] {
    device.launch("count", spans << 32, counts, sums);
    device.finish();
  });

  const List<std::uint32_t> words = counts.download();
  const List<std::uint32_t> hashes = sums.download();
  std::uint64_t total = 0;
  for (std::uint64_t span = 0; span < spans; ++span) {
    const std::uint64_t items = words[2 * span] | std::uint64_t{words[2 * span + 1]} << 32;
    if (items != std::uint64_t{1} << 32 || hashes[span] != hash_of_span(span)) {
      fail(ErrorKind::mismatch, "span {} ran {} items, with the hash {}", span, items,
           hashes[span]);
    }
    total += items;
  }
  print_row(
      {fmt::format("counting the {} items of one launch", count_cell(total)), time_cell(seconds)});
}

void stream_past_limit(Device& device) {
  constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15;
  const std::uint64_t items =
      device.info().max_buffer_bytes / sizeof(std::uint64_t) / 4 * 5 + 12345;
  std::atomic<std::uint64_t> right = 0;
  const double seconds = seconds_of([&] {
    device.stream<std::uint64_t, std::uint64_t>(
        "numbers", {.items = items},
        [](Part batch, std::span<std::uint64_t> in) {
          tbb::parallel_for(Indices(0, batch.count, 16384), [=](const Indices& some) {
            for (std::uint64_t i = some.begin(), end = some.end(); i < end; ++i)
              in[i] = (batch.first + i) * multiplier;
          });
        },
        [&](Part batch, const Buffer<std::uint64_t>& in, const Buffer<std::uint64_t>& out) {
          device.launch("triple", batch.count, in, out);
        },
        [&](Part batch, std::span<const std::uint64_t> out) {
          tbb::parallel_for(Indices(0, batch.count, 16384), [&](const Indices& some) {
            std::uint64_t equal = 0;
            for (std::uint64_t i = some.begin(); i < some.end(); ++i) {
              equal += out[i] == 3 * (batch.first + i) * multiplier + 1 ? 1 : 0;
            }
            right += equal;
          });
        });
  });
  if (right != items)
    fail(ErrorKind::mismatch, "only {} of {} values are right", right.load(), items);
  print_row({fmt::format("streaming {} each way, past a buffer limit of {}",
                         format_size(items * sizeof(std::uint64_t)),
                         format_size(device.info().max_buffer_bytes)),
             time_cell(seconds)});
}

}  // namespace
}  // namespace puzzler::bench

int main() {
  using namespace puzzler;
  return bench::run([](const ocl::Hardware& /*hardware*/, Device& device) {
    bench::print_head({"Job", "Time"}, 1);
    bench::count_items(device);
    bench::stream_past_limit(device);
  });
}
