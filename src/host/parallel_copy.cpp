// One core copies far more slowly than a GPU's bus. And the bus reads memory at less than half its
// speed while that is still in a core's cache, so large copies bypass the cache.
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cstring>

#include "puzzler/list.hpp"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace puzzler {
namespace {

void copy_past_cache(const std::byte* from, std::size_t bytes, std::byte* to) {
  std::size_t done = 0;
#ifdef __x86_64__
  done = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % sizeof(__m128i));
  std::memcpy(to, from, done);
  for (; done + sizeof(__m128i) <= bytes; done += sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done)));
  }
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

}  // namespace

void detail::copy_bytes(std::span<const std::byte> from, std::byte* to) {
  constexpr std::size_t grain = std::size_t{64} << 10;
  if (from.size() <= 8 * grain) {
    std::copy(from.begin(), from.end(), to);
    return;
  }
  // Isolated, so that this thread takes up no other task while it holds a device's lock.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, from.size(), grain, [&](std::size_t start) {
      copy_past_cache(&from[start], std::min(grain, from.size() - start), to + start);
    });
  });
}

}  // namespace puzzler
