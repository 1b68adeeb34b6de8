#include "array/exchange/npy/item.h"

#include "core/base/error.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "arrays are taken to be little-endian");

char npy_type_letter(lw_dtype dtype) {
    static const char letters[] = {[LW_KIND_BOOL] = 'b',
                                   [LW_KIND_SIGNED] = 'i',
                                   [LW_KIND_UNSIGNED] = 'u',
                                   [LW_KIND_FLOAT] = 'f',
                                   [LW_KIND_COMPLEX] = 'c'};
    if (dtype == LW_BFLOAT16) return 'V';
    return letters[dtype_of(dtype)->kind];
}

lw_status npy_item_add(npy_item *item, npy_number number) {
    if (item->number_count == item->capacity) {
        int32_t capacity = 2 * item->capacity + 2;
        npy_number *numbers = realloc(item->numbers, capacity * sizeof *numbers);
        if (!numbers) return fail_host_memory(capacity * sizeof *numbers);

        item->numbers = numbers;
        item->capacity = capacity;
    }
    item->numbers[item->number_count++] = number;
    return LW_OK;
}

void npy_item_free(npy_item *item) {
    free(item->numbers);
}

// Describes the numbers of a `dtype` at `offset`, from `next` on. Returns the one after them.
static npy_number *list_numbers(lw_dtype dtype, int32_t offset, npy_number *next) {
    const dtype_info *info = dtype_of(dtype);
    if (is_complex(dtype)) {
        next = list_numbers(part_dtype(dtype), offset, next);
        return list_numbers(part_dtype(dtype), offset + info->size / 2, next);
    }
    if (info->kind != LW_KIND_STRUCT) {
        next->offset = offset;
        next->size = (uint8_t)info->size;
        next->is_bool = dtype == LW_BOOL;
        return next + 1;
    }

    for (int32_t i = 0; i < info->field_count; i++) {
        const lw_field *field = &info->fields[i];
        int32_t size = dtype_of(field->dtype)->size;
        for (int32_t k = 0; k == 0 || k < field->length; k++)
            next = list_numbers(field->dtype, offset + info->offsets[i] + k * size, next);
    }
    return next;
}

void npy_item_set_dtype(npy_item *item, lw_dtype dtype) {
    item->dtype = dtype;
    item->number_count = (int32_t)(list_numbers(dtype, 0, item->numbers) - item->numbers);
}

lw_status npy_item_native(lw_dtype dtype, npy_item *out) {
    int32_t size = dtype_of(dtype)->size; // No number has less than a byte.
    *out = (npy_item){.stored_size = size, .capacity = size};
    out->numbers = allocate(size * sizeof *out->numbers);
    if (!out->numbers) return LW_ERROR_MEMORY;

    npy_item_set_dtype(out, dtype);
    for (int32_t i = 0; i < out->number_count; i++)
        out->numbers[i].stored_offset = out->numbers[i].offset;
    return LW_OK;
}

bool npy_item_is_native(const npy_item *item) {
    for (const npy_number *each = item->numbers; each < item->numbers + item->number_count; each++)
        if (each->is_swapped || each->stored_offset != each->offset) return false;
    return item->stored_size == dtype_of(item->dtype)->size;
}

bool npy_item_is_plain(const npy_item *item) {
    int32_t used = 0;
    for (int32_t i = 0; i < item->number_count; i++) {
        const npy_number *number = &item->numbers[i];
        if (number->is_swapped || number->is_bool) return false;
        used += number->size;
    }
    return used == item->stored_size && used == dtype_of(item->dtype)->size;
}

static void convert_number(npy_number number, const char *stored, char *out) {
    if (number.is_bool) {
        *out = (char)(*stored != 0);
    } else if (number.is_swapped) {
        for (int i = 0; i < number.size; i++) out[i] = stored[number.size - 1 - i];
    } else {
        memcpy(out, stored, number.size);
    }
}

void npy_item_convert(const npy_item *item, const char *stored, int64_t count, char *out) {
    int32_t size = dtype_of(item->dtype)->size;
    const npy_number *end = item->numbers + item->number_count;

    for (int64_t i = 0; i < count; i++, stored += item->stored_size, out += size)
        for (const npy_number *number = item->numbers; number < end; number++)
            convert_number(*number, stored + number->stored_offset, out + number->offset);
}
