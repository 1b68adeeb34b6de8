// lanewise check: the conformance suite for backends.
#include "tools/check/check.h"

#include <stdio.h>
#include <stdlib.h>

// Later checks rely on what earlier ones cover, so the first failure is the one to look at.
static const struct {
    const char *name;
    check_function *run;
} checks[] = {
    {"writes and reads", check_transfers},
    {"copies", check_copies},
    {"fills", check_fills},
    {"boxes", check_boxes},
    {"pinned memory", check_pinned_memory},
    {"shared memory", check_shared_memory},
    {"wrapped host memory", check_wrapped_memory},
    {"out of memory", check_out_of_memory},
    {"order of streams", check_stream_order},
    {"event times", check_event_times},
    {"event queries", check_event_queries},
    {"map", check_map},
    {"reduce", check_reduce},
    {"scan", check_scan},
    {"exact float32", check_exact_float32},
    {"exact float64", check_exact_float64},
    {"compile errors", check_compile_errors},
    {"threads", check_threads},
    {"arguments and structs", check_arguments},
    {"ids in three dimensions", check_ids},
    {"local memory, barriers", check_barriers},
    {"32-bit atomics", check_atomics32},
    {"64-bit atomics", check_atomics64},
    {"constant memory", check_constants},
    {"native context", check_native_context},
    {"native streams", check_native_streams},
    {"native memory", check_native_memory},
    {"native programs", check_native_programs},
    {"native kernels", check_native_kernels},
};

// The name is out before the check starts, so that a crash or a hang shows where it is.
static verdict run_one(size_t index, lw_device *device, lw_stream *stream) {
    printf("%-24s ", checks[index].name);
    (void)fflush(stdout);

    verdict found = checks[index].run(device, stream);
    if (found == PASSED) {
        puts("ok");
    } else {
        printf("%s: %s\n", found == FAILED ? "FAILED" : "skipped", verdict_reason());
    }
    return found;
}

static exit_code run_check(int count, char **arguments) {
    if (count > 0) return report_usage(&check_command, "unknown argument \"%s\"", arguments[0]);

    // Binaries from an earlier run would hide what the backend's compiler does now.
    setenv("LANEWISE_CACHE_DIR", "", 1);

    LW_AUTO(lw_device) *device = lw_device_open(NULL);
    LW_AUTO(lw_stream) *stream = lw_device_stream(device);
    if (!stream) return report_library_failure();
    printf("%s, %s\n\n", lw_device_name(device), lw_device_model(device));

    int totals[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < COUNT_OF(checks); i++) totals[run_one(i, device, stream)]++;

    printf("\n%d ok, %d failed, %d skipped\n", totals[PASSED], totals[FAILED], totals[SKIPPED]);
    if (totals[FAILED] == 0) return EXIT_OK;

    (void)fflush(stdout);
    return report_failure("%s does not conform", lw_device_name(device));
}

const command check_command = {
    .name = "check",
    .arguments = "",
    .help = "Checks that the selected backend does what the library relies on.\n"
            "Each check prints a line. What a backend need not have, and lacks, is skipped.",
    .run = run_check,
};
