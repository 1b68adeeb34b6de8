#include "core/program/batch.h"

#include "core/base/error.h"
#include "core/base/interrupt.h"
#include "core/program/request.h"

#include <stdlib.h>
#include <string.h>

enum { VALUE_ALIGNMENT = 16, FIRST_STEPS = 32, FIRST_USES = 256, FIRST_CHUNK_BYTES = 16 << 10 };

// Room for arguments and their values, which never move.
typedef struct chunk {
    struct chunk *earlier; // A smaller one, which is full.
    size_t size, used;
    _Alignas(VALUE_ALIGNMENT) char bytes[];
} chunk;

struct batch {
    lw_stream *stream;

    launch_step *steps;
    size_t step_count, step_capacity;
    memory_use *uses;
    size_t use_count, use_capacity;
    chunk *latest;
};

// The memory of the batch that was released last.
static _Atomic(batch *) spare;

static void free_chunks(chunk *latest) {
    for (chunk *earlier; latest; latest = earlier) {
        earlier = latest->earlier;
        free(latest);
    }
}

static void clear(batch *pending) {
    pending->step_count = pending->use_count = 0;
    if (!pending->latest) return;

    free_chunks(pending->latest->earlier);
    pending->latest->earlier = NULL;
    pending->latest->used = 0;
}

batch *batch_create(lw_stream *stream) {
    batch *created = atomic_exchange(&spare, NULL);
    if (!created) created = allocate(sizeof *created);
    if (created) created->stream = stream;
    return created;
}

void batch_release(batch *unused) {
    if (!unused) return;

    clear(unused);
    batch *surplus = atomic_exchange(&spare, unused);
    if (!surplus) return;

    free_chunks(surplus->latest);
    free(surplus->steps);
    free(surplus->uses);
    free(surplus);
}

// Adding

// Gives `items` in twice the room, or in `least`. NULL leaves them as they were.
static void *grow(void *items, size_t item_size, size_t least, size_t *capacity) {
    size_t wanted = *capacity ? 2 * *capacity : least;
    void *grown = realloc(items, wanted * item_size);
    if (grown) *capacity = wanted;
    if (!grown) fail_host_memory(wanted * item_size);
    return grown;
}

static lw_status make_room(batch *pending, size_t argument_count) {
    if (pending->step_count == pending->step_capacity) {
        launch_step *steps =
            grow(pending->steps, sizeof *steps, FIRST_STEPS, &pending->step_capacity);
        if (!steps) return LW_ERROR_MEMORY;
        pending->steps = steps;
    }
    if (pending->use_count + argument_count > pending->use_capacity) {
        memory_use *uses = grow(pending->uses, sizeof *uses, FIRST_USES, &pending->use_capacity);
        if (!uses) return LW_ERROR_MEMORY;
        pending->uses = uses;
    }
    return LW_OK;
}

static chunk *add_chunk(batch *pending, size_t least) {
    size_t size = least + (pending->latest ? 2 * pending->latest->size : FIRST_CHUNK_BYTES);
    chunk *added = allocate_uncleared(sizeof *added + size);
    if (!added) return NULL;

    *added = (chunk){.earlier = pending->latest, .size = size};
    return pending->latest = added;
}

static void *take_bytes(batch *pending, size_t size) {
    size += -size % VALUE_ALIGNMENT;
    chunk *room = pending->latest;
    if (!room || room->size - room->used < size) room = add_chunk(pending, size);
    if (!room) return NULL;

    room->used += size;
    return room->bytes + room->used - size;
}

// Another thread's batch may change the hint. The memory is then listed twice, which does no harm.
static void add_use(batch *pending, history *past, bool is_write) {
    size_t place = atomic_load_explicit(&past->place_hint, memory_order_relaxed);
    if (place < pending->use_count && pending->uses[place].history == past) {
        pending->uses[place].is_write |= is_write;
        return;
    }

    atomic_store_explicit(&past->place_hint, pending->use_count, memory_order_relaxed);
    pending->uses[pending->use_count++] = (memory_use){past, is_write};
}

lw_status batch_add(batch *pending, kernel *launched, const launch_shape *shape, size_t count,
                    const launch_argument *arguments, const launch_note *note) {
    TRY(make_room(pending, count));
    lw_driver_argument *bound = take_bytes(pending, count * sizeof *bound);
    if (!bound) return LW_ERROR_MEMORY;

    for (size_t i = 0; i < count; i++) {
        history *past = bind_argument(&arguments[i], &bound[i]);
        if (past) add_use(pending, past, arguments[i].written);
        if (!arguments[i].value) continue;

        void *copy = take_bytes(pending, arguments[i].size);
        if (!copy) return LW_ERROR_MEMORY;
        bound[i].value = memcpy(copy, arguments[i].value, arguments[i].size);
    }

    launch_step *step = &pending->steps[pending->step_count++];
    step->launched = launched;
    step->operations = note ? note->operations : NULL;
    step->bytes = note ? note->bytes : 0;
    request_fill(shape, count, arguments, bound, &step->request);
    return LW_OK;
}

// Submitting

// A CPU may run each launch before it returns, and none of them takes long enough to ask.
static lw_status send_rest(batch *pending, queue *target, size_t *queued) {
    bool asks = !target->device->capabilities.gpu && interrupt_check();
    for (; *queued < pending->step_count; ++*queued) {
        if (asks && *queued > 0) TRY(check_interrupt_when_due());

        TRY(request_send(target, &pending->steps[*queued]));
    }
    return LW_OK;
}

// A trace times each launch by itself.
static size_t replay_some(const batch *pending, queue *target) {
    if (is_tracing()) return 0;

    graph_cache *graphs = &pending->stream->shared->graphs;
    size_t queued = graph_cache_replay(graphs, target, pending->step_count, pending->steps);
    if (queued == 0 || !interrupt_check()) return queued;

    uint64_t work = 0;
    for (size_t i = 0; i < queued && work < LONG_BACKLOG; i++)
        work += request_weight(target->device, &pending->steps[i].request);
    connection_add_backlog(target->device, work);
    return queued;
}

static lw_status submit(batch *pending, size_t *queued) {
    queue *target = pending->stream->queue;
    TRY(connection_check(target->device));
    TRY(uses_begin(target, pending->use_count, pending->uses));

    *queued = replay_some(pending, target);
    lw_status status = send_rest(pending, target, queued);
    connection_count(target->device, COUNTER_LAUNCHES, (int64_t)*queued);

    lw_status ended = uses_end(target, pending->use_count, pending->uses);
    return ended == LW_OK ? status : ended;
}

lw_status batch_submit(batch *pending, size_t *queued) {
    *queued = 0;
    lw_status status = pending->step_count > 0 ? submit(pending, queued) : LW_OK;
    clear(pending);
    return status;
}
