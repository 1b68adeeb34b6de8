#include "core/program/routine_operands.h"

#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

#include <string.h>

// What the dtype and the extents of an operand are, in terms of its routine's.
typedef enum element_rule { SAME, REAL, COMPLEX, INTEGER } element_rule;
typedef enum extent_rule {
    NO_AXIS,
    FIRST,
    SECOND,
    THIRD,
    LESSER,      // Of the first two.
    EIG_VECTORS, // The columns of a matrix of vectors.
    LEFT_VECTORS,
    RIGHT_VECTORS,
    SIGNAL, // These two stand for all axes.
    SPECTRUM,
} extent_rule;

typedef struct operand_rule {
    const char *name;
    operand_role role;
    element_rule element;
    extent_rule shape[2];
} operand_rule;

typedef struct routine_rule {
    const char *name;
    uint32_t rank; // Zero for any.
    uint32_t options;
    operand_rule operands[LW_ROUTINE_OPERANDS];
} routine_rule;

// clang-format off
#define INFO {"the info", OPERAND_WRITTEN, INTEGER}

static const routine_rule rules[] = {
    [LW_ROUTINE_FFT] = {"fft", 0, LW_ROUTINE_INVERSE | LW_ROUTINE_NORMALISED, {
        {"the input", OPERAND_READ, COMPLEX, {SIGNAL}},
        {"the output", OPERAND_WRITTEN, COMPLEX, {SIGNAL}}}},
    [LW_ROUTINE_FFT_FROM_REAL] = {"rfft", 0, 0, {
        {"the signal", OPERAND_READ, REAL, {SIGNAL}},
        {"the spectrum", OPERAND_WRITTEN, COMPLEX, {SPECTRUM}}}},
    [LW_ROUTINE_FFT_TO_REAL] = {"irfft", 0, LW_ROUTINE_NORMALISED, {
        {"the spectrum", OPERAND_SPOILED, COMPLEX, {SPECTRUM}},
        {"the signal", OPERAND_WRITTEN, REAL, {SIGNAL}}}},
    [LW_ROUTINE_LU] = {"lu", 2, LW_ROUTINE_MAY_STOP, {
        {"the matrix", OPERAND_UPDATED, SAME, {SECOND, FIRST}},
        {"the pivots", OPERAND_WRITTEN, INTEGER, {LESSER}},
        INFO}},
    [LW_ROUTINE_LU_SOLVE] = {"lu_solve", 2, 0, {
        {"the factors", OPERAND_READ, SAME, {FIRST, FIRST}},
        {"the pivots", OPERAND_READ, INTEGER, {FIRST}},
        {"the right sides", OPERAND_UPDATED, SAME, {SECOND, FIRST}}}},
    [LW_ROUTINE_CHOLESKY] = {"cholesky", 1, 0, {
        {"the matrix", OPERAND_UPDATED, SAME, {FIRST, FIRST}},
        INFO}},
    [LW_ROUTINE_TRIANGULAR_SOLVE] = {"triangular_solve", 2,
                                     LW_ROUTINE_UPPER | LW_ROUTINE_UNIT_DIAGONAL, {
        {"the triangle", OPERAND_READ, SAME, {FIRST, FIRST}},
        {"the right sides", OPERAND_UPDATED, SAME, {SECOND, FIRST}}}},
    [LW_ROUTINE_QR] = {"qr", 2, 0, {
        {"the matrix", OPERAND_UPDATED, SAME, {SECOND, FIRST}},
        {"the scales", OPERAND_WRITTEN, SAME, {LESSER}}}},
    [LW_ROUTINE_QR_EXPAND] = {"qr_expand", 3, 0, {
        {"the reflectors", OPERAND_UPDATED, SAME, {SECOND, FIRST}},
        {"the scales", OPERAND_READ, SAME, {THIRD}}}},
    [LW_ROUTINE_EIGH] = {"eigh", 1, LW_ROUTINE_VECTORS, {
        {"the matrix", OPERAND_UPDATED, SAME, {FIRST, FIRST}},
        {"the values", OPERAND_WRITTEN, REAL, {FIRST}},
        INFO}},
    [LW_ROUTINE_EIG] = {"eig", 1, LW_ROUTINE_VECTORS, {
        {"the matrix", OPERAND_SPOILED, SAME, {FIRST, FIRST}},
        {"the values", OPERAND_WRITTEN, COMPLEX, {FIRST}},
        {"the vectors", OPERAND_WRITTEN, SAME, {EIG_VECTORS, FIRST}},
        INFO}},
    [LW_ROUTINE_SVD] = {"svd", 2, LW_ROUTINE_VECTORS | LW_ROUTINE_FULL, {
        {"the matrix", OPERAND_SPOILED, SAME, {SECOND, FIRST}},
        {"the values", OPERAND_WRITTEN, REAL, {LESSER}},
        {"the left vectors", OPERAND_WRITTEN, SAME, {LEFT_VECTORS, FIRST}},
        {"the right vectors", OPERAND_WRITTEN, SAME, {RIGHT_VECTORS, SECOND}},
        INFO}},
};
// clang-format on

