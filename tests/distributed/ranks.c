#include "tests/distributed/ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

lw_mpi_comm *comm;
int rank, size;
lw_device *own_device;

const char *own_backend(void) {
    static char name[64];
    const char *list = getenv("RANK_BACKENDS"), *next = list ? list : (list = "host");
    for (int turn = 0; turn < rank; turn++) next = strchr(next, ',') ? strchr(next, ',') + 1 : list;

    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(next, ","), next);
    return name;
}

static int open_ranks(__attribute__((unused)) void **state) {
    comm = lw_mpi_comm_create(MPI_COMM_WORLD, NULL);
    device = lw_device_open("host");
    own_device = lw_mpi_device_open(comm, own_backend());
    if (device && own_device) return 0;

    print_error("%s\n", lw_error_message());
    return MPI_Abort(MPI_COMM_WORLD, 1);
}

// A rank that left a test early would leave the others waiting, so a failure ends them all.
int run_on_ranks(void) {
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank > 0 && !freopen("/dev/null", "w", stdout)) MPI_Abort(MPI_COMM_WORLD, 1);

    int failed = run_all_tests(open_ranks, close_device);
    MPI_Finalize();
    lw_mpi_comm_release(comm);
    lw_device_release(own_device);
    return failed;
}

static int64_t weight_of(int of_rank, split how) {
    if (size == 1 || how == EVEN) return 1;
    if (how == UNEVEN) return 1 + 37 * (of_rank % 3);
    return of_rank % 2 == (how == ODD_RANKS_ONLY);
}

static int64_t first_row(int of_rank, int64_t rows, split how) {
    int64_t before = 0, all = 0;
    for (int each = 0; each < size; each++) all += weight_of(each, how);
    for (int each = 0; each < of_rank; each++) before += weight_of(each, how);
    return all > 0 ? rows * before / all : 0;
}

lw_array *own_rows(lw_array *whole, split how) {
    int64_t rows = lw_array_shape(whole)[0];
    return keep(lw_slice(whole, 0, first_row(rank, rows, how), first_row(rank + 1, rows, how), 1));
}

lw_array *part_of(lw_array *whole, split how) {
    return keep(lw_to_device(own_rows(whole, how), own_device));
}

lw_array *random_of(lw_dtype dtype, int32_t ndim, const int64_t *shape) {
    if (dtype == LW_FLOAT32) return keep(lw_random_uniform(device, dtype, ndim, shape, 1, NULL));

    lw_array *made = keep(lw_empty(device, dtype, ndim, shape));
    int64_t bytes = lw_array_size(made) * lw_dtype_size(dtype);
    assert_ok(lw_array_write(made, random_words(bytes / 4 + 1), (uint64_t)bytes));
    return made;
}

void check_same(lw_array *array, lw_array *expected, const char *file, int line) {
    _assert_int_equal(lw_array_dtype(array), lw_array_dtype(expected), file, line);
    check_shape(array, lw_array_ndim(expected), lw_array_shape(expected), file, line);

    size_t bytes = (size_t)(lw_array_size(expected) * lw_dtype_size(lw_array_dtype(expected)));
    check_elements(array, elements_of(expected), bytes, file, line);
}
