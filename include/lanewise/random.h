// Arrays of random numbers, from Philox4x32-10. They are not for cryptography.
//
// There is no state: an element depends only on the seed, the sequence and its own number, which
// counts in C order. It is the same on every backend and in every release (docs/random.md). The
// arrays of numbers read no memory and fuse with what uses them. A new seed compiles nothing.
//
// Calls with the same seed and sequence draw on the same bits, so give independent arrays a
// sequence each.
#ifndef LANEWISE_RANDOM_H
#define LANEWISE_RANDOM_H

#include <lanewise/array.h>

typedef struct lw_random_options {
    uint32_t size;
    uint64_t sequence;   // Which of the seed's independent sequences to draw on.
    uint64_t first_item; // The number of the array's first element, to continue a sequence.
} lw_random_options;

// Unsigned integers with every bit random; uint64 for LW_INFER.
LW_API lw_array *lw_random_bits(lw_device *device, lw_dtype dtype, int32_t ndim,
                                const int64_t *shape, uint64_t seed,
                                const lw_random_options *options);

// Floats from 0 up to but never 1; float64 for LW_INFER. With p bits of precision, they are the
// multiples of 2^-p, all equally likely.
LW_API lw_array *lw_random_uniform(lw_device *device, lw_dtype dtype, int32_t ndim,
                                   const int64_t *shape, uint64_t seed,
                                   const lw_random_options *options);

// Normal floats with mean 0 and variance 1; float64 for LW_INFER. None is beyond 9.5 in float64
// or 6.77 in float32. On an OpenCL device that cannot round float32 quotients and square roots
// correctly, the last bits of the narrower types may differ.
LW_API lw_array *lw_random_normal(lw_device *device, lw_dtype dtype, int32_t ndim,
                                  const int64_t *shape, uint64_t seed,
                                  const lw_random_options *options);

// Integers from `low` up to `high`, which is among them only if `endpoint` is nonzero; int64 for
// LW_INFER. The two are 0-d integers, and a range that leaves the dtype is LW_ERROR_OVERFLOW.
// Each value's probability is within a factor of 1 + 2^-64 of any other's.
LW_API lw_array *lw_random_integers(lw_device *device, lw_dtype dtype, int32_t ndim,
                                    const int64_t *shape, uint64_t seed, lw_array *low,
                                    lw_array *high, int32_t endpoint,
                                    const lw_random_options *options);

// The int64 indices from 0 to `count` - 1 in a random order, of which all are equally likely.
// lw_take shuffles an array by them. They come from a sort, which runs at the call.
LW_API lw_array *lw_random_permutation(lw_device *device, int64_t count, uint64_t seed,
                                       const lw_random_options *options);

enum { LW_CHOICE_WEIGHTS = 1 };

typedef struct lw_choice_options {
    uint32_t size;
    uint32_t flags;    // Any of LW_CHOICE_*.
    uint64_t sequence; // These two are as in lw_random_options.
    uint64_t first_item;

    // 1-d, on the device: each index is as likely as its share of their total. If one is negative
    // or not finite, or too few are positive, each read of the result fails.
    lw_array *weights;

    // Nonzero: each element is chosen among the indices that the earlier ones have left. That takes
    // a sort, which runs at the call, and with weights a device that has float64.
    int64_t without_replacement;
} lw_choice_options;

// Random int64 indices from 0 to `count` - 1, for lw_take. It never waits.
LW_API lw_array *lw_random_choice(lw_device *device, int64_t count, int32_t ndim,
                                  const int64_t *shape, uint64_t seed,
                                  const lw_choice_options *options);

#endif
