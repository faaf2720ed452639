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
mapfile -t sources < <(find "${folders[@]}" -name '*.cpp' -o -name '*.hpp' -o -name '*.cl')
if [[ ${1:-} == --fix ]]; then
  exec clang-format -i "${sources[@]}"
fi

clang-format --dry-run --Werror "${sources[@]}"
shellcheck .ci/run scripts/*.sh packaging/*.{sh,bash} tests/class/*.sh
# clang-tidy counts the warnings that it hides in system headers; that count is dropped.
find "${folders[@]}" -name '*.cpp' -print0 |
  xargs -0 -P "$(nproc)" -I{} "${CLANG_TIDY:-clang-tidy}" --quiet {} -- \
    -std=c++20 -Wall -Wextra -Iinclude -I. -Isrc -DPUZZLER_OCLGRIND_ICD='""' \
    -isystem /usr/include/opencv4 -isystem /usr/include/wfa2lib 2>&1 |
  sed '/^[0-9]* warnings\? generated\.$/d'
echo "lint: no findings"
