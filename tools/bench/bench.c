// lanewise bench: work on arrays, against the speed at which the device copies memory.
#include "tools/bench/cases.h"
#include "tools/bench/request.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { GPU_LOG2_SIZE = 28, CPU_LOG2_SIZE = 25, USUAL_SWEEP_COUNT = 200, MAX_SWEEP_COUNT = 100000 };

typedef struct number_option {
    const char *name;
    int64_t least;
    int64_t most;
    int64_t *value;
} number_option;

static exit_code read_number(const number_option *option, const char *text) {
    char *end = NULL;
    *option->value = strtoll(text, &end, 10);
    if (end != text && *end == '\0' && *option->value >= option->least &&
        *option->value <= option->most)
        return EXIT_OK;

    return report_usage(&bench_command,
                        "%s takes a number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                        option->name, option->least, option->most, text);
}

// Takes `--name=VALUE`, or `--name VALUE`, in which case it steps `at` on.
static exit_code read_option(request *asked, int count, char **arguments, int *at) {
    const number_option options[] = {
        {"--size", MIN_LOG2_SIZE, MAX_LOG2_SIZE, &asked->log2_size},
        {"--seed", 1, UINT32_MAX, &asked->seed},
        {"--count", 1, MAX_SWEEP_COUNT, &asked->sweep_count},
    };
    const char *argument = arguments[*at];
    size_t length = strcspn(argument, "=");

    for (const number_option *each = options; each < options + COUNT_OF(options); each++) {
        if (strlen(each->name) != length || strncmp(each->name, argument, length) != 0) continue;

        if (argument[length] == '=') return read_number(each, argument + length + 1);
        return read_number(each, ++*at < count ? arguments[*at] : "");
    }
    return report_usage(&bench_command, "unknown option \"%s\"", argument);
}

static exit_code read_arguments(request *asked, int count, char **arguments) {
    exit_code code = EXIT_OK;
    for (int i = 0; i < count && code == EXIT_OK; i++) {
        if (strcmp(arguments[i], "--json") == 0) {
            asked->as_json = true;
        } else if (strcmp(arguments[i], "--sweep") == 0) {
            asked->is_sweep = true;
        } else if (strcmp(arguments[i], "--programs") == 0) {
            asked->wants_programs = true;
        } else if (arguments[i][0] == '-') {
            code = read_option(asked, count, arguments, &i);
        } else if (asked->name_count == MAX_NAMES) {
            code = report_usage(&bench_command, "at most %d cases can be named", MAX_NAMES);
        } else {
            asked->names[asked->name_count++] = arguments[i];
        }
    }

    bool draws_cases = asked->is_sweep && asked->name_count == 0;
    if (code == EXIT_OK && !draws_cases && (asked->seed || asked->sweep_count))
        return report_usage(&bench_command, "--seed and --count need --sweep, and no named cases");
    if (code == EXIT_OK && asked->wants_programs && (asked->is_sweep || asked->log2_size))
        return report_usage(&bench_command, "--programs takes neither --sweep nor --size");
    return code;
}

static void fill_in_defaults(request *asked, lw_device *device) {
    asked->device = device;
    asked->has_float64 = property_of(device, "float64");

    if (!asked->log2_size)
        asked->log2_size = property_of(device, "gpu") ? GPU_LOG2_SIZE : CPU_LOG2_SIZE;
    if (!asked->seed) asked->seed = 1;
    if (!asked->sweep_count) asked->sweep_count = USUAL_SWEEP_COUNT;
}

static exit_code run_bench(int count, char **arguments) {
    request asked = {0};
    exit_code code = read_arguments(&asked, count, arguments);
    if (code != EXIT_OK) return code;

    // A case is over before a compile in the background would be.
    setenv("LANEWISE_COMPILE", "always", false);
    LW_AUTO(lw_device) *device = lw_device_open(NULL);
    if (!device) return report_library_failure();

    fill_in_defaults(&asked, device);
    if (asked.wants_programs) return run_programs(&asked);
    return asked.is_sweep ? run_sweep(&asked) : run_suite(&asked);
}

const command bench_command = {
    .name = "bench",
    .arguments =
        "[CASE ...] [--json] [--size LOG2] [--programs | --sweep [--seed SEED] [--count COUNT]]",
    .help =
        "Times the benchmark cases, or all of them, against the device's copy speed.\n"
        "The inputs have N = 2^LOG2 elements: 2^28 on a GPU and 2^25 elsewhere, unless told.\n"
        "A share of 1 means that a case reads its inputs and writes its result as fast as\n"
        "the device copies. Every result is checked against the host's, exactly or in float64.\n"
        "The host's kernels are compiled first. LANEWISE_COMPILE=never times its interpreter.\n"
        "\n"
        "--programs times whole programs instead: loops of small operations, plain and recorded.\n"
        "\n"
        "--sweep looks for slow shapes. It draws COUNT (200) maps, reduces and scans of about\n"
        "N/4 elements from SEED (1), checks samples of each result, and prints the slowest.\n"
        "Name one as it is printed to run it alone:\n"
        "\n"
        "    lanewise bench --sweep scan:int16:1025x65473:axis0:flipped",
    .run = run_bench,
};
