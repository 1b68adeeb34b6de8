#include "backends/cuda/linalg/solvers.h"

#include "backends/plugin.h"

// Each calls a function of the call's dtype, with the handle before these arguments.
#define SOLVE(name, ...)                                                                           \
    CALL_CUSOLVER(call->cusolver, error, name, call->handles->solver, __VA_ARGS__)
#define BLAS(name, ...)                                                                            \
    cublas_check(call->handles->cublas, call->cublas->name(call->handles->blas, __VA_ARGS__),      \
                 #name, error)

static bool wants_vectors(const solver_call *call) {
    return call->options & LW_ROUTINE_VECTORS;
}

static unsigned job_of(const solver_call *call) {
    return wants_vectors(call) ? SOLVER_EIG_MODE_VECTOR : SOLVER_EIG_MODE_NOVECTOR;
}

// LU

static lw_status measure_lu(const solver_call *call, solver_room *out, lw_driver_error *error) {
    return SOLVE(getrf_bufferSize, call->m, call->n, NULL, call->m, &out->work_count);
}

static lw_status lu(const solver_call *call, lw_driver_error *error) {
    return SOLVE(getrf, call->m, call->n, call->at[0], call->m, call->work, call->at[1],
                 call->at[2]);
}

static lw_status batched_lu(const solver_call *call, lw_driver_error *error) {
    return BLAS(getrfBatched, call->n, call->lists[0], call->n, call->at[1], call->at[2],
                call->count);
}

static lw_status lu_solve(const solver_call *call, lw_driver_error *error) {
    return SOLVE(getrs, BLAS_OP_N, call->m, call->n, call->at[0], call->m, call->at[1], call->at[2],
                 call->m, call->spare_info);
}

static lw_status batched_lu_solve(const solver_call *call, lw_driver_error *error) {
    return BLAS(getrsBatched, BLAS_OP_N, call->m, call->n, (const void **)call->lists[0], call->m,
                call->at[1], call->lists[1], call->m, &(int){0}, call->count);
}

// Triangles

static lw_status measure_cholesky(const solver_call *call, solver_room *out,
                                  lw_driver_error *error) {
    return SOLVE(potrf_bufferSize, BLAS_FILL_MODE_LOWER, call->n, NULL, call->n, &out->work_count);
}

static lw_status cholesky(const solver_call *call, lw_driver_error *error) {
    return SOLVE(potrf, BLAS_FILL_MODE_LOWER, call->n, call->at[0], call->n, call->work,
                 call->room.work_count, call->at[1]);
}

static lw_status batched_cholesky(const solver_call *call, lw_driver_error *error) {
    return SOLVE(potrfBatched, BLAS_FILL_MODE_LOWER, call->n, call->lists[0], call->n, call->at[1],
                 call->count);
}

static unsigned triangle_of(const solver_call *call) {
    return call->options & LW_ROUTINE_UPPER ? BLAS_FILL_MODE_UPPER : BLAS_FILL_MODE_LOWER;
}

static unsigned diagonal_of(const solver_call *call) {
    return call->options & LW_ROUTINE_UNIT_DIAGONAL ? BLAS_DIAG_UNIT : BLAS_DIAG_NON_UNIT;
}

static lw_status triangular_solve(const solver_call *call, lw_driver_error *error) {
    return BLAS(trsm_v2, BLAS_SIDE_LEFT, triangle_of(call), BLAS_OP_N, diagonal_of(call), call->m,
                call->n, scalar_one(call->dtype), call->at[0], call->m, call->at[1], call->m);
}

static lw_status batched_triangular_solve(const solver_call *call, lw_driver_error *error) {
    return BLAS(trsmBatched, BLAS_SIDE_LEFT, triangle_of(call), BLAS_OP_N, diagonal_of(call),
                call->m, call->n, scalar_one(call->dtype), (const void **)call->lists[0], call->m,
                call->lists[1], call->m, call->count);
}

// QR

static lw_status measure_qr(const solver_call *call, solver_room *out, lw_driver_error *error) {
    return SOLVE(geqrf_bufferSize, call->m, call->n, NULL, call->m, &out->work_count);
}

static lw_status qr(const solver_call *call, lw_driver_error *error) {
    return SOLVE(geqrf, call->m, call->n, call->at[0], call->m, call->at[1], call->work,
                 call->room.work_count, call->spare_info);
}

static lw_status batched_qr(const solver_call *call, lw_driver_error *error) {
    return BLAS(geqrfBatched, call->m, call->n, call->lists[0], call->m, call->lists[1], &(int){0},
                call->count);
}

static lw_status measure_qr_expand(const solver_call *call, solver_room *out,
                                   lw_driver_error *error) {
    return SOLVE(orgqr_bufferSize, call->m, call->n, call->k, NULL, call->m, NULL,
                 &out->work_count);
}

static lw_status qr_expand(const solver_call *call, lw_driver_error *error) {
    return SOLVE(orgqr, call->m, call->n, call->k, call->at[0], call->m, call->at[1], call->work,
                 call->room.work_count, call->spare_info);
}

// Eigenvalues

static lw_status measure_eigh(const solver_call *call, solver_room *out, lw_driver_error *error) {
    return SOLVE(syevd_bufferSize, job_of(call), BLAS_FILL_MODE_LOWER, call->n, NULL, call->n, NULL,
                 &out->work_count);
}

static lw_status eigh(const solver_call *call, lw_driver_error *error) {
    return SOLVE(syevd, job_of(call), BLAS_FILL_MODE_LOWER, call->n, call->at[0], call->n,
                 call->at[1], call->work, call->room.work_count, call->at[2]);
}

static lw_status measure_batched_eigh(const solver_call *call, solver_room *out,
                                      lw_driver_error *error) {
    return SOLVE(syevjBatched_bufferSize, job_of(call), BLAS_FILL_MODE_LOWER, call->n, NULL,
                 call->n, NULL, &out->work_count, call->handles->syevj, call->count);
}

static lw_status batched_eigh(const solver_call *call, lw_driver_error *error) {
    return SOLVE(syevjBatched, job_of(call), BLAS_FILL_MODE_LOWER, call->n, call->at[0], call->n,
                 call->at[1], call->work, call->room.work_count, call->at[2], call->handles->syevj,
                 call->count);
}

static const struct {
    unsigned own, complex;
} eig_types[] = {
    [LW_FLOAT32] = {BLAS_R_32F, BLAS_C_32F},
    [LW_FLOAT64] = {BLAS_R_64F, BLAS_C_64F},
    [LW_COMPLEX64] = {BLAS_C_32F, BLAS_C_32F},
    [LW_COMPLEX128] = {BLAS_C_64F, BLAS_C_64F},
};

static lw_status measure_eig(const solver_call *call, solver_room *out, lw_driver_error *error) {
    const handle_set *handles = call->handles;
    if (!handles->libraries.newer)
        return FAIL(error, LW_ERROR_UNSUPPORTED, "cuSOLVER has no geev before CUDA 12.6");

    unsigned type = eig_types[call->dtype].own;
    out->spare_count = (uint64_t)call->n * (uint64_t)call->n;
    return CALL_CUSOLVER(handles->libraries.newer, error, cusolverDnXgeev_bufferSize,
                         handles->solver, handles->settings, SOLVER_EIG_MODE_NOVECTOR, job_of(call),
                         call->n, type, NULL, call->n, eig_types[call->dtype].complex, NULL, type,
                         NULL, call->n, type, NULL, call->n, type, &out->work_bytes,
                         &out->host_bytes);
}

// The spare matrix stands for the vectors that are not wanted.
static lw_status eig(const solver_call *call, lw_driver_error *error) {
    const handle_set *handles = call->handles;
    unsigned type = eig_types[call->dtype].own;
    void *vectors = wants_vectors(call) ? call->at[2] : call->spare;
    return CALL_CUSOLVER(handles->libraries.newer, error, cusolverDnXgeev, handles->solver,
                         handles->settings, SOLVER_EIG_MODE_NOVECTOR, job_of(call), call->n, type,
                         call->at[0], call->n, eig_types[call->dtype].complex, call->at[1], type,
                         call->spare, call->n, type, vectors, call->n, type, call->work,
                         call->room.work_bytes, call->host_work, call->room.host_bytes,
                         call->at[3]);
}

// Singular values, of matrices that are not wide

// Makes `to`, which has no gaps, a corner of `from` or of its adjoint.
static lw_status copy_matrix(const solver_call *call, unsigned operation, int rows, int columns,
                             const void *from, int pitch, void *to, lw_driver_error *error) {
    return BLAS(geam, operation, BLAS_OP_N, rows, columns, scalar_one(call->dtype), from, pitch,
                scalar_zero(), to, rows, to, rows);
}

static lw_status measure_svd(const solver_call *call, solver_room *out, lw_driver_error *error) {
    if (wants_vectors(call)) out->spare_count = (uint64_t)call->n * (uint64_t)call->n;
    return SOLVE(gesvd_bufferSize, call->m, call->n, &out->work_count);
}

static lw_status svd(const solver_call *call, lw_driver_error *error) {
    int with_vectors = call->options & LW_ROUTINE_FULL ? 'A' : 'S';
    signed char job = (signed char)(wants_vectors(call) ? with_vectors : 'N');
    TRY(SOLVE(gesvd, job, job, call->m, call->n, call->at[0], call->m, call->at[1], call->at[2],
              call->m, call->spare, call->n, call->work, call->room.work_count, NULL, call->at[4]));

    if (!wants_vectors(call)) return LW_OK;
    return copy_matrix(call, BLAS_OP_C, call->n, call->n, call->spare, call->n, call->at[3], error);
}

// The batched call always needs room for a square U and V.
static lw_status measure_batched_svd(const solver_call *call, solver_room *out,
                                     lw_driver_error *error) {
    out->spare_count = (uint64_t)call->count * (uint64_t)(call->m * call->m + call->n * call->n);
    return SOLVE(gesvdjBatched_bufferSize, job_of(call), call->m, call->n, NULL, call->m, NULL,
                 NULL, call->m, NULL, call->n, &out->work_count, call->handles->gesvdj,
                 call->count);
}

static lw_status batched_svd(const solver_call *call, lw_driver_error *error) {
    int square = call->m * call->m;
    bool is_whole = wants_vectors(call) && (call->options & LW_ROUTINE_FULL || call->m == call->n);
    char *spare_v =
        (char *)call->spare + (uint64_t)call->count * square * product_element_size(call->dtype);
    void *u = is_whole ? call->at[2] : call->spare;
    void *v = wants_vectors(call) ? call->at[3] : spare_v;
    TRY(SOLVE(gesvdjBatched, job_of(call), call->m, call->n, call->at[0], call->m, call->at[1], u,
              call->m, v, call->n, call->work, call->room.work_count, call->at[4],
              call->handles->gesvdj, call->count));

    // Each U is one column here, of which the start is wanted.
    if (is_whole || !wants_vectors(call)) return LW_OK;
    return copy_matrix(call, BLAS_OP_N, call->m * call->n, call->count, u, square, call->at[2],
                       error);
}

// The choice

// cuSOLVER's limit for its batched Jacobi methods, and the most for which the other calls pay.
enum { JACOBI_EXTENT = 32, BATCHED_EXTENT = 256 };

// A batched call gives each matrix few threads, so larger ones pay only in a larger batch.
enum { EXTENT_PER_MATRIX = 16 };

static const struct {
    solver single, batched;
} solvers[] = {
    [LW_ROUTINE_LU] = {{lu, measure_lu}, {batched_lu, NULL, BATCHED_EXTENT, true, 1, {0}}},
    [LW_ROUTINE_LU_SOLVE] = {{lu_solve},
                             {batched_lu_solve, NULL, BATCHED_EXTENT, false, 2, {0, 2}}},
    [LW_ROUTINE_CHOLESKY] = {{cholesky, measure_cholesky},
                             {batched_cholesky, NULL, BATCHED_EXTENT, true, 1, {0}}},
    [LW_ROUTINE_TRIANGULAR_SOLVE] =
        {{triangular_solve}, {batched_triangular_solve, NULL, BATCHED_EXTENT, false, 2, {0, 1}}},
    [LW_ROUTINE_QR] = {{qr, measure_qr}, {batched_qr, NULL, BATCHED_EXTENT, false, 2, {0, 1}}},
    [LW_ROUTINE_QR_EXPAND] = {{qr_expand, measure_qr_expand}},
    [LW_ROUTINE_EIGH] = {{eigh, measure_eigh}, {batched_eigh, measure_batched_eigh, JACOBI_EXTENT}},
    [LW_ROUTINE_EIG] = {{eig, measure_eig}},
    [LW_ROUTINE_SVD] = {{svd, measure_svd}, {batched_svd, measure_batched_svd, JACOBI_EXTENT}},
};

const solver *solver_for(lw_routine_kind kind, int m, int n, uint64_t count) {
    const solver *batched = &solvers[kind].batched;
    int longer = m > n ? m : n;
    bool fits = longer <= batched->largest_extent && (m == n || !batched->only_square);
    bool pays =
        count > 1 && count >= (uint64_t)(longer + EXTENT_PER_MATRIX - 1) / EXTENT_PER_MATRIX;
    return fits && pays ? batched : &solvers[kind].single;
}
