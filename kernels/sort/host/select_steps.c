#include "kernels/sort/host/select_steps.h"

#include "kernels/ir/sizes.h"
#include "kernels/sort/host/steps.h"

#include <math.h>
#include <string.h>

// A job, with its memory from the start of one row on.
typedef struct row {
    const select_job *job;
    select_row moved;
    const int64_t *ranks; // NULL unless they are searched for.
    char *candidates;
    row_search *search;
    key_tally *tallies;
} row;

static void *part_of(void *const *arguments, select_buffer which, int64_t offset) {
    return *(char **)arguments[which] + offset;
}

static void *part_if_used(void *const *arguments, select_buffer which, int64_t offset) {
    const select_job *job = arguments[SELECT_BUFFER_COUNT];
    return job->is_used[which] ? part_of(arguments, which, offset) : NULL;
}

static row row_at(void *const *arguments, int64_t number) {
    const select_job *job = arguments[SELECT_BUFFER_COUNT];
    int64_t size = job->key_bytes, results = number * job->width;
    int64_t long_rows = job->blocks ? number : 0;

    return (row){
        job,
        {part_of(arguments, ROW_KEYS, number * job->length * size),
         part_if_used(arguments, RESULT_KEYS, results * size),
         part_if_used(arguments, RESULT_PLACES, results * (int64_t)sizeof(int64_t)), job->rank,
         job->keeps_rest},
        part_if_used(arguments, ROW_RANKS, results * (int64_t)sizeof(int64_t)),
        part_of(arguments, CANDIDATES, long_rows * job->length * size),
        part_of(arguments, ROW_SEARCHES, long_rows * (int64_t)sizeof(row_search)),
        part_of(arguments, BLOCK_TALLIES, number * job->blocks * (int64_t)sizeof(key_tally)),
    };
}

static int64_t rank_of(const row *own, int64_t search) {
    int64_t rank = own->ranks ? own->ranks[search] : own->job->rank;
    return rank >= 0 && rank < own->job->length ? rank : own->job->length - 1;
}

// Undoes the order. Of the two zeros it gives the positive one.
static void give_key(const row *own, int64_t search, key_cut cut) {
    if (!own->moved.chosen_keys) return;

    ordering by = own->job->by;
    int64_t size = own->job->key_bytes;
    uint64_t key = (cut.order ^ by.flip) & by.mask, sign = by.mask - by.mask / 2;

    if (by.infinity) key = key < by.infinity ? sign | (by.infinity - key) : key - by.infinity;
    memcpy(own->moved.chosen_keys + search * size, &key, (size_t)size);
}

static void select_in_row(const row *own, search_room *room) {
    const select_job *job = own->job;
    for (int64_t i = 0; i < (own->ranks ? job->width : 1); i++) {
        key_cut cut =
            job->loops->search(job->by, own->moved.keys, job->length, rank_of(own, i), room);
        if (own->ranks) {
            give_key(own, i, cut);
        } else {
            job->loops->move(job->by, &own->moved, cut, 0, job->length, (key_tally){0});
        }
    }
}

// A key's rank within a sample has a standard deviation of at most half the root of its size. The
// bounds lie four of those to either side, or beyond all orders.
static row_search bounds_of(const select_job *job, const char *keys, int64_t length, int64_t rank,
                            search_room *room) {
    uint64_t sample[MOST_SAMPLES];
    int64_t count = take_sample(keys, length, job->key_bytes, (char *)sample);
    int64_t middle = (int64_t)((double)rank / (double)length * (double)count);
    int64_t margin = (int64_t)(2 * sqrt((double)count)), low = middle - margin,
            high = middle + margin;

    return (row_search){
        low < 0 ? 0 : job->loops->search(job->by, sample, count, low, room).order,
        high >= count ? UINT64_MAX : job->loops->search(job->by, sample, count, high, room).order,
    };
}

static key_tally tally_of(const select_job *job, const char *keys, int64_t count, uint64_t order) {
    key_tally total = {0};
    for (int64_t first = 0; first < count; first += INT32_MAX) {
        key_tally part = job->loops->tally(job->by, keys + first * job->key_bytes,
                                           least(INT32_MAX, count - first), order);
        total = (key_tally){total.below + part.below, total.within + part.within};
    }
    return total;
}

