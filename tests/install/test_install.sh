#!/usr/bin/env bash
# Installs under an awkward name and moves the install. Then programs in C and C++ must build with
# pkg-config, Meson and CMake, and both they and the CLI must run with no variable to show them the
# way.
#
# Usage: test_install.sh BUILD_FOLDER VERSION PREFIX BINDIR LIBDIR DATADIR
set -euo pipefail

build=$1 version=$2 prefix=$3 bindir=$4 libdir=$5 datadir=$6
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
quickstart=$root/docs/examples/quickstart.c

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

unset LD_LIBRARY_PATH LANEWISE_PLUGIN_PATH LANEWISE_BACKEND
export LANEWISE_CACHE_DIR="$scratch/cache ü 数" TMPDIR="$scratch"

# A file of four float32 elements, each given as its four bytes.
write_npy() {
    local header="{'descr': '<f4', 'fortran_order': False, 'shape': (4,), }"
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "$header"
    printf '%b' "$@"
}
zero='\x00\x00\x00\x00' half='\x00\x00\x00\x3f' one='\x00\x00\x80\x3f' two='\x00\x00\x00\x40'
five='\x00\x00\xa0\x40'
write_npy "$half" "$one" "$zero" "$two" >x.npy
write_npy "$zero" "$one" "$one" "$five" >expected.npy

assert_elements_are_expected() {
    cmp <(tail -c 16 "$1") <(tail -c 16 expected.npy)
}

assert_quickstart_runs() {
    rm -f y.npy
    "$1"
    assert_elements_are_expected y.npy
}

meson install -C "$build" --no-rebuild --quiet --destdir "$scratch/first ü"
moved="$scratch/moved ü"
mv "$scratch/first ü$prefix" "$moved"
export PKG_CONFIG_PATH="$moved/$libdir/pkgconfig"

# The Python package is for pip to install.
[[ -z $(find "$scratch" -name '*.py' ! -path '*/docs/examples/*' -o -name '*.abi3.so') ]]

# The manual is there, and its links reach the headers.
cmp "$moved/$datadir/doc/lanewise/docs/guide.md" "$root/docs/guide.md"
cmp "$moved/$datadir/doc/lanewise/docs/../include/lanewise/base.h" "$root/include/lanewise/base.h"

# pkg-config escapes with backslashes, byte by byte, and xargs undoes that.
pkg-config --cflags --libs lanewise |
    LC_ALL=C xargs cc -std=c11 -Wall -Werror "$quickstart" -o quickstart
assert_quickstart_runs ./quickstart

"$moved/$bindir/lanewise" eval 'cumsum(where(x * x > 0.25, x * x, 0))' x=x.npy -o z.npy
assert_elements_are_expected z.npy

# Meson cannot read such escapes of characters beyond ASCII.
mv "$moved" "moved again"
export PKG_CONFIG_PATH="$scratch/moved again/$libdir/pkgconfig"
cp -R "$root/tests/install/client" project
cp "$quickstart" "$root/docs/examples/running_energy.c" project

meson setup with-meson project
ninja -C with-meson
assert_quickstart_runs with-meson/quickstart
[[ $(env -i with-meson/client) == "$version $version 12" ]]

unset PKG_CONFIG_PATH
mv "moved again" "$moved"
export CMAKE_PREFIX_PATH=$moved

cmake -G Ninja -B with-cmake -S project
ninja -C with-cmake
[[ $(env -i with-cmake/client) == "$version $version 12" ]]
[[ ! -e $moved/$libdir/liblanewise-mpi.so || -x with-cmake/running_energy ]]

# Whether find_package succeeds with these arguments, in a project without a compiler.
finds() {
    rm -rf finding
    mkdir finding
    printf '%s\n' 'cmake_minimum_required(VERSION 3.19)' 'project(finding NONE)' \
        "find_package(lanewise $* REQUIRED PATHS \"$moved/$libdir/cmake\" NO_DEFAULT_PATH)" \
        >finding/CMakeLists.txt
    cmake -G Ninja -B finding/build -S finding >/dev/null 2>&1
}

for served in 0.1 "$version EXACT" "0.1...$version"; do
    finds "$served"
done
for refused in 99 "0.1 EXACT" "0.1...<$version" "COMPONENTS fortran"; do
    if finds "$refused"; then
        echo "find_package(lanewise $refused) succeeded" >&2
        exit 1
    fi
done
