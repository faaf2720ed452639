# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that puzzler needs, for the other scripts to source.

build_packages=(clang g++ make libclang-16-dev libclang-cpp16-dev llvm-16-dev
  libarchive-dev libcli11-dev libcsv-dev libdw-dev libfmt-dev libhwy-dev libkainjow-mustache-dev
  libpng-dev libseccomp-dev libsodium-dev libtbb-dev libxxhash-dev nlohmann-json3-dev
  ocl-icd-opencl-dev pkgconf pocl-opencl-icd)
grading_packages=(bubblewrap git gnuplot-nox)
test_packages=("${grading_packages[@]}" clblast-tests clinfo gdb iproute2 libgmock-dev libgtest-dev librapidcheck-dev munge
  oclgrind python3-pyopencl slurm-wlm)
peer_packages=(libedlib-dev libflint-dev libopencv-imgproc-dev libwfa2-dev)
lint_packages=(clang-format clang-tidy shellcheck)
fuzz_packages=(clang libclang-rt-dev llvm)

# Installs those of the named packages that are absent. Prints only to standard error.
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so these packages' equivalents are assumed: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing missing packages: ${missing[*]}" >&2
  if (($(id -u) != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
