// Arrays of more than 2^31 bytes, which no one message of MPI's can count.
#include "tests/distributed/ranks.h"

static const int64_t length = (INT64_C(1) << 28) + 1001;

static lw_mpi_comm *comm_that_stages_on_rank_1(void) {
    uint32_t flags = rank == 1 ? LW_MPI_STAGE : 0;
    return lw_mpi_comm_create(MPI_COMM_WORLD, LW_OPTIONS(lw_mpi_comm_options, .flags = flags));
}

static void assert_counts_up(lw_array *x) {
    lw_array *differs = keep(lw_not_equal(x, keep(lw_iota(own_device, LW_INT64, length))));
    assert_elements(keep(lw_any(differs, ALL_AXES, NULL)), uint8_t, 0);
}

ARRAY_TEST(a_broadcast_brings_them) {
    LW_AUTO(lw_mpi_comm) *over = comm_that_stages_on_rank_1();
    lw_array *x = keep(rank == 0 ? lw_iota(own_device, LW_INT64, length)
                                 : lw_zeros(own_device, LW_INT64, 1, &length));
    assert_counts_up(keep(lw_mpi_broadcast(over, x, 0)));
}

ARRAY_TEST(an_all_gather_brings_them) {
    LW_AUTO(lw_mpi_comm) *over = comm_that_stages_on_rank_1();
    lw_array *part = own_rows(keep(lw_iota(own_device, LW_INT64, length)), ODD_RANKS_ONLY);
    assert_counts_up(keep(lw_mpi_all_gather(over, part)));
}

ARRAY_TEST(an_all_reduce_brings_them) {
    LW_AUTO(lw_mpi_comm) *over = comm_that_stages_on_rank_1();
    lw_array *lowered =
        keep(lw_subtract(keep(lw_iota(own_device, LW_INT64, length)), keep(lw_int(rank))));
    assert_counts_up(keep(lw_mpi_all_reduce(over, keep_operator("max", LW_INT64), lowered)));
}

int main(void) {
    return run_on_ranks();
}
