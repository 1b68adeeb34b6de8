// Whatever goes wrong on one rank is the same error on every rank, and all go on working.
#include "tests/distributed/ranks.h"

#include <stdio.h>

static bool is_last(void) {
    return rank == size - 1;
}

static lw_array *zeros(lw_dtype dtype, int64_t columns) {
    return keep(lw_zeros(own_device, dtype, SHAPE(4, columns)));
}

static void need_two_ranks(void) {
    if (size == 1) skip();
}

static int check_all_still_work(void **state) {
    int64_t total = 0;
    bool works = lw_mpi_offset(comm, keep(lw_int(1)), NULL, &total) == LW_OK && total == size;
    return release_kept(state) + !works;
}

#define FAILURE_TEST(name) FIXTURE_TEST(name, NULL, check_all_still_work)

FAILURE_TEST(ranks_that_disagree_are_told_on_what) {
    need_two_ranks();
    lw_operator *sum = keep_operator("sum", LW_INT64), *max = keep_operator("max", LW_INT64);
    lw_array *x = zeros(LW_INT32, 2);

    char expected[128];
    (void)snprintf(expected, sizeof expected,
                   "lw_mpi_scan: the ranks disagree on the dtype: rank "
                   "0 has int32, and rank %d has int8",
                   size - 1);
    assert_error(!lw_mpi_scan(comm, sum, is_last() ? zeros(LW_INT8, 2) : x, 0, NULL),
                 LW_ERROR_DTYPE, expected);
    assert_error(!lw_mpi_all_gather(comm, is_last() ? zeros(LW_INT32, 3) : x), LW_ERROR_SHAPE,
                 "rank 0 has (any, 2)");
    assert_error(!lw_mpi_all_reduce(comm, sum, keep(lw_slice(x, 0, is_last(), 4, 1))),
                 LW_ERROR_SHAPE, "has (3, 2)");
    assert_error(!lw_mpi_reduce(comm, is_last() ? max : sum, x, ALL_AXES, NULL), LW_ERROR_ARGUMENT,
                 "disagree on the operator");
    assert_error(!lw_mpi_reduce(comm, sum, x, AXES(is_last()), NULL), LW_ERROR_ARGUMENT,
                 "disagree on the options");
    assert_error(!lw_mpi_broadcast(comm, x, rank), LW_ERROR_ARGUMENT, "has the root 1");
    assert_error(!(is_last() ? lw_mpi_all_gather(comm, x) : lw_mpi_broadcast(comm, x, 0)),
                 LW_ERROR_ARGUMENT, "disagree on the call");
}

FAILURE_TEST(structs_are_compared_by_their_fields_and_not_their_numbers) {
    need_two_ranks();
    if (is_last()) lw_dtype_struct("only_here", 1, (lw_field[]){{"a", LW_INT8}});

    lw_dtype same = lw_dtype_struct("pair", 2, (lw_field[]){{"a", LW_INT32}, {"b", LW_INT32}});
    assert_shape(keep(lw_mpi_all_gather(comm, keep(lw_empty(own_device, same, SHAPE(0))))), 0);

    lw_dtype other = lw_dtype_struct("pair", 2, (lw_field[]){{"a", LW_INT32}, {"b", LW_FLOAT32}});
    assert_error(!lw_mpi_all_gather(comm, zeros(is_last() ? other : same, 1)), LW_ERROR_DTYPE,
                 "disagree on the dtype");
}

FAILURE_TEST(the_null_of_an_earlier_failure_reaches_every_rank_from_every_call) {
    lw_operator *sum = keep_operator("sum", LW_INT32);
    lw_array *x = zeros(LW_INT32, 2), *count = keep(lw_int(1));
    if (is_last()) count = x = lw_add(x, zeros(LW_INT32, 3));

    const char *cause = "failed: ";
    assert_error(!lw_mpi_reduce(comm, sum, x, ALL_AXES, NULL), LW_ERROR_SHAPE, "failed: lw_add");
    assert_error(!lw_mpi_scan(comm, sum, x, 0, NULL), LW_ERROR_SHAPE, cause);
    assert_error(!lw_mpi_broadcast(comm, x, 0), LW_ERROR_SHAPE, cause);
    assert_error(!lw_mpi_all_gather(comm, x), LW_ERROR_SHAPE, cause);
    assert_error(!lw_mpi_all_reduce(comm, sum, x), LW_ERROR_SHAPE, cause);
    assert_error(!lw_mpi_reduce_scatter(comm, sum, x), LW_ERROR_SHAPE, cause);
    assert_error(lw_mpi_offset(comm, count, NULL, NULL) != LW_OK, LW_ERROR_SHAPE, cause);
    assert_error(lw_mpi_save(comm, x, "never.npy") != LW_OK, LW_ERROR_SHAPE, cause);
    assert_error(!lw_mpi_scan(comm, is_last() ? NULL : sum, zeros(LW_INT32, 2), 0, NULL),
                 LW_ERROR_SHAPE, cause);
}

