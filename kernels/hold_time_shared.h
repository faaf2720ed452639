#ifndef PUZZLER_HOLD_TIME_SHARED_H
#define PUZZLER_HOLD_TIME_SHARED_H

#include "shared.h"

SHARED_BEGIN(hold_time)

/// An element with more sources than this is set aside, to be visited by many work-items.
SHARED_CONSTANT(ulong, few_sources, 512);

SHARED_STRUCT(Progress) {
  uint queued;
  uint visited;  ///< Kept by visit_alone and visit_narrow only.
  uint set_aside;
  uint shortest;
};

SHARED_END

#endif
