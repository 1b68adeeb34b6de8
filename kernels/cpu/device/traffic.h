// Keeps memory busy while a thread computes. Follows boxes.h.
//
// A processor fetches ahead only along a few plain streams, and only while loads keep coming. So a
// cursor walks over what an operand will need next, and asks the cache for it. A result that no
// cache can hold goes past them, which saves reading each line before it is written. It first waits
// in an outbox, which joins short runs into whole lines. The busiest loop moves both along, a few
// lines at a time.

typedef struct {
    LW_GLOBAL const char *next;
    int64_t lines, runs, layers; // What is left of the run, of the layer, and of all.
} cursor;

// Byte k belongs at `to` + k, and both start on a cache line.
typedef struct {
    char *bytes;
    LW_GLOBAL char *to;
    int64_t sent, filled;
} outbox;

typedef struct traffic {
    cursor cursors[MOST_CURSORS];
    outbox outboxes[MOST_OUTBOXES];
    char *staged; // See staging.h.
} traffic;

LW_FUNCTION int64_t lines_in(int64_t bytes) {
    return (int64_t)(((uint64_t)bytes + LINE_BYTES - 1) / LINE_BYTES);
}

// Cursors

LW_FUNCTION void go_to_next_run(cursor *c, const footprint *f) {
    if (--c->runs == 0) {
        if (--c->layers == 0) return;

        c->runs = f->runs;
        c->next += f->layer_gap;
    }
    c->lines = f->lines;
    c->next += f->run_gap;
}

LW_FUNCTION void fetch_lines(const nest *n, int which, int64_t lines) {
    cursor *c = &n->traffic->cursors[which];
    if (lines < c->lines) {
        _Pragma("GCC unroll 4") for (int64_t k = 0; k < lines; k++)
            lw_prefetch(c->next + k * LINE_BYTES);
        c->next += lines * LINE_BYTES;
        c->lines -= lines;
        return;
    }

    for (; lines > 0 && c->lines > 0; lines--) {
        lw_prefetch(c->next);
        c->next += LINE_BYTES;
        if (--c->lines == 0) go_to_next_run(c, &n->sizes->footprints[which]);
    }
}

// First fetches what the cursor has left.
LW_FUNCTION void aim_cursor(const nest *n, int which, int operand, const int64_t *corner) {
    const footprint *f = &n->sizes->footprints[which];
    fetch_lines(n, which, f->lines * f->runs * f->layers);

    cursor aimed = {n->data[operand] + offset_at(n, operand, corner) + f->lowest, f->lines, f->runs,
                    f->layers};
    n->traffic->cursors[which] = aimed;
}

// Outboxes

#ifndef lw_stream_store
#define lw_stream_store(to, from)                                                                  \
    EACH (lw_k, 16) (to)[lw_k] = (from)[lw_k]
#define lw_stream_fence() (void)0
#endif

#ifndef lw_stream_line
#define lw_stream_line(to, from)                                                                   \
    _Pragma("GCC unroll 4") for (int lw_at = 0; lw_at < LINE_BYTES; lw_at += 16)                   \
        lw_stream_store((to) + lw_at, (from) + lw_at)
#endif

// For a part of a line. The elements have a multiple of `unit` bytes, and are aligned to that.
LW_FUNCTION void send_plainly(outbox *o, int64_t end, int unit) {
    _Pragma("GCC unroll 1") for (; o->sent < end; o->sent += unit) {
        NOT_IN_VECTORS();
        if (unit == 4) *(LW_GLOBAL uint32_t *)(o->to + o->sent) = *(uint32_t *)(o->bytes + o->sent);
        if (unit == 1) o->to[o->sent] = o->bytes[o->sent];
    }
}

LW_FUNCTION void send_whole_lines(outbox *o, int64_t lines, int unit) {
    if (o->filled < LINE_BYTES) return;
    if (o->sent > 0) send_plainly(o, LINE_BYTES, unit);

    const outbox now = *o;
    const int64_t end = MIN(now.sent + lines * LINE_BYTES, now.filled & -LINE_BYTES);
    for (int64_t at = now.sent; at < end; at += LINE_BYTES)
        lw_stream_line(now.to + at, now.bytes + at);
    o->sent = end > now.sent ? end : now.sent;
}

LW_FUNCTION void send_lines(const nest *n, int which, int64_t lines, int unit) {
    send_whole_lines(&n->traffic->outboxes[which], lines, unit);
}

// To read what has only just been written, in other pieces, would stall the processor.
LW_FUNCTION void send_batch(const nest *n, int which, int unit) {
    enum { BATCH_BYTES = 960 };
    outbox *o = &n->traffic->outboxes[which];
    if (o->filled - o->sent >= BATCH_BYTES) send_whole_lines(o, OUTBOX_BYTES, unit);
}

LW_FUNCTION void empty_outbox(const nest *n, int which, int unit) {
    send_lines(n, which, OUTBOX_BYTES / LINE_BYTES, unit);
    send_plainly(&n->traffic->outboxes[which], n->traffic->outboxes[which].filled, unit);
}

// Runs of `size` bytes lie `pitch` apart. This fetches the lines that a later one fills only in
// part.
LW_FUNCTION void fetch_ends(LW_GLOBAL const char *run, int64_t pitch, int64_t size) {
    enum { RUNS_AHEAD = 8 };
    run += RUNS_AHEAD * pitch;
    if ((uint64_t)run % LINE_BYTES) lw_prefetch(run);
    if ((uint64_t)(run + size) % LINE_BYTES) lw_prefetch(run + size);
}

// The same for an outbox, which joins the runs that follow each other.
LW_FUNCTION void look_at_ends(LW_GLOBAL const char *run, int64_t pitch, int64_t size) {
    if (pitch != size && pitch != 0) fetch_ends(run, pitch, size);
}

// Where to write `size` bytes that are meant for `to`. An outbox that has sent all its whole lines
// starts over, and so stays in the nearest cache.
LW_FUNCTION char *room_for(const nest *n, int which, LW_GLOBAL char *to, int64_t size, int unit) {
    outbox *o = &n->traffic->outboxes[which];
    if (to != o->to + o->filled || o->filled + size > OUTBOX_BYTES) {
        empty_outbox(n, which, unit);
        o->sent = o->filled = (int64_t)((uint64_t)to % LINE_BYTES);
        o->to = to - o->filled;
    } else if (o->sent >= LINE_BYTES && o->filled - o->sent < LINE_BYTES) {
        typedef struct {
            uint64_t words[LINE_BYTES / 8];
        } line;
        *(line *)o->bytes = *(line *)(o->bytes + o->sent);
        o->to += o->sent;
        o->filled -= o->sent;
        o->sent = 0;
    }
    o->filled += size;
    return o->bytes + o->filled - size;
}
