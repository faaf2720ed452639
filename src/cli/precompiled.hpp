// As src/precompiled.hpp, for the code that is compiled without optimisation.
#ifndef PUZZLER_CLI_PRECOMPILED_HPP
#define PUZZLER_CLI_PRECOMPILED_HPP

#include <nlohmann/json.hpp>

#include "src/precompiled.hpp"

#endif
