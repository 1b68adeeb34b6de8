// A run of the whole programs, each plain and recorded.
#include "tools/bench/output.h"
#include "tools/bench/programs/measure.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const bench_program *const programs[] = {
    &smoothing_program,
    &heat_program,
    &recurrence_program,
    &gradient_program,
};

static const double TOLERANCE = 1e-4;

typedef struct row {
    const bench_program *chosen;
    outcome outcomes[MODE_COUNT];
} row;

typedef struct table {
    const request *asked;
    double raw_launch_seconds;
    int count;
    row rows[MAX_NAMES];
} table;

static exit_code add_named(table *run, const char *name) {
    char known[256] = "";
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        if (strcmp(programs[i]->name, name) == 0) {
            run->rows[run->count++].chosen = programs[i];
            return EXIT_OK;
        }

        size_t length = strlen(known);
        (void)snprintf(known + length, sizeof known - length, " %s", programs[i]->name);
    }
    return report_usage(&bench_command, "there is no program \"%s\". The programs are:%s", name,
                        known);
}

static exit_code choose_programs(table *run) {
    exit_code code = EXIT_OK;
    for (int i = 0; i < run->asked->name_count && code == EXIT_OK; i++)
        code = add_named(run, run->asked->names[i]);
    if (run->asked->name_count > 0) return code;

    for (size_t i = 0; i < COUNT_OF(programs); i++) run->rows[run->count++].chosen = programs[i];
    return EXIT_OK;
}

static double error_of(const row *done) {
    return fmax(done->outcomes[MODE_PLAIN].error, done->outcomes[MODE_RECORDED].error);
}

static bool passed(const row *done) {
    return error_of(done) <= TOLERANCE;
}

static void print_start(const lw_device *device) {
    printf("%s, %s\n\n", lw_device_name(device), lw_device_model(device));
    printf("%-12s %12s %9s %12s %9s %9s\n", "program", "ms", "launches", "recorded, ms", "launches",
           "error");
}

static void print_row(const row *done) {
    printf("%-12s", done->chosen->name);
    for (const outcome *each = done->outcomes; each < done->outcomes + MODE_COUNT; each++)
        printf(" %12.3f %9" PRId64, each->seconds * 1e3, each->launches);
    printf(" %9.1e%s\n", error_of(done), passed(done) ? "" : "  WRONG");
    (void)fflush(stdout);
}

static void print_statement_cost(const table *run) {
    const row *found = run->rows;
    while (found < run->rows + run->count && found->chosen != &smoothing_program) found++;
    if (found == run->rows + run->count) return;

    double raw = run->raw_launch_seconds;
    printf("\nA raw launch takes %.2f us. A statement of %s takes:\n", raw * 1e6,
           found->chosen->name);
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        double seconds = found->outcomes[mode].seconds / SMOOTHING_STATEMENTS;
        printf("  %-10s %7.2f us, %.2f x a raw launch\n", mode == MODE_PLAIN ? "plain" : "recorded",
               seconds * 1e6, seconds / raw);
    }
}

static void print_json(const table *run) {
    open_json_device(run->asked->device);
    print_json_member("raw_launch_ms", run->raw_launch_seconds * 1e3);
    printf(",\n  \"cases\": [\n");

    for (int i = 0; i < run->count; i++) {
        const row *done = &run->rows[i];
        printf("    {\"name\": \"%s\"", done->chosen->name);
        print_json_member("ms", done->outcomes[MODE_PLAIN].seconds * 1e3);
        print_json_member("launches", (double)done->outcomes[MODE_PLAIN].launches);
        print_json_member("recorded_ms", done->outcomes[MODE_RECORDED].seconds * 1e3);
        print_json_member("recorded_launches", (double)done->outcomes[MODE_RECORDED].launches);
        print_json_member("error", error_of(done));
        close_json_case(passed(done), i + 1 == run->count);
    }
    close_json_run();
}

static exit_code measure_all(table *run) {
    lw_device *device = run->asked->device;
    if (measure_raw_launch(device, &run->raw_launch_seconds) != LW_OK)
        return report_failure("raw launch: %s", library_failure());
    if (!run->asked->as_json) print_start(device);

    exit_code code = EXIT_OK;
    for (row *each = run->rows; each < run->rows + run->count; each++) {
        const char *name = each->chosen->name;
        for (int mode = 0; mode < MODE_COUNT; mode++)
            if (measure_program(device, each->chosen, mode, &each->outcomes[mode]) != LW_OK)
                return report_failure("%s: %s", name, library_failure());

        if (!run->asked->as_json) print_row(each);
        if (!passed(each))
            code = report_failure("%s is wrong: its relative error is %.3g, and may be %.3g", name,
                                  error_of(each), TOLERANCE);
    }

    (run->asked->as_json ? print_json : print_statement_cost)(run);
    return code;
}

exit_code run_programs(const request *asked) {
    table run = {asked};
    exit_code code = choose_programs(&run);
    return code == EXIT_OK ? measure_all(&run) : code;
}
