// Fortran takes every argument by its address, and after them the length of each text.
#include "backends/host/linalg/lapack.h"

#include "backends/host/linalg/libraries.h"
#include "backends/plans.h"

#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>

// The library

typedef const char *letter;
typedef const int *number;

// Where the real and the complex routine differ in their parameters, each has a field.
typedef struct lapack_functions {
    void (*getrf)(number m, number n, void *a, number pitch, void *pivots, void *info);
    void (*getrf2)(number m, number n, void *a, number pitch, void *pivots, void *info);
    void (*getrs)(letter operation, number n, number columns, const void *a, number a_pitch,
                  const void *pivots, void *b, number b_pitch, int *info, size_t);
    void (*potrf)(letter triangle, number n, void *a, number pitch, void *info, size_t);
    void (*trsm)(letter side, letter triangle, letter operation, letter diagonal, number m,
                 number n, const void *scale, const void *a, number a_pitch, void *b,
                 number b_pitch, size_t, size_t, size_t, size_t);
    void (*geqrf)(number m, number n, void *a, number pitch, void *scales, void *work,
                  number work_count, int *info);
    void (*orgqr)(number m, number n, number k, void *a, number pitch, const void *scales,
                  void *work, number work_count, int *info);

    void (*syevd)(letter job, letter triangle, number n, void *a, number pitch, void *values,
                  void *work, number work_count, int *integers, number integer_count, void *info,
                  size_t, size_t);
    void (*heevd)(letter job, letter triangle, number n, void *a, number pitch, void *values,
                  void *work, number work_count, void *reals, number real_count, int *integers,
                  number integer_count, void *info, size_t, size_t);
    void (*real_geev)(letter left_job, letter right_job, number n, void *a, number pitch,
                      void *real_parts, void *imaginary_parts, void *left, number left_pitch,
                      void *right, number right_pitch, void *work, number work_count, void *info,
                      size_t, size_t);
    void (*complex_geev)(letter left_job, letter right_job, number n, void *a, number pitch,
                         void *values, void *left, number left_pitch, void *right,
                         number right_pitch, void *work, number work_count, void *reals, void *info,
                         size_t, size_t);
    void (*real_gesdd)(letter job, number m, number n, void *a, number pitch, void *values, void *u,
                       number u_pitch, void *vh, number vh_pitch, void *work, number work_count,
                       int *integers, void *info, size_t);
    void (*complex_gesdd)(letter job, number m, number n, void *a, number pitch, void *values,
                          void *u, number u_pitch, void *vh, number vh_pitch, void *work,
                          number work_count, void *reals, int *integers, void *info, size_t);
} lapack_functions;

static lapack_functions by_dtype[LW_COMPLEX128 + 1];

static lw_status load_status;
static lw_driver_error load_error;

// clang-format off
#define SYMBOL(dtype, prefix, name, field) {#prefix #name "_", &by_dtype[dtype].field}
#define SHARED_SYMBOLS(dtype, prefix)                                                              \
    SYMBOL(dtype, prefix, getrf, getrf), SYMBOL(dtype, prefix, getrs, getrs),                      \
    SYMBOL(dtype, prefix, potrf, potrf), SYMBOL(dtype, prefix, trsm, trsm),                        \
    SYMBOL(dtype, prefix, geqrf, geqrf), SYMBOL(dtype, prefix, getrf2, getrf2)
#define REAL_SYMBOLS(dtype, prefix)                                                                \
    SHARED_SYMBOLS(dtype, prefix),                                                                 \
    SYMBOL(dtype, prefix, orgqr, orgqr), SYMBOL(dtype, prefix, syevd, syevd),                      \
    SYMBOL(dtype, prefix, geev, real_geev), SYMBOL(dtype, prefix, gesdd, real_gesdd)
