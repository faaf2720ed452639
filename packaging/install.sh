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
completions=$root/share/bash-completion/completions
pages=$root/share/man/man1

# Also run before installing, so that nothing of an earlier release is left.
uninstall() {
  rm -rf "$root"/{include,lib,lib/cmake,share,share/doc}/puzzler
  rm -f "$root"/lib/{libpuzzler{,_puzzles,_engines}.so,pkgconfig/puzzler.pc} "$pages"/puzzler-*.1
  for program in "${programs[@]}"; do
    rm -f "$root/bin/$program" "$completions/$program" "$pages/$program.1"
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

install_all() {
  put "$root" "${programs[@]/#/bin/}" lib/libpuzzler*.so lib/puzzler/runner include/puzzler/*.hpp
  put "$root/share/puzzler" puzzles/*/{puzzle,reference}.hpp templates/* \
    examples/{,*/}*.{cpp,cl} examples/*/*.{hpp,txt}
  put "$root/share/doc/puzzler" README.md LICENSE docs/{,*/}*.md
  # The manual links to these.
  ln -s ../../puzzler/examples ../../../include "$root/share/doc/puzzler/"
  packaging/describe.sh "$root/lib" share/puzzler

  mkdir -p "$pages"
  for program in "${programs[@]}"; do
    install -D -m 644 packaging/completion.bash "$completions/$program"
    packaging/man.sh "bin/$program" >"$pages/$program.1"
  done
  for command in $(bin/puzzler --help | grep -oE '^  [a-z]+$'); do
    packaging/man.sh bin/puzzler "$command" >"$pages/puzzler-$command.1"
  done
}

uninstall
if [[ $1 == install ]]; then install_all; fi
