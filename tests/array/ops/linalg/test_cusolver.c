// What the CUDA backend asks of cuSOLVER, as the mock sees it. The mock computes with the host's
// LAPACK, so each routine must give on it what it gives on the host.
#include "core/device/stream.h"
#include "core/program/routine.h"
#include "core/types/dtype.h"
#include "tests/backends/mock/mock_cuda.h"
#include "tests/backends/mock/mock_cusolver.h"
#include "tests/support/harness.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

static lw_device *host;

// The only kernel that is launched here.
static void list_addresses(const unsigned groups[3], const unsigned group_size[3],
                           void **arguments) {
    char **list = *(char ***)arguments[0];
    for (unsigned i = 0; i < *(unsigned *)arguments[3] && i < groups[0] * group_size[0]; i++)
        list[i] = *(char **)arguments[1] + i * *(size_t *)arguments[2];
}

static int set_up(void **state) {
    mock.on_launch = list_addresses;
    host = lw_device_open("host");
    return open_device(state);
}

static int tear_down(void **state) {
    lw_device_release(host);
    close_device(state);
    return mock_cusolver.objects == 0 && mock.live_objects == 0 && !mock_current_context() ? 0 : -1;
}

static void need_lapack(void) {
    skip_unless(host && dlopen("libopenblas.so.0", RTLD_LAZY),
                "the mock needs the host's OpenBLAS");
}

static size_t part_size(const routine_operand *item) {
    return (size_t)dtype_of(part_dtype(item->dtype))->size;
}

static double part_at(const void *parts, const routine_operand *item, size_t index) {
    if (item->dtype == LW_INT32) return ((const int32_t *)parts)[index];
    return part_size(item) == 4 ? ((const float *)parts)[index] : ((const double *)parts)[index];
}

// Matrices whose diagonal dominates, and pivots that are in range.
static void *input_for(const routine_operand *item, uint64_t bytes) {
    void *parts = malloc(bytes);
    uint64_t rows = item->ndim > 0 ? item->shape[item->ndim - 1] : 1;
    for (size_t i = 0; i < bytes / part_size(item); i++) {
        size_t element = i * part_size(item) / (size_t)dtype_of(item->dtype)->size;
        bool is_diagonal = item->ndim == 2 && element % rows == element / rows % item->shape[0];
        double part =
            is_diagonal ? 2 + (double)(i % 11) : sin((double)i * (double)i) / (double)rows;

        if (item->dtype == LW_INT32)
            ((int32_t *)parts)[i] = (int32_t)(rows - i * i % (rows - i % rows));
        else if (part_size(item) == 4)
            ((float *)parts)[i] = (float)part;
        else
            ((double *)parts)[i] = part;
    }
    return parts;
}

// Fills `contents` with what each operand holds afterwards.
static lw_status run_on(lw_stream *stream, const lw_driver_routine *routine, void **contents) {
    routine_operands operands;
    assert_ok(list_routine_operands(routine, &operands));

    operand_place places[LW_ROUTINE_OPERANDS] = {0};
    for (int32_t i = 0; i < operands.count; i++) {
        uint64_t bytes = operand_bytes(&operands.at[i], routine->count);
        LW_AUTO(lw_device) *owner = lw_stream_device(stream);
        contents[i] = input_for(&operands.at[i], bytes);
        places[i] = (operand_place){lw_buffer_create(owner, bytes + 32), 32};
        assert_ok(lw_buffer_write(places[i].buffer, 32, contents[i], bytes, stream));
    }

    lw_status status = routine_run(stream, routine, places);
    for (int32_t i = 0; i < operands.count; i++) {
        uint64_t bytes = operand_bytes(&operands.at[i], routine->count);
        if (status == LW_OK)
            assert_ok(lw_buffer_read(places[i].buffer, 32, contents[i], bytes, stream));
        lw_buffer_release(places[i].buffer);
    }
    return status;
}

static void free_contents(void **contents) {
    for (int i = 0; i < LW_ROUTINE_OPERANDS; i++) free(contents[i]);
}

static lw_status run_once(lw_stream *stream, const lw_driver_routine *routine) {
    void *contents[LW_ROUTINE_OPERANDS] = {0};
    lw_status status = run_on(stream, routine, contents);
    free_contents(contents);
    return status;
}

static void compare_with_host(const lw_driver_routine *routine) {
    bool is_taken = false;
    assert_ok(routine_is_taken(stream_of(device), routine, &is_taken));
    assert_true(is_taken);

    routine_operands operands;
    void *found[LW_ROUTINE_OPERANDS] = {0};
    void *wanted[LW_ROUTINE_OPERANDS] = {0};
    assert_ok(list_routine_operands(routine, &operands));
    assert_ok(run_on(stream_of(device), routine, found));
    assert_ok(run_on(stream_of(host), routine, wanted));

    for (int32_t i = 0; i < operands.count; i++) {
        const routine_operand *item = &operands.at[i];
        size_t count = is_result(item) && found[i] && wanted[i]
                           ? operand_bytes(item, routine->count) / part_size(item)
                           : 0;
        for (size_t at = 0; at < count; at++) {
            if (fabs(part_at(found[i], item, at) - part_at(wanted[i], item, at)) < 1e-3) continue;
            fail_msg("%s of %s in dtype %d differs at %zu", item->name, operands.name,
                     routine->dtype, at);
        }
    }
    free_contents(found);
    free_contents(wanted);
}

