// lanewise eval: a formula over .npy and .npz files.
#include "tools/cli/files.h"
#include "tools/cli/print_array.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INPUTS = 256 };

// NAME=FILE, NAME=FILE.npz:MEMBER, or an archive without a name.
typedef struct operand {
    const char *name, *path, *member;
} operand;

typedef struct request {
    const char *formula;
    const char *output; // NULL to print the result.
    const char *output_name, *raw_dtype;
    bool explains, shows_source, compresses;

    int32_t count;
    operand operands[MAX_INPUTS];
} request;

// The arrays that the formula is given.
typedef struct inputs {
    int32_t count;
    char *names[MAX_INPUTS];
    lw_array *arrays[MAX_INPUTS];
} inputs;

// The command line

// A formula may start with a minus, even with two: only a long word after them is an option.
static bool looks_like_option(const char *argument) {
    size_t length = strlen(argument);
    return length > 3 && strncmp(argument, "--", 2) == 0 &&
           strspn(argument, "abcdefghijklmnopqrstuvwxyz-") == length;
}

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

// Whether it starts with NAME=, as a path with an = further on does not.
static bool starts_with_name(const char *argument) {
    while (is_in_name(*argument)) argument++;
    return *argument == '=';
}

static exit_code add_operand(request *asked, char *argument) {
    if (!asked->formula) {
        asked->formula = argument;
        return EXIT_OK;
    }

    if (asked->count == MAX_INPUTS)
        return report_usage(&eval_command, "a formula takes at most %d files", MAX_INPUTS);

    char *equals = strchr(argument, '=');
    if (!starts_with_name(argument) && is_archive_path(argument)) {
        asked->operands[asked->count++] = (operand){.path = argument};
        return EXIT_OK;
    }
    if (!equals || equals == argument || equals[1] == '\0')
        return report_usage(
            &eval_command,
            "\"%s\" is not NAME=FILE or FILE.npz. The formula comes first, in quotes", argument);

    *equals = '\0';
    asked->operands[asked->count++] = (operand){argument, equals + 1, split_member(equals + 1)};
    return EXIT_OK;
}

// Where the value of `option` goes, or NULL if it takes none.
static const char **value_of(request *asked, const char *option) {
    if (strcmp(option, "-o") == 0 || strcmp(option, "--output") == 0) return &asked->output;
    if (strcmp(option, "--name") == 0) return &asked->output_name;
    return strcmp(option, "--raw-dtype") == 0 ? &asked->raw_dtype : NULL;
}

static exit_code set_value(const char *option, const char *given, const char **value) {
    if (given[0] == '\0') return report_usage(&eval_command, "%s needs a value", option);
    if (*value) return report_usage(&eval_command, "%s is given twice", option);

    *value = given;
    return EXIT_OK;
}

static exit_code check_request(request *asked) {
    if (!asked->formula) return report_usage(&eval_command, "a formula is missing");
    if (asked->output && strcmp(asked->output, "-") == 0) asked->output = "/dev/stdout";
    if (asked->explains && asked->output && strcmp(asked->output, "/dev/stdout") == 0)
        return report_usage(&eval_command, "--explain and -o cannot both use standard output");

    // The text is that of an argument, and so may be cut.
    const char *member = asked->output ? split_member((char *)asked->output) : NULL;
    if (member && set_value("the result's name", member, &asked->output_name) != EXIT_OK)
        return EXIT_USAGE;

    bool saves_archive = asked->output && is_archive_path(asked->output);
    if ((asked->output_name || asked->compresses) && !saves_archive)
        return report_usage(&eval_command, "--name and --compress need -o FILE.npz");
    return EXIT_OK;
}

static exit_code read_arguments(request *asked, int count, char **arguments) {
    exit_code code = EXIT_OK;
    int i = 0;
    for (; i < count && code == EXIT_OK && strcmp(arguments[i], "--") != 0; i++) {
        const char **value = value_of(asked, arguments[i]);
        if (value) {
            code = set_value(arguments[i], i + 1 < count ? arguments[i + 1] : "", value);
            i++;
        } else if (strcmp(arguments[i], "--compress") == 0) {
            asked->compresses = true;
        } else if (strcmp(arguments[i], "--source") == 0) {
            asked->explains = asked->shows_source = true;
        } else if (strcmp(arguments[i], "--explain") == 0) {
            asked->explains = true;
        } else if (looks_like_option(arguments[i])) {
            code = report_usage(&eval_command, "unknown option \"%s\"", arguments[i]);
        } else {
            code = add_operand(asked, arguments[i]);
        }
    }
    for (i++; i < count && code == EXIT_OK; i++) code = add_operand(asked, arguments[i]);
    return code == EXIT_OK ? check_request(asked) : code;
}

// Loading

static void inputs_free(inputs *all) {
    for (int32_t i = 0; i < all->count; i++) {
        free(all->names[i]);
        lw_array_release(all->arrays[i]);
    }
}

