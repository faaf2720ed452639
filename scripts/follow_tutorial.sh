#!/usr/bin/env bash
# follow_tutorial.sh PAGE does what a page of the manual tells its reader to do, in the current folder,
# with the puzzler on the PATH. It fails if a command, or what that prints, is not as the page says.
#
#   ```c, ```cpp   A file to save. Its first line is a comment that names it.
#   ```sh          Commands that must succeed.
#   ```sh fails    A command that must fail.
#   ```text        Lines that the last commands must print, where ... stands for any text.
set -euo pipefail

printed=$(mktemp)
trap 'rm -f "$printed"' EXIT

stop() {
  echo "$1" >&2
  cat "$printed" >&2
  exit 1
}

# Lines are broken to fit a terminal or a page, so all white space counts as one space.
expect_printed() {
  local line pattern output
  output=$(tr -s '[:space:]' ' ' <"$printed")
  while read -r line; do
    pattern=$(sed -E 's/\s+/ /g; s/[][\\*?]/\\&/g; s/\.\.\./*/g' <<<"$line")
    [[ $output == *$pattern* ]] || stop "The page shows \"$line\", but the output was:"
  done <<<"$1"
}

# follow KIND TEXT. Commands run in this shell, so that `cd` lasts.
follow() {
  local line name
  case $1 in
    c | cpp)
      read -r _ name <<<"$2"
      printf %s "$2" >"$name"
      ;;
    sh)
      : >"$printed"
      while read -r line; do
        eval "$line" >>"$printed" 2>&1 </dev/null || stop "This failed: $line"
      done <<<"$2"
      ;;
    "sh fails") ! eval "$2" >"$printed" 2>&1 </dev/null || stop "This should have failed: $2" ;;
    text) expect_printed "$2" ;;
    *) stop "The page has a block of an unknown kind: $1" ;;
  esac
}

mapfile -t lines <"$1"
kind='' text='' blocks=0
for line in "${lines[@]}"; do
  if [[ $line == '```' ]]; then
    follow "$kind" "$text"
    kind='' blocks=$((blocks + 1))
  elif [[ $line == '```'* ]]; then
    kind=${line#'```'} text=''
  else
    text+=$line$'\n'
  fi
done
((blocks > 0)) || stop "$1 has nothing to follow."
echo "tutorial: followed $blocks blocks"
