#ifndef PUZZLER_GAUSSIAN_BLUR_SHARED_H
#define PUZZLER_GAUSSIAN_BLUR_SHARED_H

#include "shared.h"

SHARED_BEGIN(gaussian_blur)

/// The outputs that one work-item makes.
SHARED_CONSTANT(ulong, run_length, 16);
SHARED_CONSTANT(ulong, unrolled_taps, 4);
/// The zeroes at each end of the weights.
SHARED_CONSTANT(long, weight_padding, run_length + unrolled_taps);

SHARED_END

#endif
