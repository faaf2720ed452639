#!/usr/bin/env bash
# man.sh PROGRAM [COMMAND] prints a manual page made from its --help, so that the two cannot differ.
set -euo pipefail
page=${1##*/}${2:+-$2}

"$@" --help | awk -v page="$page" -v version="$("$1" --version)" '
  function roff(text) { gsub(/-/, "\\-", text); sub(/^ +/, "", text); return "\\&" text }
  BEGIN { sub(/.* /, "", version); printf ".TH %s 1 \"\" \"puzzler %s\"\n", toupper(page), version }
  NR == 1 { printf ".SH NAME\n%s \\- %s\n", page, $0; next }
  sub(/^Usage: /, "") { print ".SH SYNOPSIS" }
  /^[A-Z].*:$/ { sub(/:$/, ""); sub(/Positionals/, "Arguments"); print ".SH " toupper($0); next }
  /^  [^ ]/ { printf ".TP\n\\fB%s\\fR\n", roff($0); next }
  NF { print roff($0) }'

cat <<'END'
.SH EXIT STATUS
0 for success, and 1 for any failure. Results go to standard output, and logs to standard error.
.SH SEE ALSO
.BR puzzler (1),
.BR run_puzzle (1),
.BR create_puzzle_input (1),
.BR execute_puzzle (1),
.BR compare_puzzle_output (1).
Each command of puzzler has a page, such as
.BR puzzler\-bench (1).
The manual is in share/doc/puzzler, under the folder that puzzler was installed in.
END
