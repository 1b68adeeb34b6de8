// A radix sort by just enough leading bits to set most keys apart, from the lowest digit of those
// to the highest. Each run of keys that are then still tied is sorted in the same way, and the
// shortest by comparing all pairs. So the time hardly depends on the width of a key.
#include "kernels/sort/host/serial.h"

#include "kernels/ir/sizes.h"

#include <string.h>

enum {
    MOST_DIGIT_BITS = 11,
    EXTRA_BITS = 4, // Beyond those that count the keys. They leave one in 16 tied, at most.
    RUN_BITS = 11,  // Those that count the keys in a run of a split.
    TIES_AT_ONCE = 512,
};

static int32_t bit_width(uint64_t number) {
    return number ? 64 - __builtin_clzll(number) : 0;
}

static void sort_by_ranks(const sort_format *format, span from, span to, span spare,
                          int64_t count) {
    int64_t places[MOST_RANKED];
    format->loops->ranks(format->by, from.keys, count, places);

    bool is_in_place = from.keys == to.keys;
    if (is_in_place) copy_span(format, from, spare, count);
    scatter_span(format, is_in_place ? spare : from, to, count, places);
}

// The digits of a round, which cover the bits of an order from `shift` on.
typedef struct digits {
    int32_t count, bits, shift;
    bool leave_ties;
} digits;

// A span far beyond the cache is split by one digit, into runs that fit it. Floats crowd into a few
// exponents, so most bits of those set nothing apart.
static digits choose_digits(const sort_format *format, order_range range, int64_t count) {
    int32_t top = bit_width(range.high - range.low), bottom = __builtin_ctzll(range.varying);
    int64_t idle_bits = format->fraction_bits ? most(top - format->fraction_bits - 3, 0) : 0;
    int64_t count_bits = bit_width((uint64_t)count - 1);

    bool is_split = count > 4 * MOST_CACHED;
    int64_t widest = least(is_split ? count_bits - RUN_BITS : count_bits + 1, MOST_DIGIT_BITS);
    int64_t wanted = is_split ? widest : count_bits + EXTRA_BITS + idle_bits;
    int64_t passes = divide_up(least(wanted, top - bottom), widest);
    int64_t bits = least(divide_up(top - bottom, passes), widest);
    int64_t shift = most(top - passes * bits, bottom);
    return (digits){(int32_t)passes, (int32_t)bits, (int32_t)shift, shift > bottom};
}

// Not inlined, so that its counters are off the stack during the rounds that follow.
__attribute__((noinline)) static void sort_by_digit(const sort_format *format, span from, span to,
                                                    int64_t count, order_field digit) {
    int64_t cursors[1 << MOST_DIGIT_BITS];
    memset(cursors, 0, (digit.mask + 1) * sizeof *cursors);
    count_digits(format, from, count, (digit_rule){digit}, cursors);

    int64_t place = 0;
    for (uint64_t i = 0; i <= digit.mask; i++) {
        int64_t length = cursors[i];
        cursors[i] = place;
        place += length;
    }
    deal_by_digit(format, from, to, count, (digit_rule){digit}, cursors, count > MOST_CACHED);
}

// Sorts each run of keys that have the same `field`. That keeps the ties that were found ahead.
static void sort_ties(const sort_format *format, span all, span spare, int64_t count,
                      order_field field) {
    int64_t start = 0, end = 0;
    for (int64_t first = 1; first < count; first += TIES_AT_ONCE) {
        uint8_t ties[TIES_AT_ONCE];
        int64_t length = least(count - first, TIES_AT_ONCE);
        format->loops->ties(format->by, span_from(format, all, first).keys, length, field, ties);

        const uint8_t *last = ties + length, *at = ties;
        while ((at = memchr(at, true, (size_t)(last - at)))) {
            if (first + (at - ties) != end) {
                span run = span_from(format, all, start);
                sort_span(format, run, run, spare, end - start);
                start = first + (at - ties) - 1;
            }
            const uint8_t *after = memchr(at, false, (size_t)(last - at));
            at = after ? after : last;
            end = first + (at - ties);
        }
    }

    span run = span_from(format, all, start);
    sort_span(format, run, run, spare, end - start);
}

void sort_span(const sort_format *format, span from, span to, span spare, int64_t count) {
    if (count == 0) return;
    if (count <= MOST_RANKED) {
        sort_by_ranks(format, from, to, spare, count);
        return;
    }

    order_range range = format->loops->range(format->by, from.keys, count);
    digits by = range.varying ? choose_digits(format, range, count) : (digits){0};

    // The elements go to and fro, and end in `to` without a copy if they can.
    bool goes_to_spare = from.keys == to.keys || by.count % 2 == 0;
    for (int32_t i = 0; i < by.count; i++, goes_to_spare = !goes_to_spare) {
        order_field digit = {range.low, ((uint64_t)1 << by.bits) - 1, by.shift + i * by.bits};
        span next = goes_to_spare ? spare : to;
        sort_by_digit(format, from, next, count, digit);
        from = next;
    }
    copy_span(format, from, to, count);

    if (by.leave_ties)
        sort_ties(format, to, spare, count, (order_field){range.low, UINT64_MAX, by.shift});
}