#define COMPLEX_SYMBOLS(dtype, prefix)                                                             \
    SHARED_SYMBOLS(dtype, prefix),                                                                 \
    SYMBOL(dtype, prefix, ungqr, orgqr), SYMBOL(dtype, prefix, heevd, heevd),                      \
    SYMBOL(dtype, prefix, geev, complex_geev), SYMBOL(dtype, prefix, gesdd, complex_gesdd)
// clang-format on

static void load(void) {
    static const wanted_symbol symbols[] = {
        REAL_SYMBOLS(LW_FLOAT32, s),
        REAL_SYMBOLS(LW_FLOAT64, d),
        COMPLEX_SYMBOLS(LW_COMPLEX64, c),
        COMPLEX_SYMBOLS(LW_COMPLEX128, z),
    };
    static const wanted_library lapack = {
        "LAPACK",
        "LANEWISE_LAPACK",
        {SCIPY_OPENBLAS, "libopenblas.so.0", "libflexiblas.so.3", "liblapack.so.3"},
        "install libopenblas.so.0, which is in Debian's libopenblas0-pthread and conda's "
        "libopenblas, or name a library in LANEWISE_LAPACK",
        COUNT_OF(symbols),
        symbols,
    };
    load_status = library_find(&lapack, &load_error);
}

// One call

// With a `work_count` of -1, a routine only writes the count that it wants to `work`.
typedef struct lapack_call {
    const lapack_functions *lapack;
    lw_dtype dtype;
    uint32_t options;
    bool is_complex, is_double;
    size_t element_size, real_size;
    int m, n, k; // The extents. A square matrix has m for n, and k is the lesser if there is none.

    char *const *at;
    char *work, *reals, *transposed;
    int *integers;
    int work_count, real_count, integer_count;
} lapack_call;

static lapack_call call_for(const lw_driver_routine *routine) {
    int m = (int)routine->extents[0];
    int n = routine->rank > 1 ? (int)routine->extents[1] : m;
    int lesser = m < n ? m : n;
    bool is_double = routine->dtype == LW_FLOAT64 || routine->dtype == LW_COMPLEX128;
    return (lapack_call){
        .lapack = &by_dtype[routine->dtype],
        .dtype = routine->dtype,
        .options = routine->options,
        .is_complex = routine->dtype >= LW_COMPLEX64,
        .is_double = is_double,
        .element_size = product_element_size(routine->dtype),
        .real_size = is_double ? sizeof(double) : sizeof(float),
        .m = m,
        .n = n,
        .k = routine->rank > 2 ? (int)routine->extents[2] : lesser,
    };
}

static bool wants_vectors(const lapack_call *call) {
    return call->options & LW_ROUTINE_VECTORS;
}

// Solves

#define DEFINE_HAS_TINY(name, type, least)                                                         \
    static bool name(const void *numbers, size_t count) {                                          \
        bool found = false;                                                                        \
        for (const type *each = numbers; count > 0; count--, each++)                               \
            found |= (*each != 0) & (*each < (least)) & (-*each < (least));                        \
        return found;                                                                              \
    }
DEFINE_HAS_TINY(has_tiny_floats, float, FLT_MIN / FLT_EPSILON)
DEFINE_HAS_TINY(has_tiny_doubles, double, DBL_MIN / DBL_EPSILON)

// OpenBLAS's getrf multiplies by the reciprocal of a pivot, and a subnormal one has none. So a
// matrix with numbers that nearly underflow goes to getrf2, which is slower and divides.
static void lu(const lapack_call *call) {
    size_t numbers = (size_t)call->m * (size_t)call->n * (call->is_complex ? 2 : 1);
    bool has_tiny = (call->is_double ? has_tiny_doubles : has_tiny_floats)(call->at[0], numbers);
    (has_tiny ? call->lapack->getrf2 : call->lapack->getrf)(&call->m, &call->n, call->at[0],
                                                            &call->m, call->at[1], call->at[2]);
}

static void cholesky(const lapack_call *call) {
    call->lapack->potrf("L", &call->m, call->at[0], &call->m, call->at[1], 1);
}

