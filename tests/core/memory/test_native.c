// The vendor's handles in both directions, and a caller's allocator, on a real backend.
#include "core/memory/buffer.h"
#include "tests/core/fixtures.h"

#include <dlfcn.h>
#include <string.h>

enum { SMALL = 4096, LARGE = 4 << 20 };

static bool is_on(const char *backend) {
    return strncmp(lw_device_name(device), backend, strlen(backend)) == 0;
}

static void skip_because(const char *reason) {
    print_message("skipped on %s: %s\n", lw_device_name(device), reason);
    skip();
}

static void count(void *releases) {
    ++*(int *)releases;
}

static lw_buffer *wrap_part(lw_buffer *whole, uint64_t start, uint64_t size, int *releases) {
    void *memory = NULL;
    uint64_t offset = 0;
    assert_ok(lw_buffer_native(whole, &memory, &offset));
    return lw_buffer_from_native(device, memory, offset + start, size, count, releases);
}

TEST(a_wrap_of_a_buffers_memory_keeps_it_from_the_pool_and_shares_its_order) {
    LW_AUTO(lw_stream) *other = lw_stream_create(device);
    lw_buffer *whole = lw_buffer_create(device, LARGE);
    int releases = 0;
    lw_buffer *last = wrap_part(whole, LARGE - 4, 4, &releases);

    fill_words(whole, 1, other);
    lw_buffer_release(whole);
    lw_buffer_release(buffer_of_words(LARGE, 2, other));
    assert_int_equal(first_word(last, stream_of(device)), 1);

    assert_int_equal(releases, 0);
    lw_buffer_release(last);
    assert_int_equal(releases, 1);
}

TEST(kernels_are_told_the_true_alignment_of_a_foreign_address) {
    if (!is_on("host")) skip_because("a static array is not the device's memory");

    static _Alignas(128) char bytes[256];
    LW_AUTO(lw_buffer) *odd = lw_buffer_from_native(device, bytes + 130, 3, 16, NULL, NULL);
    assert_int_equal(buffer_start(odd), 5);
    assert_error(lw_buffer_fill(odd, 0, "ab", 2, 4, stream_of(device)), LW_ERROR_ARGUMENT,
                 "aligned");

    assert_ok(lw_buffer_fill(odd, 0, "a", 1, 2, stream_of(device)));
    assert_memory_equal(bytes + 132, "\0aa", 4);
}

TEST(the_copy_of_mapped_memory_is_not_given_out) {
    if (is_on("host")) skip_because("all memory is used in place");

    static _Alignas(128) char bytes[16];
    LW_AUTO(lw_buffer) *wrap = lw_buffer_wrap_host(device, bytes + 8, 8, NULL, NULL);
    void *memory = NULL;
    uint64_t offset = 0;
    assert_error(lw_buffer_native(wrap, &memory, &offset), LW_ERROR_UNSUPPORTED, "only a copy");
}

TEST(memory_that_the_device_cannot_use_is_refused) {
    if (is_on("host")) skip_because("any address will do");

    LW_AUTO(lw_buffer) *whole = lw_buffer_create(device, SMALL);
    int releases = 0;
    assert_error(!wrap_part(whole, 0, UINT64_C(1) << 50, &releases),
                 is_on("cuda") ? LW_ERROR_ARGUMENT : LW_ERROR_INDEX, "bytes at");
    assert_int_equal(releases, 0);
}

TEST(a_borrowed_stream_carries_work_and_is_left_to_its_owner) {
    if (is_on("host")) skip_because("there are no native streams");
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, LARGE);

    for (int32_t round = 1; round <= 3; round++) {
        LW_AUTO(lw_stream) *owner = lw_stream_create(device);
        void *native = NULL;
        void *again = NULL;
        assert_ok(lw_stream_native(owner, &native));

        lw_stream *borrowed = lw_stream_from_native(device, native);
        assert_ok(lw_stream_native(borrowed, &again));
        assert_ptr_equal(again, native);
        fill_words(buffer, round, borrowed);
        lw_stream_release(borrowed);

        LW_AUTO(lw_stream) *next = lw_stream_create(device);
        assert_ok(lw_stream_native(next, &again));
        assert_ptr_not_equal(again, native);
        assert_int_equal(first_word(buffer, next), round);
        assert_ok(lw_stream_synchronize(owner));
    }
}

