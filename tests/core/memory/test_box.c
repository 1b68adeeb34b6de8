// Pitched copies: on a real backend, and on one that has no slot for them.
#include "tests/core/fixtures.h"
#include "tests/core/lazy_driver.h"

#include <string.h>

enum { SIZE = 1024, TO_OFFSET = 37, FROM_OFFSET = 11, UNTOUCHED = 0xee };

typedef struct shape {
    uint64_t extent[3], to[2], from[2];
} shape;

static const shape shapes[] = {
    {{5, 1, 1}, {5, 5}, {5, 5}},      // One row.
    {{5, 4, 1}, {9, 36}, {16, 64}},   // Rows.
    {{5, 4, 3}, {9, 45}, {16, 96}},   // Slices that are whole rows apart.
    {{5, 4, 3}, {9, 41}, {7, 26}},    // Slices that are not.
    {{5, 4, 3}, {9, 36}, {6, 24}},    // Slices that are more rows.
    {{5, 4, 3}, {5, 33}, {5, 21}},    // Rows without gaps.
    {{5, 1, 3}, {99, 8}, {99, 13}},   // Slices of one row.
    {{8, 4, 3}, {8, 32}, {8, 32}},    // No gap at all.
    {{1, 30, 2}, {16, 480}, {1, 30}}, // A column.
};

static uint8_t source[SIZE], expected[SIZE], found[SIZE];

static void expect(const shape *box) {
    for (int i = 0; i < SIZE; i++) source[i] = (uint8_t)(i % 211);
    memset(expected, UNTOUCHED, SIZE);
    memset(found, UNTOUCHED, SIZE);

    for (uint64_t slice = 0; slice < box->extent[2]; slice++)
        for (uint64_t row = 0; row < box->extent[1]; row++)
            memcpy(expected + TO_OFFSET + slice * box->to[1] + row * box->to[0],
                   source + FROM_OFFSET + slice * box->from[1] + row * box->from[0],
                   box->extent[0]);
}

typedef lw_buffer *maker(lw_device *owner, uint64_t size);
static maker *const makers[] = {lw_buffer_create, lw_buffer_create_pinned, lw_buffer_create_shared};

static lw_buffer *holding(maker *make, lw_device *owner, const uint8_t *bytes) {
    lw_buffer *buffer = make(owner, SIZE);
    assert_ok(lw_buffer_write(buffer, 0, bytes, SIZE, stream_of(owner)));
    return buffer;
}

static void assert_as_expected(lw_buffer *buffer, lw_device *owner) {
    assert_ok(lw_buffer_read(buffer, 0, found, SIZE, stream_of(owner)));
    assert_memory_equal(found, expected, SIZE);
}

TEST(a_write_and_a_read_touch_only_their_box) {
    for (const shape *box = shapes; box < shapes + COUNT_OF(shapes); box++) {
        expect(box);
        LW_AUTO(lw_buffer) *to = holding(lw_buffer_create, device, found);
        LW_AUTO(lw_buffer) *from = holding(lw_buffer_create, device, source);

        assert_ok(lw_buffer_read_box(from, FROM_OFFSET, box->from, found + TO_OFFSET, box->to,
                                     box->extent, stream_of(device)));
        assert_memory_equal(found, expected, SIZE);

        assert_ok(lw_buffer_write_box(to, TO_OFFSET, box->to, source + FROM_OFFSET, box->from,
                                      box->extent, stream_of(device)));
        memset(source, 0, SIZE);
        assert_as_expected(to, device);
    }
}

static void copy_each_box(maker *make_to, lw_device *to_device, maker *make_from) {
    for (const shape *box = shapes; box < shapes + COUNT_OF(shapes); box++) {
        expect(box);
        LW_AUTO(lw_buffer) *to = holding(make_to, to_device, found);
        LW_AUTO(lw_buffer) *from = holding(make_from, device, source);

        assert_ok(lw_buffer_copy_box(to, TO_OFFSET, box->to, from, FROM_OFFSET, box->from,
                                     box->extent, stream_of(device)));
        assert_as_expected(to, to_device);
    }
}

