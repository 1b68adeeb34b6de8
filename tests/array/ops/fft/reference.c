#include "tests/array/ops/fft/reference.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <string.h>

// Of the root of the mean square, in roundings.
enum { LARGEST_ERROR = 8 };

typedef struct grid {
    int32_t ndim;
    int64_t shape[LW_MAX_DIMS];
    double complex *at;
} grid;

static int64_t size_between(const int64_t *shape, int32_t first, int32_t end) {
    int64_t size = 1;
    for (int32_t axis = first; axis < end; axis++) size *= shape[axis];
    return size;
}

static bool is_single(lw_dtype dtype) {
    return dtype == LW_FLOAT32 || dtype == LW_COMPLEX64;
}

lw_array *noise(kind which, lw_dtype dtype, int32_t ndim, const int64_t *shape) {
    int64_t count = 2 * size_between(shape, 0, ndim);
    const uint32_t *words = random_words(count);
    float *singles = scratch(count, sizeof *singles);
    double *doubles = scratch(count, sizeof *doubles);
    for (int64_t i = 0; i < count; i++) {
        doubles[i] = words[i] * 0x1p-31 - 1;
        singles[i] = (float)doubles[i];
    }

    if (which == FROM_REAL) dtype = is_single(dtype) ? LW_FLOAT32 : LW_FLOAT64;
    return keep(
        lw_from_host(device, dtype, ndim, shape, is_single(dtype) ? (void *)singles : doubles));
}

static grid grid_of(lw_array *x) {
    grid read = {lw_array_ndim(x), .at = scratch(lw_array_size(x), sizeof *read.at)};
    memcpy(read.shape, lw_array_shape(x), (size_t)read.ndim * sizeof *read.shape);

    const void *elements = elements_of(x);
    for (int64_t i = 0; i < lw_array_size(x); i++) {
        switch (lw_array_dtype(x)) {
        case LW_FLOAT32: read.at[i] = ((const float *)elements)[i]; break;
        case LW_FLOAT64: read.at[i] = ((const double *)elements)[i]; break;
        case LW_COMPLEX64: read.at[i] = ((const float complex *)elements)[i]; break;
        default: read.at[i] = ((const double complex *)elements)[i];
        }
    }
    return read;
}

// One axis of a signal of length n.
static grid summed_along(const grid *in, kind which, int32_t axis, int64_t n) {
    grid out = *in;
    out.shape[axis] = which == FROM_REAL ? n / 2 + 1 : n;
    int64_t size = size_between(out.shape, 0, out.ndim);
    int64_t inner = size_between(out.shape, axis + 1, out.ndim);
    out.at = scratch(size, sizeof *out.at);

    long double complex *roots = scratch(n, sizeof *roots);
    long double turn = (which == FORWARD || which == FROM_REAL ? -2 : 2) * M_PIl;
    for (int64_t k = 0; k < n; k++) roots[k] = cexpl(turn * k / n * I);

    for (int64_t i = 0; i < size; i++) {
        int64_t k = i / inner % out.shape[axis], row = i / inner / out.shape[axis];
        const double complex *line = in->at + row * in->shape[axis] * inner + i % inner;

        long double complex sum = 0;
        for (int64_t j = 0; j < n; j++)
            sum += roots[j * k % n] *
                   (j < in->shape[axis] ? line[j * inner] : conj(line[(n - j) * inner]));
        out.at[i] = which == TO_REAL ? (double)creall(sum) : (double complex)sum;
    }
    return out;
}

static grid defined(kind which, lw_array *x, int32_t rank, const int32_t *axes, int64_t length) {
    kind along_others = which == FORWARD || which == FROM_REAL ? FORWARD : INVERSE;
    grid terms = grid_of(x);
    for (int32_t i = 0; i < rank - 1; i++)
        terms = summed_along(&terms, along_others, axes[i], terms.shape[axes[i]]);
    return summed_along(&terms, which, axes[rank - 1], length);
}

lw_array *checked_transform(kind which, lw_array *x, int32_t rank, const int32_t *axes,
                            int64_t length) {
    static __typeof__(lw_fftn) *const calls[] = {lw_fftn, lw_ifftn, lw_rfftn, lw_irfftn};

    int64_t lengths[LW_MAX_DIMS];
    for (int32_t i = 0; i < rank; i++) lengths[i] = lw_array_shape(x)[axes[i]];
    if (which == TO_REAL) lengths[rank - 1] = length;

    lw_fft_norm unscaled = which == INVERSE || which == TO_REAL ? LW_FFT_FORWARD : LW_FFT_BACKWARD;
    lw_array *result = keep(calls[which](x, rank, axes, lengths, unscaled));

    // x is read after the transform, which must have left it as it was.
    grid expected = defined(which, x, rank, axes, lengths[rank - 1]), found = grid_of(result);
    check_shape(result, expected.ndim, expected.shape, __FILE__, __LINE__);
    assert_int_equal(is_single(lw_array_dtype(result)), is_single(lw_array_dtype(x)));
    assert_int_equal(lw_dtype_kind(lw_array_dtype(result)) == LW_KIND_FLOAT, which == TO_REAL);

    double error = 0, whole = 0;
    for (int64_t i = 0; i < lw_array_size(result); i++) {
        error = hypot(error, cabs(found.at[i] - expected.at[i]));
        whole = hypot(whole, cabs(expected.at[i]));
    }

    double roundings = error / whole / (is_single(lw_array_dtype(x)) ? FLT_EPSILON : DBL_EPSILON);
    if (!(roundings <= LARGEST_ERROR))
        fail_msg("kind %d of %s, along %d of %d axes, of which the last is %d of length %ld, is "
                 "off by %g roundings",
                 which, lw_dtype_name(lw_array_dtype(x)), rank, found.ndim, axes[rank - 1],
                 (long)lengths[rank - 1], roundings);
    return result;
}

void check_signal(kind which, lw_dtype dtype, int32_t ndim, const int64_t *shape, int32_t rank,
                  const int32_t *axes) {
    int64_t given[LW_MAX_DIMS], length = shape[axes[rank - 1]];
    memcpy(given, shape, (size_t)ndim * sizeof *given);
    if (which == TO_REAL) given[axes[rank - 1]] = length / 2 + 1;

    checked_transform(which, noise(which, dtype, ndim, given), rank, axes, length);
}
