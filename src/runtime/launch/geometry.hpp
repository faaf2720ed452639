// Decides and checks the shape of a launch.
#pragma once

#include "runtime/launch/launch.hpp"

namespace puzzler::ocl {

struct Geometry {
  Sides group;   ///< Items in one group.
  Sides groups;  ///< Groups in the whole range.
  bool fits_one_launch;
};

/// The range must not be empty. Refuses one that needs splitting if its kernel cannot be split.
Geometry plan_geometry(const Launch& launch);

}  // namespace puzzler::ocl
