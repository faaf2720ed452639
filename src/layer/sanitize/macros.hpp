// The instrumenter's Clang must see the macros that the device's own compiler defines. Drivers do
// not list them, so a kernel is built to write down the ones that a source mentions.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/api.hpp"

namespace puzzler::layer {

std::string macro_probe(const std::vector<std::string>& names);

/// Runs the probe once it is built. Gives each name the directive that makes it as the device has
/// it.
std::map<std::string, std::string> read_macros(cl_context context, cl_command_queue queue,
                                               cl_program probe,
                                               const std::vector<std::string>& names);

}  // namespace puzzler::layer
