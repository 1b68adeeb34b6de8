#!/usr/bin/env bash
# Usage: copy_libraries.sh LIBRARY FOLDER
#
# Copies a shared library into FOLDER, with all that it needs but glibc. The copies find each other
# by names that no other library in a process has.
set -euo pipefail

library=$1 folder=$2
declare -A needed
while read -r name _ path _; do
    needed[$name]=$path
done < <(ldd "$library" | grep ' => /' | grep -vE '^\s*lib(c|m|dl|rt|pthread)\.so')

copy() {
    local name copied=$folder/lanewise_$1
    install -D -m 644 "$2" "$copied"
    patchelf --set-soname "lanewise_$1" "$copied"
    # shellcheck disable=SC2016
    patchelf --set-rpath '$ORIGIN' "$copied"
    for name in "${!needed[@]}"; do
        patchelf --replace-needed "$name" "lanewise_$name" "$copied"
    done
}

copy "$(patchelf --print-soname "$library")" "$library"
for name in "${!needed[@]}"; do
    copy "$name" "${needed[$name]}"
done
