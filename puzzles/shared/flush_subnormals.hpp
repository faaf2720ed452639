// Arithmetic on subnormal numbers is up to a hundred times slower on x86.
#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace puzzler {

/// While it lives, this thread takes subnormals for zero wherever that is faster.
class FlushSubnormals {
#ifdef __x86_64__
 public:
  FlushSubnormals() { _mm_setcsr(saved_ | flush_results | flush_operands); }
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;
  ~FlushSubnormals() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned flush_results = 0x8000;
  static constexpr unsigned flush_operands = 0x40;
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace puzzler
