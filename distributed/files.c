// One .npy file, of which each rank reads or writes its own rows.
#include "gather.h"

#include <lanewise/npy.h>

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

lw_array *lw_mpi_load(lw_mpi_comm *comm, lw_device *device, const char *path) {
    COLLECTIVE(call, comm, NULL);
    lw_dtype dtype;
    int32_t ndim = 0;
    int64_t shape[LW_MAX_DIMS] = {0}, first, count;
    if (note(&call, status_of(device)) && note(&call, lw_npy_describe(path, &dtype, &ndim, shape)))
        state_shape(&call, dtype, ndim, shape, false);
    if (!agree(&call)) return collective_result(&call, NULL);

    lw_mpi_share(comm, shape[0], &first, &count);
    return collective_result(&call, lw_load_rows(device, path, first, count));
}

// The ranks write a draft beside the file, which rank 0 makes and then puts in the file's place.
typedef struct draft {
    char target[PATH_MAX]; // Where the symbolic links lead.
    char path[PATH_MAX + 64];
} draft;

static lw_status fail_to_save(const char *path, const char *reason) {
    return fail(LW_ERROR_FILE, "cannot save \"%s\": %s", path, reason);
}

// `mark` tells this draft from any other, and is the same on all ranks.
static lw_status name_draft(const char *path, const int64_t mark[2], draft *out) {
    if (!path) return fail(LW_ERROR_ARGUMENT, "the path is NULL");
    if (strlen(path) >= sizeof out->target) return fail_to_save(path, strerror(ENAMETOOLONG));
    if (!realpath(path, out->target)) (void)snprintf(out->target, sizeof out->target, "%s", path);

    (void)snprintf(out->path, sizeof out->path, "%s.%llx-%llx", out->target,
                   (unsigned long long)mark[0], (unsigned long long)mark[1]);
    return LW_OK;
}

static lw_status create_draft(const draft *file, const lw_array *part, int64_t rows) {
    struct stat old;
    bool exists = stat(file->target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) return fail_to_save(file->target, "it is no regular file");
    if (exists && faccessat(AT_FDCWD, file->target, W_OK, AT_EACCESS) != 0)
        return fail_to_save(file->target, strerror(errno));

    int64_t shape[LW_MAX_DIMS];
    memcpy(shape, lw_array_shape(part), lw_array_ndim(part) * sizeof *shape);
    shape[0] = rows;
    TRY(lw_npy_create(file->path, lw_array_dtype(part), lw_array_ndim(part), shape));

    if (!exists || chmod(file->path, old.st_mode & ALLPERMS) == 0) return LW_OK;
    return fail_to_save(file->target, strerror(errno));
}

static lw_status commit_draft(const draft *file) {
    return rename(file->path, file->target) == 0 ? LW_OK
                                                 : fail_to_save(file->target, strerror(errno));
}

lw_status lw_mpi_save(lw_mpi_comm *comm, lw_array *part, const char *path) {
    COLLECTIVE(call, comm, lw_error_status());
    state_array(&call, part, true);

    int64_t first, rows;
    if (!locate(&call, call.status == LW_OK ? lw_array_shape(part)[0] : 0, &first, &rows))
        return collective_end(&call);

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t mark[] = {getpid(), now.tv_sec * 1000000000 + now.tv_nsec};
    note_mpi(&call, MPI_Bcast(mark, 2, MPI_INT64_T, 0, comm->ranks));

    draft file;
    bool leads = note(&call, name_draft(path, mark, &file)) && comm->rank == 0;
    if (leads) note(&call, create_draft(&file, part, rows));
    if (agree(&call)) note(&call, lw_save_rows(part, file.path, first));
    if (agree(&call) && leads) note(&call, commit_draft(&file));

    if (leads && call.status != LW_OK) unlink(file.path);
    return collective_end(&call);
}
