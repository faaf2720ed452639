#!/usr/bin/env bash
# describe.sh LIB DATA writes the pkg-config and CMake files under the folder LIB. DATA is the
# folder that holds puzzles/, relative to LIB's parent.
set -euo pipefail
here=$(dirname "$0")
version=$(sed -n 's/.* version = "\(.*\)";/\1/p' "$here/../include/puzzler/version.hpp")

mkdir -p "$1/pkgconfig" "$1/cmake/puzzler"
for file in pkgconfig/puzzler.pc cmake/puzzler/puzzler-config{,-version}.cmake; do
  sed "s|@VERSION@|$version|; s|@DATA@|$2|" "$here/${file##*/}.in" >"$1/$file"
done
