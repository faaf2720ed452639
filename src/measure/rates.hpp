// Measuring this machine's rates.
#pragma once

#include "host/settings.hpp"
#include "run/rates.hpp"

namespace puzzler {

/// Those of the host, and of `hardware` if it is not null. It takes a second or two.
Rates measure_rates(const ocl::Hardware* hardware, const Settings& settings);

}  // namespace puzzler
