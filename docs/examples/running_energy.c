// The running sum of the squares of a file's elements, on as many devices as there are ranks.
#include <lanewise/lanewise.h>
#include <lanewise/mpi.h>
#include <stdio.h>

static lw_status run(lw_mpi_comm *comm, const char *input, const char *output) {
    LW_SCOPE;
    lw_device *device = lw_mpi_device_open(comm, NULL); // a node's GPUs, in turn
    lw_array *x = lw_mpi_load(comm, device, input);     // this rank's rows
    lw_operator *sum = lw_operator_find("sum", lw_array_dtype(x));
    lw_array *y = lw_mpi_scan(comm, sum, lw_square(x), 0, NULL); // the squares are never stored
    return lw_mpi_save(comm, y, output); // any rank's failure shows here, on all of them
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    LW_AUTO(lw_mpi_comm) *comm = lw_mpi_comm_create(MPI_COMM_WORLD, NULL);
    lw_status status = run(comm, argc > 1 ? argv[1] : "x.npy", argc > 2 ? argv[2] : "y.npy");
    if (status != LW_OK && lw_mpi_rank(comm) <= 0) fprintf(stderr, "%s\n", lw_error_message());

    MPI_Finalize();
    return status != LW_OK;
}
