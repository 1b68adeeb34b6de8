# shellcheck shell=bash
# Runs the tests, as they are or counting the lines that they reach.

test_packages=(ocl-icd-libopencl1 pocl-opencl-icd oclgrind libclblast1 libopenblas0-pthread luajit
    cmake git openmpi-bin g++ clang)
test_packages+=(libpocketfft-dev libvkfft-dev)
least_coverage=90

# The arguments are for `meson test`, which first builds what the chosen tests need. Each run
# compiles its own kernels. PoCL's cache stays, and makes later runs quicker.
run_tests() {
    local log=$build/meson-logs/testlog.json status=0
    rm -rf "$build/tests/kernel-cache" "$log"

    meson test -C "$build" "$@" || status=$?
    [[ -f $log ]] && "$root/tests/support/summarize.py" "$log" && return $status
}

command_test() {
    build_with_tests "${test_packages[@]}"
    if has_python_package; then
        enter_venv
        pip install --quiet "$pytest" "${python_references[@]}"
    fi

    (($# > 0)) || set -- --no-suite long
    run_tests --no-rebuild "$@"
}

# Moves on to a folder of its own, for the C library and its tests built with these Meson options.
enter_instrumented_build() {
    build=$build/$1
    need "${build_packages[@]}" libcmocka-dev libmpfr-dev "${test_packages[@]}"
    configure -Dtests=enabled -Dpython=disabled -Dmpi=disabled -Doptimization=0 "${@:2}" >/dev/null
}

command_coverage() {
    enter_instrumented_build coverage -Ddebug=false -Db_coverage=true \
        -Dc_args=-fprofile-update=atomic
    ninja -C "$build"
    find "$build" -name '*.gcda' -delete

    # The kernels' own lines are not counted, so they may as well compile quickly.
    (($# > 0)) || set -- --suite plain --suite host --suite host-tiny-compiled --suite oclgrind
    LANEWISE_CFLAGS=-O1 run_tests --no-rebuild "$@"
    "$root/tests/support/summarize_coverage.py" "$build" $least_coverage core kernels array
}
