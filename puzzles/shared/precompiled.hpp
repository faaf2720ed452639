// Compiled once, and put ahead of every source file, which halves the time to build. Each file
// should still include what it uses.
#ifndef PUZZLER_PUZZLES_PRECOMPILED_HPP
#define PUZZLER_PUZZLES_PRECOMPILED_HPP

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <any>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#endif
