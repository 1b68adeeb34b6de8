#!/usr/bin/env bash
# A Meson project builds Lanewise as its subproject. Its program, when built alone, must bring the
# plugins along and find them.
#
# Usage: test_subproject.sh VERSION
set -euo pipefail

version=$1
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cp "$root/tests/install/client/"* "$root/docs/examples/quickstart.c" .
mkdir subprojects
ln -s "$root" subprojects/lanewise

meson setup build --force-fallback-for=lanewise -Ddebug=false -Doptimization=0 \
    -Dlanewise:{cuda,opencl,pocketfft,mpi}=disabled
ninja -C build client
[[ $(env -i build/client) == "$version $version 12" ]]

# Lanewise's own tests and examples are no part of that project.
[[ $(meson introspect build --tests) == '[]' && ! -e build/subprojects/lanewise/docs ]]