static void substitute(const lapack_call *call, uint32_t options, char *sides) {
    call->lapack->trsm("L", options & LW_ROUTINE_UPPER ? "U" : "L", "N",
                       options & LW_ROUTINE_UNIT_DIAGONAL ? "U" : "N", &call->m, &call->n,
                       scalar_one(call->dtype), call->at[0], &call->m, sides, &call->m, 1, 1, 1, 1);
}

static void triangular_solve(const lapack_call *call) {
    substitute(call, call->options, call->at[1]);
}

static void swap_rows(const lapack_call *call, const int *pivots, float *sides) {
    size_t words = call->element_size / sizeof *sides;
    for (int column = 0; column < call->n; column++, sides += call->m * words) {
        for (size_t row = 0; row < (size_t)call->m; row++) {
            float *own = sides + row * words;
            float *other = sides + (pivots[row] - 1) * words;
            for (size_t i = 0; i < words; i++) {
                float kept = own[i];
                own[i] = other[i];
                other[i] = kept;
            }
        }
    }
}

// OpenBLAS's getrs wakes its threads for any two columns, and its trsm only for many.
enum { FEW_SIDE_ELEMENTS = 1 << 12 };

static void lu_solve(const lapack_call *call) {
    if (call->n == 1 || (int64_t)call->m * call->n > FEW_SIDE_ELEMENTS) {
        call->lapack->getrs("N", &call->m, &call->n, call->at[0], &call->m, call->at[1],
                            call->at[2], &call->m, &(int){0}, 1);
        return;
    }

    swap_rows(call, (const int *)call->at[1], (float *)call->at[2]);
    substitute(call, LW_ROUTINE_UNIT_DIAGONAL, call->at[2]);
    substitute(call, LW_ROUTINE_UPPER, call->at[2]);
}

// Routines with a workspace

static void qr(const lapack_call *call) {
    call->lapack->geqrf(&call->m, &call->n, call->at[0], &call->m, call->at[1], call->work,
                        &call->work_count, &(int){0});
}

static void qr_expand(const lapack_call *call) {
    call->lapack->orgqr(&call->m, &call->n, &call->k, call->at[0], &call->m, call->at[1],
                        call->work, &call->work_count, &(int){0});
}

static void eigh(const lapack_call *call) {
    letter job = wants_vectors(call) ? "V" : "N";
    if (call->is_complex) {
        call->lapack->heevd(job, "L", &call->n, call->at[0], &call->n, call->at[1], call->work,
                            &call->work_count, call->reals, &call->real_count, call->integers,
                            &call->integer_count, call->at[2], 1, 1);
    } else {
        call->lapack->syevd(job, "L", &call->n, call->at[0], &call->n, call->at[1], call->work,
                            &call->work_count, call->integers, &call->integer_count, call->at[2], 1,
                            1);
    }
}

static void eig(const lapack_call *call) {
    letter job = wants_vectors(call) ? "V" : "N";
    if (call->is_complex) {
        call->lapack->complex_geev("N", job, &call->n, call->at[0], &call->n, call->at[1], NULL,
                                   &call->n, call->at[2], &call->n, call->work, &call->work_count,
                                   call->reals, call->at[3], 1, 1);
        return;
    }

    size_t size = call->real_size;
    char *imaginary_parts = call->reals + (call->work_count < 0 ? 0 : call->n * size);
    call->lapack->real_geev("N", job, &call->n, call->at[0], &call->n, call->reals, imaginary_parts,
                            NULL, &call->n, call->at[2], &call->n, call->work, &call->work_count,
                            call->at[3], 1, 1);

    for (size_t i = 0; call->work_count > 0 && i < (size_t)call->n; i++) {
        memcpy(call->at[1] + 2 * i * size, call->reals + i * size, size);
        memcpy(call->at[1] + (2 * i + 1) * size, imaginary_parts + i * size, size);
    }
}

