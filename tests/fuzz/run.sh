#!/usr/bin/env bash
# Usage: run.sh FOLDER [SECONDS]
#
# Builds the fuzz targets in FOLDER with clang, ASan and UBSan, and runs each. Without SECONDS it
# makes a fixed number of runs from a fixed seed. With them, each target takes that long and adds
# to a corpus that stays in FOLDER. An input that fails is left in FOLDER/findings, and
# `FOLDER/tests/fuzz/fuzz_NAME FILE` runs it again.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(realpath -m "$1")
seconds=${2:-}
declare -A runs=([cache]=5000 [formula]=6000 [npy]=10000 [npz]=10000 [signature]=5000 [snippet]=5000)

# Optimising would take longer than the fixed runs do.
build_targets() {
    local targets=("${!runs[@]}")
    [[ -f $build/build.ninja ]] ||
        CC=clang meson setup "$build" "$here/../.." -Doptimization=0 -Ddebug=false \
            -Dtests=enabled -D{cuda,opencl,mpi,python}=disabled \
            -Db_sanitize=address,undefined -Db_lundef=false \
            -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all -gline-tables-only' \
            >/dev/null
    ninja -C "$build" "${targets[@]/#/tests/fuzz/fuzz_}"
}

# A list of seeds has one on each line, with printf's escapes.
write_seeds() {
    local line number=0
    mkdir -p "$2"
    while IFS= read -r line; do
        number=$((number + 1))
        printf '%b' "$line" >"$2/seed-$number"
    done <"$here/seeds/$1.txt"
}

run_target() {
    local corpus=$build/corpus/$1 log=$build/$1.log length=(-max_total_time="$seconds")
    if [[ -z $seconds ]]; then
        corpus=$build/fixed-corpus
        length=(-seed=1 -runs="${runs[$1]}" -reload=0)
        rm -rf "$corpus"
    fi
    write_seeds "$1" "$corpus"

    if ! "$build/tests/fuzz/fuzz_$1" "${length[@]}" -max_len=1024 -timeout=20 \
        -artifact_prefix="$build/findings/$1-" "$corpus" 2>"$log"; then
        grep -v '^#[0-9]' "$log" >&2
        return 1
    fi
    echo "$1: $(grep DONE "$log")"
}

build_targets
mkdir -p "$build/findings"
install -d -m 700 "$build/cache"
export LANEWISE_CACHE_DIR=$build/cache UBSAN_OPTIONS=print_stacktrace=1
export ASAN_OPTIONS=allocator_may_return_null=1

status=0
for name in "${!runs[@]}"; do
    run_target "$name" || status=1
done
exit $status
