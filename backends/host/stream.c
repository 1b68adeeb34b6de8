#include "backends/host/stream.h"

#include "backends/plugin.h"
#include "core/base/float_mode.h"
#include "core/base/stack.h"

#include <stdlib.h>

enum { PATIENCE_NANOSECONDS = 100 * 1000 * 1000, BILLION = 1000 * 1000 * 1000 };

static LIST_HEAD(, lw_driver_stream) streams;
static pthread_mutex_t streams_lock = PTHREAD_MUTEX_INITIALIZER;

// A fork holds that lock. No turn is given meanwhile, or a busy thread could keep it waiting.
static atomic_bool is_forking;

static _Thread_local int awaited_jobs; // By calls that this thread is in.

// Turns

static struct timespec deadline_after(long nanoseconds) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_nsec += nanoseconds;
    return (struct timespec){time.tv_sec + time.tv_nsec / BILLION, time.tv_nsec % BILLION};
}

// False if the stream is still busy after so long.
static bool take_turn_within(lw_driver_stream *stream, long nanoseconds) {
    if (is_forking) {
        pthread_mutex_lock(&streams_lock);
        pthread_mutex_unlock(&streams_lock);
    }

    bool has_lock = pthread_mutex_trylock(&stream->turn) == 0;
    if (has_lock && !stream->left_number) return true;

    struct timespec deadline = deadline_after(nanoseconds);
    if (!has_lock && pthread_mutex_timedlock(&stream->turn, &deadline) != 0) return false;

    if (stream->left_number && !workers_finish(stream->pool, &stream->task, &deadline)) {
        stream_end_turn(stream);
        return false;
    }

    stream->left_number = 0;
    return true;
}

lw_status stream_take_turn(lw_driver_stream *stream, lw_driver_check *is_interrupted,
                           lw_driver_error *error) {
    while (!take_turn_within(stream, PATIENCE_NANOSECONDS))
        if (is_interrupted && is_interrupted()) return INTERRUPTED(error);
    return LW_OK;
}

void stream_end_turn(lw_driver_stream *stream) {
    pthread_mutex_unlock(&stream->turn);
}

// Jobs

static bool ends_within(lw_driver_stream *stream, uint64_t number, long nanoseconds) {
    if (take_turn_within(stream, nanoseconds)) stream_end_turn(stream);
    return stream->left_number != number;
}

static lw_status await_job(lw_driver_stream *stream, uint64_t number, const stream_job *wanted,
                           lw_driver_error *error) {
    while (!ends_within(stream, number, PATIENCE_NANOSECONDS)) {
        awaited_jobs++;
        bool is_interrupted = wanted->is_interrupted();
        awaited_jobs--;

        if (!is_interrupted) continue;
        if (!wanted->is_disposable) break;

        workers_drop(stream->pool, &stream->task, number);
        return INTERRUPTED(error);
    }
    return LW_OK;
}

static callers_share share_of(const stream_job *wanted) {
    if (!wanted->is_interrupted) return SHARE_TO_THE_END;
    return wanted->has_long_parts ? SHARE_NOTHING : SHARE_BRIEFLY;
}

static bool is_simply_called(const stream_job *wanted) {
    return wanted->part_count == 1 && share_of(wanted) != SHARE_NOTHING &&
           float_mode_is_default() &&
           stack_has_room(wanted->needs_deep_stack ? DEEP_STACK_BYTES : WORK_STACK_BYTES);
}

lw_status stream_run(lw_driver_stream *stream, const stream_job *wanted, lw_driver_error *error) {
    if (is_simply_called(wanted)) {
        wanted->work(wanted->context, 0, 1);
        stream_end_turn(stream);
        return LW_OK;
    }

    job *task = &stream->task;
    task->work = wanted->work;
    task->context = wanted->context;
    task->part_count = wanted->part_count;
    task->share = share_of(wanted);
    task->only_computes = wanted->only_computes && task->share == SHARE_NOTHING;
    task->needs_deep_stack = wanted->needs_deep_stack;
    uint64_t number = ++task->number;
    stream->is_disposable = wanted->is_disposable;

    bool is_left = false;
    lw_status status = workers_start(stream->pool, task, &is_left, error);
    if (is_left) stream->left_number = number;
    stream_end_turn(stream);

    return is_left ? await_job(stream, number, wanted, error) : status;
}

// Forks

// The handlers may be installed more than once. The first to prepare and the last to go on act.
static _Thread_local int fork_depth;

// Takes every turn, so that the child finds no write half done. The child can do without a
// disposable job, unless the call that awaits it goes on there.
static void prepare_fork(void) {
    if (fork_depth++ > 0) return;

    pthread_mutex_lock(&streams_lock);
    is_forking = true;
    for (lw_driver_stream *each = LIST_FIRST(&streams); each; each = LIST_NEXT(each, link)) {
        pthread_mutex_lock(&each->turn);
        if (!each->left_number || (each->is_disposable && awaited_jobs == 0)) continue;

        workers_finish(each->pool, &each->task, NULL);
        each->left_number = 0;
    }
}

static void go_on_in_parent(void) {
    if (--fork_depth > 0) return;

    for (lw_driver_stream *each = LIST_FIRST(&streams); each; each = LIST_NEXT(each, link))
        stream_end_turn(each);
    is_forking = false;
    pthread_mutex_unlock(&streams_lock);
}

// The pool's threads are not in the child.
static void go_on_in_child(void) {
    for (lw_driver_stream *each = LIST_FIRST(&streams); each; each = LIST_NEXT(each, link)) {
        each->left_number = 0;
        workers_forget(each->pool);
    }
    go_on_in_parent();
}

__attribute__((constructor)) void streams_watch_for_forks(void) {
    pthread_atfork(prepare_fork, go_on_in_parent, go_on_in_child);
}

// Slots

static lw_status stream_create(lw_driver_device *device, lw_driver_stream **out,
                               lw_driver_error *error) {
    lw_driver_stream *stream = NULL;
    if (posix_memalign((void **)&stream, _Alignof(lw_driver_stream), sizeof *stream) != 0)
        return OUT_OF_HOST_MEMORY(error);

    *stream = (lw_driver_stream){.pool = device->pool};
    pthread_mutex_init(&stream->turn, NULL);

    pthread_mutex_lock(&streams_lock);
    LIST_INSERT_HEAD(&streams, stream, link);
    pthread_mutex_unlock(&streams_lock);

    *out = stream;
    return LW_OK;
}

lw_status stream_synchronize(lw_driver_stream *stream, lw_driver_error *error) {
    TRY(stream_take_turn(stream, NULL, error));
    stream_end_turn(stream);
    return LW_OK;
}

static lw_status stream_query(lw_driver_stream *stream, int32_t *idle,
                              UNUSED lw_driver_error *error) {
    *idle = take_turn_within(stream, PATIENCE_NANOSECONDS / 10);
    if (*idle) stream_end_turn(stream);
    return LW_OK;
}

static void stream_destroy(lw_driver_stream *stream) {
    stream_synchronize(stream, NULL);

    pthread_mutex_lock(&streams_lock);
    LIST_REMOVE(stream, link);
    pthread_mutex_unlock(&streams_lock);

    pthread_mutex_destroy(&stream->turn);
    free(stream);
}

void stream_add_slots(lw_driver *table) {
    table->stream_create = stream_create;
    table->stream_destroy = stream_destroy;
    table->stream_synchronize = stream_synchronize;
    table->stream_query = stream_query;
}
