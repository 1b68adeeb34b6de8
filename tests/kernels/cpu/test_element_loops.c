// The library's loops give the bits of compiled kernels, at each vector level of this processor.
#include "kernels/cpu/loops/table.h"
#include "kernels/ir/function.h"
#include "kernels/math/host_numbers.h"
#include "tests/support/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Every pair of the notable numbers, and then others. No vector's length divides the count.
static const double notable[] = {0,   -0.0,  1,     -1,     0.5,      2,         -3, 7,
                                 100, -1e10, 1e-42, 1e-310, INFINITY, -INFINITY, NAN};
enum { NOTABLE = COUNT_OF(notable), COUNT = 1001, MOST_INPUTS = 3 };

static double number_at(int64_t i, int input, uint32_t word) {
    if (i < NOTABLE * NOTABLE) return notable[input % 2 ? i / NOTABLE : (i + input) % NOTABLE];
    return ldexp((int32_t)word, i % 4 ? -28 : (int)(word >> 1) % 128 - 80);
}

static void *input_of(lw_dtype dtype, int input) {
    size_t size = (size_t)dtype_of(dtype)->size;
    char *elements = scratch(COUNT, size);
    const uint32_t *words = random_words(MOST_INPUTS * COUNT + 1) + input * COUNT;

    for (int64_t i = 0; i < COUNT; i++) {
        double number = number_at(i, input, words[i]);
        uint64_t whole = dtype == LW_BOOL ? number > 0 : saturated_integer(LW_INT64, number);
        if (dtype == LW_BOOL || is_integer(dtype))
            memcpy(elements + i * size, &whole, size);
        else
            write_floating(dtype, number, number_at(i, input + 1, words[i + 1]),
                           elements + i * size);
    }
    return elements;
}

static bool is_nan(lw_dtype part, const char *at) {
    const dtype_info *type = dtype_of(part);
    if (type->kind != LW_KIND_FLOAT) return false;

    uint64_t bits = 0;
    memcpy(&bits, at, (size_t)type->size);
    uint64_t infinity = (uint64_t)(2 * highest_exponent(type) + 1) << type->fraction_bits;
    return (bits & UINT64_MAX >> (65 - 8 * type->size)) > infinity;
}

typedef struct call {
    lw_function *function;
    lw_dtype taken;
    const void *const *inputs;
    lw_array *result;
} call;

// Which NaN an operation gives depends on the order in which a compiler puts its operands.
static void check_same(const call *c, vector_level level, const char *got, const char *expected) {
    lw_dtype given = lw_array_dtype(c->result), part = part_dtype(given);
    int64_t size = dtype_of(part)->size;

    for (int64_t at = 0; at < COUNT * dtype_of(given)->size; at += size)
        if (memcmp(got + at, expected + at, (size_t)size) != 0 &&
            !(is_nan(part, got + at) && is_nan(part, expected + at)))
            fail_msg("%s from %s to %s differs in byte %d at level %d", c->function->name,
                     dtype_of(c->taken)->name, dtype_of(given)->name, (int)at, (int)level);
}

static void check_at_level(const call *c, vector_level level, const char *expected) {
    lw_dtype given = lw_array_dtype(c->result);
    const loop_table *table = loops_of_level(level);
    element_loop *loop = c->function->rule == COPY
                             ? table->casts[c->taken][given]
                             : table->builtins[c->function->fingerprint][c->taken];
    if (!loop) {
        fail_msg("%s has no loop for %s", c->function->name, dtype_of(c->taken)->name);
        return;
    }

    size_t size = (size_t)dtype_of(given)->size;
    char *got = scratch(COUNT, size);
    loop(COUNT, got, c->inputs);
    check_same(c, level, got, expected);
    if (dtype_of(c->taken)->size != dtype_of(given)->size) return;

    memcpy(got, c->inputs[0], COUNT * size);
    loop(COUNT, got, (const void *[]){got, c->inputs[1], c->inputs[2]});
    check_same(c, level, got, expected);
}

// All results are evaluated at once, so that they share kernels.
static void check_calls(int32_t count, const call *calls) {
    lw_array **results = scratch(count, sizeof *results);
    for (int32_t i = 0; i < count; i++) results[i] = calls[i].result;
    assert_ok(lw_evaluate(count, results));

    for (int32_t i = 0; i < count; i++)
        for (vector_level level = 0; level <= usable_vector_level(); level++)
            check_at_level(&calls[i], level, elements_of(results[i]));
}

