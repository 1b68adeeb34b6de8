// Checks of the kernels that the library generates, which every backend must run.
#include "tools/check/check.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Many tiles on every device, the last of them partial. The extents are primes.
enum { SLICES = 97, ROWS = 101, COLUMNS = 103, LENGTH = SLICES * ROWS * COLUMNS };

// The sums of these need more than 32 bits.
static int64_t element_at(int64_t index) {
    return (index * 7919 % 1009 - 300) * 1000003;
}

static void free_numbers(int64_t **numbers) {
    free(*numbers);
}
#define AUTO_NUMBERS(name)                                                                         \
    __attribute__((cleanup(free_numbers))) int64_t *name = malloc(LENGTH * sizeof *name);          \
    if (!name) return fail("the host is out of memory")

// An array of every element_at. `numbers` is room for them.
static lw_array *input(lw_device *device, int64_t *numbers) {
    for (int64_t i = 0; i < LENGTH; i++) numbers[i] = element_at(i);
    return lw_from_host(device, LW_INT64, 1, (int64_t[]){LENGTH}, numbers);
}

static verdict expect_array(const char *what, const int64_t *expected, lw_array *array) {
    AUTO_NUMBERS(seen);
    int64_t count = lw_array_size(array);
    MUST(lw_array_read(array, seen, (uint64_t)count * sizeof *seen));
    return expect_numbers(what, expected, seen, count);
}

// With its axes reversed, a view takes the kernel's divisions to find an element.
verdict check_map(lw_device *device, UNUSED lw_stream *stream) {
    AUTO_NUMBERS(numbers);
    LW_AUTO(lw_array) *flat = input(device, numbers);
    LW_AUTO(lw_array) *block = lw_reshape(flat, 3, (int64_t[]){SLICES, ROWS, COLUMNS});
    LW_AUTO(lw_array) *reversed = lw_permute_dims(block, LW_ALL_AXES, NULL);
    LW_AUTO(lw_array) *five = lw_int(5);
    LW_AUTO(lw_array) *result = lw_add(reversed, five);

    for (int64_t i = 0; i < LENGTH; i++) {
        int64_t slice = i % SLICES;
        int64_t row = i / SLICES % ROWS;
        int64_t column = i / SLICES / ROWS;
        numbers[i] = element_at((slice * ROWS + row) * COLUMNS + column) + 5;
    }
    return expect_array("x.T + 5", numbers, result);
}

verdict check_reduce(lw_device *device, UNUSED lw_stream *stream) {
    AUTO_NUMBERS(numbers);
    LW_AUTO(lw_array) *x = input(device, numbers);
    LW_AUTO(lw_array) *result = lw_sum(x, LW_ALL_AXES, NULL, NULL);

    for (int64_t i = 1; i < LENGTH; i++) numbers[0] += numbers[i];
    return expect_array("sum(x)", numbers, result);
}

verdict check_scan(lw_device *device, UNUSED lw_stream *stream) {
    AUTO_NUMBERS(numbers);
    LW_AUTO(lw_array) *x = input(device, numbers);
    LW_AUTO(lw_array) *result = lw_cumulative_sum(x, 0, NULL);

    for (int64_t i = 1; i < LENGTH; i++) numbers[i] += numbers[i - 1];
    return expect_array("cumsum(x)", numbers, result);
}

// Element i is computed by formula i % FORMULAS.
enum { PRODUCT_SUM, SUBNORMAL, QUOTIENT, ROOT, FORMULAS, OPERANDS = 256 * FORMULAS };

static const char *const formula_names[FORMULAS] = {
    [PRODUCT_SUM] = "x * x - 2, which must not be fused",
    [SUBNORMAL] = "x / 8, which must not be flushed",
    [QUOTIENT] = "3 / x",
    [ROOT] = "sqrt(x)",
};

#define FORMULAS_IN(T)                                                                             \
    T " exact(" T " x, int32_t formula) {\n"                                                       \
      "    if (formula == 0) return x * x - 2;\n"                                                  \
      "    if (formula == 1) return x / 8;\n"                                                      \
      "    return formula == 2 ? 3 / x : lw_sqrt(x);\n"                                            \
      "}"

