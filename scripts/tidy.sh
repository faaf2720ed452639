#!/usr/bin/env bash
# Runs clang-tidy on some source files, for lint.sh, whose TIDY_FOLDER has the flags and the precompiled
# header. Most of its time goes on headers, so the files are taken end to end as one, and each finding
# is traced back to its own file.
set -euo pipefail

mapfile -t flags <"$TIDY_FOLDER/flags"

tidy() {
  # It counts the warnings that it hides in system headers; that count is dropped.
  "$CLANG_TIDY" --quiet "$@" -- "${flags[@]}" -include-pch "$TIDY_FOLDER/header.pch" 2>&1 |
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
