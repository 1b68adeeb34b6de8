// Arrays of random numbers.
#include "arguments.h"

#define DRAW "*, seed, sequence=0, first_item=0, dtype=None, device=None"
#define ABOUT_SEEDS                                                                                \
    "\n\nAn item depends only on the seed, the sequence and its own place, which counts\n"         \
    "from `first_item`. Give independent arrays of one seed a sequence each."

typedef struct draw {
    extents shape;
    uint64_t seed;
    lw_random_options options;
    lw_dtype dtype;
    lw_device *device;
} draw;

#define DRAW_PARAMETERS(a)                                                                         \
    EXTENTS((a).shape), UNSIGNED((a).seed), UNSIGNED((a).options.sequence),                        \
        UNSIGNED((a).options.first_item), DTYPE((a).dtype), DEVICE((a).device)

typedef lw_array *random_function(lw_device *device, lw_dtype dtype, int32_t ndim,
                                  const int64_t *shape, uint64_t seed,
                                  const lw_random_options *options);

static PyObject *draw_items(const python_call *call, random_function *function, lw_dtype usual) {
    draw a = {.options.size = sizeof a.options};
    READ(DRAW_PARAMETERS(a));

    lw_dtype dtype = dtype_or_usual(a.device, a.dtype, usual);
    return array_object(
        READING(function(a.device, dtype, a.shape.count, a.shape.items, a.seed, &a.options)));
}

FUNCTION(random_bits, "shape, " DRAW, "Unsigned integers with every bit random." ABOUT_SEEDS) {
    return draw_items(call, lw_random_bits, LW_UINT64);
}

FUNCTION(random_uniform, "shape, " DRAW, "Floats from 0 up to but never 1." ABOUT_SEEDS) {
    return draw_items(call, lw_random_uniform, LW_FLOAT64);
}

FUNCTION(random_normal, "shape, " DRAW, "Normal floats of mean 0 and variance 1." ABOUT_SEEDS) {
    return draw_items(call, lw_random_normal, LW_FLOAT64);
}

FUNCTION(random_integers, "low, high, shape, " DRAW ", endpoint=False",
         "Integers from `low` up to `high`, which only `endpoint` includes." ABOUT_SEEDS) {
    LW_AUTO(lw_array) *low = NULL, *high = NULL;
    draw a = {.options.size = sizeof a.options};
    int32_t endpoint = false;
    READ(OPERAND(low), OPERAND(high), DRAW_PARAMETERS(a), FLAG(endpoint));

    return array_object(READING(lw_random_integers(a.device, a.dtype, a.shape.count, a.shape.items,
                                                   a.seed, low, high, endpoint, &a.options)));
}

bool add_random(PyObject *module) {
    static PyMethodDef functions[] = {
        ROW(random_bits), ROW(random_uniform), ROW(random_normal), ROW(random_integers), {0},
    };
    return PyModule_AddFunctions(module, functions) == 0;
}