// A double has so many more bits than a float that rounding twice does no harm here. The volatile
// keeps this compiler from fusing.
static double rounded(lw_dtype dtype, double number) {
    volatile double kept = dtype == LW_FLOAT32 ? (float)number : number;
    return kept;
}

static double exact_result(lw_dtype dtype, int formula, double x) {
    if (formula == PRODUCT_SUM) return rounded(dtype, rounded(dtype, x * x) - 2);
    if (formula == SUBNORMAL) return rounded(dtype, x / 8);
    return rounded(dtype, formula == QUOTIENT ? 3 / x : sqrt(x));
}

static double operand_at(lw_dtype dtype, int index) {
    double least_normal = dtype == LW_FLOAT32 ? FLT_MIN : DBL_MIN;
    double scale = index % FORMULAS == SUBNORMAL ? least_normal : 1;
    return rounded(dtype, (1 + index / 1031.0) * scale);
}

static verdict check_exact(lw_device *device, lw_dtype dtype, const char *source) {
    float narrow[OPERANDS];
    double wide[OPERANDS];
    int32_t formulas[OPERANDS];
    for (int i = 0; i < OPERANDS; i++) {
        wide[i] = operand_at(dtype, i);
        narrow[i] = (float)wide[i];
        formulas[i] = i % FORMULAS;
    }

    void *elements = dtype == LW_FLOAT32 ? (void *)narrow : wide;
    LW_AUTO(lw_array) *x = lw_from_host(device, dtype, 1, (int64_t[]){OPERANDS}, elements);
    LW_AUTO(lw_array) *choice = lw_from_host(device, LW_INT32, 1, (int64_t[]){OPERANDS}, formulas);
    LW_AUTO(lw_function) *exact = lw_function_create("exact", source, 0, NULL);
    LW_AUTO(lw_array) *result = lw_map(exact, 2, (lw_array *[]){x, choice});
    MUST(lw_array_read(result, elements, OPERANDS * (uint64_t)lw_dtype_size(dtype)));

    for (int i = 0; i < OPERANDS; i++) {
        double operand = operand_at(dtype, i);
        double expected = exact_result(dtype, formulas[i], operand);
        double seen = dtype == LW_FLOAT32 ? narrow[i] : wide[i];
        if (seen != expected)
            return fail("expected %a and saw %a at x = %a for %s", expected, seen, operand,
                        formula_names[formulas[i]]);
    }
    return PASSED;
}

verdict check_exact_float32(lw_device *device, UNUSED lw_stream *stream) {
    return check_exact(device, LW_FLOAT32, FORMULAS_IN("float"));
}

verdict check_exact_float64(lw_device *device, UNUSED lw_stream *stream) {
    STEP(require_property(device, "float64"));
    return check_exact(device, LW_FLOAT64, FORMULAS_IN("double"));
}

verdict check_compile_errors(lw_device *device, UNUSED lw_stream *stream) {
    static const char source[] = "int32_t faulty(int32_t x) {\n"
                                 "    int32_t y = x;\n"
                                 "    return y + undeclared;\n"
                                 "}";
    LW_AUTO(lw_function) *faulty = lw_function_create("faulty", source, 0, NULL);
    LW_AUTO(lw_array) *x = lw_from_host(device, LW_INT32, 1, (int64_t[]){1}, &(int32_t){0});
    LW_AUTO(lw_array) *result = lw_map(faulty, 1, &x);
    MUST(made(result));

    lw_status status = lw_evaluate(1, &result);
    if (status != LW_ERROR_COMPILE)
        return fail("expected LW_ERROR_COMPILE and saw status %d", status);

    const char *message = lw_error_message();
    if (strstr(message, "faulty:3") || strstr(message, "faulty(3)")) return PASSED;
    return fail("expected the place faulty:3 or faulty(3) and saw: %s", message);
}
