// lanewise eval: a formula over .npy files.
#include "cli.h"
#include "print_array.h"

#include <stdio.h>
#include <string.h>

enum { MAX_INPUTS = 256 };

typedef struct request {
    const char *formula;
    const char *output; // NULL to print the result.
    bool explains;

    int32_t count;
    const char *names[MAX_INPUTS];
    const char *paths[MAX_INPUTS];
    lw_array *arrays[MAX_INPUTS];
} request;

// A formula may start with a minus, even with two: only a long word after them is an option.
static bool looks_like_option(const char *argument) {
    size_t length = strlen(argument);
    return length > 3 && strncmp(argument, "--", 2) == 0 &&
           strspn(argument, "abcdefghijklmnopqrstuvwxyz-") == length;
}

static exit_code add_operand(request *asked, char *argument) {
    if (!asked->formula) {
        asked->formula = argument;
        return EXIT_OK;
    }

    char *equals = strchr(argument, '=');
    if (!equals || equals == argument || equals[1] == '\0')
        return report_usage(&eval_command,
                            "\"%s\" is not NAME=FILE.npy. The formula comes first, in quotes",
                            argument);
    if (asked->count == MAX_INPUTS)
        return report_usage(&eval_command, "a formula takes at most %d files", MAX_INPUTS);

    *equals = '\0';
    asked->names[asked->count] = argument;
    asked->paths[asked->count++] = strcmp(equals + 1, "-") == 0 ? "/dev/stdin" : equals + 1;
    return EXIT_OK;
}

static exit_code set_output(request *asked, const char *path) {
    if (path[0] == '\0') return report_usage(&eval_command, "-o needs the name of a file");
    if (asked->output) return report_usage(&eval_command, "-o is given twice");

    asked->output = strcmp(path, "-") == 0 ? "/dev/stdout" : path;
    return EXIT_OK;
}

static exit_code read_arguments(request *asked, int count, char **arguments) {
    exit_code code = EXIT_OK;
    int i = 0;
    for (; i < count && code == EXIT_OK && strcmp(arguments[i], "--") != 0; i++) {
        if (strcmp(arguments[i], "-o") == 0 || strcmp(arguments[i], "--output") == 0) {
            code = set_output(asked, ++i < count ? arguments[i] : "");
        } else if (strcmp(arguments[i], "--explain") == 0) {
            asked->explains = true;
        } else if (looks_like_option(arguments[i])) {
            code = report_usage(&eval_command, "unknown option \"%s\"", arguments[i]);
        } else {
            code = add_operand(asked, arguments[i]);
        }
    }
    for (i++; i < count && code == EXIT_OK; i++) code = add_operand(asked, arguments[i]);
    if (code != EXIT_OK) return code;

    if (!asked->formula) return report_usage(&eval_command, "a formula is missing");
    if (asked->explains && asked->output && strcmp(asked->output, "/dev/stdout") == 0)
        return report_usage(&eval_command, "--explain and -o cannot both use standard output");
    return EXIT_OK;
}

static exit_code evaluate(request *asked, lw_device *device) {
    for (int32_t i = 0; i < asked->count; i++) {
        asked->arrays[i] = lw_load(device, asked->paths[i]);
        if (!asked->arrays[i]) return report_library_failure();
    }

    LW_AUTO(lw_array) *result =
        lw_eval(device, asked->formula, asked->count, asked->names, asked->arrays);
    if (!result) return report_library_failure();

    if (asked->explains) {
        char *plan = lw_explain(1, &result);
        if (!plan) return report_library_failure();

        puts(plan);
        lw_string_release(plan);
    }

    if (asked->output)
        return lw_save(result, asked->output) == LW_OK ? EXIT_OK : report_library_failure();
    return asked->explains ? EXIT_OK : print_array(result);
}

static exit_code run_eval(int count, char **arguments) {
    request asked = {0};
    exit_code code = read_arguments(&asked, count, arguments);
    if (code != EXIT_OK) return code;

    LW_AUTO(lw_device) *device = lw_device_open(NULL);
    if (!device) return report_library_failure();

    code = evaluate(&asked, device);
    for (int32_t i = 0; i < asked.count; i++) lw_array_release(asked.arrays[i]);
    return code;
}

const command eval_command = {
    .name = "eval",
    .arguments = "FORMULA [NAME=FILE.npy ...] [-o OUT.npy] [--explain]",
    .help = "Computes a NumPy expression over .npy files, and prints or saves the result.\n\n"
            "  -o OUT.npy   save the result; an existing file is replaced whole or not at all\n"
            "  --explain    print the plan and the generated source in place of the result\n\n"
            "As a file, - is standard input or output. For example:\n\n"
            "  lanewise eval 'sum((x - y) ** 2, axis=0)' x=a.npy y=b.npy -o distances.npy\n"
            "  lanewise eval 'histogram(x[x > 0], bins=8, range=(0, 1))[0]' x=a.npy\n"
            "  lanewise eval 'random_normal((100, 3), seed=1, dtype=float32)' -o noise.npy",
    .run = run_eval,
};
