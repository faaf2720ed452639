#include "puzzler/random.hpp"

#include <algorithm>
#include <random>

namespace puzzler {

using Mt = std::mt19937;  // For its constants.

Random::Random(std::uint32_t seed) : state_{seed}, outputs_{} {
  static_assert(words == Mt::state_size);
  for (std::uint32_t i = 1; i < words; ++i) {
    state_[i] = Mt::initialization_multiplier * (state_[i - 1] ^ state_[i - 1] >> 30) + i;
  }
}

#ifdef __x86_64__
[[gnu::target_clones("avx2", "default")]]
#endif
static void
twist_block(std::span<std::uint32_t, Mt::state_size> state,
            std::span<std::uint32_t, Mt::state_size> outputs) {
  constexpr std::size_t words = Mt::state_size;
  const auto twist = [&](std::size_t i, std::size_t following, std::size_t far) {
    const std::uint32_t joined = (state[i] & 0x80000000) | (state[following] & 0x7fffffff);
    state[i] = state[far] ^ joined >> 1 ^ ((0 - (joined & 1)) & std::uint32_t{Mt::xor_mask});
  };
  // Split where the indices wrap, so that each loop vectorises.
  constexpr std::size_t turn = words - Mt::shift_size;
  for (std::size_t i = 0; i < turn; ++i) twist(i, i + 1, i + Mt::shift_size);
  for (std::size_t i = turn; i < words - 1; ++i) twist(i, i + 1, i - turn);
  twist(words - 1, 0, Mt::shift_size - 1);

  std::transform(state.begin(), state.end(), outputs.begin(), [](std::uint32_t y) {
    y ^= y >> Mt::tempering_u;
    y ^= y << Mt::tempering_s & std::uint32_t{Mt::tempering_b};
    y ^= y << Mt::tempering_t & std::uint32_t{Mt::tempering_c};
    return y ^ y >> Mt::tempering_l;
  });
}

void Random::refill() {
  twist_block(state_, outputs_);
  used_ = 0;
}

void Random::fill(std::span<std::uint32_t> values) {
  while (!values.empty()) {
    if (used_ == words) refill();
    const std::size_t count = std::min(values.size(), words - used_);
    std::copy_n(&outputs_[used_], count, values.begin());
    used_ += count;
    values = values.subspan(count);
  }
}

double Random::real() {
  const double low = next();
  const double high = next();
  return std::min((low + high * 0x1p32) * 0x1p-64, 1 - 0x1p-53);
}

}  // namespace puzzler
