// The instrumenter's counterpart of src/precompiled.hpp.
#ifndef PUZZLER_INSTRUMENT_PRECOMPILED_HPP
#define PUZZLER_INSTRUMENT_PRECOMPILED_HPP

#include <fmt/core.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <nlohmann/json.hpp>
#include <set>

#endif
