#!/usr/bin/env bash
# Runs the benchmarks, which `make performance` builds, and puts their tables into
# docs/performance.md. A machine with a GPU fills the page's first half, and one without its second.
# Arguments name the parts to run instead.
set -euo pipefail
cd "$(dirname "$0")/.."
page=docs/performance.md

# Replaces what follows the page's line <!-- $1 -->, up to <!-- end -->, with $2.
put() {
  local rewritten
  rewritten=$(mark="<!-- $1 -->" text=$2 awk '
    $0 == "<!-- end -->" { skipping = 0 }
    !skipping { print }
    $0 == ENVIRON["mark"] { print ENVIRON["text"]; skipping = 1 }' "$page")
  printf '%s\n' "$rewritten" >"$page"
}

# The table of `puzzler bench`, and any lines on how many answers it checked.
bench() {
  echo '```text'
  bin/puzzler bench "$@" --seed 1 | awk 'NF == 0 { below = 1 } !below || / answers checked/'
  echo '```'
}

# The README's table: each whole process, beside the survey's warm solve of the same size.
summary() {
  printf '%s\n' '| Puzzle | n | Warm solve | Whole process |' '| --- | --: | --: | --: |'
  awk -F ' *[|] *' '
    /^<!--/ { table = $0; row = 0 }
    row++ < 3 { next }
    table == "<!-- survey 2 -->" { warm[$2, $3] = $7 }
    table == "<!-- processes 1 -->" {
      printf "| [%s](docs/puzzles/%s.md) | %s | %s | %s |\n", $2, $2, $3, warm[$2, $3], $6
    }' "$page"
}

# One row for each puzzle's first size, in seconds: .ref, .tbb, .opencl and the floor.
first_rows() {
  awk -F ' *[|] *' '
    function seconds(cell, words) {
      if (split(cell, words, " ") == 0) return "NaN"
      return words[1] * (words[2] == "s" ? 1 : words[2] == "ms" ? 1e-3 : 1e-6)
    }
    $0 == "<!-- survey 2 -->" { row = 1 }
    $0 == "<!-- end -->" { row = 0 }
    row && row++ > 3 && !seen[$2]++ {
      print "\"" $2 ", n = " $3 "\"", seconds($4), seconds($5), seconds($6), seconds($8)
    }' "$page"
}

plot() {
  gnuplot --default-settings - >docs/performance.svg <<END
set encoding utf8
set terminal svg size 860,480 dynamic noenhanced font 'sans-serif,13' background 'white'
set logscale x; set xrange [5e-6:30]; set yrange [] reverse; set offsets 0, 0, 0.7, 0.7
set xtics nomirror ('10 µs' 1e-5, '100 µs' 1e-4, '1 ms' 1e-3, '10 ms' 1e-2, '100 ms' 0.1, '1 s' 1, '10 s' 10)
set ytics scale 0; set border 1; set grid xtics ytics lt 1 lc rgb '#e4e4e4'
set key outside top center horizontal
\$times <<DATA
$(first_rows)
DATA
plot \$times using 5:0:ytic(1) pt 1 lw 2 lc rgb '#000000' title 'floor', \
  '' using 4:0 pt 7 ps 0.8 lc rgb '#0072b2' title '.opencl', \
  '' using 3:0 pt 9 ps 0.9 lc rgb '#d55e00' title '.tbb', \
  '' using 2:0 pt 4 ps 0.7 lc rgb '#777777' title '.ref'
END
}

# What `puzzler debug` adds to a launch. Each argument is "ITEMS TURNS".
layer_costs() {
  local platform job alone watched
  platform=$(bin/puzzler devices | awk -F: '/\[selected\]/ { print $1; exit }')
  printf '%s\n' '| Kernel | Items | Alone | Watched | Ratio |' '| --- | --: | --: | --: | --: |'
  for job; do
    alone=$(build/bench/launches "$platform" "${job% *}" "${job#* }")
    watched=$(bin/puzzler debug -- build/bench/launches "$platform" "${job% *}" "${job#* }")
    paste <(echo "$alone") <(echo "$watched") | awk -v items="${job% *}" \
      '{ printf "| %s | %s | %.1f ms | %.1f ms | %.2f× |\n", $1, items, 1e3 * $2, 1e3 * $4, $4 / $2 }'
  done
}

measure() {
  case $1 in
    survey) build/bench/survey/run ;;
    peers | cpu-peers) build/bench/peers/run ;;
    layer) layer_costs "1048576 200000" "268435456 600" ;;
    cpu-layer) layer_costs "16384 2000" "4194304 8" ;;
    direct) bench random_projection.direct --sizes 20000 --repeats 3 --verify engine ;;
    tuning)
      bin/puzzler tune heat_world.tiled --size 512 --plugin lib/examples/tiled/engines.so --budget 600 \
        --fresh --no-save --json | build/bench/tuning /dev/stdin
      ;;
    placement-on-two) PUZZLER_THREADS=2 build/bench/placement ;;
    marks | cpu-marks) bench/marks.sh | tail -n +3 ;;
    scores) bench --score decompose integral ising rank ;;
    *) "build/bench/${1#cpu-}" ;;
  esac
}

parts=("$@")
if ((${#parts[@]} == 0)); then
  parts=(cpu-speedups cpu-peers cpu-processes cpu-marks cpu-layer cpu-sanitizer)
  if bin/run_puzzle julia.opencl 10 0 --device gpu &>/dev/null; then
    parts=(survey plot processes readme peers direct mining placement placement-on-two unusual runtime layer advice sanitizer tuning marks scale scores)
  fi
fi

for part in "${parts[@]}"; do
  echo "== $part" >&2
  if [[ $part == plot ]]; then
    plot
    continue
  elif [[ $part == readme ]]; then
    tables=$(summary)
    page=README.md put summary "$tables"
    continue
  fi
  tables=$(measure "$part")
  for number in 1 2 3; do
    put "$part $number" "$(awk -v n="$number" 'BEGIN { RS = "" } NR == n' <<<"$tables")"
  done
done
