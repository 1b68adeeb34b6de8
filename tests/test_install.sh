#!/usr/bin/env bash
# Installs under an awkward name and moves the install. Then the quickstart program must build with
# pkg-config, alone and from Meson and CMake, and both it and the CLI must run with no variable to
# show them the way.
#
# Usage: test_install.sh BUILD_FOLDER QUICKSTART_C PREFIX BINDIR LIBDIR
set -euo pipefail

build=$1 quickstart=$2 prefix=$3 bindir=$4 libdir=$5
project=$(realpath "$(dirname "${BASH_SOURCE[0]}")/install")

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
[[ -z $(find "$scratch" -name '*.py' -o -name '*.abi3.so') ]]

# pkg-config escapes with backslashes, byte by byte, and xargs undoes that.
pkg-config --cflags --libs lanewise |
    LC_ALL=C xargs cc -std=c11 -Wall -Werror "$quickstart" -o quickstart
assert_quickstart_runs ./quickstart

"$moved/$bindir/lanewise" eval 'cumsum(where(x * x > 0.25, x * x, 0))' x=x.npy -o z.npy
assert_elements_are_expected z.npy

# Meson cannot read such escapes of characters beyond ASCII.
mv "$moved" "moved again"
export PKG_CONFIG_PATH="$scratch/moved again/$libdir/pkgconfig"
cp -R "$project" project
cp "$quickstart" project

meson setup with-meson project
ninja -C with-meson
assert_quickstart_runs with-meson/quickstart

cmake -G Ninja -B with-cmake -S project
ninja -C with-cmake
assert_quickstart_runs with-cmake/quickstart
