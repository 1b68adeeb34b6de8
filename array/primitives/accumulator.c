#include "array/primitives/accumulator.h"

#include "array/primitives/map.h"
#include "array/recipe.h"
#include "core/base/error.h"
#include "core/types/dtype.h"
#include "scaled.text.h"

#include <string.h>

// The exponents of so many float32 elements, each less than 2^8 in size, add up within 32 bits.
enum { MOST_NARROW_EXPONENTS = 1 << 23 };

bool is_float_product(const lw_operator *op) {
    return predefined_of(op) == PROD && op->dtype != LW_BOOL && !is_integer(op->dtype);
}

static lw_dtype scaled_dtype(lw_dtype number, lw_dtype exponent) {
    return lw_dtype_struct(is_complex(number) ? "scaled_complex_number" : "scaled_number", 2,
                           (lw_field[]){{"fraction", number}, {"exponent", exponent}});
}

static lw_function *scaled_function(const char *name, lw_dtype real, lw_dtype exponent) {
    bool is_single = real == LW_FLOAT32;
    lw_dtype complex = is_single ? LW_COMPLEX64 : LW_COMPLEX128;
    return RECIPE(scaled_text, name, {"T", real}, {"C", complex},
                  {"word", is_single ? LW_UINT32 : LW_UINT64}, {"wide", exponent},
                  {"scaled", scaled_dtype(real, exponent)},
                  {"scaled_complex", scaled_dtype(complex, exponent)});
}

static lw_status choose_scaled(const lw_operator *plain, int64_t length, accumulator *out) {
    static const char *const names[2][3] = {
        {"scale", "multiply", "unscale"},
        {"scale_complex", "multiply_complex", "unscale_complex"},
    };
    const char *const *name = names[is_complex(plain->dtype)];
    lw_dtype real = part_dtype(plain->dtype);
    lw_dtype exponent = real == LW_FLOAT32 && length <= MOST_NARROW_EXPONENTS ? LW_INT32 : LW_INT64;

    uint64_t one[3] = {0};
    memcpy(one, plain->identity, (size_t)dtype_of(plain->dtype)->size);
    out->scale = scaled_function(name[0], real, exponent);
    out->op = lw_operator_create(scaled_function(name[1], real, exponent), one, LW_COMMUTATIVE);
    out->unscale = scaled_function(name[2], real, exponent);
    return out->scale && out->op && out->unscale ? LW_OK : fail_earlier();
}

lw_status accumulator_for(lw_operator *op, int64_t length, accumulator *out) {
    *out = (accumulator){.result = op->dtype};
    LW_AUTO(lw_operator) *plain =
        op->is_predefined ? operator_predefined(predefined_of(op), computed_dtype(op->dtype))
                          : lw_operator_retain(op);
    if (!plain) return fail_earlier();
    if (is_float_product(plain)) return choose_scaled(plain, length, out);

    out->op = lw_operator_retain(plain);
    return LW_OK;
}

void accumulator_free(accumulator *totals) {
    lw_operator_release(totals->op);
}

lw_array *accumulator_enter(const accumulator *totals, lw_device *device, lw_array *elements) {
    if (!elements) return FAIL_EARLIER_NULL();
    if (!totals->scale) return cast_if_needed(device, elements, totals->op->dtype);

    call_types types = {totals->op->dtype, {computed_dtype(totals->result)}};
    return map_converted(device, totals->scale, &types, &elements);
}

lw_array *accumulator_leave(const accumulator *totals, lw_device *device, lw_array *partial) {
    if (!partial) return FAIL_EARLIER_NULL();

    LW_AUTO(lw_array) *numbers =
        totals->unscale
            ? map_exactly(device, totals->unscale, computed_dtype(totals->result), 1, &partial)
            : lw_array_retain(partial);
    return numbers ? cast_if_needed(device, numbers, totals->result) : NULL;
}

#define AUTO_ACCUMULATOR(name) __attribute__((cleanup(accumulator_free))) accumulator name = {0}

lw_operator *lw_operator_accumulator(lw_operator *op) {
    ENTER();
    if (!op) return FAIL_EARLIER_NULL();

    AUTO_ACCUMULATOR(totals);
    TRY_NULL(accumulator_for(op, INT64_MAX, &totals));
    return lw_operator_retain(totals.op);
}

static lw_status begin_conversion(lw_operator *op, lw_array *x, accumulator *out) {
    if (!op) return fail_earlier();
    TRY(require_device(1, &x, &(lw_device *){NULL}));
    return accumulator_for(op, INT64_MAX, out);
}

lw_array *lw_to_accumulator(lw_operator *op, lw_array *x) {
    ENTER();
    AUTO_ACCUMULATOR(totals);
    TRY_NULL(begin_conversion(op, x, &totals));
    TRY_NULL(check_conversion(x, op->dtype, "the operator"));

    return AS_ONE_CALL(accumulator_enter(&totals, x->device, x));
}

lw_array *lw_from_accumulator(lw_operator *op, lw_array *partial) {
    ENTER();
    AUTO_ACCUMULATOR(totals);
    TRY_NULL(begin_conversion(op, partial, &totals));
    if (partial->dtype != totals.op->dtype)
        return FAIL_NULL(LW_ERROR_DTYPE, "the accumulator's type is %s, not %s",
                         dtype_of(totals.op->dtype)->name, dtype_of(partial->dtype)->name);

    return AS_ONE_CALL(accumulator_leave(&totals, partial->device, partial));
}
