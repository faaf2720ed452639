// Compiled once, and put ahead of every source file, which halves the time to build. Each file must
// still include what it uses: the linter compiles it without this.
#ifndef PUZZLER_PRECOMPILED_HPP
#define PUZZLER_PRECOMPILED_HPP

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <any>
#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#endif
