// A run of the fixed cases, which prints each as soon as it has been measured.
#include "tools/bench/measure.h"
#include "tools/bench/output.h"

#include <stdio.h>
#include <string.h>

enum { NAME_WIDTH = 16 };

typedef struct suite {
    const request *asked;
    inputs shared;
    int count;
    trial trials[MAX_NAMES];
    measurement copy;
} suite;

static void add_trial(suite *run, const bench_case *chosen) {
    run->trials[run->count++] = (trial){chosen, &run->shared};
}

static exit_code add_named(suite *run, const char *name) {
    char known[1024] = "";
    for (int i = 0; i < bench_case_count; i++) {
        if (strcmp(bench_cases[i].name, name) == 0) {
            add_trial(run, &bench_cases[i]);
            return EXIT_OK;
        }

        size_t length = strlen(known);
        (void)snprintf(known + length, sizeof known - length, " %s", bench_cases[i].name);
    }
    return report_usage(&bench_command, "there is no case \"%s\". The cases are:%s", name, known);
}

static exit_code choose_cases(suite *run) {
    exit_code code = EXIT_OK;
    for (int i = 0; i < run->asked->name_count && code == EXIT_OK; i++)
        code = add_named(run, run->asked->names[i]);
    if (run->asked->name_count > 0) return code;

    for (int i = 0; i < bench_case_count; i++)
        if (bench_cases[i].x.input != INPUT_X_FLOAT64 || run->asked->has_float64)
            add_trial(run, &bench_cases[i]);
    return EXIT_OK;
}

static bool passed(const trial *done) {
    return done->error <= done->chosen->tolerance;
}

static void print_start(const suite *run) {
    print_heading(run->asked, NAME_WIDTH);
    printf(" %9s\n", "error");
    print_speed("copy", NAME_WIDTH, &run->copy, &run->copy);
    puts("");
}

static void print_trial(const trial *done) {
    print_speed(done->chosen->name, NAME_WIDTH, &done->measured, &done->copy);
    printf(" %9.1e%s\n", done->error, passed(done) ? "" : "  WRONG");
    (void)fflush(stdout);
}

static void print_json(const suite *run) {
    open_json_run(run->asked, &run->copy);
    for (int i = 0; i < run->count; i++) {
        const trial *done = &run->trials[i];
        open_json_case(done->chosen->name, &done->measured, &done->copy);
        print_json_member("error", done->error);
        print_json_member("sample", done->sample);
        close_json_case(passed(done), i + 1 == run->count);
    }
    close_json_run();
}

static lw_status time_copy(const suite *run, measurement *out) {
    return measure_copy(run->shared.device, run->shared.length * sizeof(float), TIME_CAREFULLY,
                        out);
}

static exit_code measure_all(suite *run) {
    if (prepare_trials(run->trials, run->count) != LW_OK)
        return report_failure("inputs: %s", library_failure());
    if (time_copy(run, &run->copy) != LW_OK) return report_failure("copy: %s", library_failure());
    if (!run->asked->as_json) print_start(run);

    exit_code code = EXIT_OK;
    for (trial *each = run->trials; each < run->trials + run->count; each++) {
        const bench_case *chosen = each->chosen;
        if (time_copy(run, &each->copy) != LW_OK || measure_trial(each) != LW_OK)
            return report_failure("%s: %s", chosen->name, library_failure());

        if (!run->asked->as_json) print_trial(each);
        if (!passed(each))
            code = report_failure("%s is wrong: its relative error is %.3g, and may be %.3g",
                                  chosen->name, each->error, chosen->tolerance);
    }

    if (run->asked->as_json) print_json(run);
    return code;
}

exit_code run_suite(const request *asked) {
    suite run = {asked, {asked->device, (int64_t)1 << asked->log2_size}};
    exit_code code = choose_cases(&run);
    if (code == EXIT_OK) code = measure_all(&run);

    inputs_free(&run.shared);
    return code;
}