static lw_buffer *read_by_all;

// The pool hands each thread blocks that were last used on streams which others are releasing.
static bool borrow_and_release(int number) {
    LW_AUTO(lw_stream) *owner = lw_stream_create(device);
    void *native = NULL;
    if (lw_stream_native(owner, &native) != LW_OK) return false;

    for (int i = 0; i < 50; i++) {
        LW_AUTO(lw_stream) *borrowed = lw_stream_from_native(device, native);
        LW_AUTO(lw_buffer) *copy = lw_buffer_create(device, SMALL);
        if (lw_buffer_copy(copy, 0, read_by_all, 0, SMALL, borrowed) != LW_OK) return false;
        if (number == 0 && lw_pool_trim(device) != LW_OK) return false;
    }
    return true;
}

TEST(threads_follow_borrowed_streams_while_others_release_them) {
    if (is_on("host")) skip_because("there are no native streams");

    read_by_all = buffer_of_words(SMALL, 1, stream_of(device));
    run_on_threads(4, borrow_and_release);
    lw_buffer_release(read_by_all);
}

TEST(a_devices_own_context_gives_the_same_device) {
    void *context = NULL;
    void *id = NULL;
    if (is_on("host")) {
        assert_error(lw_device_native(device, &context, &id), LW_ERROR_UNSUPPORTED, "context");
        assert_error(!lw_stream_from_native(device, NULL), LW_ERROR_UNSUPPORTED, "streams");
        return;
    }

    assert_ok(lw_device_native(device, &context, &id));
    LW_AUTO(lw_device) *again =
        lw_device_from_native(is_on("cuda") ? "cuda" : "opencl", context, id);
    assert_true(lw_device_equal(again, device));

    LW_AUTO(lw_event) *event = lw_event_record(stream_of(again));
    void *native = NULL;
    assert_ok(lw_event_native(event, &native));
    assert_non_null(native);
}

// An application with a context, a stream and memory of its own.

static void *vendor_function(const char *name) {
    void *library = dlopen(is_on("cuda") ? "libcuda.so.1" : "libOpenCL.so.1", RTLD_NOW);
    void *function = library ? dlsym(library, name) : NULL;
    if (!function) skip_because("the driver is a mock");
    return function;
}

#define VENDOR(result, name, ...) ((result(*)(__VA_ARGS__))vendor_function(name))

typedef struct application {
    void *context, *stream, *memory;
} application;

static application start_opencl(void *id) {
    enum { READ_WRITE = 1 };
    application own;
    own.context = VENDOR(void *, "clCreateContext", void *, uint32_t, void **, void *, void *,
                         void *)(NULL, 1, &id, NULL, NULL, NULL);
    own.stream = VENDOR(void *, "clCreateCommandQueue", void *, void *, uint64_t,
                        void *)(own.context, id, 0, NULL);
    own.memory = VENDOR(void *, "clCreateBuffer", void *, uint64_t, size_t, void *,
                        void *)(own.context, READ_WRITE, SMALL, NULL, NULL);
    return own;
}

static application start_cuda(void *id) {
    application own = {0};
    VENDOR(int, "cuCtxCreate_v2", void **, unsigned, int)(&own.context, 0, (int)(intptr_t)id);
    VENDOR(int, "cuStreamCreate", void **, unsigned)(&own.stream, 0);
    VENDOR(int, "cuMemAlloc_v2", void **, size_t)(&own.memory, SMALL);
    return own;
}

static int32_t read_and_end(const application *own, size_t offset) {
    int32_t word = 0;
    if (is_on("cuda")) {
        VENDOR(int, "cuMemcpyDtoH_v2", void *, void *, size_t)
        (&word, (char *)own->memory + offset, sizeof word);
        assert_int_equal(VENDOR(int, "cuStreamDestroy_v2", void *)(own->stream), 0);
        assert_int_equal(VENDOR(int, "cuCtxDestroy_v2", void *)(own->context), 0);
        return word;
    }

    VENDOR(int, "clEnqueueReadBuffer", void *, void *, uint32_t, size_t, size_t, void *, uint32_t,
           void *, void *)
    (own->stream, own->memory, 1, offset, sizeof word, &word, 0, NULL, NULL);
    assert_int_equal(VENDOR(int, "clReleaseMemObject", void *)(own->memory), 0);
    assert_int_equal(VENDOR(int, "clReleaseCommandQueue", void *)(own->stream), 0);
    assert_int_equal(VENDOR(int, "clReleaseContext", void *)(own->context), 0);
    return word;
}

