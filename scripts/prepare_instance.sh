#!/usr/bin/env bash
# Prepares a fresh Ubuntu or Debian GPU instance for grading. Run it as root from a checkout; or give
# it to the instance as cloud-init user data, with this line filled in:
source=${PUZZLER_SOURCE:-} # A git URL of puzzler, or the URL or path of a package from `make deb`.
#
# It may be run again, and must be after a reboot that it asks for. It ends with `puzzler doctor`.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive HOME=${HOME:-/root}

stop() {
  echo "prepare_instance: $*" >&2
  exit 1
}

# A new instance may still be running its own updates.
apt_install() { apt-get -o DPkg::Lock::Timeout=900 install -y -qq --no-install-recommends "$@"; }

# That time-out does not cover the lock on apt's lists.
apt_update() {
  local limit=$((SECONDS + 900)) said
  until said=$(LC_ALL=C apt-get update -qq 2>&1); do
    [[ $said == *'Could not get lock'* && $SECONDS -lt $limit ]] || stop "apt-get update failed: $said"
    echo "prepare_instance: waiting for another program to finish with apt's lists" >&2
    sleep 2
  done
  [[ -z $said ]] || echo "$said" >&2
}

has_nvidia_gpu() { grep -qsx 0x10de /sys/bus/pci/devices/*/vendor; }
has_nvidia_library() { [[ $(ldconfig -p) == *libnvidia-opencl.so.1* ]]; }

build_from() {
  # shellcheck source=scripts/packages.sh
  source "$1/scripts/packages.sh"
  apt_install "${build_packages[@]}"
  make --silent -C "$1" deb
  apt_install --reinstall "$1"/build/puzzler_*.deb
}

(($(id -u) == 0)) || stop "run this as root"
checkout=$(realpath "$(dirname "$0")/..")
[[ -n $source || -f $checkout/packaging/deb.sh ]] ||
  stop "set source, at the top of this script, to a git URL of puzzler or to its .deb"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

apt_update
# The last three are for course-style submissions, which use OpenCL and TBB directly.
apt_install bubblewrap ca-certificates curl git gnuplot-nox pocl-opencl-icd \
  libtbb-dev ocl-icd-opencl-dev opencl-clhpp-headers

case $source in
  '') build_from "$checkout" ;;
  *://*.deb)
    curl -fsSL -o "$scratch/puzzler.deb" "$source"
    apt_install "$scratch/puzzler.deb"
    ;;
  *.deb) apt_install "$(realpath "$source")" ;;
  *)
    git clone --quiet --depth=1 -- "$source" "$scratch/puzzler"
    build_from "$scratch/puzzler"
    ;;
esac

if has_nvidia_gpu && ! has_nvidia_library; then
  apt_install ubuntu-drivers-common || stop "install NVIDIA's driver, and run this again"
  ubuntu-drivers install --gpgpu
  modprobe nvidia || stop "NVIDIA's driver is installed; reboot, and run this again"
fi
# Many GPU images have the library, but not the file that tells OpenCL about it.
if has_nvidia_library && ! grep -qs nvidia /etc/OpenCL/vendors/*.icd; then
  mkdir -p /etc/OpenCL/vendors
  echo libnvidia-opencl.so.1 >/etc/OpenCL/vendors/nvidia.icd
fi

puzzler doctor
