#include "kernels/sort/host/select_steps.h"

#include "kernels/ir/sizes.h"
#include "kernels/sort/host/serial.h"
#include "kernels/sort/host/steps.h"

#include <math.h>
#include <string.h>

enum { MOST_COMPARED = 32 }; // The longest row that is quickest to rank as a whole.

// A job, with its memory from the start of one row on. What the job does not use is NULL.
typedef struct row {
    const select_job *job;
    const select_format *format;
    select_row moved;
    const int64_t *ranks;
    char *candidates;
    row_search *search;
    key_tally *tallies;
} row;

static void *part_of(void *const *arguments, select_buffer which, int64_t offset) {
    const select_job *job = arguments[SELECT_BUFFER_COUNT];
    return job->is_used[which] ? *(char **)arguments[which] + offset : NULL;
}

static row row_at(void *const *arguments, int64_t number) {
    const select_job *job = arguments[SELECT_BUFFER_COUNT];
    int64_t size = job->format.key_bytes, results = number * job->width;

    return (row){
        job,
        &job->format,
        {*(char **)arguments[ROW_KEYS] + number * job->length * size,
         part_of(arguments, RESULT_KEYS, results * size),
         part_of(arguments, RESULT_PLACES, results * (int64_t)sizeof(int64_t)), job->rank},
        part_of(arguments, ROW_RANKS, results * (int64_t)sizeof(int64_t)),
        part_of(arguments, CANDIDATES, number * job->length * size),
        part_of(arguments, ROW_SEARCHES, number * (int64_t)sizeof(row_search)),
        part_of(arguments, BLOCK_TALLIES, number * job->blocks * (int64_t)sizeof(key_tally)),
    };
}

static int64_t rank_of(const row *own, int64_t search) {
    int64_t rank = own->ranks ? own->ranks[search] : own->job->rank;
    return rank >= 0 && rank < own->job->length ? rank : own->job->length - 1;
}

static void give_key(const row *own, int64_t search, key_cut cut) {
    int64_t size = own->format->key_bytes;
    memcpy(own->moved.chosen_keys + search * size, &cut.key, (size_t)size);
}

static void select_in_row(const row *own, char *spare) {
    const char *keys = own->moved.keys;
    int64_t length = own->job->length;

    if (own->ranks) {
        for (int64_t i = 0; i < own->job->width; i++)
            give_key(own, i, find_key_cut(own->format, keys, length, rank_of(own, i), spare));
    } else if (length <= MOST_COMPARED) {
        select_by_ranking(own->format, &own->moved, length);
    } else {
        key_cut cut = find_key_cut(own->format, keys, length, own->job->rank, spare);
        move_keys(own->format, &own->moved, cut, 0, length, (key_tally){0});
    }
}

// The rank within the sample has a standard deviation of at most half the root of its size. The
// bounds lie four of those to either side.
static void find_bounds(const row *own, char *spare) {
    const select_format *format = own->format;
    uint64_t room[MOST_SAMPLES];
    char *sample = (char *)room;
    int64_t count = take_sample(own->moved.keys, own->job->length, format->key_bytes, sample);

    double share = (double)rank_of(own, own->job->search) / (double)own->job->length;
    int64_t middle = (int64_t)(share * (double)count), margin = (int64_t)(2 * sqrt((double)count));
    int64_t low = middle - margin, high = middle + margin;
    own->search->low = low < 0 ? 0 : find_key_cut(format, sample, count, low, spare).order;
    own->search->high =
        high >= count ? UINT64_MAX : find_key_cut(format, sample, count, high, spare).order;
}

static int64_t block_start(const row *own, int64_t block) {
    return least(block * divide_up(own->job->length, own->job->blocks), own->job->length);
}

static void collect_block(const row *own, int64_t block) {
    int64_t first = block_start(own, block), offset = first * own->format->key_bytes;
    own->tallies[block] =
        keep_keys(own->format, own->moved.keys + offset, block_start(own, block + 1) - first,
                  own->search->low, own->search->high, own->candidates + offset);
}

// If the sample has misled, the whole row is searched.
static void cut_row(const row *own) {
    int64_t size = own->format->key_bytes, rank = rank_of(own, own->job->search);
    int64_t below = 0, count = 0;
    for (int64_t block = 0; block < own->job->blocks; block++) {
        memmove(own->candidates + count * size, own->candidates + block_start(own, block) * size,
                (size_t)(own->tallies[block].within * size));
        below += own->tallies[block].below;
        count += own->tallies[block].within;
    }

    own->search->cut =
        rank >= below && rank < below + count
            ? find_key_cut(own->format, own->candidates, count, rank - below, own->candidates)
            : find_key_cut(own->format, own->moved.keys, own->job->length, rank, own->candidates);
    if (own->ranks) give_key(own, own->job->search, own->search->cut);
}

// No block comes after the last one, so that needs no tally.
static void tally_block(const row *own, int64_t block) {
    if (block + 1 == own->job->blocks) return;

    const select_format *format = own->format;
    int64_t first = block_start(own, block), count = block_start(own, block + 1) - first;
    uint64_t order = own->search->cut.order;
    own->tallies[block] = format->loops->tally(
        format->by, own->moved.keys + first * format->key_bytes, count, order, order);
}

static void move_block(const row *own, int64_t block) {
    key_tally before = {0};
    for (int64_t i = 0; i < block; i++) {
        before.below += own->tallies[i].below;
        before.within += own->tallies[i].within;
    }
    move_keys(own->format, &own->moved, own->search->cut, block_start(own, block),
              block_start(own, block + 1), before);
}

static void run_part(const row *own, int64_t block, char *spare) {
    switch (own->job->step) {
    case SELECT_ROWS: select_in_row(own, spare); break;
    case SELECT_BOUNDS: find_bounds(own, spare); break;
    case SELECT_COLLECT: collect_block(own, block); break;
    case SELECT_CUT: cut_row(own); break;
    case SELECT_TALLY: tally_block(own, block); break;
    case SELECT_MOVE: move_block(own, block); break;
    }
}

void run_select_step(__attribute__((unused)) const void *data, void *const *arguments,
                     uint64_t first_group, uint64_t end_group) {
    const select_job *job = arguments[SELECT_BUFFER_COUNT];
    int64_t parts = select_groups_per_row(job);
    uint64_t spare[MOST_CACHED];

    for (int64_t group = (int64_t)first_group; group < (int64_t)end_group; group++) {
        int64_t first = group / parts * job->rows_per_group, block = group % parts;
        for (int64_t i = first; i < least(first + job->rows_per_group, job->rows); i++) {
            row own = row_at(arguments, i);
            run_part(&own, block, (char *)spare);
        }
    }
}
