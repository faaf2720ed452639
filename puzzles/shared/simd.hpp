// Picks among the versions of a function that Highway has compiled for several instruction sets.
// Highway's own dispatch needs its library, which spends 4 ms on timing the clock whenever it is
// loaded. That is a third of a small puzzle's whole process.
#pragma once

#include <type_traits>

namespace puzzler {

enum class Simd { baseline, sse4, avx2, avx512 };

inline Simd find_widest_simd() {
#ifdef __x86_64__
  __builtin_cpu_init();
#define HAS(feature) __builtin_cpu_supports(feature)
  if (!HAS("sse4.2") || !HAS("aes") || !HAS("pclmul")) return Simd::baseline;
  if (!HAS("avx2") || !HAS("bmi") || !HAS("bmi2") || !HAS("fma")) return Simd::sse4;
  if (!HAS("avx512f") || !HAS("avx512vl") || !HAS("avx512dq") || !HAS("avx512bw"))
    return Simd::avx2;
#undef HAS
  return Simd::avx512;
#else
  return Simd::baseline;
#endif
}

/// Tests lower it, to run the narrower versions.
inline Simd widest_simd = find_widest_simd();

/// A version that was not compiled is null.
template <class Function>
Function widest_version(Function baseline, std::type_identity_t<Function> sse4,
                        std::type_identity_t<Function> avx2,
                        std::type_identity_t<Function> avx512) {
  if (widest_simd >= Simd::avx512 && avx512 != nullptr) return avx512;
  if (widest_simd >= Simd::avx2 && avx2 != nullptr) return avx2;
  return widest_simd >= Simd::sse4 && sse4 != nullptr ? sse4 : baseline;
}

}  // namespace puzzler

/// Use it after the function's versions, within `#if HWY_ONCE`:
/// PUZZLER_WIDEST(function)(arguments).
#define PUZZLER_WIDEST(function)                                            \
  widest_version(&HWY_STATIC_DISPATCH(function), HWY_CHOOSE_SSE4(function), \
                 HWY_CHOOSE_AVX2(function), HWY_CHOOSE_AVX3(function))