static lw_dtype dtype_by(element_rule rule, lw_dtype dtype) {
    switch (rule) {
    case REAL: return part_dtype(dtype);
    case COMPLEX: return part_dtype(dtype) == LW_FLOAT32 ? LW_COMPLEX64 : LW_COMPLEX128;
    case INTEGER: return LW_INT32;
    default: return dtype;
    }
}

static uint64_t extent_by(extent_rule rule, const lw_driver_routine *routine) {
    const uint64_t *extents = routine->extents;
    uint64_t lesser = extents[0] < extents[1] ? extents[0] : extents[1];
    if (rule <= THIRD) return extents[rule - FIRST];
    if (rule == LESSER) return lesser;

    if (!(routine->options & LW_ROUTINE_VECTORS)) return 0;
    if (rule == EIG_VECTORS) return extents[0];
    return routine->options & LW_ROUTINE_FULL ? extents[rule == RIGHT_VECTORS] : lesser;
}

static routine_operand operand_by(const operand_rule *rule, const lw_driver_routine *routine) {
    routine_operand out = {rule->name, rule->role, dtype_by(rule->element, routine->dtype)};
    if (rule->shape[0] >= SIGNAL) {
        out.ndim = (int32_t)routine->rank;
        memcpy(out.shape, routine->extents, sizeof out.shape);
        if (rule->shape[0] == SPECTRUM) out.shape[out.ndim - 1] = out.shape[out.ndim - 1] / 2 + 1;
        return out;
    }

    for (; out.ndim < 2 && rule->shape[out.ndim] != NO_AXIS; out.ndim++)
        out.shape[out.ndim] = extent_by(rule->shape[out.ndim], routine);
    return out;
}

static bool is_allowed(const routine_rule *rule, const lw_driver_routine *routine) {
    const uint64_t *extents = routine->extents;
    if (routine->dtype < LW_FLOAT32 || routine->dtype > LW_COMPLEX128) return false;
    if (routine->rank < 1 || routine->rank > 3 || routine->options & ~rule->options) return false;
    if (routine->options == LW_ROUTINE_FULL) return false;
    for (uint32_t axis = routine->rank; axis < 3; axis++)
        if (extents[axis] != 0) return false;

    if (rule->rank == 0) return is_complex(routine->dtype) == (routine->kind == LW_ROUTINE_FFT);
    if (routine->kind == LW_ROUTINE_QR_EXPAND &&
        (extents[1] > extents[0] || extents[2] > extents[1]))
        return false;
    return routine->rank == rule->rank;
}

lw_status list_routine_operands(const lw_driver_routine *routine, routine_operands *out) {
    const routine_rule *rule = &rules[(size_t)routine->kind < COUNT_OF(rules) ? routine->kind : 0];
    if (!rule->name || !is_allowed(rule, routine)) {
        return FAIL(LW_ERROR_ARGUMENT,
                    "there is no routine %d of dtype %d with options %u and these %u extents",
                    routine->kind, routine->dtype, routine->options, routine->rank);
    }

    out->name = rule->name;
    for (out->count = 0; rule->operands[out->count].name; out->count++)
        out->at[out->count] = operand_by(&rule->operands[out->count], routine);
    return LW_OK;
}

uint64_t operand_bytes(const routine_operand *item, uint64_t count) {
    uint64_t bytes = 0;
    bool overflows = __builtin_mul_overflow(count, dtype_of(item->dtype)->size, &bytes);
    for (int32_t axis = 0; axis < item->ndim; axis++) {
        if (item->shape[axis] == 0) return 0;
        if (__builtin_mul_overflow(bytes, item->shape[axis], &bytes)) overflows = true;
    }
    return overflows ? UINT64_MAX : bytes;
}
