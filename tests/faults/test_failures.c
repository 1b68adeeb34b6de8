// Fails the nth call of the driver, or the nth allocation on the host, for every n of each program.
// steps.h says what is checked at a failure. After it the program must work, and nothing may leak.
//
//     test_failures PROGRAMS SWEEP...
//
// PROGRAMS is `quick`, `slow`, or a pattern for their names such as '*sort*'. The backend under
// test is that of LANEWISE_BACKEND.
#include "tests/faults/failing_driver.h"
#include "tests/faults/heap/heap.h"
#include "tests/faults/programs.h"
#include "tests/faults/steps.h"
#include "tests/support/files.h"

#include <dirent.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_PROGRAMS = 64 };

static const trial driver_error = {&driver_countdown, LW_ERROR_DRIVER, INJECTED};
static const trial driver_full = {&driver_countdown, LW_ERROR_MEMORY, INJECTED};
static const trial host_full = {&heap_countdown, LW_ERROR_MEMORY, "out of memory"};

typedef struct sweep {
    const char *name;
    const trial *kinds[3]; // Up to a NULL.

    // One device serves all trials, so that they do not spend their time on loading kernels.
    bool stays_open;

    // Each trial of a program that has first uses is a new process. No other sweep may come before.
    bool starts_afresh;
} sweep;

static const sweep sweeps[] = {
    {"driver", {&driver_error, &driver_full}},
    {"host", {&host_full}},
    {"host-first", .starts_afresh = true},
    {"driver-warm", {&driver_error, &driver_full}, .stays_open = true},
    {"host-warm", {&host_full}, .stays_open = true},
};

static const sweep *chosen;
static int64_t trial_count;

static const char *backend_of(const program *tested) {
    return tested->is_bare ? "failing-bare" : "failing";
}

static void empty_disk_cache(void) {
    DIR *folder = opendir("cache");
    if (!folder) return;

    for (struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

static void run_undisturbed(const program *tested) {
    run_trial(&(trial){0}, backend_of(tested), tested->run);
}

static void check_no_leak(int64_t blocks_before) {
    const char *leaked = failing_driver_leak();
    if (leaked) fail_trial(__FILE__, __LINE__, "the driver's %s leaked", leaked);

    int64_t blocks = heap_in_use().blocks - blocks_before;
    if (blocks != 0) fail_trial(__FILE__, __LINE__, "%" PRId64 " blocks leaked", blocks);
}

// A program that has given up runs again, on the device that has met the failures if that is open.
static void try_each_call(const program *tested, trial conditions, bool keeps_failing) {
    int64_t blocks = heap_in_use().blocks;
    int descriptors = count_entries("/proc/self/fd");
    driver_failure = conditions.status;
    conditions.timer->keeps_failing = keeps_failing;
    if (chosen->stays_open) assert_made(device = lw_device_open(backend_of(tested)));
    if (chosen->stays_open) run_undisturbed(tested);

    do {
        if (tested->is_cold && !device) empty_disk_cache();
        bool has_finished = run_trial(&conditions, backend_of(tested), tested->run);

        if (device) {
            EXPECT(counter("live_bytes") == 0);
            if (!has_finished) run_undisturbed(tested);
            assert_ok(lw_pool_trim(device));
        } else {
            check_no_leak(blocks);
        }
        conditions.first_failure++;
    } while (conditions.timer->failures > 0);

    assert_true(conditions.first_failure > 1);
    trial_count += conditions.first_failure - 1;
    close_device(NULL);
    run_undisturbed(tested);
    check_no_leak(blocks);
    assert_int_equal(count_entries("/proc/self/fd"), descriptors);
}

// What a new process learns from one trial, which it follows with an undisturbed run.
typedef struct findings {
    int64_t failures;
    int64_t blocks;
} findings;

static findings try_in_new_process(const program *tested, const trial *conditions) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);

    findings found = {0};
    pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", true);
        run_trial(conditions, backend_of(tested), tested->run);
        run_undisturbed(tested);
        found = (findings){heap_countdown.failures, heap_in_use().blocks};
        _exit(write(ends[1], &found, sizeof found) < 0);
    }

    close(ends[1]);
    assert_int_equal(read(ends[0], &found, sizeof found), sizeof found);
    close(ends[0]);
    waitpid(child, NULL, 0);
    return found;
}

