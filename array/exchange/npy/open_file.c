#include "array/exchange/npy/open_file.h"

#include "core/base/error.h"
#include "core/base/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 100 };

lw_status fail_with(int code) {
    return fail_with_errno(code, NULL);
}

// After a call has failed: LW_OK if it is to be made again.
static lw_status check_retry(void) {
    return errno == EINTR ? check_interrupt() : fail_with(errno);
}

// To open a pipe in blocking mode is to wait for its other end, with no timeout.
static lw_status open_pipe(int folder, const char *path, int flags, int *out) {
    while ((*out = openat(folder, path, flags | O_NONBLOCK)) < 0) {
        if (errno != ENXIO) return fail_with(errno);

        (void)poll(NULL, 0, POLL_MILLISECONDS); // It has no reader yet.
        TRY(check_interrupt());
    }
    if ((flags & O_ACCMODE) != O_RDONLY) return LW_OK;

    // Until a writer has come, a read would report the end of the file.
    while (poll(&(struct pollfd){*out, POLLIN}, 1, POLL_MILLISECONDS) <= 0) TRY(check_interrupt());
    return LW_OK;
}

static lw_status open_descriptor(int folder, const char *path, int flags, int *out) {
    struct stat entry;
    if (fstatat(folder, path, &entry, 0) == 0 && S_ISFIFO(entry.st_mode))
        return open_pipe(folder, path, flags, out);

    while ((*out = openat(folder, path, flags)) < 0) TRY(check_retry());
    return LW_OK;
}

lw_status open_file_at(int folder, const char *path, int flags, open_file *out) {
    *out = (open_file){.descriptor = -1};
    TRY(open_descriptor(folder, path, flags | O_CLOEXEC | O_NOCTTY, &out->descriptor));

    struct stat facts;
    if (fstat(out->descriptor, &facts) != 0) return fail_with(errno);

    // Waiting is left to poll, which has a timeout.
    out->is_regular = S_ISREG(facts.st_mode) && !(flags & O_APPEND);
    if (!out->is_regular) (void)fcntl(out->descriptor, F_SETFL, flags | O_NONBLOCK);
    return LW_OK;
}

void open_file_close(open_file *file) {
    if (file->descriptor >= 0) close(file->descriptor);
    file->descriptor = -1;
}

static lw_status await(const open_file *file, short events) {
    if (errno != EAGAIN) return check_retry();

    (void)poll(&(struct pollfd){file->descriptor, events}, 1, POLL_MILLISECONDS);
    return check_interrupt();
}

static int64_t read_file(void *context, void *buffer, uint64_t size) {
    open_file *file = context;
    do {
        ssize_t count = file->is_regular ? pread(file->descriptor, buffer, size, file->position)
                                         : read(file->descriptor, buffer, size);
        if (count >= 0) return file->position += count, count;
    } while (await(file, POLLIN) == LW_OK);
    return -1;
}

static int64_t write_file(void *context, const void *buffer, uint64_t size) {
    open_file *file = context;
    do {
        ssize_t count = file->is_regular ? pwrite(file->descriptor, buffer, size, file->position)
                                         : write(file->descriptor, buffer, size);
        if (count >= 0) return file->position += count, count;
    } while (await(file, POLLOUT) == LW_OK);
    return -1;
}

static int64_t seek_file(void *context, int64_t offset, int32_t whence) {
    open_file *file = context;
    int64_t from = whence == SEEK_END   ? lseek(file->descriptor, 0, SEEK_END)
                   : whence == SEEK_CUR ? file->position
                                        : 0;
    if (from < 0) return fail_with(errno), -1;

    return file->position = from + offset;
}

lw_io open_file_io(open_file *file) {
    return (lw_io){.context = file,
                   .read = read_file,
                   .write = write_file,
                   .seek = file->is_regular ? seek_file : NULL};
}

lw_status open_file_lock(open_file *file, int64_t size) {
    if (size == 0) return LW_OK; // To fcntl, that would be all the rest.

    struct flock range = {.l_type = F_WRLCK, .l_start = file->position, .l_len = size};
    while (fcntl(file->descriptor, F_OFD_SETLKW, &range) != 0) {
        // Lustre, for one, may be mounted without locks, and keeps its clients coherent by itself.
        if (errno == ENOSYS || errno == EOPNOTSUPP) break;
        if (errno != EINTR) return fail_with_errno(errno, "its rows cannot be locked");
        TRY(check_interrupt());
    }
    return LW_OK;
}

lw_status open_file_flush(open_file *file) {
    return fsync(file->descriptor) == 0 || errno == EINVAL ? LW_OK : fail_with(errno);
}
