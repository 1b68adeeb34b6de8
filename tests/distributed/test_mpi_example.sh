#!/usr/bin/env bash
# The manual's example, built against an install as the manual says, on three ranks.
#
# Usage: test_mpi_example.sh BUILD_FOLDER EXAMPLE_C PREFIX BINDIR LIBDIR
set -euo pipefail

build=$1 example=$2 prefix=$3 bindir=$4 libdir=$5
on_ranks=$(dirname "$(realpath "$0")")/on-ranks

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

meson install -C "$build" --no-rebuild --quiet --destdir "$scratch"
read -ra flags < <(PKG_CONFIG_PATH=$scratch$prefix/$libdir/pkgconfig pkg-config --cflags --libs lanewise-mpi)
mpicc -std=c11 -Wall -Werror "$example" "${flags[@]}" -o running_energy

export LANEWISE_BACKEND=host
lanewise=$scratch$prefix/$bindir/lanewise
"$lanewise" eval 'arange(100000) * 7919 % 10007 - 5000' -o x.npy
"$lanewise" eval 'cumsum(x * x)' x=x.npy -o expected.npy

"$on_ranks" 3 ./running_energy x.npy y.npy
cmp y.npy expected.npy
