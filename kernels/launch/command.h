// A command is one launch of a pass's kernel, with all that is known of it ahead of time. Queueing
// it only fills in buffers, offsets and scalars.
#ifndef LANEWISE_KERNELS_LAUNCH_COMMAND_H
#define LANEWISE_KERNELS_LAUNCH_COMMAND_H

#include "core/program/batch.h"
#include "core/program/module_cache.h"
#include "kernels/launch/part.h"

typedef struct command command;

// What may differ from one run of a command to the next.
typedef struct bindings {
    lw_buffer *const *buffers; // By slot.
    const int64_t *offsets;    // By an operand's `use`.
    const uint8_t *scalars;    // By a scalar's origin.
    fault_flag flag;           // For a pass that has flag words.
} bindings;

// Commands on their way to a stream.
typedef struct command_queue {
    lw_device *device;
    batch *launches;
    int32_t queued;           // The commands that the stream has taken so far.
    bool has_failed;          // It has refused the next.
    VECTOR(lw_buffer *) held; // What the launches need besides their operands.
} command_queue;

// `offsets` are those that the pass's operands were made with. The command has no kernel yet.
command *command_create(const part *what, const int64_t *offsets);
void command_free(command *unused);

// Takes over the hold on `found`.
void command_set_kernel(command *c, kernel *found);

// Whether the kernel, once it is set, can run groups as large as the command has.
bool command_fits(const command *c);

// Whether its kernel relies on the offsets of its operands, modulo WIDEST_ACCESS.
bool command_is_aligned(const command *c);

// The bytes that it reads and writes.
int64_t command_bytes(const command *c);

lw_status command_queue_init(lw_device *device, command_queue *out);
void command_queue_free(command_queue *queue);

// The caller keeps the command and its buffers until the submit.
lw_status command_queue_add(command_queue *queue, command *c, const bindings *given);

// Hands the commands to the stream. After a failure, it may have taken some.
lw_status command_queue_submit(command_queue *queue);

#endif
