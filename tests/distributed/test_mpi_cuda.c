// The library on the mock CUDA driver, with an MPI that claims to take device pointers. The mock's
// memory is the host's, so that claim is true here. Kernels do nothing.
#include "tests/backends/mock/mock_cuda.h"
#include "tests/distributed/ranks.h"

#include <stdio.h>
#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int MPIX_Query_cuda_support(void);

int MPIX_Query_cuda_support(void) {
    return 1;
}

// So that no switch says otherwise.
EXPORTED int MPI_T_cvar_get_index(__attribute__((unused)) const char *name, int *cvar_index) {
    *cvar_index = -1;
    return MPI_T_ERR_INVALID_NAME;
}

static void *context_seen;

EXPORTED int MPI_Alltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                          int recvcount, MPI_Datatype recvtype, MPI_Comm ranks) {
    context_seen = mock_current_context();
    return PMPI_Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, ranks);
}

static void exchange_on(lw_device *gpu) {
    lw_array *x = keep(lw_empty(gpu, LW_INT32, SHAPE(size)));
    keep(lw_mpi_reduce_scatter(comm, keep_operator("sum", LW_INT32), x));
}

ARRAY_TEST(each_rank_gets_its_own_gpu_though_the_others_hold_theirs) {
    unsetenv("LANEWISE_BACKEND");
    mock.device_count = size;
    mock.taken_devices = ~(1U << rank);

    char expected[32];
    (void)snprintf(expected, sizeof expected, "cuda:%d", rank);
    LW_AUTO(lw_device) *chosen = lw_mpi_device_open(comm, NULL);
    assert_made(chosen);
    assert_string_equal(lw_device_name(chosen), expected);
}

ARRAY_TEST(a_rank_whose_gpu_is_taken_does_not_fall_to_the_host) {
    mock.taken_devices = ~0U;
    assert_error(!lw_mpi_device_open(comm, NULL), LW_ERROR_UNAVAILABLE, "DEVICE_UNAVAILABLE");
}

ARRAY_TEST(device_pointers_reach_mpi_in_their_own_context) {
    mock.taken_devices = 0;
    LW_AUTO(lw_device) *gpu = lw_mpi_device_open(comm, "cuda");
    void *context, *id;
    assert_ok(lw_device_native(gpu, &context, &id));

    exchange_on(gpu);
    assert_ptr_equal(context_seen, context);
    assert_null(mock_current_context());
}

ARRAY_TEST(asking_mpi_about_cuda_keeps_the_applications_thread_level) {
    mock.taken_devices = 0;
    LW_AUTO(lw_device) *gpu = lw_mpi_device_open(comm, "cuda");
    exchange_on(gpu);

    int level;
    MPI_Query_thread(&level);
    assert_int_equal(level, MPI_THREAD_FUNNELED);
}

int main(void) {
    return run_on_ranks();
}
