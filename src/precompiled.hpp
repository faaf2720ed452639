// As puzzles/shared/precompiled.hpp, with what the harness also uses.
#ifndef PUZZLER_PRECOMPILED_HPP
#define PUZZLER_PRECOMPILED_HPP

#include <atomic>
#include <chrono>
#include <filesystem>
#include <mutex>
#include <nlohmann/json.hpp>
#include <random>
#include <set>
#include <thread>

#include "puzzles/shared/precompiled.hpp"

// Asking for their sizes instantiates these here, and not in every unit.
static_assert(sizeof(nlohmann::json) == sizeof(nlohmann::ordered_json));

#endif
