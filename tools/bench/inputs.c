#include "tools/bench/inputs.h"

#include "tools/bench/threads.h"

#include <stddef.h>

static lw_dtype affine_dtype(void) {
    return lw_dtype_struct("affine", 2, (lw_field[]){{"a", LW_FLOAT32}, {"b", LW_FLOAT32}});
}

// The elements from `start` up to `end` of a piece, whose own first element has the index `first`.
typedef struct part {
    input which;
    piece *out;
    int64_t first;
    int64_t start;
    int64_t end;
} part;

static void generate_part(void *argument) {
    const part own = *(const part *)argument;
    for (int64_t i = own.start; i < own.end; i++) {
        int64_t index = own.first + i;
        if (own.which == INPUT_AFFINE) {
            own.out->floats[2 * i] = factor_at(index);
            own.out->floats[2 * i + 1] = (float)y_at(index);
        } else if (own.which == INPUT_X_FLOAT64) {
            own.out->doubles[i] = fine_x_at(index);
        } else if (own.which == INPUT_BITS || own.which == INPUT_RUNS) {
            own.out->words[i] = own.which == INPUT_BITS ? bits_at(index) : run_at(index);
        } else {
            own.out->floats[i] = (float)(own.which == INPUT_X ? x_at(index) : y_at(index));
        }
    }
}

static void generate(input which, int64_t first, int64_t count, piece *out) {
    part parts[MAX_PARTS];
    for (int i = 0; i < MAX_PARTS; i++)
        parts[i] = (part){which, out, first, count * i / MAX_PARTS, count * (i + 1) / MAX_PARTS};

    in_parallel(generate_part, parts, MAX_PARTS, sizeof *parts);
}

static lw_dtype dtype_of_input(input which) {
    if (which == INPUT_AFFINE) return affine_dtype();
    if (which == INPUT_BITS || which == INPUT_RUNS) return LW_UINT32;
    return which == INPUT_X_FLOAT64 ? LW_FLOAT64 : LW_FLOAT32;
}

static lw_array *upload(const inputs *shared, input which) {
    static piece elements;
    lw_dtype dtype = dtype_of_input(which);
    LW_AUTO(lw_array) *array = lw_empty(shared->device, dtype, 1, &shared->length);

    for (int64_t first = 0; first < shared->length; first += PIECE_LENGTH) {
        LW_AUTO(lw_array) *slice = lw_slice(array, 0, first, first + PIECE_LENGTH, 1);
        if (!slice) return NULL;

        int64_t count = lw_array_size(slice);
        generate(which, first, count, &elements);
        if (lw_array_write(slice, &elements, count * lw_dtype_size(dtype)) != LW_OK) return NULL;
    }
    return lw_array_retain(array);
}

static lw_operator *create_composition(void) {
    static const char source[] =
        "affine compose(affine first, affine then) {\n"
        "    affine both = {then.a * first.a, then.a * first.b + then.b};\n"
        "    return both;\n"
        "}\n";

    lw_dtype affine = affine_dtype();
    LW_AUTO(lw_function) *compose = lw_function_create("compose", source, 1, &affine);
    return lw_operator_create(compose, (float[]){1, 0}, 0);
}

lw_status inputs_make(inputs *shared, input which) {
    if (which == INPUT_NONE || shared->arrays[which]) return LW_OK;

    if (which == INPUT_AFFINE) shared->composition = create_composition();
    shared->arrays[which] = upload(shared, which);
    return shared->arrays[which] ? LW_OK : lw_error_status();
}

void inputs_free(inputs *shared) {
    for (int i = 0; i < INPUT_COUNT; i++) lw_array_release(shared->arrays[i]);
    lw_operator_release(shared->composition);
}
