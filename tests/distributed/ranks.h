// What the tests of lanewise-mpi share. Every rank runs every test, and rank 0 reports.
#ifndef LANEWISE_TESTS_DISTRIBUTED_RANKS_H
#define LANEWISE_TESTS_DISTRIBUTED_RANKS_H

#include "tests/support/arrays.h"

#include <lanewise/mpi.h>

extern lw_mpi_comm *comm;
extern int rank, size;

// This rank's device. The harness's `device` is the host's, on which a test makes the whole array
// and the result that one device gives.
extern lw_device *own_device;

// Runs the program's tests. RANK_BACKENDS lists the backends, which the ranks take in turn.
int run_on_ranks(void);
const char *own_backend(void);

// Ways to split rows: evenly; unevenly; with none on the even ranks, or the odd ones, unless there
// is only one rank.
typedef enum split { EVEN, UNEVEN, ODD_RANKS_ONLY, EVEN_RANKS_ONLY, SPLIT_COUNT } split;

// This rank's rows of `whole`, where they are, or copied to its own device.
lw_array *own_rows(lw_array *whole, split how);
lw_array *part_of(lw_array *whole, split how);

// Random elements, which are the same on every rank.
lw_array *random_of(lw_dtype dtype, int32_t ndim, const int64_t *shape);

// The two have one dtype, one shape and the same bits.
#define assert_same(array, expected) check_same(array, expected, __FILE__, __LINE__)
void check_same(lw_array *array, lw_array *expected, const char *file, int line);

#endif
