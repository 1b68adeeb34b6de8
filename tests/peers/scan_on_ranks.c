// Times lw_mpi_scan and lw_mpi_reduce of float32 parts beside the same folds of one part alone.
// Each figure is the median on rank 0, with the wait for the device.
#include <lanewise/lanewise.h>
#include <lanewise/mpi.h>

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 21 };
typedef enum job { SCAN, SCAN_ON_RANKS, SUM, SUM_ON_RANKS, JOB_COUNT } job;

static lw_array *run(job which, lw_mpi_comm *comm, lw_operator *sum, lw_array *x) {
    switch (which) {
    case SCAN: return lw_scan(sum, x, 0, NULL);
    case SCAN_ON_RANKS: return lw_mpi_scan(comm, sum, x, 0, NULL);
    case SUM: return lw_reduce(sum, x, LW_ALL_AXES, NULL, NULL);
    default: return lw_mpi_reduce(comm, sum, x, LW_ALL_AXES, NULL, NULL);
    }
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_microseconds(job which, lw_mpi_comm *comm, lw_device *device, lw_array *x) {
    LW_AUTO(lw_operator) *sum = lw_operator_find("sum", LW_FLOAT32);
    double seconds[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        LW_AUTO(lw_array) *result = run(which, comm, sum, x);
        if (lw_evaluate(1, &result) != LW_OK || lw_device_synchronize(device) != LW_OK) {
            fprintf(stderr, "%s\n", lw_error_message());
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
        seconds[i] = MPI_Wtime() - start;
    }

    qsort(seconds, ROUNDS, sizeof *seconds, compare);
    return seconds[ROUNDS / 2] * 1e6;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    LW_AUTO(lw_mpi_comm) *comm = lw_mpi_comm_create(MPI_COMM_WORLD, NULL);
    LW_AUTO(lw_device) *device = lw_mpi_device_open(comm, NULL);

    for (int bits = 10; bits <= 28; bits += 18) {
        LW_AUTO(lw_array) *x =
            lw_random_uniform(device, LW_FLOAT32, 1, (int64_t[]){INT64_C(1) << bits}, 1, NULL);
        lw_evaluate(1, &x); // A failure shows in the first job.

        double times[JOB_COUNT];
        for (job which = 0; which < JOB_COUNT; which++)
            times[which] = median_microseconds(which, comm, device, x);
        if (lw_mpi_rank(comm) == 0)
            printf("%s, %d ranks, 2^%d elements each: scan %.0f us, alone %.0f; sum %.0f us, alone "
                   "%.0f\n",
                   lw_device_model(device), lw_mpi_size(comm), bits, times[SCAN_ON_RANKS],
                   times[SCAN], times[SUM_ON_RANKS], times[SUM]);
    }
    return MPI_Finalize();
}
