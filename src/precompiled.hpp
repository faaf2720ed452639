// Compiled once, and put ahead of every source file, which halves the time to build. Each file
// should still include what it uses.
#ifndef PUZZLER_PRECOMPILED_HPP
#define PUZZLER_PRECOMPILED_HPP

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <any>
#include <atomic>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <string>
#include <thread>
#include <variant>
#include <vector>

// Asking for their sizes instantiates these here, and not in every unit.
static_assert(sizeof(nlohmann::json) == sizeof(nlohmann::ordered_json));

#endif
