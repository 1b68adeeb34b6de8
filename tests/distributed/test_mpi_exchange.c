// Broadcasts, gathers and all-reduces, offsets and files.
#include "tests/distributed/ranks.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// The usual one, and one of tiny pieces in which the even ranks stage what they could send as it
// is.
static void with_each_comm(void (*check)(lw_mpi_comm *over)) {
    check(comm);

    LW_AUTO(lw_mpi_comm) *in_pieces = lw_mpi_comm_create(
        MPI_COMM_WORLD, LW_OPTIONS(lw_mpi_comm_options, .flags = rank % 2 ? 0 : LW_MPI_STAGE,
                                   .piece_bytes = 200 + 8 * (uint64_t)rank));
    assert_made(in_pieces);
    check(in_pieces);
}

static void check_broadcast(lw_mpi_comm *over) {
    lw_array *sent = keep(lw_matrix_transpose(random_of(LW_INT32, SHAPE(7, 31))));
    for (int root = 0; root < size; root++) {
        lw_array *x = keep(rank == root ? lw_to_device(sent, own_device)
                                        : lw_zeros(own_device, LW_INT32, SHAPE(31, 7)));
        assert_same(keep(lw_mpi_broadcast(over, x, root)), sent);
    }
}

ARRAY_TEST(a_broadcast_gives_every_rank_the_roots_elements) {
    with_each_comm(check_broadcast);
}

static void check_all_gather(lw_mpi_comm *over) {
    lw_array *whole = random_of(LW_INT32, SHAPE(91, 3));
    for (split how = 0; how < SPLIT_COUNT; how++) {
        lw_array *flipped = keep(lw_flip(part_of(whole, how), AXES(1)));
        assert_same(keep(lw_mpi_all_gather(over, flipped)), keep(lw_flip(whole, AXES(1))));
    }
}

ARRAY_TEST(an_all_gather_joins_uneven_and_empty_parts) {
    with_each_comm(check_all_gather);
}

static lw_array *share_of(lw_array *whole) {
    int64_t first, count;
    assert_ok(lw_mpi_share(comm, lw_array_shape(whole)[0], &first, &count));
    return keep(lw_slice(whole, 0, first, first + count, 1));
}

static void check_all_reduce(lw_mpi_comm *over) {
    lw_operator *op = affine_operator();
    for (int64_t rows = 1; rows <= 13; rows += 12) {
        lw_array *all = random_of(affine_dtype(), SHAPE(size, rows, 5));
        lw_array *x = keep(lw_to_device(keep(lw_index(all, 0, rank)), own_device));
        lw_array *total = keep(lw_reduce(op, all, AXES(0), NULL));

        assert_same(keep(lw_mpi_all_reduce(over, op, x)), total);
        assert_same(keep(lw_mpi_reduce_scatter(over, op, x)), share_of(total));
    }
}

ARRAY_TEST(an_all_reduce_and_a_reduce_scatter_combine_in_the_order_of_the_ranks) {
    with_each_comm(check_all_reduce);
}

ARRAY_TEST(shares_are_even_and_cover_all_rows) {
    int64_t first, count, offset, total;
    assert_ok(lw_mpi_share(comm, 2 * size + 1, &first, &count));
    assert_int_equal(count, rank == 0 ? 3 : 2);

    assert_ok(lw_mpi_offset(comm, keep(lw_int(count)), &offset, &total));
    assert_int_equal(offset, first);
    assert_int_equal(total, 2 * size + 1);
}

ARRAY_TEST(offsets_place_a_filters_output_in_the_whole) {
    lw_array *whole = counting(SHAPE(1000)), *part = part_of(whole, UNEVEN), *count;
    lw_array *mask = part_of(formula("x % 7 < 2", whole, NULL), UNEVEN);
    lw_array *kept = keep(lw_filter(part, 0, mask, LW_FIT, &count));

    int64_t offset, total;
    assert_ok(lw_mpi_offset(comm, keep(count), &offset, &total));
    lw_array *expected = formula("x[x % 7 < 2]", whole, NULL);
    assert_int_equal(total, lw_array_size(expected));
    assert_same(kept, keep(lw_slice(expected, 0, offset, offset + lw_array_size(kept), 1)));
}

static char folder[PATH_MAX];

static int enter_common_folder(__attribute__((unused)) void **state) {
    (void)snprintf(folder, sizeof folder, "%s/ranks-XXXXXX", getenv("TMPDIR") ?: "/tmp");
    if (rank == 0 && !mkdtemp(folder)) return -1;

    MPI_Bcast(folder, sizeof folder, MPI_CHAR, 0, MPI_COMM_WORLD);
    return chdir(folder);
}

// Removing the folder fails if a draft is left in it.
static int leave_common_folder(void **state) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0 && (unlink("a.npy") != 0 || rmdir(folder) != 0)) return -1;
    return chdir("/") + release_kept(state);
}

#define FOLDER_TEST(name) FIXTURE_TEST(name, enter_common_folder, leave_common_folder)

FOLDER_TEST(each_rank_saves_and_loads_its_part_of_one_file) {
    for (split how = 0; how < SPLIT_COUNT; how++) {
        lw_array *whole = random_of(LW_INT32, SHAPE(101 - how, 3));
        assert_ok(lw_mpi_save(comm, part_of(whole, how), "a.npy"));
        assert_same(keep(lw_load(device, "a.npy")), whole);
        assert_same(keep(lw_mpi_load(comm, own_device, "a.npy")), share_of(whole));
    }
}

FOLDER_TEST(a_save_that_fails_on_one_rank_leaves_the_old_file) {
    lw_array *whole = counting(SHAPE(12)), *part = part_of(whole, EVEN);
    assert_ok(lw_mpi_save(comm, part, "a.npy"));

    lw_array *indices = keep(lw_to_device(INT32S(rank == size - 1 ? 99 : 0), own_device));
    assert_error(lw_mpi_save(comm, keep(lw_take(part, 0, indices)), "a.npy") != LW_OK,
                 LW_ERROR_INDEX, "lw_mpi_save: rank");
    assert_error(lw_mpi_save(comm, part, rank == size - 1 ? "no/a.npy" : "a.npy") != LW_OK,
                 LW_ERROR_FILE, "no/a.npy");
    assert_error(lw_mpi_save(comm, part, ".") != LW_OK, LW_ERROR_FILE, "no regular file");
    assert_error(!lw_mpi_load(comm, own_device, rank == size - 1 ? "b.npy" : "a.npy"),
                 LW_ERROR_FILE, "b.npy");
    assert_same(keep(lw_load(device, "a.npy")), whole);
}

FOLDER_TEST(a_saved_file_keeps_the_old_ones_mode) {
    lw_array *part = part_of(counting(SHAPE(12)), EVEN);
    assert_ok(lw_mpi_save(comm, part, "a.npy"));
    if (rank == 0) assert_int_equal(chmod("a.npy", 0604), 0);
    assert_ok(lw_mpi_save(comm, part, "a.npy"));

    struct stat facts;
    assert_int_equal(stat("a.npy", &facts), 0);
    assert_int_equal(facts.st_mode & ALLPERMS, 0604);
}

int main(void) {
    return run_on_ranks();
}
