#!/usr/bin/env bash
# marks.sh [BUDGET [SECONDS]] measures how far `puzzler grade` can be trusted, and prints two Markdown
# tables. Run `make examples` first, and keep the machine idle.
#
# It grades three projects again and again, for about SECONDS each, and each time in a new folder, so
# with new inputs and a new scale. Then it compares what each solve was charged with `puzzler bench`.
# shellcheck disable=SC2016  # The backquotes are Markdown.
set -euo pipefail
cd "$(dirname "$0")/.."
budget=${1:-0.5}
seconds=${2:-15}
export PATH=$PWD/bin:$PATH LC_ALL=C
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The untouched starter of a light puzzle, whose inputs take longer to pass on than to solve.
starter=build/bench/marks
if [[ ! -e $starter/engines.so ]]; then
  rm -rf $starter
  puzzler new hold_time $starter >&2
  make --silent -C $starter >&2
fi
engines=(random_projection.{threads,simple} hold_time.mine)
folders=(lib/examples lib/examples "$starter")

confinement=()
bwrap --unshare-all --ro-bind / / true 2>/dev/null || confinement=(--no-sandbox)

# field NAME RESULTS prints a value of the only job.
field() { tail -n +2 "$2" | grep -oP "\"$1\":\"?\\K[^,\"}]*" | head -n 1; }

# grade ENGINE prints "MARK UNCERTAINTY SPEED-UP SCORE DISTURBANCE".
grade() {
  rm -rf "$scratch/out"
  puzzler grade "$scratch/$1" --out "$scratch/out" --config "$scratch/$1.json" "${confinement[@]}" \
    >"$scratch/log" 2>&1 || true
  cp "$scratch/out/results.json" "$scratch/$1.results" 2>/dev/null || true
  if [[ ! -e $scratch/out/results.json || $(field verdict "$scratch/$1.results") != correct ]]; then
    cat "$scratch/log" >&2
    exit 1
  fi
  for name in mark mark_uncertainty speed_up ladder_score disturbance; do
    field $name "$scratch/$1.results" || true
  done | xargs
}

for i in "${!engines[@]}"; do
  engine=${engines[i]}
  mkdir "$scratch/$engine"
  cp "${folders[i]}"/*.cl "$scratch/$engine"
  cp "${folders[i]}/engines.so" "$scratch/$engine/prebuilt"
  printf 'engines.so:\n\tcp prebuilt engines.so\n' >"$scratch/$engine/Makefile"
  cat >"$scratch/$engine.json" <<END
{"budget_seconds": $budget, "puzzles": {"${engine%.*}": {"engine": "$engine"}},
 "timing": {"patience_seconds": 2}, "limits": {"ladder_mib": 512, "reference_seconds": 0.2}}
END
  SECONDS=0
  for ((runs = 0; runs < 2 || SECONDS + SECONDS / runs <= seconds; ++runs)); do
    grade "$engine" >>"$scratch/$engine.marks"
  done
done

echo "The device is $(field device "$scratch/$engine.results"), the budget is $budget s, and the" \
  "sandbox is $([[ ${#confinement[@]} == 0 ]] && echo on || echo off)."
echo
echo '| Project | Marks | Spread | Largest ± shown | Times as fast as `.ref` | Runs found busy |'
echo '|---|---|--:|--:|---|--:|'
for engine in "${engines[@]}"; do
  awk -v engine="$engine" '
    NR == 1 || $1 < low { low = $1 }
    $1 > high { high = $1 }
    $2 > shown { shown = $2 }
    { marks = marks sep sprintf("%.1f", $1); speeds = speeds sep sprintf("%.4g", $3); sep = ", " }
    NF > 4 { ++busy }
    END { printf "| `%s` | %s | %.1f | %.1f | %s | %d |\n", engine, marks, high - low, shown, speeds, busy }
  ' "$scratch/$engine.marks"
done

echo
echo '| Project | Solves within 1.25 × `bench` + 1 ms | Shortest: charged, `bench` | Longest | All together | Score: `grade`, `bench` |'
echo '|---|--:|--:|--:|--:|--:|'
for i in "${!engines[@]}"; do
  engine=${engines[i]}
  bench=(puzzler bench "$engine" --plugin "${folders[i]}/engines.so" --verify engine --json --log-level 1)
  grep -oP '"times":\K\[\[.*?\]\]' "$scratch/$engine.results" | grep -oP '\d+,[\d.e-]+(?=\])' |
    tr , ' ' >"$scratch/charged"
  "${bench[@]}" --repeats 3 --sizes "$(cut -d ' ' -f 1 "$scratch/charged" | paste -sd ,)" |
    grep -oP '"solve_seconds": *\K[^,]*' >"$scratch/benched"
  score=$("${bench[@]}" --score --budget "$budget" --cap 20 | grep -oP '"score": *\K[^,]*')
  paste "$scratch/charged" "$scratch/benched" | awk -v engine="$engine" -v score="$score" \
    -v graded="$(field ladder_score "$scratch/$engine.results")" '
    { last = sprintf("%.3g ms, %.3g ms", 1e3 * $2, 1e3 * $3); charged += $2; benched += $3 }
    NR == 1 { first = last }
    $2 <= 1.25 * $3 + 1e-3 { ++within; next }
    { printf "%s at n = %d: %s\n", engine, $1, last > "/dev/stderr" }
    END {
      printf "| `%s` | %d of %d | %s | %s | %.2f× | %.1f, %.1f |\n", engine, within, NR, first, last,
        charged / benched, graded, score
    }'
done