// The two wraps overlap in part, and are used on two streams.
static void work_in(const application *own, int *releases) {
    LW_AUTO(lw_device) *theirs =
        lw_device_from_native(is_on("cuda") ? "cuda" : "opencl", own->context, NULL);
    LW_AUTO(lw_stream) *stream = lw_stream_from_native(theirs, own->stream);
    LW_AUTO(lw_buffer) *low = lw_buffer_from_native(theirs, own->memory, 4, 40, count, releases);
    LW_AUTO(lw_buffer) *high = lw_buffer_from_native(theirs, own->memory, 20, 40, count, releases);

    fill_words(low, 3, stream);
    assert_int_equal(first_word(high, stream_of(theirs)), 3);
    fill_words(high, 4, stream);
    assert_ok(lw_buffer_touch(low, stream));

    assert_false(lw_device_equal(theirs, device));
    assert_error(!lw_stream_from_native(device, own->stream), LW_ERROR_ARGUMENT, "another context");
    assert_error(lw_buffer_touch(low, stream_of(device)), LW_ERROR_ARGUMENT, "another context");
}

TEST(an_application_keeps_its_context_stream_and_memory) {
    if (is_on("host")) skip_because("there is no native context");

    void *context = NULL;
    void *id = NULL;
    assert_ok(lw_device_native(device, &context, &id));
    application own = is_on("cuda") ? start_cuda(id) : start_opencl(id);

    int releases = 0;
    work_in(&own, &releases);
    assert_int_equal(releases, 2);
    assert_int_equal(read_and_end(&own, 56), 4);
}

// An allocator with one block, which it has from a buffer.
typedef struct lender {
    void *memory;
    uint64_t lent_bytes;
} lender;

static void *lend(void *context, uint64_t size) {
    lender *self = context;
    if (self->lent_bytes > 0 || size > LARGE) return NULL;

    self->lent_bytes = size;
    return self->memory;
}

static void take_back(void *context, void *memory, uint64_t size) {
    lender *self = context;
    if (memory == self->memory) self->lent_bytes -= size;
}

TEST(the_pool_takes_its_memory_from_a_callers_allocator_and_gives_it_back) {
    LW_AUTO(lw_buffer) *arena = lw_buffer_create(device, LARGE);
    lender own = {0};
    uint64_t offset = 0;
    assert_ok(lw_buffer_native(arena, &own.memory, &offset));
    assert_error(lw_pool_set_allocator(device, LW_OPTIONS(lw_allocator, .allocate = lend)),
                 LW_ERROR_ARGUMENT, "release");
    assert_ok(lw_pool_set_allocator(
        device, LW_OPTIONS(lw_allocator, .context = &own, .allocate = lend, .release = take_back)));

    // The second size fits only once the first block has been given back.
    lw_buffer_release(buffer_of_words(SMALL, 1, stream_of(device)));
    lw_buffer *lent = buffer_of_words(LARGE / 2, 2, stream_of(device));
    assert_error(!lw_buffer_create(device, SMALL), LW_ERROR_MEMORY, "the allocator has no memory");
    assert_int_equal(first_word(arena, stream_of(device)), 2);

    assert_ok(lw_pool_set_allocator(device, NULL));
    LW_AUTO(lw_buffer) *ordinary = buffer_of_words(SMALL, 3, stream_of(device));
    assert_int_equal(first_word(ordinary, stream_of(device)), 3);
    assert_true(own.lent_bytes >= LARGE / 2);

    lw_buffer_release(lent);
    assert_ok(lw_pool_trim(device));
    assert_int_equal(own.lent_bytes, 0);
}

TEST(some_of_the_devices_memory_is_available) {
    uint64_t bytes = 0;
    assert_ok(lw_pool_available(device, &bytes));
    assert_in_range(bytes, LARGE, property("memory_bytes"));
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
