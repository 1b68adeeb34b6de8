// How an item lies in a .npy file, and converting it to and from the form that arrays hold.
#ifndef LANEWISE_ARRAY_EXCHANGE_NPY_ITEM_H
#define LANEWISE_ARRAY_EXCHANGE_NPY_ITEM_H

#include "core/types/dtype.h"

// The most bytes of an array that are on the host at a time, and the most that a file may spend
// on one item, padding included.
enum { NPY_PIECE_BYTES = 1 << 23, NPY_MAX_STORED_SIZE = 1 << 22 };

typedef struct npy_number {
    int32_t stored_offset;
    int32_t offset;
    uint8_t size;
    bool is_bool : 1;
    bool is_swapped : 1;
} npy_number;

// An item as the list of its numbers, through all fields and their arrays, in order. A complex
// number counts as its two parts.
typedef struct npy_item {
    lw_dtype dtype;
    int32_t stored_size;
    int32_t number_count;
    int32_t capacity;
    npy_number *numbers;
} npy_item;

lw_status npy_item_add(npy_item *item, npy_number number);
void npy_item_free(npy_item *item);

// Completes an item whose numbers have their stored offsets and byte orders.
void npy_item_set_dtype(npy_item *item, lw_dtype dtype);

// The item of a file that stores `dtype` just as arrays do.
lw_status npy_item_native(lw_dtype dtype, npy_item *out);

// Whether `item` is that one.
bool npy_item_is_native(const npy_item *item);

// Whether stored items can be used as they are: no swapping, padding or bool to see to.
bool npy_item_is_plain(const npy_item *item);

// Writes the numbers of `count` stored items to `out`, and leaves the padding there alone.
void npy_item_convert(const npy_item *item, const char *stored, int64_t count, char *out);

// The letter for a number type in NumPy's type strings, such as "<f4". bfloat16 has that of raw
// bytes.
char npy_type_letter(lw_dtype dtype);

#endif
