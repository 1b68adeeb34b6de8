// All loops over keys vectorise: keys are counted against a pivot, marked, and packed, in chunks
// that stay in the nearest cache. Packing keeps their order, and so their ranks among equal keys.
#include "kernels/sort/host/select_serial.h"

#include "kernels/ir/sizes.h"

#include <string.h>

enum {
    CHUNK = 1024,
    FEW_KEYS = 32, // Comparing all pairs of so many is quicker than another round.
};

static inline void copy_key(void *to, const void *from, int64_t size) {
    switch (size) {
    case 1: memcpy(to, from, 1); break;
    case 2: memcpy(to, from, 2); break;
    case 4: memcpy(to, from, 4); break;
    default: memcpy(to, from, 8);
    }
}

static key_cut cut_at(const select_format *format, const char *keys, int64_t place) {
    key_cut cut = {0};
    format->loops->orders(format->by, keys + place * format->key_bytes, 1, &cut.order);
    copy_key(&cut.key, keys + place * format->key_bytes, format->key_bytes);
    return cut;
}

key_tally keep_keys(const select_format *format, const char *keys, int64_t count, uint64_t low,
                    uint64_t high, char *out) {
    key_tally tally = {0};
    for (int64_t first = 0; first < count; first += CHUNK) {
        const char *chunk = keys + first * format->key_bytes;
        int64_t length = least(CHUNK, count - first);

        uint8_t marks[CHUNK];
        tally.below += format->loops->mark(format->by, chunk, length, low, high, marks);
        tally.within +=
            format->loops->pack(chunk, length, marks, 1, out + tally.within * format->key_bytes);
    }
    return tally;
}

// Finding the cut

static int64_t place_of_rank(const select_format *format, const char *keys, int64_t count,
                             int64_t rank) {
    int64_t ranks[MOST_RANKED], place = 0;
    format->loops->ranks(format->by, keys, count, ranks);
    for (int64_t i = 0; i < count; i++) place = ranks[i] == rank ? i : place;
    return place;
}

// A key of a small sample, a little nearer to the middle than the rank, so that the greater part of
// the keys is likely to drop out.
static key_cut choose_pivot(const select_format *format, const char *keys, int64_t count,
                            int64_t rank, uint64_t *random) {
    int64_t taken = count > 512 ? 16 : 8, stretch = count / taken, size = format->key_bytes;
    uint64_t room[16];
    char *sample = (char *)room;
    for (int64_t i = 0; i < taken; i++) {
        *random = *random * 6364136223846793005U + 1;
        int64_t offset = (int64_t)((*random >> 48) * (uint64_t)stretch >> 16);
        copy_key(sample + i * size, keys + (i * stretch + offset) * size, size);
    }

    int64_t wanted = rank * taken / count + (2 * rank < count ? 1 : -1);
    return cut_at(format, sample, place_of_rank(format, sample, taken, wanted));
}

static key_tally tally_keys(const select_format *format, const char *keys, int64_t count,
                            uint64_t order) {
    key_tally total = {0};
    for (int64_t first = 0; first < count; first += INT32_MAX) {
        key_tally part = format->loops->tally(format->by, keys + first * format->key_bytes,
                                              least(INT32_MAX, count - first), order, order);
        total = (key_tally){total.below + part.below, total.within + part.within};
    }
    return total;
}

key_cut find_key_cut(const select_format *format, const char *keys, int64_t count, int64_t rank,
                     char *spare) {
    for (uint64_t random = (uint64_t)count;; keys = spare) {
        key_cut cut = count <= FEW_KEYS
                          ? cut_at(format, keys, place_of_rank(format, keys, count, rank))
                          : choose_pivot(format, keys, count, rank, &random);
        key_tally tally = tally_keys(format, keys, count, cut.order);

        cut.ties = rank - tally.below;
        if (cut.ties < 0) {
            count = keep_keys(format, keys, count, 0, cut.order - 1, spare).within;
        } else if (cut.ties >= tally.within) {
            count = keep_keys(format, keys, count, cut.order + 1, UINT64_MAX, spare).within;
            rank = cut.ties - tally.within;
        } else {
            return cut;
        }
    }
}

// Moving the keys

static void put(const select_format *format, const select_row *row, int64_t to, int64_t from) {
    int64_t size = format->key_bytes;
    if (row->chosen_keys) copy_key(row->chosen_keys + to * size, row->keys + from * size, size);
    if (row->chosen_places) row->chosen_places[to] = from;
}

