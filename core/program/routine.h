// The checked call of a routine of a vendor's library: see lw_routine_kind.
#ifndef LANEWISE_CORE_PROGRAM_ROUTINE_H
#define LANEWISE_CORE_PROGRAM_ROUTINE_H

#include "core/program/routine_operands.h"

#include <lanewise/buffer.h>

// Where an operand starts. The buffer of an absent one is not looked at.
typedef struct operand_place {
    lw_buffer *buffer;
    uint64_t offset;
} operand_place;

// In both calls, the `size` of a routine is not read, and no extent or count is zero.

// Whether the device's own library takes the routine. This plans it, which may load the library.
lw_status routine_is_taken(lw_stream *stream, const lw_driver_routine *routine, bool *is_taken);

// Queues a routine after whatever work on other streams its operands must wait for. Refuses
// operands that leave their buffers. What is written overlaps nothing.
//
// A routine that the device does not take runs on the host, and the call then waits for it. If the
// host does not take it either, that is LW_ERROR_UNSUPPORTED, with the reasons of both.
lw_status routine_run(lw_stream *stream, const lw_driver_routine *routine,
                      const operand_place *places);

#endif
