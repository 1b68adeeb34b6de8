// Arrays whose elements are a function of their own numbers in a random sequence.
#ifndef LANEWISE_ARRAY_OPS_RANDOM_DRAW_H
#define LANEWISE_ARRAY_OPS_RANDOM_DRAW_H

#include <lanewise/function.h>
#include <lanewise/random.h>

// What every call is given.
typedef struct random_request {
    lw_device *device;
    lw_dtype dtype;
    int32_t ndim;
    const int64_t *shape;
    uint64_t seed;
    const lw_random_options *options;
} random_request;

// `recipe` takes an index, the first element, the seed, the sequence, and then `count` others.
lw_array *draw(const random_request *r, lw_function *recipe, int32_t count,
               lw_array *const *others);

// Unsigned integers with every bit random.
lw_array *draw_bits(const random_request *r);

// Integers from `low` on, of `span` values. The two are 0-d uint64, and may be on the device.
lw_array *draw_integers(const random_request *r, lw_array *low, lw_array *span);

#endif
