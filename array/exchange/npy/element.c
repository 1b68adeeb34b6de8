#include "array/exchange/npy/element.h"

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

lw_status npy_element_add(npy_element *element, npy_number number) {
    if (element->number_count == element->capacity) {
        int32_t capacity = 2 * element->capacity + 2;
        npy_number *numbers = realloc(element->numbers, capacity * sizeof *numbers);
        if (!numbers) return fail_host_memory(capacity * sizeof *numbers);

        element->numbers = numbers;
        element->capacity = capacity;
    }
    element->numbers[element->number_count++] = number;
    return LW_OK;
}

void npy_element_free(npy_element *element) {
    free(element->numbers);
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

void npy_element_set_dtype(npy_element *element, lw_dtype dtype) {
    element->dtype = dtype;
    element->number_count = (int32_t)(list_numbers(dtype, 0, element->numbers) - element->numbers);
}

lw_status npy_element_native(lw_dtype dtype, npy_element *out) {
    int32_t size = dtype_of(dtype)->size; // No number has less than a byte.
    *out = (npy_element){.stored_size = size, .capacity = size};
    out->numbers = allocate(size * sizeof *out->numbers);
    if (!out->numbers) return LW_ERROR_MEMORY;

    npy_element_set_dtype(out, dtype);
    for (int32_t i = 0; i < out->number_count; i++)
        out->numbers[i].stored_offset = out->numbers[i].offset;
    return LW_OK;
}

bool npy_element_is_native(const npy_element *element) {
    for (const npy_number *each = element->numbers; each < element->numbers + element->number_count;
         each++)
        if (each->is_swapped || each->stored_offset != each->offset) return false;
    return element->stored_size == dtype_of(element->dtype)->size;
}

bool npy_element_is_plain(const npy_element *element) {
    int32_t used = 0;
    for (int32_t i = 0; i < element->number_count; i++) {
        const npy_number *number = &element->numbers[i];
        if (number->is_swapped || number->is_bool) return false;
        used += number->size;
    }
    return used == element->stored_size && used == dtype_of(element->dtype)->size;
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

void npy_element_convert(const npy_element *element, const char *stored, int64_t count, char *out) {
    int32_t size = dtype_of(element->dtype)->size;
    const npy_number *end = element->numbers + element->number_count;

    for (int64_t i = 0; i < count; i++, stored += element->stored_size, out += size)
        for (const npy_number *number = element->numbers; number < end; number++)
            convert_number(*number, stored + number->stored_offset, out + number->offset);
}
