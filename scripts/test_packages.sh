#!/usr/bin/env bash
# Builds a git clone of the working tree, installs it and packages it. Then it removes the clone, and
# uses each result as a student would, tutorial included. Arguments go to make.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_missing "${build_packages[@]}" "${grading_packages[@]}" cmake dpkg-dev man-db

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
clone="$scratch/a clône"
installed="$scratch/stage/my préfix"
origin=(git --git-dir="$scratch/origin" --work-tree=. -c user.name=test -c user.email=test@localhost)
git init --quiet --bare "$scratch/origin"
"${origin[@]}" add --all
"${origin[@]}" commit --quiet --no-gpg-sign --message "The working tree"
git clone --quiet "file://$scratch/origin" "$clone"
# The clone is spared compiling, but a source or header that it lacks still stops its build.
make --silent examples "$@"
find "$clone" -exec touch --no-dereference --date=2000-01-01 {} +
find build -regextype egrep -regex 'build/(quick/src|src|puzzles|examples)/.*\.[od]|build/(quick/)?[^/]*(flags|\.o)' \
  -exec cp --parents --preserve=timestamps --target-directory "$clone" {} +
make --silent -C "$clone" install deb DESTDIR="$scratch/stage" PREFIX="/my préfix" "$@"
cp -a "$scratch/stage" "$scratch/spare"
touch "$scratch/spare/my préfix/lib/puzzler/not ours"
make --silent -C "$clone" uninstall DESTDIR="$scratch/spare" PREFIX="/my préfix"
mv "$clone"/build/puzzler_*.deb "$scratch/puzzler.deb"
rm -rf "$clone"
follow_tutorial=$PWD/scripts/follow_tutorial.sh
cd "$scratch"

# expect PATTERN COMMAND... fails unless the command succeeds and prints a match.
expect() {
  local output
  output=$("${@:2}")
  grep -qE -e "$1" <<<"$output" || { echo "no '$1' from ${*:2}: $output" >&2 && exit 1; }
}

expect '^not ours,$' find spare ! -type d -printf '%f,'
expect '^Inst puzzler ' apt-get install --simulate --reinstall ./puzzler.deb
expect 'libtbb12.*ocl-icd-libopencl1.*libtbb-dev' dpkg-deb --field puzzler.deb Depends
dpkg-deb --extract puzzler.deb unpacked

# shellcheck disable=SC2016
for prefix in "$installed" "$scratch/unpacked/usr"; do
  for engine in random_projection{,.opencl}; do
    expect 'verdict +correct' "$prefix/bin/run_puzzle" "$engine" 200 1
  done
  cc -g "$prefix/share/puzzler/examples/plain/table.c" -o table -lOpenCL
  expect 'table.c:[0-9]+: transfer' sh -c '! "$0" debug -- ./table 500 2>&1' "$prefix/bin/puzzler"
  expect 'checked, no findings$' sh -c '"$0" debug --sanitize -- ./table 200 2>&1' "$prefix/bin/puzzler"
  expect 'faulty.cl:[0-9]+: race' sh -c '! "$0" random_projection.race 99 --sanitize --plugin "$1" 2>&1' \
    "$prefix/bin/run_puzzle" "$prefix/lib/puzzler/examples/mistakes/engines.so"
  expect 'Draw time against size' man --manpath "$prefix/share/man" puzzler-bench
done

PATH=$installed/bin:$PATH
cp -r "$installed/share/puzzler/examples/collatz" collatz
cmake --log-level=WARNING -S collatz -B collatz/build -DCMAKE_PREFIX_PATH="$installed" >/dev/null
cmake --build collatz/build >/dev/null
puzzler new collatz "my engïne" --plugin collatz/collatz.so >/dev/null
make --silent -C "my engïne"
expect 'verdict +correct' run_puzzle collatz.mine 1000 1 --plugin collatz/collatz.so \
  --plugin "my engïne/engines.so"
"$follow_tutorial" "$installed/share/doc/puzzler/docs/tutorial.md"
echo "packages: all work with the clone gone"
