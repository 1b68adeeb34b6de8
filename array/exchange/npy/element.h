// How an element lies in a .npy file, and converting it to and from the form that arrays hold.
#ifndef LANEWISE_ARRAY_EXCHANGE_NPY_ELEMENT_H
#define LANEWISE_ARRAY_EXCHANGE_NPY_ELEMENT_H

#include "core/types/dtype.h"

// The most bytes of an array that are on the host at a time, and the most that a file may spend
// on one element, padding included.
enum { NPY_PIECE_BYTES = 1 << 23, NPY_MAX_STORED_SIZE = 1 << 22 };

typedef struct npy_number {
    int32_t stored_offset;
    int32_t offset;
    uint8_t size;
    bool is_bool : 1;
    bool is_swapped : 1;
} npy_number;

// An element as the list of its numbers, through all fields and their arrays, in order. A complex
// number counts as its two parts.
typedef struct npy_element {
    lw_dtype dtype;
    int32_t stored_size;
    int32_t number_count;
    int32_t capacity;
    npy_number *numbers;
} npy_element;

lw_status npy_element_add(npy_element *element, npy_number number);
void npy_element_free(npy_element *element);

// Completes an element whose numbers have their stored offsets and byte orders.
void npy_element_set_dtype(npy_element *element, lw_dtype dtype);

// The element of a file that stores `dtype` just as arrays do.
lw_status npy_element_native(lw_dtype dtype, npy_element *out);

// Whether `element` is that one.
bool npy_element_is_native(const npy_element *element);

// Whether stored elements can be used as they are: no swapping, padding or bool to see to.
bool npy_element_is_plain(const npy_element *element);

// Writes the numbers of `count` stored elements to `out`, and leaves the padding there alone.
void npy_element_convert(const npy_element *element, const char *stored, int64_t count, char *out);

// The letter for a number type in NumPy's type strings, such as "<f4". bfloat16 has that of raw
// bytes.
char npy_type_letter(lw_dtype dtype);

#endif