TEST(every_routine_gives_what_the_host_gives) {
    need_lapack();
    const lw_driver_routine routines[] = {
        {0, LW_ROUTINE_LU, 0, 0, 2, {5, 5}},
        {0, LW_ROUTINE_LU, 0, 0, 2, {3, 5}},
        {0, LW_ROUTINE_LU_SOLVE, 0, 0, 2, {5, 3}},
        {0, LW_ROUTINE_CHOLESKY, 0, 0, 1, {5}},
        {0, LW_ROUTINE_TRIANGULAR_SOLVE, 0, LW_ROUTINE_UPPER, 2, {5, 3}},
        {0, LW_ROUTINE_TRIANGULAR_SOLVE, 0, LW_ROUTINE_UNIT_DIAGONAL, 2, {3, 5}},
        {0, LW_ROUTINE_QR, 0, 0, 2, {5, 3}},
        {0, LW_ROUTINE_QR, 0, 0, 2, {3, 5}},
        {0, LW_ROUTINE_QR_EXPAND, 0, 0, 3, {5, 4, 3}},
        {0, LW_ROUTINE_EIGH, 0, 0, 1, {5}},
        {0, LW_ROUTINE_EIGH, 0, LW_ROUTINE_VECTORS, 1, {5}},
        {0, LW_ROUTINE_EIG, 0, 0, 1, {5}},
        {0, LW_ROUTINE_EIG, 0, LW_ROUTINE_VECTORS, 1, {5}},
        {0, LW_ROUTINE_SVD, 0, 0, 2, {5, 4}},
        {0, LW_ROUTINE_SVD, 0, LW_ROUTINE_VECTORS, 2, {5, 4}},
        {0, LW_ROUTINE_SVD, 0, LW_ROUTINE_VECTORS, 2, {33, 4}},
        {0, LW_ROUTINE_SVD, 0, LW_ROUTINE_VECTORS | LW_ROUTINE_FULL, 2, {5, 4}},
    };
    for (size_t i = 0; i < COUNT_OF(routines); i++) {
        lw_driver_routine routine = routines[i];
        for (routine.dtype = LW_FLOAT32; routine.dtype <= LW_COMPLEX128; routine.dtype++)
            for (routine.count = 1; routine.count <= 3; routine.count += 2)
                compare_with_host(&routine);
    }
}

TEST(a_long_batch_goes_in_a_few_pieces) {
    need_lapack();
    mock_cusolver.calls = 0;
    compare_with_host(&(lw_driver_routine){0, LW_ROUTINE_CHOLESKY, LW_FLOAT32, 0, 1, {2}, 70000});
    assert_int_equal(mock_cusolver.calls, 3);
}

TEST(a_wide_svd_is_left_to_the_host) {
    need_lapack();
    mock_cusolver.calls = 0;
    assert_ok(run_once(stream_of(device),
                       &(lw_driver_routine){0, LW_ROUTINE_SVD, LW_FLOAT32, 0, 2, {2, 3}, 1}));
    assert_int_equal(mock_cusolver.calls, 0);
}

static const lw_driver_routine small_lu = {0, LW_ROUTINE_LU, LW_FLOAT64, 0, 2, {3, 3}, 1};

TEST(each_stream_has_a_handle_that_passes_to_a_later_one) {
    need_lapack();
    assert_ok(run_once(stream_of(device), &small_lu));
    int objects_of_one = mock_cusolver.objects;

    for (int i = 0; i < 3; i++) {
        LW_AUTO(lw_stream) *other = lw_stream_create(device);
        void *native = NULL;
        assert_ok(lw_stream_native(other, &native));
        assert_ok(run_once(other, &small_lu));
        assert_ptr_equal(mock_cusolver.stream, native);
        assert_int_equal(mock_cusolver.objects, 2 * objects_of_one);
    }
}

TEST(a_failure_names_the_call_and_the_code) {
    need_lapack();
    mock_cusolver.failure = 6;
    lw_status status = run_once(stream_of(device), &small_lu);
    mock_cusolver.failure = 0;

    assert_error(status, LW_ERROR_DRIVER, "getrf failed with the cusolverStatus_t 6");
    assert_ok(run_once(stream_of(device), &small_lu));
}

int main(void) {
    return run_all_tests(set_up, tear_down);
}
