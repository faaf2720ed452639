#!/usr/bin/env bash
# fuzz.sh [SECONDS] installs what is missing, builds the fuzzers in tests/fuzz/, and runs each for that
# long: ten minutes by default. What they learn is kept in build/fuzz/, as is any input that fails.
# `build/fuzz/TARGET FILE` tries that input again.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-600}
if (($# > 1)) || [[ ! $seconds =~ ^[1-9][0-9]{0,8}$ ]]; then
  echo "usage: scripts/fuzz.sh [SECONDS], a positive whole number" >&2
  exit 1
fi
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_missing "${build_packages[@]}" "${fuzz_packages[@]}"
make --silent build/fuzz/{files,settings}

mkdir -p build/fuzz/corpus/{files,settings}
count=0
while read -r seed; do
  count=$((count + 1))
  printf %b "$seed" >"build/fuzz/corpus/settings/seed-$count"
done <tests/fuzz/settings.txt
{ printf 'archive ' && tar -b1 -c templates/gitignore; } >build/fuzz/corpus/settings/seed-archive

# fuzz TARGET [SEEDS]. An input must fit in a pipe.
fuzz() {
  "build/fuzz/$1" -max_total_time="$seconds" -max_len=8192 -len_control=0 -timeout=10 \
    -rss_limit_mb=2048 -malloc_limit_mb=128 -print_final_stats=1 \
    -artifact_prefix="build/fuzz/$1-" "build/fuzz/corpus/$1" "${@:2}"
}
fuzz files tests/known
fuzz settings
echo "fuzz: no findings"
