#!/usr/bin/env bash
# Runs clang-format, shellcheck and clang-tidy on all the code. With --fix, only reformats it.
# CLANG_TIDY names another clang-tidy; from version 21 it is more than twice as fast.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_missing "${build_packages[@]}" "${test_packages[@]}" "${peer_packages[@]}" \
  "${lint_packages[@]}"

folders=(bench examples include kernels puzzles src templates tests)
mapfile -t sources < <(find "${folders[@]}" -name '*.[ch]pp' -o -name '*.cl' -o -name '*.[ch]')
if [[ ${1:-} == --fix ]]; then
  exec clang-format -i "${sources[@]}"
fi

clang-format --dry-run --Werror "${sources[@]}"
shellcheck .ci/run {bench,bench/mutation,scripts}/*.sh packaging/*.{sh,bash} tests/class/*.sh

export CLANG_TIDY=${CLANG_TIDY:-clang-tidy} TIDY_FOLDER=build/lint
flags=(-std=c++20 -Wall -Wextra -Iinclude -I. -Isrc -DHWY_DISABLED_TARGETS=HWY_SSSE3+HWY_SSE4
  '-DPUZZLER_OCLGRIND_ICD=""' '-DPUZZLER_CLANG_HEADERS=""' -isystem /usr/lib/llvm-16/include
  -isystem /usr/include/opencv4 -isystem /usr/include/wfa2lib)
mkdir -p $TIDY_FOLDER
printf '%s\n' "${flags[@]}" >$TIDY_FOLDER/flags
# Only the Clang of the same release can make its precompiled header.
compilers=("$(dirname "$(realpath "$(command -v "$CLANG_TIDY")")")"/clang-[0-9][0-9])
"${compilers[0]}" --driver-mode=g++ "${flags[@]}" -fpch-instantiate-templates -x c++-header \
  src/precompiled.hpp -o $TIDY_FOLDER/header.pch

# One line for each batch. Files of one name in different puzzles go together, since their namespaces
# differ. A SIMD source includes itself, and a program or plugin has names of its own, so they go alone.
batches() {
  local file key
  declare -A files
  while read -r file; do
    case $file in
      bench/* | examples/* | src/cli/main/* | tests/class/* | tests/fuzz/* | tests/programs/* | tests/small_gpu/*) key=$file ;;
      puzzles/*) key=${file##*/} ;;
      *) key=${file%/*} ;;
    esac
    if grep -q HWY_TARGET_INCLUDE "$file"; then key=$file; fi
    files[$key]+=" $file"
  done < <(find "${folders[@]}" -name '*.cpp' | sort)
  printf '%s\n' "${files[@]}" | awk '{ print NF, $0 }' | sort -rn | cut -d' ' -f2-
}
batches | xargs -L 1 -P "$(nproc)" scripts/tidy.sh
echo "lint: no findings"
