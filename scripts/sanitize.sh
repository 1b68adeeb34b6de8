# shellcheck shell=bash
# Runs tests under the sanitizers, which watch the library, the plugins and the host's generated
# kernels. Any report, of a leak too, ends its program with a failure.

# A bare `./dev sanitize` runs these programs alone.
common_programs=(error dtype device history pool module module_cache buffer native concurrency host
    table raw barriers arguments assign foreign indexing faults sort interrupt stand_in tiers)
thread_programs=("${common_programs[@]}" lengths threads_under_load relayed_scans nest_places)
address_programs=("${common_programs[@]}" text options settings plugin selection signals disk_cache
    cache_files span_tree launch process surroundings fork_and_exit box mapping checks
    npy_load npy_save type_rules random_checks routine_checks indexing_checks sort_checks
    sets_checks product_checks product_bounds formula native_programs snippet shapes view limits
    dlpack lifetime apply npz records given_handles relayed_scans nest_maps nest_places fft
    fft_by_maps cpp)

# Those mostly run in the interpreter. These run again with every kernel compiled, which is slow.
compiled_thread_programs=(lengths nest_places)
compiled_address_programs=(shapes indexing assign nest_maps streamed_stores)

# The other two backends' own code: on PoCL, and on the mock CUDA driver.
backend_programs=(table opencl cuda cuda_memory cublas cusolver cufft box mapping native concurrency)

# What `all` leaves out. The first is too slow for unoptimised kernels; the others load the library
# into programs that have no sanitizer.
unfit_programs=(huge install plugins balance pages)

# Arguments: the folder, and the sanitizers. Meson does not know the one for casts.
enter_sanitizer_build() {
    local flags="-g1 -fno-sanitize-recover=all"
    [[ $2 != *undefined* ]] || flags+=" -fsanitize=float-cast-overflow"
    enter_instrumented_build "$1" -Ddebug=false -Db_sanitize="$2" -Dc_args="$flags"

    export LANEWISE_CFLAGS="-O0 -fsanitize=$2 $flags" LANEWISE_CAPABILITIES=exact_blocks=1
    export LANEWISE_TEST_OPERATIONS=${LANEWISE_TEST_OPERATIONS:-20000}

    # Tests ask for more memory than there is. With handle_segv=2, cmocka cannot catch a crash.
    local common=halt_on_error=1:allocator_may_return_null=1:handle_segv=2

    # They guess the size of a plugin's thread-local data, wrongly where it starts a page.
    common+=:intercept_tls_get_addr=0
    export ASAN_OPTIONS=$common:detect_leaks=1:detect_stack_use_after_return=1
    export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1 TSAN_OPTIONS=$common
    export LSAN_OPTIONS="suppressions='$root/tests/support/leaks.txt':print_suppressions=0"
}

programs_that_fit() {
    meson test -C "$build" --no-rebuild --list --suite plain --suite host | sed 's/.* test_//' |
        grep -vxF "${unfit_programs[@]/#/-e}"
}

run_on_host() {
    local programs=("$@")
    if [[ $* == all ]]; then mapfile -t programs < <(programs_that_fit); fi
    run_tests --suite plain --suite host "${programs[@]/#/test_}"
}

sanitize_address() (
    enter_sanitizer_build address address,undefined
    run_on_host "${@:-${address_programs[@]}}"
    if [[ ${1:-all} == all ]]; then
        run_tests --suite pocl --suite nvrtc "${backend_programs[@]/#/test_}"
        run_tests --suite host-compiled "${compiled_address_programs[@]/#/test_}"
    fi
)

sanitize_thread() (
    enter_sanitizer_build thread thread

    # With tiny tiles even a small array takes many groups, which the threads share out.
    export LANEWISE_THREADS=4 LANEWISE_CPU_TUNING=segment=64,chunk_segments=4,group_work=256
    export LANEWISE_SORT_TUNING=keys=64,pair_keys=64,row_keys=64
    run_on_host "${@:-${thread_programs[@]}}"
    if [[ ${1:-all} == all ]]; then
        run_tests --suite host-compiled "${compiled_thread_programs[@]/#/test_}"
    fi
)

command_sanitize() {
    local kinds=(address thread) kind
    (($# == 0)) || kinds=("$1")
    for kind in "${kinds[@]}"; do
        [[ $kind =~ ^(address|thread)$ ]] || fail "the sanitizers are address and thread, not $kind"
        "sanitize_$kind" "${@:2}"
    done
}

command_fuzz() {
    need "${build_packages[@]}" libcmocka-dev libmpfr-dev clang libclang-rt-dev
    "$root/tests/fuzz/run.sh" "$build/fuzz" "$@"
}
