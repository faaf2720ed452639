#!/bin/sh
# Prints C++ that builds the kernel file $1 into the program, under its base name.
set -eu

echo '#include "runtime/program/kernel_source.hpp"'
printf 'static const puzzler::ocl::EmbeddedKernel embedded("%s", R"kernel_file(' "$1"
cat "$1"
echo ')kernel_file");'
