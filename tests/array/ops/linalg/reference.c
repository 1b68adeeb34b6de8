#include "tests/array/ops/linalg/reference.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put(lw_dtype dtype, void *elements, int64_t index, int real, int imaginary) {
    static const uint16_t float16s[] = {0xc200, 0xc000, 0xbc00, 0, 0x3c00, 0x4000, 0x4200};
    static const uint16_t bfloat16s[] = {0xc040, 0xc000, 0xbf80, 0, 0x3f80, 0x4000, 0x4040};

    switch (dtype) {
    case LW_INT32: ((int32_t *)elements)[index] = real; break;
    case LW_FLOAT16: ((uint16_t *)elements)[index] = float16s[real + 3]; break;
    case LW_BFLOAT16: ((uint16_t *)elements)[index] = bfloat16s[real + 3]; break;
    case LW_FLOAT32: ((float *)elements)[index] = (float)real; break;
    case LW_FLOAT64: ((double *)elements)[index] = real; break;
    case LW_COMPLEX64:
        ((float complex *)elements)[index] = (float)real + (float)imaginary * I;
        break;
    default: ((double complex *)elements)[index] = real + imaginary * (double complex)I; break;
    }
}

// A 16-bit float that is normal or zero.
static double from_bits(uint16_t bits, int fraction_bits) {
    int magnitude = bits & 0x7fff;
    int bias = (1 << (14 - fraction_bits)) - 1;
    double significand = 1 + ldexp(magnitude % (1 << fraction_bits), -fraction_bits);
    double value = magnitude ? ldexp(significand, (magnitude >> fraction_bits) - bias) : 0;
    return bits >> 15 ? -value : value;
}

static double complex get(lw_dtype dtype, const void *elements, int64_t index) {
    switch (dtype) {
    case LW_INT32: return ((const int32_t *)elements)[index];
    case LW_FLOAT16: return from_bits(((const uint16_t *)elements)[index], 10);
    case LW_BFLOAT16: return from_bits(((const uint16_t *)elements)[index], 7);
    case LW_FLOAT32: return (double)((const float *)elements)[index];
    case LW_FLOAT64: return ((const double *)elements)[index];
    case LW_COMPLEX64: return (double complex)((const float complex *)elements)[index];
    default: return ((const double complex *)elements)[index];
    }
}

lw_array *numbers(lw_dtype dtype, int32_t ndim, const int64_t *shape) {
    int64_t count = 1;
    for (int32_t axis = 0; axis < ndim; axis++) count *= shape[axis];

    const uint32_t *words = random_words(count);
    void *elements = scratch(count, sizeof(double complex));
    for (int64_t i = 0; i < count; i++)
        put(dtype, elements, i, (int)(words[i] % 7) - 3, (int)(words[i] / 7 % 7) - 3);
    return keep(lw_from_host(device, dtype, ndim, shape, elements));
}

double complex *values_of(lw_array *x) {
    const void *elements = elements_of(x);
    double complex *values = scratch(lw_array_size(x), sizeof *values);
    for (int64_t i = 0; i < lw_array_size(x); i++) values[i] = get(lw_array_dtype(x), elements, i);
    return values;
}

lw_array *transposed(lw_array *x) {
    return keep(lw_matrix_transpose(x));
}

static cost cost_so_far(void) {
    return (cost){counter("library_products"), counter("launches"), counter("allocated_bytes")};
}

// The extent of the axis that lies `back` from the end, or 1 if there is none.
static int64_t extent(lw_array *x, int32_t back) {
    int32_t ndim = lw_array_ndim(x);
    return back <= ndim ? lw_array_shape(x)[ndim - back] : 1;
}

// Which of x's matrices takes part in product number `index` of a batch with `other`.
static int64_t matrix_in(lw_array *x, lw_array *other, int64_t index) {
    int64_t found = 0;
    int64_t step = 1;
    for (int32_t back = 3; back <= lw_array_ndim(x); back++) {
        int64_t own = extent(x, back);
        int64_t common = own == 1 ? extent(other, back) : own;
        found += index % common % own * step;
        step *= own;
        index /= common;
    }
    return found;
}

cost check_matmul_at(lw_array *x1, lw_array *x2, const char *file, int line) {
    cost before = cost_so_far();
    lw_array *product = keep_checked(lw_matmul(x1, x2, NULL), file, line);
    check_succeeded(lw_evaluate(1, &product) == LW_OK, file, line);
    cost after = cost_so_far();

    int64_t rows = extent(x1, 2);
    int64_t depth = extent(x1, 1);
    int64_t columns = lw_array_ndim(x2) > 1 ? extent(x2, 1) : 1;
    int64_t size = rows * columns;
    for (int32_t back = 3; back <= LW_MAX_DIMS; back++)
        size *= extent(x1, back) == 1 ? extent(x2, back) : extent(x1, back);
    _assert_int_equal((uintmax_t)lw_array_size(product), (uintmax_t)size, file, line);

    const double complex *left = values_of(x1);
    const double complex *right = values_of(x2);
    const double complex *got = values_of(product);
    for (int64_t element = 0; element < size; element++) {
        int64_t batch = element / columns / rows;
        int64_t row = matrix_in(x1, x2, batch) * rows + element / columns % rows;
        int64_t column = matrix_in(x2, x1, batch) * depth * columns + element % columns;

        double complex sum = 0;
        for (int64_t i = 0; i < depth; i++)
            sum += left[row * depth + i] * right[column + i * columns];
        if (got[element] == sum) continue;

        print_error("element %td is %g%+gi, not %g%+gi\n", (ptrdiff_t)element, creal(got[element]),
                    cimag(got[element]), creal(sum), cimag(sum));
        _fail(file, line);
    }

    return (cost){after.library_products - before.library_products,
                  after.launches - before.launches, after.allocated_bytes - before.allocated_bytes};
}

void check_direct(lw_array *x1, lw_array *x2, int64_t calls, const char *file, int line) {
    cost paid = check_matmul_at(x1, x2, file, line);
    _assert_int_equal((uintmax_t)paid.library_products, (uintmax_t)calls, file, line);
    _assert_int_equal((uintmax_t)paid.launches, 0, file, line);
}

void need_library(void) {
    static const struct {
        const char *backend, *file;
    } libraries[] = {
        {"host:", "libopenblas.so.0"},
        {"opencl:", "libclblast.so.1"},
        {"cuda:", "libcublas.so.13"},
        {"cuda:", "libcublas.so.12"},
    };

    const char *name = lw_device_name(device);
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        bool is_its = strncmp(name, libraries[i].backend, strlen(libraries[i].backend)) == 0;
        if (is_its && dlopen(libraries[i].file, RTLD_LAZY | RTLD_LOCAL)) return;
    }

    print_message("the library for products on %s is not installed\n", name);
    skip();
}

void reopen_with(const char *setting) {
    static char given[512];
    if (!given[0]) {
        const char *found = getenv("LANEWISE_CAPABILITIES");
        snprintf(given, sizeof given, "%s,", found ? found : "");
    }

    char settings[1024];
    snprintf(settings, sizeof settings, "%s%s", given, setting);
    setenv("LANEWISE_CAPABILITIES", settings, 1);

    release_kept(NULL);
    close_device(NULL);
    assert_int_equal(open_device(NULL), 0);
}
