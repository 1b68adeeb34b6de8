#include "kernels/launch/command.h"

#include "core/base/error.h"
#include "core/device/stream.h"
#include "core/memory/buffer.h"
#include "core/program/trace.h"
#include "core/types/dtype.h"
#include "kernels/ir/device/run_state.h"
#include "kernels/launch/explain.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(MAX_OPERANDS + 4 <= MAX_LAUNCH_ARGUMENTS, "a launch takes any pass's arguments");

// Where an operand's memory and offset come from.
typedef struct operand_source {
    int64_t offset; // Beyond that of its use.
    int32_t slot, use;
    bool is_index, written;
} operand_source;

typedef struct scalar_source {
    int32_t origin, offset, size;
} scalar_source;

struct command {
    kernel *kernel;
    launch_shape shape;
    launch_note note;
    bool is_checked;

    bool can_fault, arguments_in_memory, is_aligned;
    uint64_t signal_bytes; // Of a scan whose groups wait for each other.

    int32_t operand_count, scalar_count;
    operand_source *operands;
    scalar_source *scalars;

    // These three point into the kernel's struct of arguments, which follows.
    run_state *state;
    int64_t *offsets;
    uint8_t *scalar_bytes;
    size_t argument_bytes;
};

// Making

static void lay_out_tail(const part *what, command *c) {
    const pass *p = what->pass;
    const operand *end = p->operands + p->operand_count;
    c->offsets = (int64_t *)((char *)c->state + part_head_bytes(what));

    int64_t *next = c->offsets + p->operand_count;
    for (const operand *each = p->operands; each < end; each++)
        for (int32_t axis = 0; axis < p->ndim; axis++) *next++ = each->strides[axis];
    for (const operand *each = p->operands; each < end && what->has_places; each++) {
        *next++ = each->row.step;
        *next++ = each->row.length;
    }
    c->scalar_bytes = (uint8_t *)next;
}

static void list_sources(const pass *p, const int64_t *offsets, command *c) {
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++) {
        int64_t own = each->offset - (each->use == NO_USE ? 0 : offsets[each->use]);
        c->operands[c->operand_count++] =
            (operand_source){own, each->slot, each->use, each->is_index, each->written};
    }

    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        if (in->opcode == OP_SCALAR)
            c->scalars[c->scalar_count++] =
                (scalar_source){p->origins[i], (int32_t)in->subject, dtype_of(in->dtype)->size};
    }
}

static uint64_t bytes_moved(const pass *p) {
    uint64_t total = 0;
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++) {
        uint64_t bytes = each->is_index ? 0 : (uint64_t)dtype_of(each->dtype)->size;
        for (int32_t axis = 0; axis < p->ndim; axis++) {
            bool is_chunked = each->per_chunk && has_axis(p->folded, axis);
            if (each->row.length || (each->strides[axis] && !is_chunked))
                bytes *= (uint64_t)p->shape[axis];
        }
        total += bytes;
    }
    return total;
}

// Groups that wait for each other must all run, or they would leave their counter wrong.
static lw_status describe_launch(const part *what, command *c) {
    const pass *p = what->pass;
    part_grid grid;
    TRY(part_write_head(what, c->state, &grid));

    c->signal_bytes = grid.signal_bytes;
    c->can_fault = what->has.has_flag;
    c->arguments_in_memory = what->has.arguments_in_memory;
    c->is_aligned = part_is_aligned(what);
    c->shape = (launch_shape){
        .groups = {grid.groups, 1, 1},
        .group_size = {grid.group_size, 1, 1},
        .has_loops = calls_loops(p),
        .is_disposable = !writes_in_place(p) && !grid.signal_bytes,
    };

    c->note.bytes = bytes_moved(p);
    if (!is_tracing()) return LW_OK;

    c->note.operations = operations_text(p);
    return c->note.operations ? LW_OK : LW_ERROR_MEMORY;
}

command *command_create(const part *what, const int64_t *offsets) {
    const pass *p = what->pass;
    size_t arguments = part_head_bytes(what) + tail_bytes(p, what->has_places);
    size_t operands = (size_t)p->operand_count * sizeof(operand_source);
    size_t scalars = (size_t)p->scalar_bytes / sizeof(int64_t) * sizeof(scalar_source);
    command *c = allocate(sizeof *c + arguments + operands + scalars);
    if (!c) return NULL;

    c->argument_bytes = arguments;
    c->state = (run_state *)(c + 1);
    c->operands = (operand_source *)((char *)c->state + arguments);
    c->scalars = (scalar_source *)(c->operands + p->operand_count);
    lay_out_tail(what, c);
    list_sources(p, offsets, c);
    if (describe_launch(what, c) == LW_OK) return c;

    command_free(c);
    return NULL;
}

