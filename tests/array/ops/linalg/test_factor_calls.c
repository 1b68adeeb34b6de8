// How a library's routine behaves as a call on arrays: its inputs, faults, recording and threads.
#include "array/ops/linalg/library_factors.h"
#include "core/device/stream.h"
#include "core/program/routine.h"
#include "tests/support/arrays.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void need_lapack(void) {
    skip_unless(dlopen("libopenblas.so.0", RTLD_LAZY), "OpenBLAS is not installed");
}

static lw_array *matrix(float a, float b, float c, float d) {
    return keep(lw_reshape(FLOAT32S(a, b, c, d), SHAPE(2, 2)));
}

// No earlier test has loaded the library, which is tried once in a process.
ARRAY_TEST(a_named_lapack_that_is_missing_is_an_error) {
    pid_t child = fork();
    if (child == 0) {
        setenv("LANEWISE_LAPACK", "libmissing.so", 1);
        AUTO_FACTORS(made);
        lw_status status = library_lu(matrix(1, 0, 0, 1), &made);
        _exit(status != LW_ERROR_UNAVAILABLE ||
              !strstr(lw_error_message(), "LANEWISE_LAPACK names no usable LAPACK: libmissing.so"));
    }

    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

ARRAY_TEST(inputs_keep_their_elements_whether_stored_or_pending) {
    need_lapack();
    lw_array *stored = matrix(4, 2, 2, 10);
    lw_array *pending = formula("x + 0", stored, NULL);
    lw_array *inputs[] = {stored, keep(lw_matrix_transpose(stored)), pending,
                          keep(lw_matrix_transpose(pending))};

    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        AUTO_FACTORS(made);
        assert_ok(library_cholesky(inputs[i], false, &made));
        assert_elements(made.left, float, 2, 0, 1, 3);
    }
    for (size_t i = 0; i < COUNT_OF(inputs); i++) assert_elements(inputs[i], float, 4, 2, 2, 10);
}

ARRAY_TEST(solves_take_views_broadcast_batches_and_clip_pivots) {
    need_lapack();
    lw_array *flipped = keep(lw_flip(matrix(4, 0, 0, 2), ALL_AXES));
    lw_array *sides = keep(lw_reshape(FLOAT32S(0, 2, 4, 6, 8), SHAPE(5, 1)));
    lw_array *batch = keep(lw_reshape(keep(lw_slice(sides, 0, 1, 5, 1)), SHAPE(2, 2, 1)));

    assert_elements(keep(library_lu_solve(flipped, INT32S(0, 1), batch)), float, 1, 1, 3, 2);
    assert_elements(keep(library_lu_solve(flipped, INT32S(-99, INT32_MAX), batch)), float, 1, 1, 3,
                    2);
}

ARRAY_TEST(empty_matrices_have_empty_factors_or_identities) {
    lw_array *tall = keep(lw_zeros(device, LW_FLOAT32, SHAPE(1, 2, 0)));
    lw_array *none = keep(lw_zeros(device, LW_FLOAT32, SHAPE(0, 3, 3)));
    lw_array *square = keep(lw_zeros(device, LW_FLOAT32, SHAPE(2, 0, 0)));

    factors made[7];
    assert_ok(library_qr(tall, COMPLETE_VECTORS, &made[0]));
    assert_ok(library_svd(tall, COMPLETE_VECTORS, &made[1]));
    assert_ok(library_lu(tall, &made[2]));
    assert_ok(library_eig(square, true, &made[3]));
    assert_ok(library_eigh(none, false, true, &made[4]));
    assert_ok(library_qr(none, REDUCED_VECTORS, &made[5]));
    assert_ok(library_triangular_solve(square, square, false, false, &made[6]));

    assert_elements(made[0].left, float, 1, 0, 0, 1);
    assert_shape(made[0].right, 1, 2, 0);
    assert_elements(made[1].left, float, 1, 0, 0, 1);
    assert_shape(made[1].right, 1, 0, 0);
    assert_elements(made[2].info, int32_t, 0);
    assert_elements(made[3].info, int32_t, 0, 0);
    assert_shape(made[4].values, 0, 3);
    assert_shape(made[5].left, 0, 3, 3);
    assert_elements(made[6].info, int32_t, 0, 0);
    for (size_t i = 0; i < COUNT_OF(made); i++) factors_release(&made[i]);
}

ARRAY_TEST(every_result_carries_the_bad_indices_of_every_input) {
    need_lapack();
    lw_array *sound = matrix(4, 2, 2, 10);
    lw_array *faulty = keep(lw_take(sound, 0, INT32S(0, 7)));

    AUTO_FACTORS(made);
    assert_ok(library_lu(faulty, &made));
    LW_AUTO(lw_array) *x = library_lu_solve(faulty, INT32S(0, 1), sound);
    lw_array *results[] = {made.left, made.pivots, made.info, x};
    for (size_t i = 0; i < COUNT_OF(results); i++)
        assert_int_equal(lw_array_check(results[i]), LW_ERROR_INDEX);
    assert_ok(lw_array_check(sound));
}

ARRAY_TEST(a_replay_factors_its_new_argument) {
    need_lapack();
    lw_array *first = matrix(4, 2, 2, 10);
    LW_AUTO(lw_recording) *recording = lw_record_begin(1, &first);
    AUTO_FACTORS(made);
    assert_ok(library_cholesky(first, false, &made));
    assert_ok(lw_record_end(recording, ARRAYS(made.left, made.info)));

    for (int i = 0; i < 3; i++) {
        lw_array *results[2];
        assert_ok(lw_replay(recording, ARRAYS(matrix(9, 3, 3, i == 1 ? 0 : 5)), results));
        assert_elements(keep(results[1]), int32_t, i == 1 ? 2 : 0);
        lw_array *lower = keep(results[0]);
        if (i != 1) assert_elements(lower, float, 3, 0, 1, 2);
    }
}

static void *factor_large_matrix(void *out) {
    LW_AUTO(lw_array) *a = lw_identity(device, LW_FLOAT64, 700);
    library_lu(a, out);
    return NULL;
}

// It has room for a kernel, but not for the recursion of OpenBLAS.
ARRAY_TEST(a_large_lu_needs_no_large_stack) {
    need_lapack();
    AUTO_FACTORS(made);
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 2 << 20);
    assert_int_equal(pthread_create(&thread, &attributes, factor_large_matrix, &made), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);

    assert_made(made.left);
    assert_elements(formula("sum(x)", made.left, NULL), double, 700);
}

ARRAY_TEST(a_matrix_that_lapack_cannot_count_is_refused) {
    need_lapack();
    const lw_driver_routine huge = {0, LW_ROUTINE_SVD, LW_FLOAT32, LW_ROUTINE_VECTORS,
                                    2, {30000, 30000}, 1};
    bool is_taken = true;
    assert_ok(routine_is_taken(stream_of(device), &huge, &is_taken));
    assert_false(is_taken);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