// Takes over `array`.
static exit_code add_input(inputs *all, const char *name, lw_array *array) {
    LW_AUTO(lw_array) *own = array;
    if (!own) return report_library_failure();
    if (all->count == MAX_INPUTS)
        return report_failure("a formula takes at most %d arrays", MAX_INPUTS);

    all->names[all->count] = strdup(name);
    all->arrays[all->count] = lw_array_retain(own);
    return all->names[all->count++] ? EXIT_OK : report_failure("there is not enough memory");
}

// Whether the formula has this name, other than as a function, an attribute, a keyword or a string.
static bool uses_variable(const char *formula, const char *name) {
    if (!isalpha((unsigned char)name[0]) && name[0] != '_') return false;
    for (const char *each = name; *each; each++)
        if (!is_in_name(*each)) return false;

    for (const char *at = strstr(formula, name); at; at = strstr(at + 1, name)) {
        const char *end = at + strlen(name), *next = end + strspn(end, " ");
        bool continues = at > formula && (is_in_name(at[-1]) || strchr(".'\"", at[-1]));
        bool is_other = *next == '(' || (next[0] == '=' && next[1] != '=');
        if (!continues && !is_in_name(*end) && !is_other) return true;
    }
    return false;
}

static exit_code load_used(const char *formula, lw_reader *reader, lw_device *device, inputs *all) {
    exit_code code = EXIT_OK;
    for (int64_t i = 0; i < lw_reader_count(reader) && code == EXIT_OK; i++) {
        const char *name = lw_reader_name(reader, i);
        if (uses_variable(formula, name))
            code = add_input(all, name, lw_reader_load(device, reader, name));
    }
    return code;
}

static exit_code load_operand(const request *asked, const operand *given, lw_device *device,
                              inputs *all) {
    LW_AUTO(lw_reader) *reader = open_reader(given->path, asked->raw_dtype);
    if (!reader) return report_library_failure();
    if (!given->name) return load_used(asked->formula, reader, device, all);

    const char *member = given->member;
    if (!member && lw_reader_count(reader) > 1) member = given->name;
    return add_input(all, given->name, lw_reader_load(device, reader, member));
}

// Computing

static lw_status save(const request *asked, lw_array *result) {
    if (!is_archive_path(asked->output)) return lw_save(result, asked->output);

    const char *name = asked->output_name ? asked->output_name : "arr_0";
    return lw_save_archive(1, &name, &result, asked->output,
                           LW_OPTIONS(lw_archive_options, .compressed = asked->compresses));
}

static exit_code evaluate(const request *asked, lw_device *device, const inputs *all) {
    LW_AUTO(lw_array) *result =
        lw_eval(device, asked->formula, all->count, (const char *const *)all->names, all->arrays);
    if (!result) return report_library_failure();

    if (asked->explains) {
        char *plan = (asked->shows_source ? lw_explain_source : lw_explain)(1, &result);
        if (!plan) return report_library_failure();

        puts(plan);
        lw_string_release(plan);
    }

    if (asked->output) return save(asked, result) == LW_OK ? EXIT_OK : report_library_failure();
    return asked->explains ? EXIT_OK : print_array(result);
}

static exit_code run_eval(int count, char **arguments) {
    request asked = {0};
    exit_code code = read_arguments(&asked, count, arguments);
    if (code != EXIT_OK) return code;

    LW_AUTO(lw_device) *device = lw_device_open(NULL);
    if (!device) return report_library_failure();

    inputs all = {0};
    for (int32_t i = 0; i < asked.count && code == EXIT_OK; i++)
        code = load_operand(&asked, &asked.operands[i], device, &all);
    if (code == EXIT_OK) code = evaluate(&asked, device, &all);

    inputs_free(&all);
    return code;
}

const command eval_command = {
    .name = "eval",
    .arguments = "FORMULA [NAME=FILE | FILE.npz ...] [-o OUT] [OPTION ...]",
    .help =
        "Computes a NumPy expression over .npy and .npz files, and prints or saves the result.\n\n"
        "  NAME=FILE           a .npy file's array, or an archive's array of that name\n"
        "  NAME=FILE.npz:KEY   the archive's array KEY\n"
        "  FILE.npz            the archive's arrays, under their own names\n"
        "  -o OUT              save the result, as an archive if OUT ends in .npz; an existing\n"
        "                      file is replaced whole or not at all\n"
        "  --name KEY          the result's name in that archive, in place of arr_0\n"
        "  -o OUT.npz:KEY      the same as -o OUT.npz --name KEY\n"
        "  --compress          compress that archive\n"
        "  --raw-dtype DTYPE   the dtype of what is saved as raw bytes, such as bfloat16\n"
        "  --explain           print the plan in place of the result\n"
        "  --source            the same, with the generated source\n\n"
        "As a file, - is standard input or output. For example:\n\n"
        "  lanewise eval 'sum((x - y) ** 2, axis=0)' x=a.npy y=b.npy -o distances.npy\n"
        "  lanewise eval 'histogram(x[x > 0], bins=8, range=(0, 1))[0]' x=a.npy\n"
        "  lanewise eval 'mean(images[labels == 3], axis=0)' digits.npz\n"
        "  lanewise eval 'random_normal((100, 3), seed=1, dtype=float32)' -o noise.npy",
    .run = run_eval,
};