void command_free(command *unused) {
    if (!unused) return;

    kernel_release(unused->kernel);
    free((void *)unused->note.operations);
    free(unused);
}

void command_set_kernel(command *c, kernel *found) {
    c->kernel = found;
}

bool command_fits(const command *c) {
    return c->shape.group_size[0] <= group_limit(c->kernel, false);
}

bool command_is_aligned(const command *c) {
    return c->is_aligned;
}

int64_t command_bytes(const command *c) {
    return (int64_t)c->note.bytes;
}

// Queueing

lw_status command_queue_init(lw_device *device, command_queue *out) {
    *out = (command_queue){device, batch_create(stream_of(device))};
    return out->launches ? LW_OK : LW_ERROR_MEMORY;
}

static void release_held(command_queue *queue) {
    while (queue->held.count > 0) lw_buffer_release(queue->held.at[--queue->held.count]);
}

void command_queue_free(command_queue *queue) {
    batch_release(queue->launches);
    release_held(queue);
    free((void *)queue->held.at);
}

// The arguments of a launch so far, in the order of the kernel's parameters.
typedef struct argument_list {
    size_t count;
    launch_argument at[MAX_OPERANDS + 4];
} argument_list;

static void add_buffer(argument_list *list, lw_buffer *buffer, bool written) {
    list->at[list->count++] = (launch_argument){.buffer = buffer, .written = written};
}

static void bind_operands(command *c, const bindings *given, argument_list *list) {
    for (int32_t i = 0; i < c->operand_count; i++) {
        const operand_source *source = &c->operands[i];
        c->offsets[i] = source->offset + (source->use == NO_USE ? 0 : given->offsets[source->use]);
        if (source->is_index) continue;

        lw_buffer *buffer = given->buffers[source->slot];
        c->offsets[i] += (int64_t)buffer_start(buffer);
        add_buffer(list, buffer, source->written);
    }

    for (const scalar_source *each = c->scalars; each < c->scalars + c->scalar_count; each++)
        memcpy(c->scalar_bytes + each->offset, given->scalars + each->origin, (size_t)each->size);
}

static lw_status bind_signals(command_queue *queue, command *c, argument_list *list) {
    lw_buffer *signals;
    TRY(vector_reserve(&queue->held, 1));
    TRY(stream_signals(stream_of(queue->device), c->signal_bytes, &signals, &c->state->epoch));

    queue->held.at[queue->held.count++] = signals;
    c->state->first_signal = (uint32_t)(buffer_start(signals) / sizeof(uint64_t));
    add_buffer(list, signals, true);
    return LW_OK;
}

static lw_status upload_arguments(command_queue *queue, const command *c, uint64_t *start,
                                  argument_list *list) {
    TRY(vector_reserve(&queue->held, 1));
    lw_buffer *uploaded = lw_buffer_create(queue->device, c->argument_bytes);
    if (!uploaded) return lw_error_status();

    queue->held.at[queue->held.count++] = uploaded;
    *start = buffer_start(uploaded);
    add_buffer(list, uploaded, false);
    list->at[list->count++] = (launch_argument){start, sizeof *start};
    return lw_buffer_write(uploaded, 0, c->state, c->argument_bytes, stream_of(queue->device));
}

lw_status command_queue_add(command_queue *queue, command *c, const bindings *given) {
    argument_list list; // Too large to clear for each launch.
    list.count = 0;
    bind_operands(c, given, &list);

    if (c->can_fault) {
        TRY(vector_push(&queue->held, lw_buffer_retain(given->flag.buffer)));
        c->state->stamp = given->flag.stamp;
        c->state->flag_start = buffer_start(given->flag.buffer);
        add_buffer(&list, given->flag.buffer, true);
    }
    if (c->signal_bytes) TRY(bind_signals(queue, c, &list));

    uint64_t start;
    if (c->arguments_in_memory)
        TRY(upload_arguments(queue, c, &start, &list));
    else
        list.at[list.count++] = (launch_argument){c->state, c->argument_bytes};

    if (!c->is_checked) TRY(launch_check(c->kernel, &c->shape, list.count, list.at));
    c->is_checked = true;
    return batch_add(queue->launches, c->kernel, &c->shape, list.count, list.at, &c->note);
}

lw_status command_queue_submit(command_queue *queue) {
    size_t count = 0;
    lw_status status = batch_submit(queue->launches, &count);

    queue->queued += (int32_t)count;
    queue->has_failed |= status != LW_OK;
    release_held(queue);
    return status;
}
