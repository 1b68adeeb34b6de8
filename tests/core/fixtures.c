#include "tests/core/fixtures.h"

#include "core/device/device.h"

#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 16, MAX_OPEN_FOLDERS = 8 };

static char scratch[PATH_MAX / 2];

void fill_words(lw_buffer *buffer, int32_t word, lw_stream *stream) {
    assert_ok(lw_buffer_fill(buffer, 0, &word, sizeof word, lw_buffer_size(buffer), stream));
}

int32_t first_word(lw_buffer *buffer, lw_stream *stream) {
    int32_t word = 0;
    assert_ok(lw_buffer_read(buffer, 0, &word, sizeof word, stream));
    return word;
}

lw_buffer *buffer_of_words(uint64_t size, int32_t word, lw_stream *stream) {
    LW_AUTO(lw_device) *on_stream = lw_stream_device(stream);
    lw_buffer *buffer = lw_buffer_create(on_stream, size);
    fill_words(buffer, word, stream);
    return buffer;
}

static void write_parts(const void *context, text *source) {
    const char *const *parts = context;
    text_add(source, parts[0]);
    text_add(source, parts[1]);
}

lw_status kernel_of(lw_device *owner, const char *source, const char *name, kernel **out) {
    const char *parts[] = {device_prelude(owner), source};
    return kernel_get(owner, &(kernel_request){source, strlen(source), name, write_parts, parts},
                      out);
}

typedef struct worker {
    pthread_t thread;
    bool (*work)(int number);
    int number;
    bool succeeded;
} worker;

static void *run_worker(void *context) {
    worker *self = context;
    self->succeeded = self->work(self->number);
    if (!self->succeeded) print_error("thread %d failed: %s\n", self->number, lw_error_message());
    return NULL;
}

void run_on_threads(int count, bool (*work)(int number)) {
    worker workers[MAX_THREADS];
    assert_in_range(count, 1, MAX_THREADS);

    for (int i = 0; i < count; i++) {
        workers[i] = (worker){.work = work, .number = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]), 0);
    }
    for (int i = 0; i < count; i++) pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < count; i++) assert_true(workers[i].succeeded);
}

int create_scratch(__attribute__((unused)) void **state) {
    const char *parent = getenv("TMPDIR");
    if (!parent || parent[0] != '/') parent = "/tmp";

    (void)snprintf(scratch, sizeof scratch, "%s/lanewise ü 数 XXXXXX", parent);
    return mkdtemp(scratch) ? 0 : -1;
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *facts,
                        __attribute__((unused)) int kind,
                        __attribute__((unused)) struct FTW *place) {
    return remove(path);
}

int remove_scratch(__attribute__((unused)) void **state) {
    return nftw(scratch, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    static char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", scratch, name);
    return path;
}
