#!/usr/bin/env bash
# Takes one barrier, bounds test or atomic at a time out of correct kernels, and counts what each
# tool finds. It needs bin/puzzler and build/tests/programs/launch.
#
#   bench/mutation/run.sh [FOLDER [KERNEL...]]
#
# FOLDER keeps the mutants and the logs. TOOLS chooses from "plain sanitize oclgrind", and JOBS is the
# number of kernels to try at once. A GPU is used if there is one, unless TEST_ON_CPU is set.
set -euo pipefail
die() { echo "$*" >&2 && exit 1; }
row() { printf '| %s ' "$@" && echo '|'; }

root=$(cd "$(dirname "$0")/../.." && pwd)
puzzler=$root/bin/puzzler launch=$root/build/tests/programs/launch
sources=("$root"/bench/mutation/{arrays,grids}.cl)
sorts=(barrier GUARD atomic)
declare -A titles=([plain]="A plain run" [sanitize]="\`--sanitize\`" [oclgrind]=Oclgrind
  [barrier]="A barrier" [GUARD]="A bounds test" [atomic]="An atomic" [all]=All)
read -ra tools <<<"${TOOLS:-plain sanitize oclgrind}"
for tool in "${tools[@]}"; do
  [[ $tool =~ ^(plain|sanitize|oclgrind)$ ]] || die "there is no tool '$tool'"
done
[[ -x $puzzler && -x $launch ]] || die "$puzzler or $launch is missing; run 'make tests'"
mkdir -p "${1:-$root/build/mutants}"
cd "${1:-$root/build/mutants}"

# Writes KERNEL.cl, which has the kernel and then its mutants, with names like KERNEL__barrier_2.
mutate() {
  local text sort count i
  text=$(awk -v name="$1" '$2 == "run" || FNR == 1 { wanted = $3 == name } wanted' "${sources[@]}")
  [[ -n $text ]] || die "there is no kernel '$1'"
  cat "$root/bench/mutation/common.cl" - <<<"$text" >"$1.cl"
  for sort in "${sorts[@]}"; do
    count=$(grep -oE "\b${sort}[a-z_]*\(" <<<"$text" | wc -l || true)
    for ((i = 1; i <= count; ++i)); do
      sed -zE "s/\b${sort}[a-z_]*\(/without_&/$i; s/(run|void) $1/&__${sort}_$i/g" <<<"$text" >>"$1.cl"
    done
  done
}

variants_of() { awk '$2 == "run" { print $3 }' "$1.cl"; }

# Each of these writes what the tool found in each variant, or nothing, to VARIANT.TOOL.
try_plain() {
  local variant output
  for variant in $(variants_of "$1"); do
    if ! output=$("$launch" "$1.cl" -w "$variant" 2>"$variant.plain.log"); then
      echo crash
    elif [[ ${output#* } != "$(cut -d' ' -f2 "$1.expected")" ]]; then
      echo "wrong answer"
    fi >"$variant.plain"
  done
}

# One run has all the variants, since a sanitized fault harms nothing.
try_sanitize() {
  local variant
  "$puzzler" debug --sanitize --timeout 600 --report "$1.json" -- "$launch" "$1.cl" -w \
    >"$1.sanitize.out" 2>"$1.sanitize.log" || true
  if [[ $(cut -d' ' -f1 "$1.sanitize.out") != "$(variants_of "$1")" ]] ||
    ! grep -qFxf "$1.expected" "$1.sanitize.out" || grep -q 'not checked' "$1.sanitize.log"; then
    die "--sanitize changed an answer, or did not check everything: see $PWD/$1.sanitize.log"
  fi
  for variant in $(variants_of "$1"); do
    awk -F'"' -v name="$variant" '$2 == "kind" { kind = $4 } $2 == "kernel" && $4 == name { print kind }' \
      "$1.json" | sort -u | paste -sd+ >"$variant.sanitize"
  done
}

try_oclgrind() {
  local variant log
  for variant in $(variants_of "$1"); do
    log=$variant.oclgrind.log
    # It gives up on an instruction that its optimiser makes.
    oclgrind --data-races --uninitialized --build-options -cl-opt-disable --log "$log" \
      "$launch" "$1.cl" -w "$variant" >/dev/null || echo "Oclgrind crashed on $variant" >&2
    if grep -q FATAL "$log"; then die "Oclgrind gave up: see $PWD/$log"; fi
    if grep -qE '^Invalid|^Index|data race|ninitialized |divergence' "$log"; then echo found; fi \
      >"$variant.oclgrind"
  done
}

# A tool's count means nothing unless it passes the correct kernel.
try() {
  local tool
  mutate "$1"
  "$launch" "$1.cl" -w "$1" >"$1.expected"
  for tool in "${tools[@]}"; do
    "try_$tool" "$1"
    [[ -z $(<"$1.$tool") ]] || die "$tool does not pass the correct kernel $1: see $PWD"
  done
}

kernels=("${@:2}")
if ((${#kernels[@]} == 0)); then mapfile -t kernels < <(awk '$2 == "run" { print $3 }' "${sources[@]}"); fi
children=()
for kernel in "${kernels[@]}"; do
  while (($(jobs -rp | wc -l) >= ${JOBS:-$(nproc)})); do sleep 0.05; done
  try "$kernel" &
  children+=($!)
done
failed=0
for child in "${children[@]}"; do wait "$child" || failed=1; done
((failed == 0))

declare -A counts
count() { for key in "$@"; do counts[$key]=$((${counts[$key]:-0} + 1)); done; }
escapes=()
for mutant in $(for kernel in "${kernels[@]}"; do variants_of "$kernel"; done | grep __); do
  sort=${mutant#*__} && sort=${sort%_*}
  cells=("\`$mutant\`") escaped=0
  count "$sort" all
  for tool in "${tools[@]}"; do
    verdict=$(<"$mutant.$tool")
    cells+=("${verdict:-nothing}")
    if [[ -n $verdict ]]; then count {"$sort",all}."$tool"; elif [[ $tool != plain ]]; then escaped=1; fi
  done
  if ((escaped)); then escapes+=("$(row "${cells[@]}")"); fi
done

heads=()
for tool in "${tools[@]}"; do heads+=("${titles[$tool]}"); done
printf '%s correct kernels, which every tool passed.\n\n' "${#kernels[@]}"
row Removed Mutants "${heads[@]}"
row --- --: "${tools[@]/*/--:}"
for sort in "${sorts[@]}" all; do
  cells=("${titles[$sort]}" "${counts[$sort]:-0}")
  for tool in "${tools[@]}"; do cells+=("${counts[$sort.$tool]:-0}"); done
  row "${cells[@]}"
done
echo
row "Missed by a checker" "${heads[@]}"
row --- "${tools[@]/*/---}"
printf '%s\n' "${escapes[@]}"
