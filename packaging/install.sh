#!/usr/bin/env bash
# install.sh install|uninstall ROOT puts a built puzzler under the folder ROOT, or takes it away.
# `make install` and `make uninstall` run it.
set -euo pipefail
root=$(realpath --canonicalize-missing -- "$2")
cd "$(dirname "$0")/.."
umask 022
shopt -s nullglob
if [[ $root == "$(pwd -P)" ]]; then
  echo "PREFIX is the checkout itself; choose another folder." >&2
  exit 1
fi

programs=(puzzler run_puzzle create_puzzle_input execute_puzzle compare_puzzle_output)
manifest=share/puzzler/manifest

# Removes only what the manifest lists. It runs before installing too, to clear an earlier release.
uninstall() {
  [[ -f $root/$manifest ]] || return 0
  local file files
  mapfile -t files <"$root/$manifest"
  for file in "${files[@]}"; do rm -f "$root/$file"; done
  for file in {include,lib,lib/cmake,share,share/doc}/puzzler; do
    if [[ -d $root/$file ]]; then find "$root/$file" -type d -empty -delete; fi
  done
}

# put FOLDER FILE... copies files to the same paths under FOLDER.
put() {
  local folder=$1 file mode
  shift
  for file; do
    [[ -x $file ]] && mode=755 || mode=644
    install -D -m "$mode" "$file" "$folder/$file"
  done
}

# stage FOLDER lays the whole installation out there.
stage() {
  local completions=$1/share/bash-completion/completions pages=$1/share/man/man1
  put "$1" "${programs[@]/#/bin/}" lib/libpuzzler*.so lib/puzzler/{runner,instrument} include/puzzler/*.hpp
  (cd lib && put "$1/lib/puzzler" examples/{,*/}*.{so,cl,hpp} examples/slow/slow)
  put "$1/share/puzzler" puzzles/*/{puzzle,reference}.hpp templates/{Makefile,gitignore,*.*,pages/*} \
    examples/{,*/}*.{cpp,cl} examples/*/*.c examples/*/*.{hpp,txt}
  put "$1/share/doc/puzzler" README.md LICENSE docs/{,*/}*.{md,svg,png}
  # The manual links to these.
  ln -s ../../puzzler/examples ../../../include "$1/share/doc/puzzler/"
  packaging/describe.sh "$1/lib" share/puzzler

  mkdir -p "$pages"
  for program in "${programs[@]}"; do
    install -D -m 644 packaging/completion.bash "$completions/$program"
    packaging/man.sh "bin/$program" >"$pages/$program.1"
  done
  for command in $(bin/puzzler --help | grep -oE '^  [a-z]+$'); do
    packaging/man.sh bin/puzzler "$command" >"$pages/puzzler-$command.1"
  done
  touch "$1/$manifest"
  find "$1" ! -type d -printf '%P\n' >"$1/$manifest"
}

uninstall
if [[ $1 == install ]]; then
  staged=$(mktemp -d)
  trap 'rm -rf "$staged"' EXIT
  stage "$staged"
  mkdir -p "$root"
  cp -RP --remove-destination "$staged"/* "$root"
fi
