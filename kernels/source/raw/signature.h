// A raw kernel's parameters, read from its source or from a caller's text.
#ifndef LANEWISE_KERNELS_SOURCE_RAW_SIGNATURE_H
#define LANEWISE_KERNELS_SOURCE_RAW_SIGNATURE_H

#include "core/types/identifier.h"
#include "kernels/source/snippet/outline.h"

#include <lanewise/program.h>

enum { MAX_PARAMETERS = 64 };

typedef struct raw_parameter {
    lw_parameter_kind kind;
    lw_dtype dtype;    // LW_INFER for a pointer to void.
    int32_t size;      // Of an element, and 1 for void.
    int32_t alignment; // Likewise.
    char name[MAX_IDENTIFIER_LENGTH + 1];
} raw_parameter;

typedef struct raw_signature {
    int32_t count;
    raw_parameter parameters[MAX_PARAMETERS];
} raw_signature;

static inline bool takes_buffer(const raw_parameter *parameter) {
    return parameter->kind == LW_PARAMETER_READ || parameter->kind == LW_PARAMETER_WRITTEN;
}

// Reads the parameters in the brackets that `open` starts.
lw_status raw_signature_read(const outline *in, token *open, raw_signature *out);

// Reads a list of parameters that may use `structs` and the types that `typedefs` declares.
lw_status raw_signature_parse(const char *parameters, const char *typedefs,
                              const struct_list *structs, raw_signature *out);

#endif
