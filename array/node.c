#include "array/node.h"

#include "core/buffer.h"
#include "core/device.h"
#include "core/dtype.h"
#include "core/error.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static TAILQ_HEAD(, node) pending_reduces = TAILQ_HEAD_INITIALIZER(pending_reduces);

void graph_lock(void) {
    pthread_mutex_lock(&lock);
}

void graph_unlock(void) {
    pthread_mutex_unlock(&lock);
}

uint64_t next_serial(void) {
    static atomic_uint_fast64_t last;
    return atomic_fetch_add_explicit(&last, 1, memory_order_relaxed) + 1;
}

static node *node_create(const operation *is, int64_t bytes, size_t tail_size) {
    TRY_NULL(check_not_forked());
    node *n = allocate(sizeof *n + tail_size);
    if (!n) return NULL;

    n->is = *is;
    n->bytes = bytes;
    n->references = 1;
    n->weight = 1;
    if (is->device) lw_device_retain(is->device);
    lw_function_retain(is->calls.function);
    lw_operator_retain(is->calls.op);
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

node *node_of_scalar(lw_dtype dtype, const void *item) {
    int32_t size = dtype_of(dtype)->size;
    node *n = node_create(&(operation){NODE_SCALAR, dtype}, size, (size_t)size);
    if (!n) return NULL;

    n->scalar = memcpy(n->inputs, item, (size_t)size);
    n->weight += size / SCALAR_BYTES_PER_WEIGHT;
    return n;
}

static bool may_change_locked(const node *n) {
    if (is_pending_locked(n)) return n->reads_foreign;
    if (!n->outside.is_listed || n->outside.is_frozen) return false;
    return n->outside.holds > 0 || buffer_is_mapped(n->buffer);
}

node *node_of_operation(const operation *is, int64_t bytes, int32_t count, const view *inputs) {
    node *n = node_create(is, bytes, (size_t)count * sizeof(input));
    if (!n) return NULL;

    n->weight = MAX_PASS_WEIGHT + 1;
    n->input_count = count;
    for (int32_t i = 0; i < count; i++) n->inputs[i] = (input){inputs[i], n};

    graph_lock();
    for (input *each = n->inputs; each < n->inputs + count; each++) {
        node *source = node_retain_locked(each->view.node);
        LIST_INSERT_HEAD(&source->readers, each, link);
        n->reads_foreign |= may_change_locked(source);
        if (source->source_bytes > n->source_bytes) n->source_bytes = source->source_bytes;
    }
    if (is->kind == NODE_REDUCE) {
        TAILQ_INSERT_TAIL(&pending_reduces, n, pending);
        n->is_listed = true;
        n->allocated_before = device_allocated_bytes(is->device);
    }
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
    if (n->is_listed) TAILQ_REMOVE(&pending_reduces, n, pending);
    n->is_listed = false;
}

static void drop_locked(node *n, node **dead);

static void detach_locked(node *n, node **dead) {
    unlist_locked(n);
    for (input *each = n->inputs; each < n->inputs + n->input_count; each++) {
        LIST_REMOVE(each, link);
        drop_locked(each->view.node, dead);
    }
    n->input_count = 0;
}

static void drop_locked(node *n, node **dead) {
    if (--n->references > 0) return;

    if (n->outside.is_listed) LIST_REMOVE(n, outside.link);
    detach_locked(n, dead);
    n->next_dead = *dead;
    *dead = n;
}

// Runs without the lock, since releasing a buffer or a device may wait.
static void free_dead(node *dead) {
    while (dead) {
        node *n = dead;
        dead = n->next_dead;

        lw_buffer_release(n->buffer);
        faults_clear(&n->faults);
        lw_function_release(n->is.calls.function);
        lw_operator_release(n->is.calls.op);
        lw_device_release(n->is.device);
        free(n);
    }
}

void node_release(node *n) {
    if (!n || was_forked()) return;

    node *dead = NULL;
    graph_lock();
    drop_locked(n, &dead);
    graph_unlock();
    free_dead(dead);
}

node *node_pin_locked(node *n) {
    n->pins++;
    return node_retain_locked(n);
}

void node_unpin(node *n) {
    node *dead = NULL;

    graph_lock();
    n->pins--;
    drop_locked(n, &dead);
    graph_unlock();
    free_dead(dead);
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
        faults_copy(&n->faults, raised);
        n->weight = 1;
        n->source_bytes = n->bytes;
        detach_locked(n, &dead);
    }
    graph_unlock();
    free_dead(dead);
}

node *take_pending_reduce(const lw_device *device, uint64_t age) {
    graph_lock();
    node *oldest = TAILQ_FIRST(&pending_reduces);
    while (oldest && !(lw_device_equal(oldest->is.device, device) && fits_a_pass_locked(oldest)))
        oldest = TAILQ_NEXT(oldest, pending);

    bool is_due = oldest && device_allocated_bytes(device) - oldest->allocated_before >= age;
    if (is_due) unlist_locked(node_retain_locked(oldest));
    graph_unlock();
    return is_due ? oldest : NULL;
}