FAILURE_TEST(an_index_out_of_range_on_one_device_fails_every_rank) {
    lw_array *indices = keep(lw_to_device(INT32S(0, is_last() ? 4 : 3), own_device));
    lw_array *taken = keep(lw_take(zeros(LW_INT32, 2), 0, indices));
    assert_error(!lw_mpi_scan(comm, keep_operator("sum", LW_INT32), taken, 0, NULL), LW_ERROR_INDEX,
                 "failed: ");
    assert_error(!lw_mpi_all_gather(comm, taken), LW_ERROR_INDEX, "failed: ");
}

// With more and more room, the last rank fails at each step in turn, until it fails at none.
FAILURE_TEST(a_rank_that_runs_out_of_memory_at_any_step_fails_every_rank) {
    lw_operator *sum = keep_operator("sum", LW_INT32);
    lw_array *part = part_of(counting(SHAPE(24, 2000)), EVEN);
    assert_ok(lw_evaluate(1, &part));

    int failures = 0;
    for (uint64_t room = 1;; room += 4096, failures++) {
        int64_t held;
        assert_ok(lw_pool_trim(own_device));
        assert_ok(lw_device_counter(own_device, "pool_bytes", &held));
        if (is_last()) assert_ok(lw_pool_set_limit(own_device, (uint64_t)held + room));

        LW_AUTO(lw_array) *running = lw_mpi_scan(comm, sum, part, 0, NULL);
        assert_ok(lw_pool_set_limit(own_device, 0));
        if (running) break;
        assert_error(!running, LW_ERROR_MEMORY, "failed: ");
    }
    assert_true(failures > 3);
}

FAILURE_TEST(bad_arguments_are_refused) {
    lw_operator *sum = keep_operator("sum", LW_INT32);
    lw_array *x = zeros(LW_INT32, 2), *element = keep(lw_zeros(own_device, LW_INT32, 0, NULL));

    assert_error(!lw_mpi_all_gather(comm, element), LW_ERROR_SHAPE, "0-d");
    assert_error(!lw_mpi_reduce_scatter(comm, sum, element), LW_ERROR_SHAPE, "0-d");
    assert_error(!lw_mpi_broadcast(comm, x, size), LW_ERROR_INDEX, "so none is");
    assert_error(!lw_mpi_scan(comm, sum, x, 2, NULL), LW_ERROR_INDEX, "axis 2");
    assert_error(!lw_mpi_reduce(comm, sum, zeros(LW_FLOAT32, 2), ALL_AXES, NULL), LW_ERROR_DTYPE,
                 "takes int32");
    assert_error(!lw_mpi_all_reduce(comm, sum, zeros(LW_FLOAT32, 2)), LW_ERROR_DTYPE,
                 "takes int32");
    assert_error(
        !lw_mpi_scan(comm, sum, x, 0, LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_BY_KEYS)),
        LW_ERROR_UNSUPPORTED, "(value, flag) pairs");
    assert_error(!lw_mpi_scan(comm, sum, x, 0, LW_OPTIONS(lw_scan_options, .segments = x)),
                 LW_ERROR_UNSUPPORTED, "has no segments");
    assert_error(lw_mpi_offset(comm, keep(lw_int(-1)), NULL, NULL) != LW_OK, LW_ERROR_ARGUMENT,
                 "-1 is no count");
    assert_error(!lw_mpi_comm_create(MPI_COMM_NULL, NULL), LW_ERROR_ARGUMENT, "MPI_COMM_NULL");
    assert_error(!lw_mpi_comm_create(MPI_COMM_WORLD,
                                     LW_OPTIONS(lw_mpi_comm_options, .flags = is_last() ? 2 : 0)),
                 LW_ERROR_ARGUMENT, "the flags 0x2");
}

int main(void) {
    return run_on_ranks();
}
