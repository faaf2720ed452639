#!/bin/sh
# Prints C++ that builds the given kernel files into the program, each under its base name.
set -eu

echo '#include "runtime/program/embedded.hpp"'
echo 'static const puzzler::ocl::EmbeddedKernel embedded[] = {'
for file; do
  printf '{"%s", R"kernel_file(' "$file"
  cat "$file"
  echo ')kernel_file"},'
done
echo '};'
