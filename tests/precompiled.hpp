// As src/precompiled.hpp, for the tests.
#ifndef PUZZLER_TESTS_PRECOMPILED_HPP
#define PUZZLER_TESTS_PRECOMPILED_HPP

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "src/precompiled.hpp"

#endif
