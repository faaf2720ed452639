// The harness's side of puzzler/tuning.hpp: which value each of an engine's parameters has, and how
// it reaches the kernel file and the host code.
#pragma once

#include "host/defines.hpp"
#include "puzzler/tuning.hpp"
#include "run/placement.hpp"
#include "runtime/program/kernel_source.hpp"

namespace puzzler {

std::vector<Tunable::Parameter> declared_parameters(const EngineEntry& engine);

/// Those declared, overridden by the winner saved for the device, overridden by `defined`.
Values values_for(const Placement& placement, const Values& defined);

/// The engine's kernel file, with the values as macros.
ocl::KernelSource kernel_source_of(const EngineEntry& engine, const Settings& settings,
                                   const Values& values);

/// Makes these the values that parameter() returns.
void put_in_effect(const Values& values);

/// After a solve: warns of each name in `defined` that can have made no difference to it.
void warn_of_unused(const Placement& placement, const Values& defined);

}  // namespace puzzler
