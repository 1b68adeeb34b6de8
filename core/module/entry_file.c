#include "core/module/entry_file.h"

#include "core/module/cache_files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A file is this, then the binary.
typedef struct entry_header {
    char format[16];
    digest key;
    uint64_t size;
    uint64_t checksum;
} entry_header;

static entry_header header_of(digest key, const lw_driver_bytes *binary) {
    return (entry_header){
        .format = "lanewise 1\n",
        .key = key,
        .size = binary->size,
        .checksum = hash_bytes(binary->data, binary->size),
    };
}

uint64_t entry_file_size(const lw_driver_bytes *binary) {
    return sizeof(entry_header) + binary->size;
}

static bool fail_as_damaged(void) {
    errno = EBADMSG;
    return false;
}

static bool read_exactly(int file, void *destination, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(read(file, (char *)destination + done, size - done));
        if (count <= 0) return count == 0 ? fail_as_damaged() : false;
        done += (size_t)count;
    }
    return true;
}

static bool write_exactly(int file, const void *source, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(file, (const char *)source + done, size - done));
        if (count <= 0) return false;
        done += (size_t)count;
    }
    return true;
}

static bool read_binary(int file, const entry_header *header, digest key, lw_driver_bytes *binary) {
    if (!read_exactly(file, binary->data, binary->size)) return false;

    entry_header expected = header_of(key, binary);
    return memcmp(header, &expected, sizeof expected) == 0 || fail_as_damaged();
}

bool entry_file_read(int file, const struct stat *facts, digest key, lw_driver_bytes *binary) {
    if (!S_ISREG(facts->st_mode)) return fail_as_damaged();

    entry_header header;
    if (!read_exactly(file, &header, sizeof header)) return false;
    if (header.size == 0 || header.size != (uint64_t)facts->st_size - sizeof header)
        return fail_as_damaged();

    lw_driver_bytes found = {.data = malloc(header.size), .size = header.size};
    if (found.data && read_binary(file, &header, key, &found)) {
        *binary = found;
        return true;
    }

    int reason = errno;
    free(found.data);
    errno = reason;
    return false;
}

// Without fsync: an entry that a power cut damages fails its checksum.
static bool write_entry(int file, digest key, const lw_driver_bytes *binary) {
    entry_header header = header_of(key, binary);
    return write_exactly(file, &header, sizeof header) &&
           write_exactly(file, binary->data, binary->size);
}

bool entry_file_store(int folder, digest key, const lw_driver_bytes *binary, mode_t mode) {
    char draft[CACHE_NAME_SIZE];
    cache_name_draft(draft);
    int file = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0) return false;

    bool is_written = write_entry(file, key, binary);
    bool is_closed = close(file) == 0;

    char name[CACHE_NAME_SIZE];
    cache_name_entry(key, name);
    if (is_written && is_closed && renameat(folder, draft, folder, name) == 0) return true;

    int reason = errno;
    unlinkat(folder, draft, 0);
    errno = reason;
    return false;
}

void create_folders(char *path, mode_t mode) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, mode);
        *slash = '/';
    }
    mkdir(path, mode);
}
