#include "tools/bench/shapes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int64_t max_size = (int64_t)1 << 40;

const element_type element_types[] = {
    {"int8", LW_INT8, 1},   {"int16", LW_INT16, 1},       {"float32", LW_FLOAT32, 1},
    {"int64", LW_INT64, 1}, {"float32x3", LW_FLOAT32, 3}, {"float32x4", LW_FLOAT32, 4},
};

const char *const operation_names[] = {"map", "reduce", "scan"};
static const char *const view_names[VIEW_COUNT] = {"plain", "shifted", "transposed", "flipped"};

// Drawing

// Knuth's linear congruential generator, of which only the upper bits are good.
int64_t draw_below(uint64_t *state, int64_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)(*state >> 20) % bound;
}

// Every order of magnitude up to `most` is as likely as any other, and tiny extents are common.
static int64_t draw_extent(uint64_t *state, int64_t most) {
    int64_t power = (int64_t)1 << draw_below(state, 64 - __builtin_clzll(most));
    int64_t tiny = 1 + draw_below(state, 9);
    int64_t just_over = power + 1 + draw_below(state, 3);
    int64_t odd = (power + draw_below(state, power)) | 1;

    int64_t extent = (int64_t[]){tiny, power, just_over, odd}[draw_below(state, 4)];
    return extent < most ? extent : most;
}

shape_case draw_case(uint64_t *state, int64_t size) {
    shape_case drawn = {0};
    drawn.operation = (operation)draw_below(state, OPERATION_COUNT);
    drawn.type = (int)draw_below(state, ELEMENT_TYPE_COUNT);
    drawn.view = (view)draw_below(state, VIEW_COUNT);
    drawn.ndim = 2 + (int32_t)draw_below(state, 2);
    drawn.axis = (int32_t)draw_below(state, drawn.ndim);

    // One axis takes what the others leave.
    int64_t last = draw_below(state, drawn.ndim);
    for (int i = 1; i < drawn.ndim; i++) {
        int64_t extent = draw_extent(state, size);
        drawn.shape[(last + i) % drawn.ndim] = extent;
        size /= extent;
    }
    drawn.shape[last] = size + (size >= 16 ? draw_below(state, 2) : 0);
    return drawn;
}

int64_t size_of_case(const shape_case *self) {
    int64_t size = 1;
    for (int i = 0; i < self->ndim; i++) size *= self->shape[i];
    return size;
}

// Descriptions

void describe_case(const shape_case *self, char text[DESCRIPTION_SIZE]) {
    int length = snprintf(text, DESCRIPTION_SIZE, "%s:%s", operation_names[self->operation],
                          element_types[self->type].name);
    for (int i = 0; i < self->ndim; i++)
        length += snprintf(text + length, DESCRIPTION_SIZE - length, "%c%" PRId64,
                           i == 0 ? ':' : 'x', self->shape[i]);

    (void)snprintf(text + length, DESCRIPTION_SIZE - length, ":axis%d:%s", self->axis,
                   view_names[self->view]);
}

static bool parse_shape(const char *text, shape_case *out) {
    const char *at = strchr(text, ':');
    if (at) at = strchr(at + 1, ':');
    if (!at) return false;

    do {
        char *end = NULL;
        int64_t extent = strtoll(at + 1, &end, 10);
        if (extent < 1 || extent > max_size / size_of_case(out)) return false;

        out->shape[out->ndim++] = extent;
        at = end;
    } while (*at == 'x' && out->ndim < MAX_RANK);
    return true;
}

// The cases of one shape are few, so it looks for the one that has this description.
bool parse_case(const char *text, shape_case *out) {
    *out = (shape_case){0};
    if (!parse_shape(text, out)) return false;

    for (int i = 0; i < OPERATION_COUNT * VIEW_COUNT * ELEMENT_TYPE_COUNT * out->ndim; i++) {
        out->operation = (operation)(i % OPERATION_COUNT);
        out->view = (view)(i / OPERATION_COUNT % VIEW_COUNT);
        out->type = i / OPERATION_COUNT / VIEW_COUNT % ELEMENT_TYPE_COUNT;
        out->axis = i / OPERATION_COUNT / VIEW_COUNT / ELEMENT_TYPE_COUNT;

        char description[DESCRIPTION_SIZE];
        describe_case(out, description);
        if (strcmp(description, text) == 0) return true;
    }
    return false;
}
