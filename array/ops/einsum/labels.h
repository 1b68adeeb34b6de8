// Reads the subscripts of an einsum, which give each axis a label.
#ifndef LANEWISE_ARRAY_OPS_EINSUM_LABELS_H
#define LANEWISE_ARRAY_OPS_EINSUM_LABELS_H

#include "array/array.h"

#include <lanewise/einsum.h>

// A letter is its own code. The axes of an ellipsis are 0, 1 and so on, counted from its last.
typedef uint8_t label;
enum { LABEL_COUNT = 128 };

// Bit i stands for label i.
__extension__ typedef unsigned __int128 label_set;

static inline label_set only_label(label which) {
    return (label_set)1 << which;
}

static inline bool has_label(label_set labels, label which) {
    return labels >> which & 1;
}

// The label of each axis of an array.
typedef struct label_list {
    int32_t count;
    label at[LW_MAX_DIMS];
} label_list;

label_set set_of_labels(const label_list *labels);

typedef struct equation {
    label_list operands[LW_MAX_EINSUM_OPERANDS];
    label_list result;
    int64_t extents[LABEL_COUNT]; // After broadcasting, and 1 for a label that nothing has.
} equation;

// Checks the subscripts against the operands' shapes.
lw_status read_equation(const char *subscripts, int32_t count, lw_array *const *operands,
                        equation *out);

// The product of the labels' extents.
double size_of_labels(const equation *e, label_set labels);

#endif
