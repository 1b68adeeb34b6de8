// The cases of a sweep: drawing them at random, and their descriptions.
#ifndef LANEWISE_TOOLS_BENCH_SHAPES_H
#define LANEWISE_TOOLS_BENCH_SHAPES_H

#include <lanewise/lanewise.h>

#include <stdbool.h>

typedef enum operation {
    OPERATION_MAP, // x + b, in which b has an extent of 1 along the axis.
    OPERATION_REDUCE,
    OPERATION_SCAN,
    OPERATION_COUNT,
} operation;

typedef enum view {
    VIEW_PLAIN,
    VIEW_SHIFTED,    // It starts one element into its memory.
    VIEW_TRANSPOSED, // The first axis is the contiguous one.
    VIEW_FLIPPED,    // The last axis runs backwards.
    VIEW_COUNT,
} view;

// An element is one number, or a struct of several that add up each by itself.
typedef struct element_type {
    const char *name;
    lw_dtype number;
    int32_t length;
} element_type;

enum { ELEMENT_TYPE_COUNT = 6, MAX_RANK = 3, DESCRIPTION_SIZE = 80 };

extern const element_type element_types[ELEMENT_TYPE_COUNT];
extern const char *const operation_names[OPERATION_COUNT];

typedef struct shape_case {
    operation operation;
    int type; // Among element_types.
    int32_t ndim;
    int64_t shape[MAX_RANK];
    int32_t axis;
    view view;
} shape_case;

// A number below `bound`, from a `state` that may start as anything.
int64_t draw_below(uint64_t *state, int64_t bound);

// It has from half of `size` to a little more than `size` elements.
shape_case draw_case(uint64_t *state, int64_t size);

int64_t size_of_case(const shape_case *self);

// As in "scan:int16:1025x65473:axis0:flipped".
void describe_case(const shape_case *self, char text[DESCRIPTION_SIZE]);
bool parse_case(const char *text, shape_case *out);

#endif
