#include "array/exchange/peek.h"

#include "core/base/error.h"
#include "core/device/stream.h"
#include "core/program/stand_in.h"
#include "core/types/dtype.h"
#include "kernels/cpu/loops/loops.h"
#include "kernels/ir/truths.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 4096, MOST_OPERATIONS = 24, MOST_FETCHES = 3, LARGEST_NUMBER = 16 };

typedef struct host_copy {
    int64_t offset, size;
    char bytes[];
} host_copy;

// One try to find an element.
typedef struct search {
    bool may_compute;
    int32_t operations_left;

    node *missing; // A stored node, of which the host lacks these bytes.
    int64_t offset, size;
} search;

static bool read_copy(const host_copy *copy, int64_t offset, int64_t size, void *destination) {
    if (!copy || offset < copy->offset || offset + size > copy->offset + copy->size) return false;

    memcpy(destination, copy->bytes + (offset - copy->offset), (size_t)size);
    return true;
}

static bool find_locked(search *s, node *n, int64_t offset, lw_dtype dtype, void *out);

static bool find_input_locked(search *s, const input *in, void *out) {
    if (in->has_rows || (holds_bool(in->dtype) && in->dtype != LW_BOOL)) return false;

    if (!in->node)
        memcpy(out, in->scalar, (size_t)dtype_of(in->dtype)->size);
    else if (!find_locked(s, in->node, in->offset, in->dtype, out))
        return false;

    if (in->dtype == LW_BOOL) *(uint8_t *)out = *(uint8_t *)out != 0;
    return true;
}

// A built-in function has at most three inputs.
static bool compute_locked(search *s, const node *n, void *out) {
    const lw_function *function = n->is.calls.function;
    if (!s->may_compute || !function || !is_builtin(function) || n->is.dtype >= END_OF_NUMBERS)
        return false;

    _Alignas(LARGEST_NUMBER) char numbers[4][LARGEST_NUMBER];
    for (int32_t i = 0; i < n->input_count; i++)
        if (n->inputs[i].dtype >= END_OF_NUMBERS ||
            !find_input_locked(s, &n->inputs[i], numbers[i]))
            return false;

    element_loop *loop = find_loop(function, n->inputs->dtype, n->is.dtype);
    if (!loop) return false;

    loop(1, numbers[3], (const void *[]){numbers[0], numbers[1], numbers[2]});
    memcpy(out, numbers[3], (size_t)n->bytes);
    return true;
}

// The input whose one element a pending node has as it is, or NULL.
static const input *copied_input(const node *n) {
    const input *copied = NULL;
    if (n->is.kind == NODE_WRITE && n->covers && !n->is_fixed && !n->is.calls.op)
        copied = &n->inputs[WRITE_VALUES];
    else if (n->is.kind == NODE_MAP && n->is.calls.function == builtin_function(BUILTIN_copy))
        copied = n->inputs;
    return copied && copied->dtype == n->is.dtype ? copied : NULL;
}

static bool find_locked(search *s, node *n, int64_t offset, lw_dtype dtype, void *out) {
    int64_t size = dtype_of(dtype)->size;
    if (n->buffer) {
        if (n->outside.was_fixed || has_unseen_faults(&n->faults)) return false;
        if (read_copy(n->on_host, offset, size, out)) return true;

        *s = (search){.missing = n->is_overwritten ? NULL : n, .offset = offset, .size = size};
        return false;
    }
    if (n->is.dtype != dtype || n->bytes != size || n->may_fault || s->operations_left-- == 0)
        return false;

    const input *copied = copied_input(n);
    if (copied) return (copied->node || s->may_compute) && find_input_locked(s, copied, out);
    return n->is.kind == NODE_MAP && compute_locked(s, n, out);
}

// The first read of a node takes just its element.
static host_copy *fetch(lw_device *device, const search *s, bool is_first) {
    int64_t first = s->offset, end = first + s->size;
    if (!is_first) {
        first -= first % PAGE_BYTES;
        end = end + PAGE_BYTES < s->missing->bytes ? end + PAGE_BYTES : s->missing->bytes;
    }

    host_copy *copy = allocate_uncleared(sizeof *copy + (size_t)(end - first));
    if (!copy) return NULL;

    *copy = (host_copy){first, end - first};
    if (lw_buffer_read(s->missing->buffer, (uint64_t)first, copy->bytes, (uint64_t)copy->size,
                       stream_of(device)) == LW_OK)
        return copy;

    free(copy);
    return NULL;
}

// Another thread may have begun to overwrite the node's buffer meanwhile.
static void keep_copy(node *n, host_copy *copy) {
    graph_lock();
    host_copy *unused = n->is_overwritten ? copy : n->on_host;
    if (!n->is_overwritten) n->on_host = copy;
    graph_unlock();
    free(unused);
}

lw_status peek_at_element(const lw_array *x, void *destination, bool *is_read) {
    for (int32_t fetches = 0;; fetches++) {
        search s = {takes_stand_ins(x->device), MOST_OPERATIONS};

        graph_lock();
        *is_read = find_locked(&s, x->storage->node, x->layout.offset, x->dtype, destination);
        LW_AUTO(node) *n =
            s.missing && fetches < MOST_FETCHES ? node_retain_locked(s.missing) : NULL;
        bool is_first = n && !n->on_host;
        graph_unlock();
        if (!n) return LW_OK;

        host_copy *copy = fetch(x->device, &s, is_first);
        if (!copy) return lw_error_status();
        keep_copy(n, copy);
    }
}
