// Programs that move elements: between devices, streams, files and other libraries.
#include "array/exchange/dlpack/structs.h"
#include "tests/faults/programs.h"
#include "tests/faults/steps.h"
#include "tests/support/files.h"

#include <string.h>

static void devices_are_listed_and_opened(void) {
    int32_t count = 0;
    STEP((count = lw_backend_count()) > 0);
    EXPECT(count == 5);
    DO(lw_backend_device_count("failing", &count));

    MAKE(lw_device, same, lw_device_open("FAILING:0"));
    EXPECT(lw_device_equal(same, device));
    MAKE(lw_device, other, lw_device_open("failing-bare"));

    INPUT(x, 1, 2, 3);
    ARRAY(copy, lw_to_device(x, other));
    HOLDS_INT32(copy, 1, 2, 3);
}

static void streams_follow_each_other(void) {
    MAKE(lw_stream, own, lw_device_stream(device));
    MAKE(lw_stream, other, lw_stream_create(device));
    MAKE(lw_event, start, lw_event_record(own));

    INPUT(x, 1, 2, 3);
    ARRAY(moved, lw_array_with_stream(x, other));
    ARRAY(doubled, lw_add(moved, moved));
    HOLDS_INT32(doubled, 2, 4, 6);
    DO(lw_evaluate(1, &doubled));
    DO(lw_array_write(x, (int32_t[]){7, 8, 9}, 12));
    HOLDS_INT32(x, 7, 8, 9);

    double seconds = -1;
    int32_t is_reached = 0;
    MAKE(lw_event, end, lw_event_record(other));
    DO(lw_stream_wait(own, end));
    DO(lw_event_elapsed(start, end, &seconds));
    DO(lw_event_query(end, &is_reached));
    EXPECT(seconds >= 0 && is_reached);
    DO(lw_device_synchronize(device));
}

static void buffers_are_filled_and_copied(void) {
    MAKE(lw_stream, stream, lw_device_stream(device));
    MAKE(lw_buffer, first, lw_buffer_create(device, 8));
    MAKE(lw_buffer, second, lw_buffer_create(device, 8));
    const uint64_t extent[] = {2, 2, 1};
    const uint64_t pitches[] = {4, 0};

    char bytes[8];
    DO(lw_buffer_fill(first, 0, ".", 1, 8, stream));
    DO(lw_buffer_write_box(first, 0, pitches, "abcd", NULL, extent, stream));
    DO(lw_buffer_copy(second, 0, first, 0, 8, stream));
    DO(lw_buffer_copy_box(second, 2, pitches, first, 0, pitches, extent, stream));
    DO(lw_buffer_read(second, 0, bytes, 8, stream));
    EXPECT(memcmp(bytes, "ababcdcd", 8) == 0);
    DO(lw_buffer_read_box(second, 1, pitches, bytes, NULL, extent, stream));
    EXPECT(memcmp(bytes, "badc", 4) == 0);

    uint64_t available = 0;
    DO(lw_pool_available(device, &available));
    DO(lw_pool_trim(device));
}

// On the host, this much is mapped and takes threads.
static void a_large_buffer_is_filled(void) {
    enum { SIZE = 2 << 20 };
    MAKE(lw_stream, stream, lw_device_stream(device));
    MAKE(lw_buffer, large, lw_buffer_create(device, SIZE));
    DO(lw_buffer_fill(large, 0, "x", 1, SIZE, stream));

    char last = 0;
    DO(lw_buffer_read(large, SIZE - 1, &last, 1, stream));
    EXPECT(last == 'x');
}

static void pinned_memory_carries_elements(void) {
    MAKE(lw_buffer, pinned, lw_buffer_create_pinned(device, 24));
    int32_t *elements = NULL;
    DO(lw_buffer_map(pinned, (void **)&elements));
    memcpy(elements, (int32_t[]){1, 2, 3, 0, 0, 0}, 24);
    DO(lw_buffer_unmap(pinned));

    ARRAY(x, lw_array_copy_from(device, LW_INT32, SHAPE(3), pinned, 0));
    HOLDS_INT32(x, 1, 2, 3);
    DO(lw_array_copy_to(x, pinned, 12));
    DO(lw_buffer_map(pinned, (void **)&elements));
    EXPECT(elements[3] == 1 && elements[5] == 3);
}

static void shared_memory_changes_sides(void) {
    INPUT(x, 1, 2, 3);
    ARRAY(shared, lw_to_shared(x, device));
    HOLDS_INT32(shared, 1, 2, 3);
    ARRAY(before, lw_add(shared, shared));
    HOLDS_INT32(before, 2, 4, 6);

    int32_t *elements = NULL;
    DO(lw_array_map(shared, (void **)&elements));
    elements[1] = 20;
    HOLDS_INT32(shared, 1, 20, 3);
    ARRAY(meanwhile, lw_add(shared, shared));
    HOLDS_INT32(meanwhile, 2, 40, 6);

    elements[2] = 30;
    HOLDS_INT32(shared, 1, 20, 30);
    DO(lw_array_unmap(shared));
    DO(lw_array_prefetch(shared, 0));
}

