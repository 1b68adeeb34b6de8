// What stands behind the handles of programs and of their kernels.
#ifndef LANEWISE_KERNELS_SOURCE_RAW_PROGRAM_H
#define LANEWISE_KERNELS_SOURCE_RAW_PROGRAM_H

#include "core/base/lock.h"
#include "core/base/references.h"
#include "core/program/instance.h"
#include "kernels/source/raw/compiler_input.h"
#include "kernels/source/raw/source.h"

enum { MAX_GLOBALS = 32 };

typedef struct program_global {
    char *name;
    lw_buffer *buffer;
} program_global;

struct lw_program {
    references references;
    lw_device *device;
    instance *loaded;

    bool is_portable;
    raw_source source; // Of a portable program, without its text.

    compiler_input input; // Kept only for the twins of offset_twin.h.

    // What a native kernel's signature may name.
    struct_list structs;
    text typedefs;

    // All of a portable program's constants, in order, or those of a native one's variables that
    // have been asked for. Launches read the list without the lock, which serves to append.
    mutex globals_lock;
    _Atomic int32_t global_count;
    program_global globals[MAX_GLOBALS];
};

struct lw_kernel {
    references references;
    lw_program *program;
    struct kernel *loaded;
    uint64_t stack_group_limit;     // The most threads whose variables fit one host stack; else 0.
    uint64_t cell_bytes;            // See raw_entry.
    bool runs_in_turn;              // It has no barriers, or is resumed after them.
    bool takes_offsets;             // See raw_target.
    bool takes_constants;           // Likewise.
    lw_kernel *_Atomic offset_twin; // Once it has been asked for. It may be this kernel.
    raw_signature signature;
    char name[];
};

// A native program with checked options and nothing loaded. `options` gets all of their fields.
lw_program *program_start(lw_device *device, const lw_program_options *given,
                          lw_program_options *options);

#endif
