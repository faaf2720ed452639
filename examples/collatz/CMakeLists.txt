cmake_minimum_required(VERSION 3.16)
project(collatz CXX)
find_package(puzzler REQUIRED)

add_library(collatz MODULE puzzle.cpp)
target_link_libraries(collatz PRIVATE puzzler::puzzler)
target_compile_options(collatz PRIVATE -O3)
# `puzzler new` looks for puzzle.hpp and reference.hpp beside the plugin.
set_target_properties(collatz PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_SOURCE_DIR}")
