#!/usr/bin/env bash
# Installs what is missing, builds, and passes its arguments to bin/run_puzzle.
set -euo pipefail
root=$(dirname "$0")/..
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"
install_missing "${build_packages[@]}"

[[ -x $root/bin/run_puzzle ]] || echo "Building puzzler; the first time takes a few minutes." >&2
make --silent --no-print-directory -C "$root" >&2
exec "$root/bin/run_puzzle" "$@"