// Whether the call reaches a kernel as it is, and not as a view, a copy or a call of another type.
static bool is_computed_as_asked(builtin which, lw_dtype taken, lw_dtype given) {
    bool is_whole = taken == LW_BOOL || is_integer(taken);
    switch (builtin_function(which)->rule) {
    case COPY:
    case CHOICE: return false;
    case TEST:
    case ORDER_TEST: return true;
    case PART: return which == BUILTIN_abs || is_complex(taken);
    case PAIR: return part_dtype(given) == taken;
    case FLOAT_TEST:
    case ROUNDING:
    case REAL_ROUNDING: return !is_whole;
    default: return given == taken;
    }
}

// Those for small powers take a part of the numbers alone.
static bool takes_any_exponent(builtin which) {
    return which < BUILTIN_whole_power || which > BUILTIN_inverse_half_power;
}

static void check_builtins_of(lw_dtype dtype) {
    const void *inputs[MOST_INPUTS];
    lw_array *arrays[MOST_INPUTS];
    for (int k = 0; k < MOST_INPUTS; k++) {
        inputs[k] = input_of(dtype, k);
        arrays[k] = vector_of(dtype, COUNT, inputs[k]);
    }

    call calls[ALL_BUILTIN_COUNT];
    int32_t count = 0;
    for (builtin which = 0; which < ALL_BUILTIN_COUNT; which++) {
        lw_function *function = builtin_function(which);
        LW_AUTO(lw_array) *result =
            takes_any_exponent(which) ? lw_map(function, function->arity, arrays) : NULL;
        if (result && is_computed_as_asked(which, dtype, lw_array_dtype(result)))
            calls[count++] = (call){function, dtype, inputs, keep(lw_array_retain(result))};
    }
    assert_true(count > 20);
    check_calls(count, calls);
}

ARRAY_TEST(builtins_give_the_bits_of_kernels) {
    for (lw_dtype dtype = LW_BOOL; dtype < END_OF_NUMBERS; dtype++) check_builtins_of(dtype);
}

ARRAY_TEST(small_powers_give_the_bits_of_kernels) {
    static const struct {
        builtin which;
        double exponent;
    } powers[] = {{BUILTIN_whole_power, 7},
                  {BUILTIN_half_power, 2.5},
                  {BUILTIN_inverse_whole_power, -3},
                  {BUILTIN_inverse_half_power, -1.5}};

    call calls[END_OF_NUMBERS * COUNT_OF(powers)];
    int32_t count = 0;
    for (lw_dtype dtype = LW_INT8; dtype < END_OF_NUMBERS; dtype++) {
        size_t power_count = dtype_of(dtype)->kind == LW_KIND_FLOAT ? COUNT_OF(powers) : 1;
        for (size_t i = 0; i < power_count; i++) {
            lw_array *exponent = keep(i ? lw_float(powers[i].exponent) : lw_int(7));
            const void **inputs = scratch(MOST_INPUTS, sizeof *inputs);
            inputs[0] = input_of(dtype, 0);
            inputs[1] = elements_of(keep(lw_full(device, dtype, SHAPE(COUNT), exponent)));

            lw_array *result = keep(lw_pow(vector_of(dtype, COUNT, inputs[0]), exponent));
            calls[count++] = (call){builtin_function(powers[i].which), dtype, inputs, result};
        }
    }
    check_calls(count, calls);
}

ARRAY_TEST(casts_give_the_bits_of_kernels) {
    for (lw_dtype from = LW_BOOL; from < END_OF_NUMBERS; from++) {
        const void *inputs[MOST_INPUTS] = {input_of(from, 0)};
        lw_array *x = vector_of(from, COUNT, inputs[0]);

        call calls[END_OF_NUMBERS];
        int32_t count = 0;
        for (lw_dtype to = LW_BOOL; to < END_OF_NUMBERS; to++)
            if (!is_complex(from) || is_complex(to) || to == LW_BOOL)
                calls[count++] =
                    (call){builtin_function(BUILTIN_copy), from, inputs, keep(lw_astype(x, to))};
        check_calls(count, calls);
    }
}

TEST(a_users_snippet_has_no_loop) {
    LW_AUTO(lw_function) *twice =
        lw_function_create("twice", "float twice(float x) { return 2 * x; }", 0, NULL);
    assert_made(twice);
    assert_null(find_loop(twice, LW_FLOAT32, LW_FLOAT32));
    assert_non_null(find_loop(builtin_function(BUILTIN_add), LW_FLOAT32, LW_FLOAT32));
}

int main(void) {
    setenv("LANEWISE_COMPILE", "always", 1);
    return run_all_tests(open_device, close_device);
}
