#!/usr/bin/env bash
# make.sh BUILT CLASS ROLE... writes a made-up submission for each role into the folder CLASS. To save
# time, each one's Makefile copies a program from BUILT; students.cpp and course.cpp list the roles.
set -euo pipefail
built=$1
class=$2
shift 2

for role; do
  folder=$class/$role
  mkdir -p "$folder"
  echo "$role" >"$folder/role"
  case $role in
    empty) ;;
    unbuildable) printf 'all:\n\t@echo "<script>alert(1)</script>"; cat absent.cpp\n' >"$folder/Makefile" ;;
    course-with-tbb-atomic)
      printf '#include <tbb/blocked_range.h>\ntbb::atomic<int> total;\n' >"$folder/main.cpp"
      printf 'all:\n\tg++ main.cpp -o bin/execute_puzzle\n' >"$folder/makefile"
      ;;
    course*)
      if [[ $role == course-on-platform-1 ]]; then
        printf 'cl_platform_id platforms[2];\nauto chosen = platforms[1];\n' >"$folder/main.cpp"
      fi
      cp "$built/course" "$folder/prebuilt"
      printf '#!/bin/sh\nprintf "Puzzles:\\nrandom_projection\\n"\n' >"$folder/list"
      printf 'all:\n\tinstall prebuilt bin/execute_puzzle\n\tinstall list bin/run_puzzle\n' >"$folder/makefile"
      ;;
    *)
      cp "$built/students.so" "$folder/prebuilt"
      cp "$(dirname "$0")/../../examples/simple.cl" "$folder"
      if [[ $role == hanging ]]; then
        sed -i 's/ulong total = 0;/&  while (n > 0) ++*(volatile global ulong*)totals;/' "$folder/simple.cl"
      elif [[ $role == straying ]]; then
        sed -i 's/keys\[k\]/keys[k + 1]/' "$folder/simple.cl"
      fi
      printf 'engines.so:\n\tcp prebuilt engines.so\n' >"$folder/Makefile"
      ;;
  esac
done
