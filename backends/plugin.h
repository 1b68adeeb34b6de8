// What the backends in this tree share: how a slot fails, and how a table is handed over.
#ifndef LANEWISE_BACKENDS_PLUGIN_H
#define LANEWISE_BACKENDS_PLUGIN_H

#include "core/base/count_of.h"

#include <lanewise/driver.h>

#include <dlfcn.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define UNUSED __attribute__((unused))

// Returns from the caller if `call` fails.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        lw_status tried = (call);                                                                  \
        if (tried != LW_OK) return tried;                                                          \
    } while (0)

// Writes the message and gives `status`. As a macro, it lets analysers see that this is a failure.
#define FAIL(error, status, ...) (describe_failure(error, __VA_ARGS__), (lw_status)(status))
#define OUT_OF_HOST_MEMORY(error) FAIL(error, LW_ERROR_MEMORY, "the host is out of memory")
#define INTERRUPTED(error) FAIL(error, LW_ERROR_INTERRUPTED, "the call was interrupted")

__attribute__((format(printf, 2, 3))) static inline void describe_failure(lw_driver_error *error,
                                                                          const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
}

// A field of a struct that starts with its size, or zero if the core's ends before that field.
#define GIVEN(request, field)                                                                      \
    ((request)->size > offsetof(__typeof__(*(request)), field) ? (request)->field : 0)

// A function of a vendor's library, and the pointer that is to hold its address.
typedef struct wanted_symbol {
    const char *name;
    void *field;
} wanted_symbol;

// Fills the fields, and gives NULL or else the first name that `library`, which may be NULL, lacks.
static inline const char *find_symbols(void *library, size_t count, const wanted_symbol *symbols) {
    for (size_t i = 0; i < count; i++) {
        void *address = library ? dlsym(library, symbols[i].name) : NULL;
        if (!address) return symbols[i].name;
        memcpy(symbols[i].field, &address, sizeof address);
    }
    return NULL;
}

// Reserves `size` bytes in a group's dynamic block, of which `*used` bytes are taken.
static inline uint32_t reserve_local_memory(uint32_t *used, uint64_t size) {
    uint32_t offset = (*used + 15) / 16 * 16;
    *used = offset + (uint32_t)size;
    return offset;
}

static inline bool is_one_row(const uint64_t *extent) {
    return extent[1] == 1 && extent[2] == 1;
}

// Whether the slices of a box lie a whole number of rows apart, as the vendors' copies need.
static inline bool has_whole_rows(const lw_driver_place *side, const uint64_t *extent) {
    return extent[2] == 1 || side->slice_pitch % side->row_pitch == 0;
}

// The bytes of an element of a product, whose dtype is a float or complex one.
static inline uint64_t product_element_size(lw_dtype dtype) {
    switch (dtype) {
    case LW_FLOAT16:
    case LW_BFLOAT16: return 2;
    case LW_FLOAT32: return 4;
    case LW_COMPLEX128: return 16;
    default: return 8;
    }
}

// A one of such a dtype, and a zero of any, for a library that takes a scale by its address. Those
// of the 16-bit floats are float32.
static inline const void *scalar_one(lw_dtype dtype) {
    static _Alignas(16) const float float_one[2] = {1, 0};
    static _Alignas(16) const double double_one[2] = {1, 0};
    return dtype == LW_FLOAT64 || dtype == LW_COMPLEX128 ? (const void *)double_one : float_one;
}

static inline const void *scalar_zero(void) {
    static _Alignas(16) const double zero[2] = {0, 0};
    return zero;
}

// The products of a batch from number `first` on, and no more than `most`, as a batch of their own.
static inline lw_driver_product part_of_batch(const lw_driver_product *batch, uint64_t first,
                                              uint64_t most) {
    uint64_t step = first * product_element_size(batch->dtype);
    lw_driver_product part = *batch;
    part.count = batch->count - first < most ? batch->count - first : most;
    part.left.offset += step * part.left.stride;
    part.right.offset += step * part.right.stride;
    part.result.offset += step * part.result.stride;
    return part;
}

// Copies as much of `table` as the core has room for.
static inline void publish_table(lw_driver *driver, const lw_driver *table) {
    uint32_t size = driver->size < table->size ? driver->size : table->size;
    memcpy(driver, table, size);
    driver->size = size;
}

// The same for capabilities.
static inline void publish_capabilities(lw_capabilities *capabilities,
                                        const lw_capabilities *known) {
    uint64_t size = capabilities->size < sizeof *known ? capabilities->size : sizeof *known;
    memcpy(capabilities, known, size);
    capabilities->size = size;
}

// And for a kernel's limits.
static inline void publish_limits(lw_driver_limits *limits, const lw_driver_limits *known) {
    uint64_t size = limits->size < sizeof *known ? limits->size : sizeof *known;
    memcpy(limits, known, size);
    limits->size = size;
}

#endif
