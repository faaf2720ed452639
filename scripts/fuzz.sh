#!/usr/bin/env bash
# fuzz.sh [SECONDS] installs what is missing, builds the fuzzers in tests/fuzz/, and runs each for that
# long: ten minutes by default. What they learn is kept in build/fuzz/, as is any input that fails.
# `build/fuzz/TARGET FILE` tries that input again. Further arguments go to make, as FUZZ_LEVEL=-O0.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-600}
if [[ ! $seconds =~ ^[1-9][0-9]{0,8}$ ]]; then
  echo "usage: scripts/fuzz.sh [SECONDS [MAKE_ARGUMENT...]], where SECONDS is a positive whole number" >&2
  exit 1
fi
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_missing "${build_packages[@]}" "${fuzz_packages[@]}"
make --silent build/fuzz/{files,settings} "${@:2}"

mkdir -p build/fuzz/corpus/{files,settings}
count=0
while read -r seed; do
  count=$((count + 1))
  printf %b "$seed" >"build/fuzz/corpus/settings/seed-$count"
done <tests/fuzz/settings.txt

# seed PARSER COMMAND... makes a seed of what the command prints.
seed() { { printf '%s ' "$1" && "${@:2}"; } >"build/fuzz/corpus/settings/seed-$1"; }
seed archive tar -b1 -c templates/gitignore
seed findings cat tests/stored/findings.json
seed record cat tests/stored/version_2/out/jobs/ada/speed.json
seed tuned cat tests/stored/puzzler-tuned.json

# fuzz TARGET [SEEDS]. An input must fit in a pipe.
fuzz() {
  "build/fuzz/$1" -max_total_time="$seconds" -max_len=8192 -len_control=0 -timeout=10 \
    -rss_limit_mb=2048 -malloc_limit_mb=128 -print_final_stats=1 \
    -artifact_prefix="build/fuzz/$1-" "build/fuzz/corpus/$1" "${@:2}"
}
fuzz files tests/known
fuzz settings
echo "fuzz: no findings"