TEST(a_box_goes_between_any_two_kinds_of_buffer) {
    for (size_t to = 0; to < COUNT_OF(makers); to++)
        for (size_t from = 0; from < COUNT_OF(makers); from++)
            copy_each_box(makers[to], device, makers[from]);
}

TEST_FUNCTION(a_box_goes_between_two_devices) {
    LW_AUTO(lw_device) *second = lw_device_open("lazy:1");
    for (size_t to = 0; to < COUNT_OF(makers); to++)
        for (size_t from = 0; from < COUNT_OF(makers); from++)
            copy_each_box(makers[to], second, makers[from]);
}

static lw_status copy_within(lw_buffer *grid, uint64_t to, uint64_t from) {
    const uint64_t pitches[] = {4, 0};
    return lw_buffer_copy_box(grid, to, pitches, grid, from, pitches, (uint64_t[]){2, 3, 1},
                              stream_of(device));
}

TEST(boxes_in_one_buffer_may_interleave_but_not_meet) {
    char cells[] = "ab..cd..ef......";
    LW_AUTO(lw_buffer) *grid = lw_buffer_create(device, sizeof cells);
    assert_ok(lw_buffer_write(grid, 0, cells, sizeof cells, stream_of(device)));

    assert_error(copy_within(grid, 1, 0), LW_ERROR_ARGUMENT, "overlap");
    assert_error(copy_within(grid, 3, 0), LW_ERROR_ARGUMENT, "row 1 of the source");
    assert_ok(copy_within(grid, 2, 0));

    assert_ok(
        lw_buffer_read_box(grid, 0, NULL, cells, NULL, (uint64_t[]){4, 2, 2}, stream_of(device)));
    assert_string_equal(cells, "ababcdcdefef....");
}

static lw_status write_box(lw_buffer *buffer, uint64_t offset, shape box) {
    return lw_buffer_write_box(buffer, offset, box.to, source, box.from, box.extent,
                               stream_of(device));
}

TEST_FUNCTION(a_faulty_box_is_refused) {
    const uint64_t huge = UINT64_C(1) << 63;
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, 100);

    assert_ok(write_box(buffer, 6, (shape){{4, 10, 1}, {10}}));
    assert_error(write_box(buffer, 7, (shape){{4, 10, 1}, {10}}), LW_ERROR_INDEX, "94 bytes");
    assert_error(write_box(buffer, UINT64_MAX, (shape){{4, 1, 1}}), LW_ERROR_INDEX, "outside");
    assert_error(write_box(buffer, 0, (shape){{4, 3, 1}, {huge}}), LW_ERROR_INDEX, "larger");
    assert_error(write_box(buffer, 0, (shape){{2, huge, 2}}), LW_ERROR_INDEX, "larger");
    assert_error(write_box(buffer, 0, (shape){{4, 2, 1}, {3}}), LW_ERROR_ARGUMENT, "pitch of 3");
    assert_error(write_box(buffer, 0, (shape){{4, 2, 2}, {0}, {8, 11}}), LW_ERROR_ARGUMENT,
                 "the source has a pitch of 11 for slices of 12 bytes");
    assert_ok(write_box(buffer, 100, (shape){{huge, 0, huge}}));
}

int main(void) {
    const struct CMUnitTest without_slots[] = {
        ON_LAZY_DEVICE(a_write_and_a_read_touch_only_their_box),
        ON_LAZY_DEVICE(a_box_goes_between_any_two_kinds_of_buffer),
        ON_LAZY_DEVICE(a_box_goes_between_two_devices),
        ON_LAZY_DEVICE(a_faulty_box_is_refused),
    };
    return run_all_tests(open_device, close_device) +
           cmocka_run_group_tests(without_slots, NULL, NULL);
}