enum { TRANSPOSED_AT_ONCE = 32 };

// `from` has `rows` rows, and `to` as many columns. An element is `parts` numbers.
#define DEFINE_ADJOINT(name, type)                                                                 \
    static void name(size_t rows, size_t columns, size_t parts, const void *from, void *to) {      \
        for (size_t first = 0; first < columns; first += TRANSPOSED_AT_ONCE) {                     \
            size_t end =                                                                           \
                columns - first < TRANSPOSED_AT_ONCE ? columns : first + TRANSPOSED_AT_ONCE;       \
            for (size_t row = 0; row < rows; row++) {                                              \
                for (size_t column = first; column < end; column++) {                              \
                    size_t read = (column * rows + row) * parts;                                   \
                    size_t written = (row * columns + column) * parts;                             \
                    ((type *)to)[written] = ((const type *)from)[read];                            \
                    if (parts == 2) ((type *)to)[written + 1] = -((const type *)from)[read + 1];   \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }
DEFINE_ADJOINT(adjoint_of_floats, float)
DEFINE_ADJOINT(adjoint_of_doubles, double)

static int rows_of_vh(const lapack_call *call) {
    return call->options & LW_ROUTINE_FULL ? call->n : call->k;
}

static void svd(const lapack_call *call) {
    letter with_vectors = call->options & LW_ROUTINE_FULL ? "A" : "S";
    letter job = wants_vectors(call) ? with_vectors : "N";
    int rows = rows_of_vh(call);
    if (call->is_complex) {
        call->lapack->complex_gesdd(job, &call->m, &call->n, call->at[0], &call->m, call->at[1],
                                    call->at[2], &call->m, call->transposed, &rows, call->work,
                                    &call->work_count, call->reals, call->integers, call->at[4], 1);
    } else {
        call->lapack->real_gesdd(job, &call->m, &call->n, call->at[0], &call->m, call->at[1],
                                 call->at[2], &call->m, call->transposed, &rows, call->work,
                                 &call->work_count, call->integers, call->at[4], 1);
    }

    if (!wants_vectors(call) || call->work_count < 0) return;
    (call->is_double ? adjoint_of_doubles : adjoint_of_floats)(
        (size_t)rows, (size_t)call->n, call->is_complex ? 2 : 1, call->transposed, call->at[3]);
}

static const struct {
    void (*run)(const lapack_call *call);
    bool has_workspace;
} routines[] = {
    [LW_ROUTINE_LU] = {lu},
    [LW_ROUTINE_LU_SOLVE] = {lu_solve},
    [LW_ROUTINE_CHOLESKY] = {cholesky},
    [LW_ROUTINE_TRIANGULAR_SOLVE] = {triangular_solve},
    [LW_ROUTINE_QR] = {qr, true},
    [LW_ROUTINE_QR_EXPAND] = {qr_expand, true},
    [LW_ROUTINE_EIGH] = {eigh, true},
    [LW_ROUTINE_EIG] = {eig, true},
    [LW_ROUTINE_SVD] = {svd, true},
};

// Workspaces

enum { ALIGNMENT = 64 };

// LAPACK counts its workspace in an int, without a check. The divide-and-conquer routines need up
// to this many squares of the lesser extent for their vectors.
enum { EIGH_SQUARES = 3, SVD_SQUARES = 7 };

// They also need blocks of up to so many rows or columns.
enum { QR_BLOCK = 64, LARGEST_BLOCK = 256 };

static bool fits_integers(const lw_driver_routine *routine) {
    for (uint32_t i = 0; i < routine->rank; i++)
        if (routine->extents[i] > INT_MAX) return false;

    lapack_call call = call_for(routine);
    if (routine->kind == LW_ROUTINE_QR) return call.n <= INT_MAX / QR_BLOCK;

    double squares = routine->kind == LW_ROUTINE_SVD ? SVD_SQUARES : EIGH_SQUARES;
    bool divides = wants_vectors(&call) && routine->kind != LW_ROUTINE_EIG;
    return ((divides ? squares * call.k : 0) + LARGEST_BLOCK) * call.k <= INT_MAX;
}

// The routines' manuals give these counts, which only some of them can be asked for.
static void count_reals_and_integers(lw_routine_kind kind, const lapack_call *call,
                                     lapack_room *out) {
    int k = call->k;
    if (kind == LW_ROUTINE_EIGH) {
        if (call->is_complex) out->real_count = wants_vectors(call) ? 1 + 5 * k + 2 * k * k : k;
        out->integer_count = 3 + 5 * k;
    } else if (kind == LW_ROUTINE_EIG) {
        out->real_count = 2 * k;
    } else if (kind == LW_ROUTINE_SVD) {
        if (call->is_complex) out->real_count = SVD_SQUARES * k * (wants_vectors(call) ? k + 1 : 1);
        out->integer_count = 8 * k;
    }
}

static int ask_for_elements(lw_routine_kind kind, lapack_call call) {
    union {
        float floats[2];
        double doubles[2];
    } answer = {0}, unused_reals = {0}, unused = {0};

    char *nothing = (char *)&unused;
    call.at = (char *[]){nothing, nothing, nothing, nothing, nothing};
    call.work = (char *)&answer;
    call.reals = (char *)&unused_reals;
    call.transposed = nothing;
    call.integers = &(int){0};
    call.work_count = call.real_count = call.integer_count = -1;
    routines[kind].run(&call);

    // A float may have been rounded down.
    double count = call.is_double ? answer.doubles[0] : answer.floats[0] * (1.0 + FLT_EPSILON);
    return count >= 1 && count < INT_MAX ? (int)count : INT_MAX;
}

static uint64_t reserve(uint64_t *used, uint64_t count, uint64_t size) {
    return reserve_workspace(used, count * size, ALIGNMENT);
}

lw_status lapack_measure(const lw_driver_routine *routine, lapack_room *out,
                         lw_driver_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (load_status != LW_OK) return FAIL(error, load_status, "%s", load_error.message);

    if (!fits_integers(routine)) {
        return FAIL(error, LW_ERROR_UNSUPPORTED,
                    "a matrix of %" PRIu64 " x %" PRIu64
                    " is too large for LAPACK, which counts in 32 bits",
                    routine->extents[0], routine->extents[routine->rank > 1]);
    }

    *out = (lapack_room){0};
    if (!routines[routine->kind].has_workspace) return LW_OK;

    lapack_call call = call_for(routine);
    out->element_count = ask_for_elements(routine->kind, call);
    count_reals_and_integers(routine->kind, &call, out);

    bool has_vh = routine->kind == LW_ROUTINE_SVD && wants_vectors(&call);
    uint64_t vh_elements = has_vh ? (uint64_t)rows_of_vh(&call) * (uint64_t)call.n : 0;
    reserve(&out->bytes, (uint64_t)out->element_count, call.element_size);
    out->reals_offset = reserve(&out->bytes, (uint64_t)out->real_count, call.real_size);
    out->integers_offset = reserve(&out->bytes, (uint64_t)out->integer_count, sizeof(int));
    out->transposed_offset = reserve(&out->bytes, vh_elements, call.element_size);
    return LW_OK;
}

void lapack_run(const lw_driver_routine *routine, char *const *operands, const lapack_room *room,
                char *workspace) {
    lapack_call call = call_for(routine);
    call.at = operands;
    if (room->bytes > 0) {
        call.work = workspace;
        call.reals = workspace + room->reals_offset;
        call.integers = (int *)(workspace + room->integers_offset);
        call.transposed = workspace + room->transposed_offset;
        call.work_count = room->element_count;
        call.real_count = room->real_count;
        call.integer_count = room->integer_count;
    }
    routines[routine->kind].run(&call);
}
