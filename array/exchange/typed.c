// Reads and writes that convert the elements on the host.
#include "array/host_number.h"
#include "array/promote.h"
#include "core/base/error.h"
#include "kernels/math/host_numbers.h"

#include <lanewise/typed.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static lw_status check_elements(lw_array *x, lw_dtype dtype, const void *memory, int64_t count) {
    TRY(check_list(1, &x));
    TRY(dtype_check(dtype));
    if (count != layout_size(&x->layout))
        return FAIL(LW_ERROR_ARGUMENT,
                    "the array of shape %s has %" PRId64 " elements, not %" PRId64,
                    SHAPE_TEXT(&x->layout), layout_size(&x->layout), count);
    if (count > 0 && !memory) return FAIL(LW_ERROR_ARGUMENT, "the host's memory is NULL");
    return LW_OK;
}

static lw_status check_kinds(lw_dtype from, lw_dtype to) {
    if (keeps_kind(from, to)) return LW_OK;

    bool has_struct =
        dtype_of(from)->kind == LW_KIND_STRUCT || dtype_of(to)->kind == LW_KIND_STRUCT;
    return FAIL(LW_ERROR_DTYPE, "%s elements do not convert to %s: %s", dtype_of(from)->name,
                dtype_of(to)->name,
                has_struct ? "give the array's own dtype, or take a field with lw_array_field"
                           : "cast them with lw_astype if the loss is meant");
}

static lw_status check_range(const char *elements, lw_dtype from, lw_dtype to, int64_t count) {
    if (!is_integer(to) || promote_pair(from, to) == to) return LW_OK;

    bool is_signed = dtype_of(to)->kind == LW_KIND_SIGNED;
    exact_integer end = (exact_integer)1 << (8 * dtype_of(to)->size - is_signed);
    exact_integer least = is_signed ? -end : 0;

    for (int64_t i = 0; i < count; i++) {
        exact_integer whole = number_at(elements + i * dtype_of(from)->size, from).whole;
        if (whole >= least && whole < end) continue;

        return FAIL(LW_ERROR_OVERFLOW,
                    "element %" PRId64 " is %s%" PRIu64 ", which does not fit %s: use a wider type",
                    i, whole < 0 ? "-" : "", (uint64_t)(whole < 0 ? -whole : whole),
                    dtype_of(to)->name);
    }
    return LW_OK;
}

// Hosts are little-endian, so a narrower integer is the first bytes of a wider one.
static lw_status convert(const char *source, lw_dtype from, char *destination, lw_dtype to,
                         int64_t count) {
    TRY(check_range(source, from, to, count));

    size_t from_size = (size_t)dtype_of(from)->size, to_size = (size_t)dtype_of(to)->size;
    bool is_whole = is_integer(to), is_single = part_dtype(to) == LW_FLOAT32;
    for (int64_t i = 0; i < count; i++, source += from_size, destination += to_size) {
        host_number each = number_at(source, from);
        if (each.is_whole && is_single) each.real = (float)each.whole; // A double would round too.
        if (is_whole)
            memcpy(destination, &each.whole, to_size);
        else
            write_floating(to, each.real, each.imag, destination);
    }
    return LW_OK;
}

lw_status lw_array_read_as(lw_array *array, lw_dtype dtype, void *destination, int64_t count) {
    ENTER();
    TRY(check_elements(array, dtype, destination, count));

    uint64_t size = (uint64_t)array_bytes(array);
    if (dtype == array->dtype) return lw_array_read(array, destination, size);
    TRY(check_kinds(array->dtype, dtype));

    char *elements = allocate_uncleared(size);
    if (!elements) return LW_ERROR_MEMORY;

    lw_status status = lw_array_read(array, elements, size);
    if (status == LW_OK) status = convert(elements, array->dtype, destination, dtype, count);
    free(elements);
    return status;
}

lw_status lw_array_write_as(lw_array *array, lw_dtype dtype, const void *source, int64_t count) {
    ENTER();
    TRY(check_elements(array, dtype, source, count));

    uint64_t size = (uint64_t)array_bytes(array);
    if (dtype == array->dtype) return lw_array_write(array, source, size);
    TRY(check_kinds(dtype, array->dtype));

    char *elements = allocate_uncleared(size);
    if (!elements) return LW_ERROR_MEMORY;

    lw_status status = convert(source, dtype, elements, array->dtype, count);
    if (status == LW_OK) status = lw_array_write(array, elements, size);
    free(elements);
    return status;
}
