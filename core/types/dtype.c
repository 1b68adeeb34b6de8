#include "core/types/dtype.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/text.h"

#include <stdatomic.h>
#include <string.h>

// clang-format off
const dtype_info number_dtypes[END_OF_NUMBERS] = {
    [LW_BOOL]       = {"bool",       "uint8_t",       LW_KIND_BOOL,     1,  1},
    [LW_INT8]       = {"int8",       "int8_t",        LW_KIND_SIGNED,   1,  1},
    [LW_INT16]      = {"int16",      "int16_t",       LW_KIND_SIGNED,   2,  2},
    [LW_INT32]      = {"int32",      "int32_t",       LW_KIND_SIGNED,   4,  4},
    [LW_INT64]      = {"int64",      "int64_t",       LW_KIND_SIGNED,   8,  8},
    [LW_UINT8]      = {"uint8",      "uint8_t",       LW_KIND_UNSIGNED, 1,  1},
    [LW_UINT16]     = {"uint16",     "uint16_t",      LW_KIND_UNSIGNED, 2,  2},
    [LW_UINT32]     = {"uint32",     "uint32_t",      LW_KIND_UNSIGNED, 4,  4},
    [LW_UINT64]     = {"uint64",     "uint64_t",      LW_KIND_UNSIGNED, 8,  8},
    [LW_FLOAT16]    = {"float16",    "lw_float16",    LW_KIND_FLOAT,    2,  2, 10},
    [LW_BFLOAT16]   = {"bfloat16",   "lw_bfloat16",   LW_KIND_FLOAT,    2,  2, 7},
    [LW_FLOAT32]    = {"float32",    "float",         LW_KIND_FLOAT,    4,  4, 23},
    [LW_FLOAT64]    = {"float64",    "double",        LW_KIND_FLOAT,    8,  8, 52, true},
    [LW_COMPLEX64]  = {"complex64",  "lw_complex64",  LW_KIND_COMPLEX,  8,  4},
    [LW_COMPLEX128] = {"complex128", "lw_complex128", LW_KIND_COMPLEX,  16, 8, 0,  true},
};
// clang-format on

// Filled from the start. A slot that is in use never changes, so neither readers nor writers need a
// lock.
static _Atomic(const dtype_info *) structs[MAX_STRUCT_DTYPES];
static _Atomic int32_t slots_taken;

// The same dtypes by a hash of their c_name, with linear probing. Zero marks a free bucket.
enum { BUCKET_COUNT = 2 * MAX_STRUCT_DTYPES };
static _Atomic lw_dtype buckets[BUCKET_COUNT];

const dtype_info *struct_dtype_of(lw_dtype dtype) {
    return atomic_load_explicit(&structs[dtype - FIRST_STRUCT_DTYPE], memory_order_acquire);
}

static bool exists(lw_dtype dtype) {
    if (dtype < FIRST_STRUCT_DTYPE) return dtype >= LW_BOOL && dtype < END_OF_NUMBERS;
    return dtype - FIRST_STRUCT_DTYPE < MAX_STRUCT_DTYPES && dtype_of(dtype);
}

lw_status dtype_check(lw_dtype dtype) {
    if (exists(dtype)) return LW_OK;
    if (dtype == LW_DTYPE_FAILED) return fail_earlier();
    if (dtype == LW_INFER) return FAIL(LW_ERROR_DTYPE, "a dtype is needed here, not LW_INFER");
    return FAIL(LW_ERROR_DTYPE, "there is no dtype %d", dtype);
}

lw_status check_not_wide(lw_dtype dtype) {
    if (!is_wide_element(dtype)) return LW_OK;

    return FAIL(LW_ERROR_DTYPE,
                "an element of %s has %d bytes, and a function or an operator can take or give at "
                "most %d: work on its fields instead",
                dtype_of(dtype)->name, dtype_of(dtype)->size, MAX_VALUE_SIZE);
}

