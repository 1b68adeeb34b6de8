// A program's source and compiler options, in a form that every backend reads alike.
#ifndef LANEWISE_KERNELS_SOURCE_RAW_COMPILER_INPUT_H
#define LANEWISE_KERNELS_SOURCE_RAW_COMPILER_INPUT_H

#include "core/base/text.h"

#include <lanewise/program.h>

typedef struct compiler_input {
    text source;
    uint32_t option_count;
    char **options;
} compiler_input;

void compiler_input_free(compiler_input *in);

// Joins -D and -I to their values, which may follow a space or be the next option. A definition
// with a space becomes a line of source, since OpenCL parts its options at spaces.
lw_status compiler_input_make(const char *source, const lw_program_options *given,
                              compiler_input *out);

#endif
