#include "tests/faults/heap/heap.h"

#include "core/base/error.h"
#include "core/base/spares.h"

#include <dirent.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// Opens the stand-in for a function, which plugins find too, and declares the function itself.
#define WRAP(result, name, ...)                                                                    \
    result __real_##name(__VA_ARGS__);                                                             \
    __attribute__((visibility("default"))) result __wrap_##name(__VA_ARGS__);                      \
    result __wrap_##name(__VA_ARGS__)

countdown heap_countdown;

static _Atomic int64_t live_blocks;
static _Atomic int64_t live_bytes;

heap_use heap_in_use(void) {
    return (heap_use){live_blocks, live_bytes};
}

// Relaxed, so that counting does not order threads and hide their races.
static void count(int64_t blocks, size_t size) {
    atomic_fetch_add_explicit(&live_blocks, blocks, memory_order_relaxed);
    atomic_fetch_add_explicit(&live_bytes, blocks * (int64_t)size, memory_order_relaxed);
}

static void *counted(void *block) {
    if (block) count(1, malloc_usable_size(block));
    return block;
}

static void uncount(void *block) {
    if (block) count(-1, malloc_usable_size(block));
}

static bool is_refused(void) {
    if (!countdown_fails(&heap_countdown)) return false;

    errno = ENOMEM;
    return true;
}

// Blocks

WRAP(void *, malloc, size_t size) {
    return is_refused() ? NULL : counted(__real_malloc(size));
}

WRAP(void *, calloc, size_t elements, size_t size) {
    return is_refused() ? NULL : counted(__real_calloc(elements, size));
}

WRAP(void *, realloc, void *block, size_t size) {
    if (is_refused()) return NULL;

    uncount(block);
    return counted(__real_realloc(block, size));
}

WRAP(int, posix_memalign, void **block, size_t alignment, size_t size) {
    int failure = is_refused() ? ENOMEM : __real_posix_memalign(block, alignment, size);
    if (!failure) counted(*block);
    return failure;
}

WRAP(void, free, void *block) {
    uncount(block);
    __real_free(block);
}

WRAP(void *, mmap64, void *address, size_t size, int access, int flags, int file, off_t offset) {
    void *pages =
        is_refused() ? MAP_FAILED : __real_mmap64(address, size, access, flags, file, offset);
    if (pages != MAP_FAILED) count(1, size);
    return pages;
}

WRAP(int, munmap, void *pages, size_t size) {
    count(-1, size);
    return __real_munmap(pages, size);
}

void *heap_keep_copy(const void *bytes, size_t size) {
    return memcpy(__real_malloc(size), bytes, size);
}

// Spare pieces would hide both their allocation and their leak, so none is kept.

WRAP(void *, spares_take, spares *kept) {
    return allocate_uncleared(kept->size);
}

WRAP(void, spares_put, __attribute__((unused)) spares *kept, void *piece) {
    __wrap_free(piece);
}

// Strings

WRAP(char *, strdup, const char *string) {
    return is_refused() ? NULL : counted(__real_strdup(string));
}

WRAP(char *, strndup, const char *string, size_t length) {
    return is_refused() ? NULL : counted(__real_strndup(string, length));
}

WRAP(int, vasprintf, char **string, const char *format, va_list arguments) {
    int length = is_refused() ? -1 : __real_vasprintf(string, format, arguments);
    if (length >= 0) counted(*string);
    return length;
}

WRAP(int, asprintf, char **string, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = __wrap_vasprintf(string, format, arguments);
    va_end(arguments);
    return length;
}

WRAP(ssize_t, __getdelim, char **line, size_t *capacity, int end, FILE *file) {
    if (is_refused()) return -1;

    uncount(*line);
    ssize_t length = __real___getdelim(line, capacity, end, file);
    counted(*line);
    return length;
}

// The names that _FORTIFY_SOURCE and optimisation choose between.

WRAP(ssize_t, getline, char **line, size_t *capacity, FILE *file) {
    return __wrap___getdelim(line, capacity, '\n', file);
}

WRAP(int, __vasprintf_chk, char **string, __attribute__((unused)) int level, const char *format,
     va_list arguments) {
    return __wrap_vasprintf(string, format, arguments);
}

WRAP(int, __asprintf_chk, char **string, __attribute__((unused)) int level, const char *format,
     ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = __wrap_vasprintf(string, format, arguments);
    va_end(arguments);
    return length;
}

// Files and threads

WRAP(FILE *, fopen64, const char *path, const char *mode) {
    return is_refused() ? NULL : __real_fopen64(path, mode);
}

// Its string is counted as a block, but its size is not known yet.
WRAP(FILE *, open_memstream, char **string, size_t *size) {
    FILE *file = is_refused() ? NULL : __real_open_memstream(string, size);
    if (file) count(1, 0);
    return file;
}

WRAP(int, scandir64, const char *folder, struct dirent ***entries,
     int (*accept)(const struct dirent *),
     int (*compare)(const struct dirent **, const struct dirent **)) {
    int found = is_refused() ? -1 : __real_scandir64(folder, entries, accept, compare);
    for (int i = 0; i < found; i++) counted((*entries)[i]);
    if (found >= 0) counted(*entries);
    return found;
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
     void *(*start)(void *), void *argument) {
    return is_refused() ? EAGAIN : __real_pthread_create(thread, attributes, start, argument);
}
