#include "array/schedule/node.h"

#include "core/base/error.h"
#include "core/base/lock.h"
#include "core/device/device.h"
#include "core/memory/buffer.h"
#include "core/types/dtype.h"

#include <stdlib.h>
#include <string.h>

enum { SMALL_RESULT_DIVISOR = 16 };

STATIC_MUTEX(lock);
static TAILQ_HEAD(, node) small_results = TAILQ_HEAD_INITIALIZER(small_results);
static atomic_bool has_small_results; // Can be read without the lock.

// The nodes that have been fixed and may have readers. A search drops those that have none, so
// that it does not grow slow with the number of imports and exports.
static LIST_HEAD(, node) watched = LIST_HEAD_INITIALIZER(watched);

// How many forks have led to this process.
static uint32_t generation;

static void note_fork(void) {
    generation++;
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

void graph_lock(void) {
    mutex_lock(&lock);
}

void graph_unlock(void) {
    mutex_unlock(&lock);
}

uint64_t next_serial(void) {
    static atomic_uint_fast64_t last;
    return atomic_fetch_add_explicit(&last, 1, memory_order_relaxed) + 1;
}

static node *node_create(const operation *is, int64_t bytes, size_t tail_size) {
    TRY_NULL(check_not_lost(is->device));
    node *n = allocate_uncleared(sizeof *n + tail_size);
    if (!n) return NULL;

    *n = (node){.is = *is, .bytes = bytes, .references = 1, .weight = 1};
    lw_device_retain(is->device);
    callee_retain(is->calls);
    return n;
}

node *node_of_buffer(lw_device *device, lw_dtype dtype, lw_buffer *buffer) {
    node *n =
        node_create(&(operation){NODE_BUFFER, dtype, device}, (int64_t)lw_buffer_size(buffer), 0);
    if (!n) return NULL;

    n->buffer = lw_buffer_retain(buffer);
    n->source_bytes = n->bytes;
    return n;
}

node *node_of_scalar(lw_dtype dtype, const void *element) {
    int32_t size = dtype_of(dtype)->size;
    node *n = node_create(&(operation){NODE_SCALAR, dtype}, size, (size_t)size);
    if (!n) return NULL;

    n->scalar = memcpy(n->inputs, element, (size_t)size);
    n->weight += size / SCALAR_BYTES_PER_WEIGHT;
    return n;
}

static void watch_locked(node *n) {
    if (!n->outside.was_fixed || n->outside.is_watched) return;

    LIST_INSERT_HEAD(&watched, n, outside.link);
    n->outside.is_watched = true;
}

static void unwatch_locked(node *n) {
    if (!n->outside.is_watched) return;

    LIST_REMOVE(n, outside.link);
    n->outside.is_watched = false;
}

void node_fix_locked(node *n) {
    n->outside.was_fixed = true;
    n->has_plain_bools = false;
    watch_locked(n);
}

node *find_read_overlap_locked(const node *written) {
    for (node *n = LIST_FIRST(&watched), *next; n; n = next) {
        next = LIST_NEXT(n, outside.link);
        if (LIST_EMPTY(&n->readers) && !is_pinned_locked(n)) {
            unwatch_locked(n);
        } else if (buffers_overlap(n->buffer, written->buffer)) {
            return n;
        }
    }
    return NULL;
}

static bool may_change_locked(const node *n) {
    if (is_pending_locked(n)) return n->reads_foreign;
    if (!n->outside.was_fixed || n->outside.is_frozen) return false;
    return n->outside.holds > 0 || buffer_is_mapped(n->buffer);
}

static void capture(node *n, int32_t count, const view *inputs) {
    n->input_count = count;
    n->shape = (int64_t *)(n->inputs + count);

    for (int32_t i = 0; i < count; i++) {
        const view *seen = &inputs[i];
        int64_t *strides = n->shape + (ptrdiff_t)(i + 1) * n->ndim;
        n->inputs[i] = (input){
            seen->node, seen->dtype, seen->has_rows, seen->row, seen->layout.offset, strides, n};
        for (int32_t axis = 0; axis < n->ndim; axis++) {
            n->shape[axis] = seen->layout.shape[axis];
            strides[axis] = seen->layout.strides[axis];
        }
    }
}

static bool is_small_result(const node *n) {
    if (n->is.kind == NODE_REDUCE) return true;
    return n->bytes > 0 && n->bytes < n->source_bytes / SMALL_RESULT_DIVISOR;
}

static bool checks_indices(const node *n, const input *in) {
    return n->is.kind == NODE_CHECK || (n->is.kind == NODE_MAP && in->has_rows);
}

static void attach_locked(node *n) {
    for (input *each = n->inputs; each < n->inputs + n->input_count; each++) {
        node *source = node_retain_locked(each->node);
        LIST_INSERT_HEAD(&source->readers, each, link);
        watch_locked(source);
        n->reads_foreign |= may_change_locked(source);
        n->may_fault |= may_fault_locked(source) || checks_indices(n, each);
        n->weight += source->weight;
        if (source->source_bytes > n->source_bytes) n->source_bytes = source->source_bytes;
    }
    if (!is_small_result(n)) return;

    TAILQ_INSERT_TAIL(&small_results, n, pending);
    atomic_store_explicit(&has_small_results, true, memory_order_relaxed);
    n->is_listed = true;
    n->allocated_before = device_allocated_bytes(n->is.device);
}

node *node_of_operation(const operation *is, int64_t bytes, int32_t count, const view *inputs,
                        bool *fits_a_pass) {
    int32_t ndim = count ? inputs->layout.ndim : 0;
    size_t axes_size = (size_t)ndim * sizeof(int64_t);
    node *n = node_create(is, bytes, axes_size + (size_t)count * (sizeof(input) + axes_size));
    if (!n) return NULL;

    n->ndim = ndim;
    capture(n, count, inputs);

    graph_lock();
    attach_locked(n);
    *fits_a_pass = fits_a_pass_locked(n);
    graph_unlock();
    return n;
}

node *node_retain_locked(node *n) {
    n->references++;
    return n;
}

node *node_retain(node *n) {
    graph_lock();
    node_retain_locked(n);
    graph_unlock();
    return n;
}

static void unlist_locked(node *n) {
    if (!n->is_listed) return;

    TAILQ_REMOVE(&small_results, n, pending);
    atomic_store_explicit(&has_small_results, !TAILQ_EMPTY(&small_results), memory_order_relaxed);
    n->is_listed = false;
}

static void detach_locked(node *n, node **dead) {
    unlist_locked(n);
    for (input *each = n->inputs; each < n->inputs + n->input_count; each++) {
        LIST_REMOVE(each, link);
        node_release_locked(each->node, dead);
    }
    n->input_count = 0;
}

void node_release_locked(node *n, node **dead) {
    if (!n || --n->references > 0) return;

    unwatch_locked(n);
    detach_locked(n, dead);
    n->next_dead = *dead;
    *dead = n;
}

void free_dead_nodes(node *dead) {
    while (dead) {
        node *n = dead;
        dead = n->next_dead;

        lw_buffer_release(n->buffer);
        faults_clear(&n->faults);
        callee_release(n->is.calls);
        lw_device_release(n->is.device);
        free(n);
    }
}

void node_release(node *n) {
    if (!n) return;

    node *dead = NULL;
    graph_lock();
    node_release_locked(n, &dead);
    graph_unlock();
    free_dead_nodes(dead);
}

bool is_pinned_locked(const node *n) {
    return n->pins > 0 && n->pinned_in == generation;
}

node *node_pin_locked(node *n) {
    n->pins = is_pinned_locked(n) ? n->pins + 1 : 1;
    n->pinned_in = generation;
    watch_locked(n);
    return node_retain_locked(n);
}

void node_unpin_locked(node *n, node **dead) {
    n->pins--;
    node_release_locked(n, dead);
}

lw_buffer *node_buffer(node *n) {
    graph_lock();
    lw_buffer *buffer = n->buffer;
    graph_unlock();
    return buffer;
}

void node_store(node *n, lw_buffer *buffer, const faults *raised) {
    node *dead = NULL;

    graph_lock();
    if (!n->buffer) {
        n->is.kind = NODE_BUFFER;
        n->buffer = lw_buffer_retain(buffer);
        n->has_plain_bools = true;
        faults_copy(&n->faults, raised);
        n->weight = 1;
        n->source_bytes = n->bytes;
        detach_locked(n, &dead);
    }
    graph_unlock();
    free_dead_nodes(dead);
}

node *take_small_result(const lw_device *device, uint64_t age) {
    if (!has_small_results) return NULL;

    graph_lock();
    node *oldest = TAILQ_FIRST(&small_results);
    while (oldest && !(lw_device_equal(oldest->is.device, device) && fits_a_pass_locked(oldest)))
        oldest = TAILQ_NEXT(oldest, pending);

    bool is_due = oldest && device_allocated_bytes(device) - oldest->allocated_before >= age;
    if (is_due) unlist_locked(node_retain_locked(oldest));
    graph_unlock();
    return is_due ? oldest : NULL;
}
