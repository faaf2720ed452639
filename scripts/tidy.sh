#!/usr/bin/env bash
# Runs clang-tidy on some source files, from the project's root. Most of its time goes on headers, so
# the files are taken end to end as one, and each finding is traced back to its own file.
set -euo pipefail

tidy() {
  # It counts the warnings that it hides in system headers; that count is dropped.
  "${CLANG_TIDY:-clang-tidy}" --quiet "$@" -- -std=c++20 -Wall -Wextra -Iinclude -I. -Isrc \
    -DPUZZLER_OCLGRIND_ICD='""' -DPUZZLER_CLANG_HEADERS='""' -isystem /usr/lib/llvm-16/include \
    -isystem /usr/include/opencv4 -isystem /usr/include/wfa2lib 2>&1 |
    sed '/^[0-9]* warnings\? generated\.$/d'
}

if (($# == 1)); then
  tidy "$1"
  exit
fi

# Beside them, so that the same .clang-tidy applies.
joined=$(mktemp "${1%/*}/.joined-XXXXXX.cc")
trap 'rm -f "$joined"' EXIT
# A macro directive ends the run of includes in which a repeat is a finding.
for file; do
  echo "#undef NEXT_FILE  // $file"
  cat "$file"
done >"$joined"
tidy "$joined" | awk -F: -v OFS=: '
  NR == FNR {
    if (sub(/^#undef NEXT_FILE  \/\/ /, "")) { file = $0; start = FNR }
    files[FNR] = file; lines[FNR] = FNR - start
    next
  }
  $1 ~ /\.joined-/ && $2 in files { $1 = files[$2]; $2 = lines[$2] }
  { print }' "$joined" -
