#!/usr/bin/env bash
# Lays the package out as a wheel does, in links, so that an edited module needs no build.
#
# Usage: link_package.sh FOLDER LIBRARY PROGRAM FILE_OR_FOLDER...
set -euo pipefail

folder=$1 library=$2 program=$3
shift 3

link() {
    ln --symbolic --relative --verbose "$@"
}

rm -rf "$folder"
mkdir -p "$folder/lib" "$folder/bin"
link "$library" "$folder/lib/liblanewise.so.0"
link "$program" "$folder/bin"
link "$@" "$folder"

# Dask finds the package by its entry points.
here=$(dirname "$0") site=$(dirname "$folder")
link --force "$here/_lanewise_dask.py" "$site"
mkdir -p "$site/lanewise.dist-info"
echo "Name: lanewise" >"$site/lanewise.dist-info/METADATA"
sed -nE '/^\[project\.entry-points/,/^$/ { s/project\.entry-points\.|"//g; p }' \
    "$here/../../pyproject.toml" >"$site/lanewise.dist-info/entry_points.txt"
