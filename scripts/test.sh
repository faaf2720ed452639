#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to make: SANITIZE=1, WERROR=1.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_missing "${build_packages[@]}" "${test_packages[@]}"

echo "Building puzzler and its tests; the first time takes a few minutes." >&2
make --silent test "$@"
