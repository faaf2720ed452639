#!/usr/bin/env bash
# Runs clang-tidy on some source files, from the project's root. Most of its time goes on headers, so
# the files are first tried end to end as one. Only if that finds anything, be it just two files that
# use one private name, are they taken one by one.
set -euo pipefail

tidy() {
  # It counts the warnings that it hides in system headers; that count is dropped.
  "${CLANG_TIDY:-clang-tidy}" --quiet "$@" -- -std=c++20 -Wall -Wextra -Iinclude -I. -Isrc \
    -DPUZZLER_OCLGRIND_ICD='""' -DPUZZLER_CLANG_HEADERS='""' -isystem /usr/lib/llvm-16/include \
    -isystem /usr/include/opencv4 -isystem /usr/include/wfa2lib 2>&1 |
    sed '/^[0-9]* warnings\? generated\.$/d'
}

if (($# > 1)); then
  # Beside them, so that the same .clang-tidy applies.
  joined=$(mktemp "${1%/*}/.joined-XXXXXX.cc")
  trap 'rm -f "$joined"' EXIT
  # A macro directive ends the run of includes in which a repeat is a finding.
  for file; do
    echo '#undef NEXT_FILE'
    cat "$file"
  done >"$joined"
  if findings=$(tidy "$joined"); then exit; fi
  echo "lint: taking $1 and its batch one by one, because of: $(grep -m1 error <<<"$findings")"
fi

status=0
for file; do tidy "$file" || status=1; done
exit $status