static void survives_each_failure_at_first_use(void **state) {
    const program *tested = *state;
    int64_t kept_blocks = try_in_new_process(tested, &(trial){0}).blocks;

    findings found = {.failures = 1};
    for (trial conditions = host_full; found.failures > 0; conditions.first_failure++) {
        found = try_in_new_process(tested, &conditions);
        assert_int_equal(found.blocks, kept_blocks);
        trial_count += found.failures;
    }
}

static void survives_each_failure(void **state) {
    const program *tested = *state;
    device = NULL;
    lw_error_set(LW_OK, NULL);

    // What the process keeps for good, such as a struct's dtype, is no leak.
    run_undisturbed(tested);
    for (const trial *const *kind = chosen->kinds; *kind; kind++) {
        try_each_call(tested, **kind, false);
        try_each_call(tested, **kind, true);
    }
}

// The plugins beside this program are the usual ones, linked so that their allocations are seen.
static bool register_backend(void) {
    const char *backend = getenv("LANEWISE_BACKEND");
    if (!backend) backend = "host";

    char plugin[PATH_MAX];
    snprintf(plugin, sizeof plugin, WATCHED_PLUGINS "/watched-%.*s.so", (int)strcspn(backend, ":"),
             backend);
    return failing_driver_register(plugin);
}

static const sweep *find_sweep(const char *name) {
    for (size_t i = 0; i < COUNT_OF(sweeps); i++)
        if (strcmp(name, sweeps[i].name) == 0) return &sweeps[i];
    return NULL;
}

static bool is_wanted(const program *offered, const char *programs) {
    if (chosen->starts_afresh && !offered->has_first_uses) return false;
    return strcmp(programs, offered->is_slow ? "slow" : "quick") == 0 ||
           fnmatch(programs, offered->name, 0) == 0;
}

static int run_chosen_sweep(const char *programs) {
    struct CMUnitTest tests[MAX_PROGRAMS];
    size_t count = 0;
    const program *const lists[] = {memory_programs, array_programs, log_programs, kernel_programs};
    CMUnitTestFunction test =
        chosen->starts_afresh ? survives_each_failure_at_first_use : survives_each_failure;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const program *each = lists[i]; each->run; each++)
            if (is_wanted(each, programs))
                tests[count++] = (struct CMUnitTest){each->name, test, NULL, NULL, (void *)each};

    trial_count = 0;
    int failed = _cmocka_run_group_tests(chosen->name, tests, count, enter_scratch, leave_scratch);
    printf("%s: %" PRId64 " trials\n", chosen->name, trial_count);
    return failed || trial_count == 0;
}

int main(int argument_count, char **arguments) {
    if (argument_count < 3 || !register_backend()) {
        fputs("usage: test_failures PROGRAMS SWEEP..., on a backend that has been built\n", stderr);
        return 2;
    }

    setenv("LANEWISE_CACHE_DIR", "cache", true);
    setenv("LANEWISE_CAPABILITIES", "hot_microseconds=1000000000", false); // No time decides.
    add_settings("LANEWISE_TUNING", "fused_products=0");
    setenv("LANEWISE_CFLAGS", "-O0", false);
    for (int i = 2; i < argument_count; i++) {
        chosen = find_sweep(arguments[i]);
        if (!chosen) fprintf(stderr, "there is no sweep \"%s\"\n", arguments[i]);
        if (!chosen || run_chosen_sweep(arguments[1]) != 0) return 1;
    }
    return 0;
}
