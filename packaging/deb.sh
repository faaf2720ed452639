#!/usr/bin/env bash
# Packs a built puzzler as build/puzzler_VERSION_ARCHITECTURE.deb, for the release of Debian or
# Ubuntu that it was built on. `make deb` runs it.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
install_missing dpkg-dev
umask 022

rm -rf build/deb build/puzzler_*.deb
tree=build/deb/debian/puzzler
packaging/install.sh install "$tree/usr"
rm "$tree/usr/share/puzzler/manifest" # dpkg keeps its own.
mkdir "$tree/DEBIAN"
mv "$tree/usr/share/doc/puzzler/LICENSE" "$tree/usr/share/doc/puzzler/copyright"
ln -s copyright "$tree/usr/share/doc/puzzler/LICENSE"
gzip -9n "$tree"/usr/share/man/man1/*
mapfile -t binaries < <(find "$tree"/usr/{bin,lib} -type f -executable -printf '%p\n')
strip --strip-unneeded "${binaries[@]}"

# dpkg-shlibdeps expects to be in a source package.
printf 'Source: puzzler\n\nPackage: puzzler\nArchitecture: any\n' >build/deb/debian/control
libraries=$(cd build/deb && dpkg-shlibdeps -O --warnings=0 "${binaries[@]#build/deb/}" 2>shlibdeps.log) ||
  { cat build/deb/shlibdeps.log >&2 && exit 1; }

version=$(bin/puzzler --version)
cat >"$tree/DEBIAN/control" <<END
Package: puzzler
Version: ${version##* }
Architecture: $(dpkg --print-architecture)
Maintainer: The puzzler project
Section: devel
Priority: optional
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: ${libraries#shlibs:Depends=}, libclang-common-16-dev, g++ (>= 4:12), make, pkgconf | pkg-config, libfmt-dev, libtbb-dev, pocl-opencl-icd | opencl-icd
Recommends: clang, gnuplot-nox | gnuplot, oclgrind, bubblewrap, git, ocl-icd-opencl-dev
Suggests: bash-completion, cmake, libhwy-dev, slurm-client
Description: harness for parallel-programming coursework
 Solves puzzles with a CPU reference, a TBB engine or an OpenCL engine, checks
 the answers and times them. Students write engines against it, and
 instructors grade them.
END
dpkg-deb --root-owner-group --build "$tree" build