static lw_dtype take_slot(const dtype_info *row) {
    for (int32_t slot = slots_taken; slot < MAX_STRUCT_DTYPES;) {
        if (!atomic_compare_exchange_weak(&slots_taken, &slot, slot + 1)) continue;

        structs[slot] = row;
        return FIRST_STRUCT_DTYPE + slot;
    }

    (void)FAIL(LW_ERROR_MEMORY, "a process can have only %d struct dtypes", MAX_STRUCT_DTYPES);
    return LW_DTYPE_FAILED;
}

lw_dtype dtype_intern(const dtype_info *row) {
    lw_dtype own = LW_INFER;
    for (uint64_t i = hash_bytes(row->c_name, strlen(row->c_name));; i++) {
        lw_dtype present = buckets[i % BUCKET_COUNT];
        if (!present) {
            if (!own) own = take_slot(row);
            if (own == LW_DTYPE_FAILED) return own;
            if (atomic_compare_exchange_strong(&buckets[i % BUCKET_COUNT], &present, own))
                return own;
        }
        if (strcmp(dtype_of(present)->c_name, row->c_name) != 0) continue;

        // If another thread has been first, nobody has seen this one's number, and it stays unused.
        if (own) structs[own - FIRST_STRUCT_DTYPE] = NULL;
        return present;
    }
}

lw_dtype dtype_number_called(const char *name) {
    for (lw_dtype dtype = LW_BOOL; dtype < END_OF_NUMBERS; dtype++) {
        if (strcmp(number_dtypes[dtype].name, name) == 0) return dtype;
    }
    return LW_INFER;
}

static lw_status find_number(const char *name, lw_dtype *out) {
    if (!name) return FAIL(LW_ERROR_ARGUMENT, "the name is NULL");

    *out = dtype_number_called(name);
    if (*out != LW_INFER) return LW_OK;

    AUTO_TEXT(known);
    for (lw_dtype dtype = LW_BOOL; dtype < END_OF_NUMBERS; dtype++) {
        text_add_item(&known, number_dtypes[dtype].name);
    }
    return FAIL(LW_ERROR_DTYPE, "there is no dtype \"%s\". There are: %s", name,
                text_string(&known));
}

lw_dtype lw_dtype_find(const char *name) {
    ENTER();
    lw_dtype dtype = LW_INFER;
    return find_number(name, &dtype) == LW_OK ? dtype : LW_DTYPE_FAILED;
}

const char *lw_dtype_name(lw_dtype dtype) {
    ENTER();
    return dtype_check(dtype) == LW_OK ? dtype_of(dtype)->name : NULL;
}

lw_kind lw_dtype_kind(lw_dtype dtype) {
    ENTER();
    return dtype_check(dtype) == LW_OK ? dtype_of(dtype)->kind : -1;
}

int64_t lw_dtype_size(lw_dtype dtype) {
    ENTER();
    return dtype_check(dtype) == LW_OK ? dtype_of(dtype)->size : -1;
}

int64_t lw_dtype_alignment(lw_dtype dtype) {
    ENTER();
    return dtype_check(dtype) == LW_OK ? dtype_of(dtype)->alignment : -1;
}

int32_t lw_dtype_field_count(lw_dtype dtype) {
    ENTER();
    return dtype_check(dtype) == LW_OK ? dtype_of(dtype)->field_count : -1;
}

lw_status lw_dtype_field(lw_dtype dtype, int32_t index, lw_field *field, int64_t *offset) {
    ENTER();
    TRY(dtype_check(dtype));

    const dtype_info *row = dtype_of(dtype);
    if (index < 0 || index >= row->field_count) {
        return FAIL(LW_ERROR_INDEX, "%s has %d fields, so there is no field %d", row->name,
                    row->field_count, index);
    }

    if (field) *field = row->fields[index];
    if (offset) *offset = row->offsets[index];
    return LW_OK;
}
