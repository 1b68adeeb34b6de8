#include "kernels/source/raw/compiler_input.h"

#include "core/base/error.h"

#include <stdlib.h>
#include <string.h>

static lw_status add_option(const char *flag, const char *value, compiler_input *out) {
    const char *equals = strchr(value, '=');
    if (strcmp(flag, "-D") == 0 && equals && strpbrk(value, " \t")) {
        text_format(&out->source, "#define %.*s %s\n", (int)(equals - value), value, equals + 1);
        return LW_OK;
    }

    AUTO_TEXT(joined);
    text_format(&joined, "%s%s", flag, value);
    out->options[out->option_count] = text_take(&joined);
    return out->options[out->option_count++] ? LW_OK : LW_ERROR_MEMORY;
}

static const char *flag_of(const char *option) {
    if (strncmp(option, "-D", 2) == 0) return "-D";
    return strncmp(option, "-I", 2) == 0 ? "-I" : "";
}

lw_status compiler_input_make(const char *source, const lw_program_options *given,
                              compiler_input *out) {
    int32_t count = given->compiler_option_count;
    out->options = (char **)allocate(((size_t)count + 1) * sizeof *out->options);
    if (!out->options) return LW_ERROR_MEMORY;

    for (int32_t i = 0; i < count; i++) {
        const char *flag = flag_of(given->compiler_options[i]);
        const char *value = given->compiler_options[i] + strlen(flag);
        if (*flag) value += strspn(value, " ");
        if (!*value && i + 1 < count) value = given->compiler_options[++i];
        TRY(add_option(flag, value, out));
    }

    text_add(&out->source, source);
    return text_check(&out->source);
}

void compiler_input_free(compiler_input *in) {
    for (uint32_t i = 0; i < in->option_count; i++) free(in->options[i]);
    free((void *)in->options);
    text_free(&in->source);
    *in = (compiler_input){0};
}
