#!/usr/bin/env bash
# Builds the plugins of this folder as their makers would: outside the tree, against an install.
#
# Usage: test_plugins.sh BUILD_FOLDER PREFIX BINDIR LIBDIR INCLUDEDIR
set -euo pipefail

build=$1 prefix=$2 bindir=$3 libdir=$4 includedir=$5

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$(dirname "$0")"/*.c "$scratch"
cd "$scratch"

unset LD_LIBRARY_PATH LANEWISE_PLUGIN_PATH LANEWISE_BACKEND
export LANEWISE_CACHE_DIR=

meson install -C "$build" --no-rebuild --quiet --destdir "$scratch/install"
installed=$scratch/install$prefix
PATH=$installed/$bindir:$PATH

# A plugin sees driver.h and what that includes, and may leave no symbol for the library to supply.
mkdir -p plugins headers/lanewise
cp "$installed/$includedir"/lanewise/{driver,base,dtype}.h headers/lanewise
compile() {
    cc -std=c11 -O2 -D_GNU_SOURCE -Wall -Wextra -Werror -pthread -fPIC -I headers "$@"
}
build_plugin() {
    compile -shared -Wl,-z,defs -o "plugins/lanewise-$1.so" "${@:2}" -ldl
}

# Usage: expect STATUS PATTERN COMMAND...
expect() {
    local status=0
    "${@:3}" >output 2>&1 || status=$?
    if [[ $status == "$1" ]] && grep -qE -- "$2" output; then return; fi

    echo "expected the status $1 and /$2/ from ${*:3}, and saw $status and:"
    cat output
    exit 1
}

on() {
    LANEWISE_PLUGIN_PATH=$scratch/plugins LANEWISE_BACKEND=$1 lanewise "${@:2}"
}

the_frozen_plugin_conforms() {
    expect 0 '^17 ok, 0 failed, 12 skipped$' on tiny check
}

the_frozen_plugin_runs_arrays_when_registered_from_memory() {
    compile -I "$installed/$includedir" registered.c tiny.c -o registered -ldl \
        -L "$installed/$libdir" -Wl,-rpath,"$installed/$libdir" -llanewise
    expect 0 '^tiny:0 20$' ./registered
}

check_finds_planted_faults() {
    FAULT=short-fill expect 1 '^fills +FAILED: expected 0xf1 and saw .* byte 277' on faulty check
    FAULT=lost-offset expect 1 '^copies +FAILED: expected' on faulty check
    FAULT=milliseconds expect 1 '^event times +FAILED: expected' on faulty check
    FAULT=no-log expect 1 '^compile errors +FAILED: expected the place' on faulty check
    FAULT=rough-math expect 1 '^exact float64 +FAILED: expected .* sqrt' on faulty check
}

# The status 0 says that tiny has been opened.
unusable_plugins_give_their_reason_while_others_work() {
    FAULT=old expect 0 'faulty +missing: .* too old: it has ABI 0' on tiny devices
    FAULT=new expect 0 'faulty +missing: .* too new: it has ABI 2' on tiny devices
    FAULT=no-launch expect 0 'faulty +missing: .* lacks the slot launch' on tiny devices

    compile -shared tiny.o -o libvendor.so -ldl
    build_plugin needy faulty.c -L . -lvendor
    rm libvendor.so
    expect 0 'needy +missing: .*libvendor\.so' on tiny devices
    expect 1 '"needy" is unusable: .*libvendor\.so.*Usable: .*tiny:0' on needy check
}

build_plugin tiny tiny.c first_abi.c
compile -Dlw_plugin_init=tiny_init -c tiny.c
build_plugin faulty faulty.c tiny.o

the_frozen_plugin_conforms
the_frozen_plugin_runs_arrays_when_registered_from_memory
check_finds_planted_faults
unusable_plugins_give_their_reason_while_others_work
