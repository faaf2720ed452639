#!/usr/bin/env bash
# Tries puzzler beyond PoCL and Oclgrind. It compiles the kernels as they are for NVIDIA's GPUs. Where
# there is micromamba, it assembles those with NVIDIA's own tool, and runs tests on Intel's CPU driver
# and on Ubuntu 24.04's version of PoCL. Arguments go to make.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_missing "${build_packages[@]}" "${test_packages[@]}" libclc-14

mkdir -p build/ptx
mapfile -t parts < <(grep -l PUZZLER_NVIDIA_SM kernels/*.cl | xargs basename -a)
mapfile -t kernels < <(grep -lF -e PUZZLER_NVIDIA_SM "${parts[@]/#/-e}" kernels/*.cl | xargs basename -a -s .cl)
for kernel in "${kernels[@]}"; do
  # A file that is included is compiled with the one that includes it.
  if grep -q "#include \"$kernel.cl\"" kernels/*.cl; then continue; fi
  for sm in 61 90; do
    clang -x cl -cl-std=CL1.2 -target nvptx64--nvidiacl -march=sm_80 -O1 -S -Werror -Dasm=__asm__ \
      -Xclang -target-feature -Xclang +ptx71 \
      -Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc \
      -DPUZZLER_NVIDIA_SM=$sm -DPUZZLER_IS_CPU=0 -DPUZZLER_IS_OCLGRIND=0 \
      -include src/runtime/program/prelude.cl "kernels/$kernel.cl" -o "build/ptx/$kernel-$sm.ptx"
  done
done

if ! command -v micromamba >/dev/null; then
  echo "other drivers: the NVIDIA paths compile. Without micromamba, ptxas and the other drivers were not tried."
  exit
fi
tools=$PWD/build/drivers
micromamba create --quiet --yes --prefix "$tools" --channel conda-forge cuda-nvcc-tools intel-opencl-rt
for ptx in build/ptx/*.ptx; do
  "$tools/bin/ptxas" --opt-level 0 --gpu-name sm_90 "$ptx" --output-file /dev/null
done

engines='*.GivesTheKnownAnswers/*_opencl:*.IsCleanInDebugMode/*'
checks='Debug.*:Debug/*:Sanitize/*:SanitizePrograms.*:KernelFile.AnErrorGivesItsFileAndLine'
# This program fails on Intel's driver even alone.
left_out='*/queries'
# The driver needs a newer TBB than Debian's, and brings one.
GTEST_FILTER=$engines:$checks-$left_out make --silent test "$@" \
  TEST_WITH="env OCL_ICD_VENDORS='$tools/etc/OpenCL/vendors' LD_LIBRARY_PATH='$tools/lib'"

pocl=$PWD/build/pocl
micromamba create --quiet --yes --prefix "$pocl" --channel conda-forge pocl=5.0
# It links each kernel with its own tools.
GTEST_FILTER='*.GivesTheKnownAnswers/*_opencl' make --silent test "$@" \
  TEST_WITH="env OCL_ICD_VENDORS='$pocl/etc/OpenCL/vendors' PATH=\"\$\$PATH:$pocl/bin\""
echo "other drivers: the NVIDIA paths assemble, and Intel's driver and PoCL 5.0 pass"
