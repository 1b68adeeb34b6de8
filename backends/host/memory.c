#include "backends/host/memory.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    ALIGNMENT = 128,
    HUGE_PAGE_BYTES = 2 << 20,
    PART_BYTES = 256 << 10, // Less is not worth waking a thread for.
    STREAMING_BYTES = 16 << 20,
};

uint64_t physical_memory_bytes(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

// sysconf leaves out the files that the system has cached, and would drop.
uint64_t available_memory_bytes(void) {
    static const char label[] = "MemAvailable:";
    char report[512] = "";
    FILE *file = fopen("/proc/meminfo", "re");
    if (file) {
        report[fread(report, 1, sizeof report - 1, file)] = '\0';
        fclose(file);
    }

    const char *line = strstr(report, label);
    if (line) return strtoull(line + strlen(label), NULL, 10) << 10;
    return (uint64_t)sysconf(_SC_AVPHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

#ifdef __SANITIZE_ADDRESS__

// AddressSanitizer guards only the heap, and would take a header for a part of its block.
void *block_allocate(uint64_t size) {
    void *block = NULL;
    if (size > physical_memory_bytes()) return NULL;
    return posix_memalign(&block, ALIGNMENT, size) == 0 ? block : NULL;
}

void block_free(void *block) {
    free(block);
}

#else

enum {
    // Large blocks start at different offsets into their pages. The same elements of several arrays
    // would otherwise compete for the same sets of the caches.
    STAGGER_BYTES = 4096 + 256,
    STAGGER_COUNT = 16,
    PREFAULTED_BYTES = 32 << 10,
};

// Stands before each block.
typedef struct block_header {
    _Alignas(ALIGNMENT) char *mapping; // NULL for a block from the heap.
    size_t mapped_bytes;
} block_header;

// One call costs much less than a fault for each small page. It is best effort.
static void prefault(char *start, size_t size) {
#ifndef MADV_POPULATE_WRITE
    enum { MADV_POPULATE_WRITE = 23 };
#endif
    size_t lead = (uintptr_t)start % (uintptr_t)sysconf(_SC_PAGESIZE);
    if (size >= PREFAULTED_BYTES) madvise(start - lead, lead + size, MADV_POPULATE_WRITE);
}

static block_header *allocate_from_heap(size_t size) {
    void *start = NULL;
    if (posix_memalign(&start, ALIGNMENT, size) != 0) return NULL;

    prefault(start, size);
    block_header *header = start;
    *header = (block_header){0};
    return header;
}

// Only whole, aligned huge pages can be had. The rest of the mapping is never touched.
static block_header *allocate_by_mapping(size_t size) {
    static atomic_uint serial;
    size_t stagger = (size_t)(serial++ % STAGGER_COUNT) * STAGGER_BYTES;
    size_t used = stagger + size;
    size_t huge_bytes = (used + HUGE_PAGE_BYTES / 2) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    size_t mapped_bytes = HUGE_PAGE_BYTES + (used > huge_bytes ? used : huge_bytes);

    char *mapping =
        mmap(NULL, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) return NULL;

    char *start = mapping + -(uintptr_t)mapping % HUGE_PAGE_BYTES;
    madvise(start, huge_bytes, MADV_HUGEPAGE); // Best effort: small pages are only slower.
    if (used > huge_bytes) prefault(start + huge_bytes, used - huge_bytes);

    block_header *header = (void *)(start + stagger);
    *header = (block_header){mapping, mapped_bytes};
    return header;
}

void *block_allocate(uint64_t size) {
    // A system that overcommits would grant this, and kill the process at first use.
    if (size >= HUGE_PAGE_BYTES && size > physical_memory_bytes()) return NULL;

    size_t total = sizeof(block_header) + size;
    block_header *header =
        size < HUGE_PAGE_BYTES ? allocate_from_heap(total) : allocate_by_mapping(total);
    return header ? header + 1 : NULL;
}

void block_free(void *block) {
    block_header *header = (block_header *)block - 1;
    if (header->mapping) {
        munmap(header->mapping, header->mapped_bytes);
    } else {
        free(header);
    }
}

#endif

#ifdef __SSE2__

enum { STEP_VECTORS = 8, STEP_BYTES = STEP_VECTORS * sizeof(__m128i) };

// With all loads before the first store, each line is filled at once.
static void stream_step(__m128i *destination, const char *source) {
    __m128i step[STEP_VECTORS];
#pragma GCC unroll 8
    for (size_t i = 0; i < STEP_VECTORS; i++)
        step[i] = _mm_loadu_si128((const void *)(source + i * sizeof *step));
#pragma GCC unroll 8
    for (size_t i = 0; i < STEP_VECTORS; i++) _mm_stream_si128(destination + i, step[i]);
}

// Stores that bypass the cache save reading the destination first, which makes a large copy half
// as fast again. memcpy has them too, but only for more bytes than one thread's share.
static void copy_past_cache(char *destination, const char *source, size_t size) {
    size_t done = -(uintptr_t)destination % LINE_BYTES;
    if (done > size) done = size;
    memcpy(destination, source, done);

    for (; size - done >= STEP_BYTES; done += STEP_BYTES)
        stream_step((void *)(destination + done), source + done);
    _mm_sfence();

    memcpy(destination + done, source + done, size - done);
}

#else

static void copy_past_cache(char *destination, const char *source, size_t size) {
    memcpy(destination, source, size);
}

#endif

// A copy from `source`, or a fill with the LINE_BYTES at `source`.
typedef struct transfer {
    char *destination;
    const char *source;
    uint64_t size;
} transfer;

static uint64_t start_of_part(const transfer *whole, uint64_t part) {
    return part * PART_BYTES < whole->size ? part * PART_BYTES : whole->size;
}

static void copy_parts(const void *context, uint64_t first, uint64_t end) {
    const transfer *copy = context;
    uint64_t start = start_of_part(copy, first);
    uint64_t size = start_of_part(copy, end) - start;

    if (copy->size >= STREAMING_BYTES) {
        copy_past_cache(copy->destination + start, copy->source + start, size);
    } else {
        memcpy(copy->destination + start, copy->source + start, size);
    }
}

static void fill_parts(const void *context, uint64_t first, uint64_t end) {
    const transfer *fill = context;
    char *next = fill->destination + start_of_part(fill, first);
    char *stop = fill->destination + start_of_part(fill, end);

    char line[LINE_BYTES];
    memcpy(line, fill->source, sizeof line);
    bool one_byte_repeats = memcmp(line, line + 1, sizeof line - 1) == 0;
    if (one_byte_repeats) {
        memset(next, line[0], (size_t)(stop - next));
        return;
    }

    for (; stop - next >= LINE_BYTES; next += LINE_BYTES) memcpy(next, line, LINE_BYTES);
    memcpy(next, line, (size_t)(stop - next));
}

static lw_status run_in_parts(workers *pool, work_function *work, const transfer *whole,
                              lw_driver_error *error) {
    uint64_t part_count = (whole->size + PART_BYTES - 1) / PART_BYTES;
    if (part_count > 1) return workers_run(pool, part_count, work, whole, error);

    work(whole, 0, 1);
    return LW_OK;
}

lw_status copy_bytes(workers *pool, void *destination, const void *source, uint64_t size,
                     lw_driver_error *error) {
    return run_in_parts(pool, copy_parts, &(transfer){destination, source, size}, error);
}

lw_status fill_bytes(workers *pool, void *destination, const void *pattern, uint64_t pattern_size,
                     uint64_t size, lw_driver_error *error) {
    char line[LINE_BYTES];
    for (size_t at = 0; at < sizeof line; at += pattern_size)
        memcpy(line + at, pattern, pattern_size);

    return run_in_parts(pool, fill_parts, &(transfer){destination, line, size}, error);
}
