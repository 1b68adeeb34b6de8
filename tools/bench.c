// lanewise bench: the suite's cases, against the speed at which the device copies memory.
#include "bench_measure.h"
#include "cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GPU_LOG2_SIZE = 28, CPU_LOG2_SIZE = 25, MAX_ROWS = 128 };

typedef struct bench {
    bool as_json;
    long log2_size; // Zero for the device's usual one.
    int row_count;
    trial rows[MAX_ROWS];
    measurement copy;
} bench;

// Arguments

static exit_code read_size(bench *run, const char *argument) {
    char *end = NULL;
    run->log2_size = strtol(argument, &end, 10);
    if (*end == '\0' && run->log2_size >= MIN_LOG2_SIZE && run->log2_size <= MAX_LOG2_SIZE)
        return EXIT_OK;

    return report_usage(&bench_command, "--size takes an exponent from %d to %d, not \"%s\"",
                        MIN_LOG2_SIZE, MAX_LOG2_SIZE, argument);
}

static exit_code add_case(bench *run, const char *name) {
    if (run->row_count == MAX_ROWS)
        return report_usage(&bench_command, "a run takes at most %d cases", MAX_ROWS);

    char known[1024] = "";
    for (int i = 0; i < bench_case_count; i++) {
        if (strcmp(bench_cases[i].name, name) == 0) {
            run->rows[run->row_count++].chosen = &bench_cases[i];
            return EXIT_OK;
        }

        size_t length = strlen(known);
        (void)snprintf(known + length, sizeof known - length, " %s", bench_cases[i].name);
    }
    return report_usage(&bench_command, "there is no case \"%s\". The cases are:%s", name, known);
}

static exit_code read_arguments(bench *run, int count, char **arguments) {
    exit_code code = EXIT_OK;
    for (int i = 0; i < count && code == EXIT_OK; i++) {
        const char *argument = arguments[i];
        if (strcmp(argument, "--json") == 0) {
            run->as_json = true;
        } else if (strcmp(argument, "--size") == 0) {
            code = read_size(run, ++i < count ? arguments[i] : "");
        } else if (strncmp(argument, "--size=", strlen("--size=")) == 0) {
            code = read_size(run, argument + strlen("--size="));
        } else if (argument[0] == '-') {
            code = report_usage(&bench_command, "unknown option \"%s\"", argument);
        } else {
            code = add_case(run, argument);
        }
    }
    return code;
}

static bool has_property(const lw_device *device, const char *name) {
    int64_t value = 0;
    return lw_device_property(device, name, &value) == LW_OK && value;
}

static void fill_in_defaults(bench *run, const lw_device *device) {
    if (!run->log2_size)
        run->log2_size = has_property(device, "gpu") ? GPU_LOG2_SIZE : CPU_LOG2_SIZE;
    if (run->row_count > 0) return;

    for (int i = 0; i < bench_case_count; i++)
        if (bench_cases[i].x.input != INPUT_X_FLOAT64 || has_property(device, "float64"))
            run->rows[run->row_count++].chosen = &bench_cases[i];
}

// Output

static bool passed(const trial *line) {
    return line->measured.error <= line->chosen->tolerance;
}

static void print_heading(const bench *run, const lw_device *device) {
    printf("%s, %s, N = 2^%ld\n\n", lw_device_name(device), lw_device_model(device),
           run->log2_size);
    printf("%-16s %10s %9s %6s %9s\n", "case", "ms", "GB/s", "share", "error");
    printf("%-16s %10.3f %9.1f %6.2f\n", "copy", run->copy.seconds * 1e3,
           gigabytes_per_second(&run->copy), 1.0);
}

static void print_row(const bench *run, const trial *line) {
    printf("%-16s %10.3f %9.1f %6.2f %9.1e%s\n", line->chosen->name, line->measured.seconds * 1e3,
           gigabytes_per_second(&line->measured), share_of(&line->measured, &run->copy),
           line->measured.error, passed(line) ? "" : "  WRONG");
    (void)fflush(stdout);
}

static void print_json_speed(const measurement *measured) {
    printf("\"ms\": %.6g, \"bytes\": %.0f, \"gb_per_s\": %.6g", measured->seconds * 1e3,
           measured->bytes, gigabytes_per_second(measured));
}

static void print_json_row(const bench *run, const trial *line) {
    printf("    {\"name\": \"%s\", ", line->chosen->name);
    print_json_speed(&line->measured);
    printf(", \"share\": %.4g, \"error\": ", share_of(&line->measured, &run->copy));
    if (isfinite(line->measured.error)) {
        printf("%.3g", line->measured.error);
    } else {
        printf("null");
    }
    printf(", \"passed\": %s}", passed(line) ? "true" : "false");
}

static void print_json(const bench *run, const inputs *shared) {
    printf("{\n  \"device\": ");
    print_json_string(lw_device_name(shared->device));
    printf(",\n  \"model\": ");
    print_json_string(lw_device_model(shared->device));
    printf(",\n  \"items\": %" PRId64 ",\n  \"copy\": {", shared->length);
    print_json_speed(&run->copy);
    printf("},\n  \"cases\": [\n");

    for (int i = 0; i < run->row_count; i++) {
        print_json_row(run, &run->rows[i]);
        puts(i + 1 < run->row_count ? "," : "");
    }
    puts("  ]\n}");
}

// The run

static exit_code measure_all(bench *run, inputs *shared) {
    for (int i = 0; i < run->row_count; i++) run->rows[i].shared = shared;
    if (prepare_trials(run->rows, run->row_count) != LW_OK)
        return report_failure("inputs: %s", library_failure());
    if (measure_copy(shared->device, shared->length * sizeof(float), &run->copy) != LW_OK)
        return report_failure("copy: %s", library_failure());
    if (!run->as_json) print_heading(run, shared->device);

    exit_code code = EXIT_OK;
    for (trial *line = run->rows; line < run->rows + run->row_count; line++) {
        if (measure_trial(line) != LW_OK)
            return report_failure("%s: %s", line->chosen->name, library_failure());

        if (!run->as_json) print_row(run, line);
        if (!passed(line))
            code =
                report_failure("%s is wrong: its relative error is %.3g, and may be %.3g",
                               line->chosen->name, line->measured.error, line->chosen->tolerance);
    }

    if (run->as_json) print_json(run, shared);
    return code;
}

static exit_code run_bench(int count, char **arguments) {
    bench run = {0};
    exit_code code = read_arguments(&run, count, arguments);
    if (code != EXIT_OK) return code;

    LW_AUTO(lw_device) *device = lw_device_open(NULL);
    if (!device) return report_library_failure();
    fill_in_defaults(&run, device);

    inputs shared = {.device = device, .length = (int64_t)1 << run.log2_size};
    code = measure_all(&run, &shared);
    inputs_free(&shared);
    return code;
}

const command bench_command = {
    .name = "bench",
    .arguments = "[CASE ...] [--json] [--size LOG2]",
    .help = "Times the benchmark cases, or all of them, against the device's copy speed.\n"
            "The inputs have 2^LOG2 items: 2^28 on a GPU and 2^25 elsewhere, unless told.\n"
            "A share of 1 means that a case reads its inputs and writes its result as fast as\n"
            "the device copies. Every result is checked against the host's, in float64.",
    .run = run_bench,
};
