#include "array/schedule/choose.h"

#include "core/base/error.h"

// A value of more pending operations than this is deep.
enum { MOST_PENDING_OPERATIONS = 64 };

enum { SMALL_BYTES = 1 << 20, CHEAP_OPERATIONS = 4 };

// A write of all elements can simply go to new memory. Only a far smaller reader is stored for it.
enum { SMALL_READER_DIVISOR = 16 };

// What lies below a pending value.
typedef struct survey {
    uint64_t serial;
    int32_t operations;
    int64_t pinned_bytes;
    node *overwritten; // The largest such value.
} survey;

static node_mark *mark_of(node *n, uint64_t serial) {
    if (n->mark.serial != serial) n->mark = (node_mark){serial, .number = NO_ENTRY};
    return &n->mark;
}

static void look_below(const node *n, survey *found) {
    if (++found->operations > MOST_PENDING_OPERATIONS) return;

    for (const input *in = n->inputs; in < n->inputs + n->input_count; in++) {
        node *source = in->node;
        if (!source || source->searched_in == found->serial) continue;

        source->searched_in = found->serial;
        if (source->is_pinned) found->pinned_bytes += source->bytes;
        if (source->is_overwritten) {
            if (!found->overwritten || source->bytes > found->overwritten->bytes)
                found->overwritten = source;
        } else if (is_pending_locked(source) && source->is.kind != NODE_WRITE) {
            look_below(source, found);
        }
    }
}

// Copying the old elements costs a read and a write of them, which bounds what is spent instead.
static bool makes_way_cheaply(const node *n, node *overwritten, uint64_t serial) {
    int64_t worth = overwritten->bytes / (overwritten->is_covered ? SMALL_READER_DIVISOR : 1);
    node_mark *mark = mark_of(overwritten, serial);
    if (n->bytes > worth || mark->spent_bytes + n->bytes > 2 * overwritten->bytes) return false;

    mark->spent_bytes += n->bytes;
    return true;
}

static bool is_better_stored(const node *n, const request *wanted, uint64_t serial) {
    bool is_computed = n->mark.uses > 0;
    bool is_read_later = n->references > n->mark.uses + n->storages;
    if (is_read_later && wanted->stores_at_cut) return true;

    survey found = {next_serial_locked()};
    look_below(n, &found);
    if (found.operations > MOST_PENDING_OPERATIONS && (!is_computed || is_read_later)) return true;
    if (wanted->frees_memory && n->bytes < found.pinned_bytes) return true;
    return found.overwritten && !n->is_doubtful && makes_way_cheaply(n, found.overwritten, serial);
}

static void use_inputs(const node *n, uint64_t serial) {
    bool stays_pending = n->mark.is_kept && !n->mark.is_wanted && n->is.kind != NODE_WRITE;

    for (const input *in = n->inputs; in < n->inputs + n->input_count; in++) {
        if (!in->node) continue;

        node_mark *source = mark_of(in->node, serial);
        source->uses++;
        source->is_kept |= stays_pending;
        source->has_new_reader |= !n->was_fused;
    }
}

// Each node meets all of its chosen readers first.
static lw_status choose_backwards(node *last, const request *wanted, uint64_t serial,
                                  stretch *out) {
    for (node *n = last; n; n = TAILQ_PREV(n, node_queue, in_log)) {
        node_mark *own = mark_of(n, serial);
        bool is_write = n->is.kind == NODE_WRITE;
        own->is_held = n->references > own->uses;
        own->is_kept |= own->is_held;
        if (own->is_held && !own->is_wanted && !wanted->only_these &&
            is_of_thread(n, wanted->thread))
            own->is_wanted = is_write || is_better_stored(n, wanted, serial);
        if (!own->is_wanted && own->uses == 0) continue;

        bool is_reduce = n->is.kind == NODE_REDUCE && !n->is_unrolled;
        own->is_wanted |= is_reduce && own->is_kept && !wanted->leaves_no_mark;

        // A reader that was recalled may stand after the write.
        node *older = is_write ? n->inputs[WRITE_DESTINATION].node : NULL;
        if (older && mark_of(older, serial)->uses > 0) older->mark.is_kept = true;

        use_inputs(n, serial);
        TRY(vector_push(&out->chosen, n));
    }
    return LW_OK;
}

// A value that is larger than its sources may not even fit the device.
static bool is_worth_keeping(const node *n) {
    return n->bytes <= n->facts.source_bytes ||
           n->facts.weight > (n->bytes <= SMALL_BYTES ? CHEAP_OPERATIONS : MOST_PENDING_OPERATIONS);
}

// Work that a new reader makes us do again is stored, in the first value that can still be reached.
static void find_redone(const stretch *s) {
    for (int32_t i = s->chosen.count - 1; i >= 0; i--) {
        node *n = s->chosen.at[i];
        node_mark *own = &n->mark;

        bool is_redone = n->was_fused && own->has_new_reader;
        for (const input *in = n->inputs; in < n->inputs + n->input_count; in++)
            is_redone |= in->node && in->node->mark.is_redone;

        own->is_wanted |= is_redone && own->is_held && is_worth_keeping(n);
        own->is_redone = is_redone && !own->is_wanted && n->is.kind != NODE_WRITE;
    }
}

lw_status choose_locked(node *last, const request *wanted, stretch *out) {
    uint64_t serial = next_serial_locked();
    for (int32_t i = 0; i < wanted->count; i++) mark_of(wanted->nodes[i], serial)->is_wanted = true;

    TRY(choose_backwards(last, wanted, serial, out));
    if (!wanted->leaves_no_mark) find_redone(out);
    return stretch_describe_locked(out);
}
