// The kernel's head is rewritten in the text, and each pointer becomes a variable:
//
//     void f(global float *x, int n) {
//     void f(global float *lw_base_0, int n, unsigned long lw_offset_0) { ... x = lw_base_0 + ...;
#include "kernels/source/raw/offset_twin.h"

#include "core/device/device.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

// Places in the source.
typedef struct head {
    size_t names[MAX_PARAMETERS];
    size_t close, brace;
} head;

// An included file may change, and from OpenCL C 2 on a program has variables of its own.
bool allows_twins(const lw_program *program) {
    const compiler_input *input = &program->input;
    if (program->is_portable || device_capabilities(program->device)->addresses) return false;

    for (uint32_t i = 0; i < input->option_count; i++)
        if (strstr(input->options[i], "std=") && !strstr(input->options[i], "std=CL1"))
            return false;
    return !strstr(text_string(&input->source), "include");
}

// Finding the head

static size_t word_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_') length++;
    return length;
}

static void blank_comments(char *at) {
    while (*at) {
        const char *end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        size_t length = end ? (size_t)(end + 2 - at) : 0;
        if (strncmp(at, "//", 2) == 0) length = strcspn(at, "\n");

        memset(at, ' ', length);
        at += length > 0 ? length : 1;
    }
}

// Reads `(PARAMETERS) {` from `at` on. A name is the last word outside inner brackets.
static bool read_head(const char *code, size_t at, int32_t parameter_count, head *out) {
    at += strspn(code + at, BLANKS);
    if (code[at] != '(') return false;

    int32_t count = 0, depth = 0;
    do {
        size_t length = word_length(code + at);
        if (!code[at] || code[at] == '#' || count == parameter_count) return false;
        if (length > 0 && depth == 1 && strncmp(code + at, "__", 2) != 0) out->names[count] = at;

        count += depth == 1 && strchr(",)", code[at]);
        depth += (strchr("([", code[at]) != NULL) - (strchr(")]", code[at]) != NULL);
        at += length > 0 ? length : 1;
    } while (depth > 0);

    out->close = at - 1;
    out->brace = at + strspn(code + at, BLANKS);
    for (int32_t i = 0; i < count; i++)
        if (out->names[i] == 0) return false;
    return count == parameter_count && code[out->brace] == '{';
}

// False unless exactly one function has the kernel's name and number of parameters.
static bool find_head(const char *code, const lw_kernel *original, head *out) {
    int32_t found = 0;
    for (size_t at = 0; code[at];) {
        size_t length = word_length(code + at);
        head candidate = {0};
        if (length == strlen(original->name) && strncmp(code + at, original->name, length) == 0 &&
            read_head(code, at + length, original->signature.count, &candidate)) {
            *out = candidate;
            found++;
        }
        at += length > 0 ? length : 1;
    }
    return found == 1;
}

// Making the twin

static void rewrite(const char *source, const head *found, const raw_signature *signature,
                    text *out) {
    AUTO_TEXT(offsets);
    AUTO_TEXT(variables);
    size_t copied = 0;
    for (int32_t i = 0; i < signature->count; i++) {
        if (!takes_buffer(&signature->parameters[i])) continue;

        const char *name = source + found->names[i];
        text_format(out, "%.*slw_base_%d", (int)(found->names[i] - copied), source + copied, i);
        copied = found->names[i] + word_length(name);

        text_format(&offsets, ", unsigned long lw_offset_%d", i);
        text_format(&variables, " __typeof__(lw_base_%d) %.*s =", i, (int)word_length(name), name);
        text_format(&variables, " (__typeof__(lw_base_%d))((uintptr_t)lw_base_%d + lw_offset_%d);",
                    i, i, i);
    }

    text_format(out, "%.*s%s) {%s%s", (int)(found->close - copied), source + copied,
                text_string(&offsets), text_string(&variables), source + found->brace + 1);
    out->failed |= offsets.failed || variables.failed;
}

// Leaves `out` NULL if there can be no twin.
static lw_status make_twin(const lw_kernel *original, lw_kernel **out) {
    const compiler_input *input = &original->program->input;
    AUTO_TEXT(code);
    text_add(&code, text_string(&input->source));
    TRY(text_check(&code));

    head found;
    blank_comments(code.data);
    if (!find_head(code.data, original, &found)) return LW_OK;

    AUTO_TEXT(source);
    rewrite(text_string(&input->source), &found, &original->signature, &source);
    TRY(text_check(&source));

    lw_program_options options = {sizeof options,
                                  .compiler_option_count = (int32_t)input->option_count,
                                  .compiler_options = (const char *const *)input->options};
    LW_AUTO(lw_program) *program =
        lw_program_create_native(original->program->device, "twin", text_string(&source), &options);
    if (!program) return fail_earlier() == LW_ERROR_COMPILE ? LW_OK : fail_earlier();

    *out = lw_program_kernel(program, original->name, "");
    if (!*out) return fail_earlier();

    (*out)->signature = original->signature;
    (*out)->takes_offsets = true;
    return LW_OK;
}

lw_status offset_twin_of(lw_kernel *original, lw_kernel **out) {
    *out = original->offset_twin;
    if (*out) return LW_OK;

    lw_kernel *made = NULL, *earlier = NULL;
    if (original->program->input.source.length > 0) TRY(make_twin(original, &made));

    // Another thread may have been quicker.
    if (!atomic_compare_exchange_strong(&original->offset_twin, &earlier, made ? made : original))
        lw_kernel_release(made);
    *out = original->offset_twin;
    return LW_OK;
}
