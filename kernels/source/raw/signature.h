// A raw kernel's parameters, read from its source or from a caller's text.
#ifndef LANEWISE_KERNELS_SOURCE_RAW_SIGNATURE_H
#define LANEWISE_KERNELS_SOURCE_RAW_SIGNATURE_H

#include "core/types/identifier.h"
#include "kernels/source/snippet/outline.h"

#include <lanewise/program.h>

enum { MAX_PARAMETERS = 64 };

typedef struct raw_parameter {
    lw_parameter_kind kind;
    lw_dtype dtype;        // LW_INFER for a pointer to void.
    int32_t size;          // Of an element, and 1 for void.
    int32_t alignment;     // Likewise.
    int32_t vector_length; // The elements in a vector type such as float4; else 0.
    char name[MAX_IDENTIFIER_LENGTH + 1];
} raw_parameter;

typedef struct raw_signature {
    int32_t count;
    raw_parameter parameters[MAX_PARAMETERS];
} raw_signature;

static inline bool takes_buffer(const raw_parameter *parameter) {
    return parameter->kind == LW_PARAMETER_READ || parameter->kind == LW_PARAMETER_WRITTEN;
}

// The bytes of a vector. One of three elements has the room of four.
static inline int32_t vector_bytes(const raw_parameter *parameter) {
    return (parameter->vector_length + (parameter->vector_length == 3)) * parameter->size;
}

// Fails unless the parameter takes an argument of `dtype`. A vector takes a struct or a complex
// number with its elements, and a pointer to vectors also takes plain elements.
lw_status check_parameter_dtype(const raw_parameter *parameter, lw_dtype dtype);

// Reads one parameter from the tokens before `end`.
lw_status raw_parameter_read(const outline *in, token *first, token *end, raw_parameter *out);

// Reads the parameters in the brackets that `open` starts.
lw_status raw_signature_read(const outline *in, token *open, raw_signature *out);

// The same with another reader for each parameter.
typedef lw_status parameter_reader(const outline *in, token *first, token *end, raw_parameter *out);
lw_status raw_signature_read_by(parameter_reader *reader, const outline *in, token *open,
                                raw_signature *out);

#endif
