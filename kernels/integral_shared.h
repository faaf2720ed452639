#ifndef PUZZLER_INTEGRAL_SHARED_H
#define PUZZLER_INTEGRAL_SHARED_H

#include "shared.h"

SHARED_BEGIN(integral)

/// A sum that needs no double precision on the device: (high + low) * 2^exponent.
SHARED_STRUCT(Partial) {
  float high;
  float low;
  int exponent;
};

SHARED_END

#endif