static void count_release(void *count) {
    ++*(int *)count;
}

static void borrow(int32_t *elements, int *loans) {
    MAKE(lw_buffer, wrapped, lw_buffer_wrap_host(device, elements, 12, count_release, loans));
    --*loans;
    ARRAY(x, lw_array_from_buffer(device, LW_INT32, SHAPE(3), NULL, wrapped, 0));

    DO(lw_array_freeze(x));
    ARRAY(doubled, lw_add(x, x));
    DO(lw_array_thaw(x));
    elements[0] = 100;

    int32_t results[3];
    DO(lw_array_read(doubled, results, sizeof results));
    EXPECT(results[0] == 2 && results[2] == 6);
    DO(lw_array_write(x, (int32_t[]){7, 8, 9}, 12));
    EXPECT(elements[0] == 7);
}

static void borrowed_memory_is_given_back_once(void) {
    _Alignas(128) int32_t elements[] = {1, 2, 3};
    int loans = 0;
    borrow(elements, &loans);
    EXPECT(loans == 0);
}

static void an_export_is_written_from_outside(void) {
    INPUT(x, 1, 2, 3);
    ARRAY(before, lw_add(x, x));
    HOLDS_INT32(before, 2, 4, 6);

    uint64_t offset = 0;
    MAKE(lw_stream, stream, lw_device_stream(device));
    MAKE(lw_buffer, exported, lw_array_buffer(x, &offset));
    DO(lw_buffer_write(exported, offset, &(int32_t){9}, 4, stream));
    HOLDS_INT32(x, 9, 2, 3);

    void *memory = NULL;
    DO(lw_buffer_native(exported, &memory, &offset));
    MAKE(lw_buffer, twin, lw_buffer_from_native(device, memory, offset, 12, NULL, NULL));
    DO(lw_buffer_touch(twin, stream));
    ARRAY(imported, lw_array_from_buffer(device, LW_INT32, SHAPE(2), NULL, twin, 4));
    HOLDS_INT32(imported, 2, 3);
}

static void delete_tensor(dlpack_versioned **tensor) {
    if (*tensor) (*tensor)->deleter(*tensor);
}

static void a_tensor_goes_out_and_comes_back(void) {
    INPUT(x, 1, 2, 3);
    ARRAY(doubled, lw_add(x, x));
    HOLDS_INT32(doubled, 2, 4, 6);

    __attribute__((cleanup(delete_tensor))) dlpack_versioned *tensor = NULL;
    STEP((tensor = lw_to_dlpack(doubled, LW_DLPACK_DEFAULT_STREAM)) != NULL);
    ARRAY(imported, lw_from_dlpack(device, tensor));
    tensor = NULL;
    HOLDS_INT32(imported, 2, 4, 6);
}

// A save that fails leaves the earlier file, and nothing beside it.
static bool replaces_file(lw_array *x) {
    if (lw_save(x, "x.npy") == LW_OK) return true;

    UNDISTURBED(assert_file_holds("x.npy", "earlier"));
    EXPECT(count_entries(".") == 2);
    return false;
}

static void a_file_is_saved_and_loaded(void) {
    UNDISTURBED(write_file("x.npy", "earlier", 7));
    INPUT(x, 1, 2, 3);
    ARRAY(doubled, lw_add(x, x));
    HOLDS_INT32(doubled, 2, 4, 6);
    STEP(replaces_file(doubled));
    ARRAY(loaded, lw_load(device, "x.npy"));
    HOLDS_INT32(loaded, 2, 4, 6);

    DO(lw_npy_create("x.npy", LW_INT32, SHAPE(5)));
    DO(lw_save_rows(x, "x.npy", 2));
    ARRAY(rows, lw_load_rows(device, "x.npy", 1, 3));
    HOLDS_INT32(rows, 0, 1, 2);
    REFUSED(!lw_load(device, "missing.npy"), LW_ERROR_FILE);
}

const program memory_programs[] = {
    PROGRAM(devices_are_listed_and_opened),
    PROGRAM(streams_follow_each_other),
    PROGRAM(buffers_are_filled_and_copied),
    PROGRAM(a_large_buffer_is_filled),
    PROGRAM(pinned_memory_carries_elements),
    PROGRAM(shared_memory_changes_sides),
    {"shared_memory_is_mirrored", shared_memory_changes_sides, .is_bare = true},
    PROGRAM(borrowed_memory_is_given_back_once),
    {"borrowed_memory_is_mirrored", borrowed_memory_is_given_back_once, .is_bare = true},
    PROGRAM(an_export_is_written_from_outside),
    PROGRAM(a_tensor_goes_out_and_comes_back),
    PROGRAM(a_file_is_saved_and_loaded),
    {0},
};