// For any number of keys. Each round keeps those on one side of the bound that lies towards their
// middle. `spare` has room for all keys, and may be `keys`.
static key_cut cut_of(const select_job *job, const char *keys, int64_t count, int64_t rank,
                      char *spare, search_room *room) {
    for (; count > MOST_SEARCHED; keys = spare) {
        row_search bounds = bounds_of(job, keys, count, rank, room);
        uint64_t pivot = 2 * rank < count ? bounds.high : bounds.low;
        key_tally tally = tally_of(job, keys, count, pivot);

        if (rank < tally.below) {
            count = job->loops->keep(job->by, keys, count, 0, pivot - 1, spare).within;
        } else if (rank >= tally.below + tally.within) {
            count = job->loops->keep(job->by, keys, count, pivot + 1, UINT64_MAX, spare).within;
            rank -= tally.below + tally.within;
        } else {
            return (key_cut){pivot, rank - tally.below};
        }
    }
    return job->loops->search(job->by, keys, count, rank, room);
}

static void find_bounds(const row *own, search_room *room) {
    const select_job *job = own->job;
    *own->search = bounds_of(job, own->moved.keys, job->length, rank_of(own, job->search), room);
}

static int64_t block_start(const select_job *job, int64_t block) {
    return least(block * divide_up(job->length, job->blocks), job->length);
}

static void collect_block(const row *own, int64_t block) {
    const select_job *job = own->job;
    int64_t first = block_start(job, block), offset = first * job->key_bytes;
    own->tallies[block] =
        job->loops->keep(job->by, own->moved.keys + offset, block_start(job, block + 1) - first,
                         own->search->low, own->search->high, own->candidates + offset);
}

// If the sample has misled, the whole row is searched.
static void cut_row(const row *own, search_room *room) {
    const select_job *job = own->job;
    int64_t size = job->key_bytes, rank = rank_of(own, job->search), below = 0, count = 0;
    for (int64_t block = 0; block < job->blocks; block++) {
        memmove(own->candidates + count * size, own->candidates + block_start(job, block) * size,
                (size_t)(own->tallies[block].within * size));
        below += own->tallies[block].below;
        count += own->tallies[block].within;
    }

    own->search->cut =
        rank >= below && rank < below + count
            ? cut_of(job, own->candidates, count, rank - below, own->candidates, room)
            : cut_of(job, own->moved.keys, job->length, rank, own->candidates, room);
    if (own->ranks) give_key(own, job->search, own->search->cut);
}

// No block comes after the last one, so that needs no tally.
static void tally_block(const row *own, int64_t block) {
    const select_job *job = own->job;
    if (block + 1 == job->blocks) return;

    int64_t first = block_start(job, block), count = block_start(job, block + 1) - first;
    own->tallies[block] =
        tally_of(job, own->moved.keys + first * job->key_bytes, count, own->search->cut.order);
}

static void move_block(const row *own, int64_t block) {
    const select_job *job = own->job;
    key_tally before = {0};
    for (int64_t i = 0; i < block; i++) {
        before.below += own->tallies[i].below;
        before.within += own->tallies[i].within;
    }
    job->loops->move(job->by, &own->moved, own->search->cut, block_start(job, block),
                     block_start(job, block + 1), before);
}

static void run_part(const row *own, int64_t block, search_room *room) {
    switch (own->job->step) {
    case SELECT_ROWS: select_in_row(own, room); break;
    case SELECT_BOUNDS: find_bounds(own, room); break;
    case SELECT_COLLECT: collect_block(own, block); break;
    case SELECT_CUT: cut_row(own, room); break;
    case SELECT_TALLY: tally_block(own, block); break;
    case SELECT_MOVE: move_block(own, block); break;
    }
}

void run_select_step(__attribute__((unused)) const void *data, void *const *arguments,
                     uint64_t first_group, uint64_t end_group) {
    const select_job *job = arguments[SELECT_BUFFER_COUNT];
    int64_t parts = select_groups_per_row(job);
    search_room room;

    for (int64_t group = (int64_t)first_group; group < (int64_t)end_group; group++) {
        int64_t first = group / parts * job->rows_per_group, block = group % parts;
        for (int64_t i = first; i < least(first + job->rows_per_group, job->rows); i++) {
            row own = row_at(arguments, i);
            run_part(&own, block, &room);
        }
    }
}
