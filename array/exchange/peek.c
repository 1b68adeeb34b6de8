#include "array/exchange/peek.h"

#include "core/base/error.h"
#include "core/device/stream.h"
#include "core/types/dtype.h"
#include "kernels/ir/truths.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 4096 };

typedef struct host_copy {
    int64_t offset, size;
    char bytes[];
} host_copy;

// The stored node that has the element, and its offset there; or NULL.
static node *locate_locked(const lw_array *x, int64_t *offset) {
    node *n = x->storage->node;
    *offset = x->layout.offset;

    bool is_copy = n->is.kind == NODE_MAP && n->is.calls.function == builtin_function(BUILTIN_copy);
    if (is_copy && n->bytes == array_bytes(x) && n->inputs->node && n->inputs->dtype == x->dtype &&
        (!holds_bool(x->dtype) || n->inputs->node->has_plain_bools)) {
        *offset = n->inputs->offset;
        n = n->inputs->node;
    }
    return n->buffer && !n->outside.was_fixed && !has_unseen_faults(&n->faults) ? n : NULL;
}

static bool read_copy(const host_copy *copy, int64_t offset, int64_t size, void *destination) {
    if (!copy || offset < copy->offset || offset + size > copy->offset + copy->size) return false;

    memcpy(destination, copy->bytes + (offset - copy->offset), (size_t)size);
    return true;
}

// The first read of a node takes just its element.
static host_copy *fetch(const lw_array *x, const node *n, int64_t offset, bool is_first) {
    int64_t first = offset, end = offset + array_bytes(x);
    if (!is_first) {
        first -= first % PAGE_BYTES;
        end = end + PAGE_BYTES < n->bytes ? end + PAGE_BYTES : n->bytes;
    }

    host_copy *copy = allocate_uncleared(sizeof *copy + (size_t)(end - first));
    if (!copy) return NULL;

    *copy = (host_copy){first, end - first};
    if (lw_buffer_read(n->buffer, (uint64_t)first, copy->bytes, (uint64_t)copy->size,
                       stream_of(x->device)) == LW_OK)
        return copy;

    free(copy);
    return NULL;
}

lw_status peek_at_element(const lw_array *x, void *destination, bool *is_read) {
    int64_t offset;

    graph_lock();
    node *found = locate_locked(x, &offset);
    *is_read = found && read_copy(found->on_host, offset, array_bytes(x), destination);
    bool is_first = found && !found->on_host;
    LW_AUTO(node) *n = found && !*is_read ? node_retain_locked(found) : NULL;
    graph_unlock();
    if (!n) return LW_OK;

    host_copy *copy = fetch(x, n, offset, is_first);
    if (!copy) return lw_error_status();
    *is_read = read_copy(copy, offset, array_bytes(x), destination);

    graph_lock();
    host_copy *earlier = n->on_host;
    n->on_host = copy;
    graph_unlock();
    free(earlier);
    return LW_OK;
}