// Appends the keys of a chunk that have the mark `wanted` to the results at `to`, and counts them.
// They are packed apart, since packing writes beyond them, where another thread may be.
static int64_t append(const select_format *format, const select_row *row, int64_t first,
                      int64_t count, const uint8_t *marks, uint8_t wanted, int64_t to) {
    int64_t packed[CHUNK], size = format->key_bytes, taken = 0;
    if (row->chosen_keys) {
        taken = format->loops->pack(row->keys + first * size, count, marks, wanted, packed);
        memcpy(row->chosen_keys + to * size, packed, (size_t)(taken * size));
    }
    if (row->chosen_places) {
        for (int64_t i = 0; i < count; i++) packed[i] = first + i;
        taken = format->place_loops->pack(packed, count, marks, wanted, packed);
        memcpy(row->chosen_places + to, packed, (size_t)taken * sizeof *packed);
    }
    return taken;
}

// Where the next keys go.
typedef struct cursors {
    int64_t front, back;
} cursors;

// The keys of a chunk whose mark is 1 go to the front, and in a partition the others to the back.
static void deal(const select_format *format, const select_row *row, int64_t first, int64_t count,
                 const uint8_t *marks, cursors *next) {
    next->front += append(format, row, first, count, marks, 1, next->front);
    if (format->keeps_rest) next->back += append(format, row, first, count, marks, 0, next->back);
}

// Marks the keys of a chunk that are less than the cut's, or with `takes_equal` no greater.
static void mark_front(const select_format *format, const char *keys, int64_t count, key_cut cut,
                       bool takes_equal, uint8_t *marks) {
    if (takes_equal || cut.order > 0) {
        format->loops->mark(format->by, keys, count, 0, cut.order - !takes_equal, marks);
    } else {
        memset(marks, 0, (size_t)count);
    }
}

// For the chunk that has the key at the cut, and `ties` equal ones before that.
static void deal_around_cut(const select_format *format, const select_row *row, int64_t first,
                            int64_t count, key_cut cut, int64_t ties, cursors *next) {
    const char *keys = row->keys + first * format->key_bytes;
    uint8_t marks[CHUNK], is_equal[CHUNK];
    mark_front(format, keys, count, cut, false, marks);
    format->loops->mark(format->by, keys, count, cut.order, cut.order, is_equal);

    int64_t at = -1;
    for (int64_t i = 0; i <= ties; i++) {
        at = (uint8_t *)memchr(is_equal + at + 1, 1, (size_t)(count - at - 1)) - is_equal;
        marks[at] = 1;
    }

    if (format->keeps_rest) {
        put(format, row, row->rank, first + at);
        deal(format, row, first, at, marks, next);
        deal(format, row, first + at + 1, count - at - 1, marks + at + 1, next);
    } else {
        deal(format, row, first, count, marks, next);
    }
}

void move_keys(const select_format *format, const select_row *row, key_cut cut, int64_t first,
               int64_t end, key_tally before) {
    int64_t ties = cut.ties - before.within; // Negative once the key at the cut has been passed.
    cursors next = {
        before.below + least(before.within, cut.ties + !format->keeps_rest),
        row->rank + 1 + first - before.below - least(before.within, cut.ties + 1),
    };

    for (; first < end; first += CHUNK) {
        const char *keys = row->keys + first * format->key_bytes;
        int64_t count = least(CHUNK, end - first);
        int64_t equal = ties < 0 ? 0 : tally_keys(format, keys, count, cut.order).within;

        if (ties >= 0 && ties < equal) {
            deal_around_cut(format, row, first, count, cut, ties, &next);
        } else {
            uint8_t marks[CHUNK];
            mark_front(format, keys, count, cut, ties >= 0, marks);
            deal(format, row, first, count, marks, &next);
        }
        ties -= equal;
    }
}

void select_by_ranking(const select_format *format, const select_row *row, int64_t length) {
    int64_t ranks[MOST_RANKED], origins[MOST_RANKED];
    format->loops->ranks(format->by, row->keys, length, ranks);

    // No branch depends on a key, as it would be mispredicted.
    int64_t in_front = row->rank + !format->keeps_rest, front = 0, back = row->rank + 1;
    for (int64_t i = 0; i < length; i++) {
        int64_t is_front = ranks[i]<in_front, is_back = ranks[i]> row->rank;
        origins[row->rank + (-is_front & (front - row->rank)) + (-is_back & (back - row->rank))] =
            i;
        front += is_front;
        back += is_back;
    }

    int64_t width = format->keeps_rest ? length : in_front;
    for (int64_t to = 0; to < width; to++) put(format, row, to, origins[to]);
}
