// From a user's portable source to a whole program for one device.
#ifndef LANEWISE_KERNELS_SOURCE_RAW_SOURCE_H
#define LANEWISE_KERNELS_SOURCE_RAW_SOURCE_H

#include "kernels/source/raw/signature.h"

// Ends the names that the source defines, so that none meets a dialect's own.
#define RAW_SUFFIX "_lw"

// The constant number i is the variable CONSTANT_SYMBOL, or the parameter of that name.
#define CONSTANT_SYMBOL "lw_constant_%d"

// Where constants are parameters, this kernel writes their sizes as uint64_t. It takes a buffer
// and a uint64_t offset into that.
#define MEASURING_KERNEL "lw_measure_constants"

enum { MAX_CONSTANTS = 8 }; // As many such parameters as every OpenCL device takes.

// A kernel's parameters are its signature's; then the constants, if they are parameters; then, if
// the device has no addresses, a uint64_t offset for each buffer among those; and last, if it
// calls collectives, local memory for their cells.
typedef struct raw_target {
    const char *prelude;
    bool has_addresses;
    bool has_globals;
    int64_t serial_group_size, serial_group_bytes; // As in lw_capabilities.
} raw_target;

typedef struct raw_entry {
    char *name;
    bool has_barriers, has_cells;
    int64_t cell_bytes;    // The local memory that its collectives need for each thread.
    int64_t private_bytes; // Of a thread's variables.
    int64_t frame_count;   // If it is resumed after barriers, the most threads in a group; else 0.
    raw_signature signature;
} raw_entry;

typedef struct raw_source {
    text program;
    bool has_float64;

    int32_t entry_count;
    raw_entry *entries;
    int32_t constant_count;
    char *constants[MAX_CONSTANTS];
    bool has_loops;
} raw_source;

// The options have been checked. `out` is zeroed, and must be freed after a failure too.
lw_status raw_source_write(const char *name, const char *source, const lw_program_options *options,
                           const struct_list *structs, const raw_target *target, raw_source *out);
void raw_source_free(raw_source *in);

#endif
