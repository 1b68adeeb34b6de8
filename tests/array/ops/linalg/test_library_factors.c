// Each routine in each dtype, by its residuals, which plain loops compute. The shapes reach a
// library's calls for one matrix, for a batch of small ones, and for a few larger ones. A shape
// that fails is named, and the others still run.
#include "array/ops/linalg/library_factors.h"
#include "core/device/stream.h"
#include "core/program/routine.h"
#include "core/types/dtype.h"
#include "tests/support/arrays.h"

#include <complex.h>
#include <float.h>
#include <math.h>

// Matrices on the host

typedef struct matrices {
    int count, rows, columns;
    double complex *values;
} matrices;

#define AT(x, i, row, column) (x).values[((i) * (x).rows + (row)) * (x).columns + (column)]
#define EACH_PLACE(x)                                                                              \
    for (int i = 0; i < (x).count; i++)                                                            \
        for (int row = 0; row < (x).rows; row++)                                                   \
            for (int column = 0; column < (x).columns; column++)

static lw_dtype dtype;
static matrices tested; // Only its shape.
static int failures;

static matrices zeros(int count, int rows, int columns) {
    int64_t size = (int64_t)count * rows * columns;
    return (matrices){count, rows, columns, scratch(size + 1, sizeof(double complex))};
}

// Their parts are exact in float32.
static matrices random_matrices(int count, int rows, int columns) {
    matrices x = zeros(count, rows, columns);
    const uint32_t *word = random_words(2 * (int64_t)count * rows * columns);
    EACH_PLACE (x) {
        double real = (*word++ >> 20) / 2048.0 - 1;
        double imaginary = (*word++ >> 20) / 2048.0 - 1;
        AT(x, i, row, column) = real + (is_complex(dtype) ? imaginary : 0) * I;
    }
    return x;
}

static matrices product(matrices a, matrices b) {
    matrices out = zeros(a.count, a.rows, b.columns);
    EACH_PLACE (out)
        for (int k = 0; k < a.columns; k++)
            AT(out, i, row, column) += AT(a, i, row, k) * AT(b, i, k, column);
    return out;
}

static matrices adjoint(matrices a) {
    matrices out = zeros(a.count, a.columns, a.rows);
    EACH_PLACE (a) AT(out, i, column, row) = conj(AT(a, i, row, column));
    return out;
}

// The corner of a triangle of `a`, with `other` beyond the diagonal.
static matrices triangle(matrices a, int rows, int columns, bool is_upper, double other) {
    matrices out = zeros(a.count, rows, columns);
    EACH_PLACE (out) {
        bool is_kept = is_upper ? row <= column : row >= column;
        AT(out, i, row, column) = is_kept ? AT(a, i, row, column) : other;
    }
    return out;
}

static matrices with_diagonal(matrices a, double value) {
    EACH_PLACE (a)
        if (row == column) AT(a, i, row, column) = value;
    return a;
}

// Of values in one row each.
static matrices diagonal(matrices values, int rows, int columns) {
    matrices out = zeros(values.count, rows, columns);
    EACH_PLACE (values) AT(out, i, column, column) = AT(values, i, row, column);
    return out;
}

// Positive definite, as its diagonal dominates.
static matrices hermitian(void) {
    matrices a = random_matrices(tested.count, tested.rows, tested.rows);
    EACH_PLACE (a)
        if (row < column) AT(a, i, row, column) = conj(AT(a, i, column, row));
    return with_diagonal(a, 2 * a.rows);
}

// Each of these is hard for an iteration in its own way. The first matrices of `a` become them.
enum { HUGE_MATRIX = 1, TINY_MATRIX, ZERO_MATRIX, EQUAL_ELEMENTS };

static double scale_of(int number) {
    int exponent = part_dtype(dtype) == LW_FLOAT32 ? 80 : 600;
    return ldexp(1, number == HUGE_MATRIX ? exponent : number == TINY_MATRIX ? -exponent : 0);
}

static matrices with_hard_ones(matrices a) {
    EACH_PLACE (a)
        if (i == ZERO_MATRIX || i == EQUAL_ELEMENTS) AT(a, i, row, column) = i == EQUAL_ELEMENTS;
    return a;
}

static matrices scaled(matrices a, int power) {
    matrices out = zeros(a.count, a.rows, a.columns);
    EACH_PLACE (a) AT(out, i, row, column) = AT(a, i, row, column) * pow(scale_of(i), power);
    return out;
}

// To the device and back

static lw_array *uploaded(matrices x) {
    int parts = is_complex(dtype) ? 2 : 1;
    int64_t size = (int64_t)x.count * x.rows * x.columns;
    void *packed = scratch(2 * size + 1, sizeof(double));
    for (int64_t i = 0; i < size * parts; i++) {
        double part = i % parts ? cimag(x.values[i / parts]) : creal(x.values[i / parts]);
        if (part_dtype(dtype) == LW_FLOAT32)
            ((float *)packed)[i] = (float)part;
        else
            ((double *)packed)[i] = part;
    }
    return keep(lw_from_host(device, dtype, SHAPE(x.count, x.rows, x.columns), packed));
}

static double part_at(const void *elements, lw_dtype type, int index) {
    if (type == LW_INT32) return ((const int32_t *)elements)[index];
    if (part_dtype(type) == LW_FLOAT32) return ((const float *)elements)[index];
    return ((const double *)elements)[index];
}

// An array of fewer than three axes gives rows.
static matrices fetched(lw_array *x) {
    int32_t ndim = lw_array_ndim(x);
    const int64_t *shape = lw_array_shape(x);
    matrices out =
        zeros((int)shape[0], ndim > 2 ? (int)shape[1] : 1, ndim > 1 ? (int)shape[ndim - 1] : 1);

    const void *elements = elements_of(x);
    lw_dtype type = lw_array_dtype(x);
    for (int i = 0; i < lw_array_size(x); i++) {
        out.values[i] = is_complex(type) ? part_at(elements, type, 2 * i) +
                                               part_at(elements, type, 2 * i + 1) * I
                                         : part_at(elements, type, i);
    }
    return out;
}

// Checks

static bool expect(bool holds, const char *what) {
    if (holds) return true;

    print_error("%d of %d x %d: %s\n", tested.count, tested.rows, tested.columns, what);
    failures++;
    return false;
}

static bool succeeds(lw_status status) {
    return expect(status == LW_OK, lw_error_message());
}

static void expect_close(matrices found, matrices wanted, const char *what) {
    if (!expect(found.rows == wanted.rows && found.columns == wanted.columns, what)) return;

    double epsilon = part_dtype(dtype) == LW_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
    double scale = 1;
    double error = 0;
    EACH_PLACE (wanted) {
        double off = cabs(AT(found, i, row, column) - AT(wanted, i, row, column));
        error = isnan(off) || off > error ? off : error;
        scale = fmax(scale, cabs(AT(wanted, i, row, column)));
    }
    if (!expect(error <= 20 * (tested.rows + tested.columns) * epsilon * scale, what))
        print_error("    it is off by %g in %g\n", error, scale);
}

static void expect_orthonormal(matrices q, const char *what) {
    matrices identity = with_diagonal(zeros(q.count, q.columns, q.columns), 1);
    expect_close(product(adjoint(q), q), identity, what);
}

// All matrices but the last went well.
static void expect_info(const factors *made, int of_last) {
    matrices info = fetched(made->info);
    for (int i = 0; i < info.count; i++) {
        if (expect(info.values[i] == (i + 1 == info.count ? of_last : 0), "the info")) continue;
        print_error("    it is %g for matrix %d\n", creal(info.values[i]), i);
    }
}

static void expect_ordered(matrices values, double sign) {
    bool is_ordered = true;
    EACH_PLACE (values) {
        double complex earlier = AT(values, i, row, column > 0 ? column - 1 : 0);
        is_ordered = is_ordered && sign * creal(AT(values, i, row, column) - earlier) >= 0;
    }
    expect(is_ordered, "the order of the values");
}

static int lesser_extent(void) {
    return tested.rows < tested.columns ? tested.rows : tested.columns;
}

// The routines

// The last matrix is singular.
static void lu_multiplies_back(void) {
    matrices a = random_matrices(tested.count, tested.rows, tested.columns);
    int place = lesser_extent() / 2;
    for (int row = 0; row < a.rows; row++) AT(a, a.count - 1, row, place) = 0;
    AUTO_FACTORS(made);
    if (!succeeds(library_lu(uploaded(a), &made))) return;

    matrices lu = fetched(made.left);
    matrices pivots = fetched(made.pivots);
    EACH_PLACE (a) {
        int other = row < pivots.columns ? (int)creal(AT(pivots, i, 0, row)) : row;
        if (!expect(other >= row && other < a.rows, "a pivot")) return;

        double complex kept = AT(a, i, row, column);
        AT(a, i, row, column) = AT(a, i, other, column);
        AT(a, i, other, column) = kept;
    }

    matrices lower = with_diagonal(triangle(lu, a.rows, lesser_extent(), false, 0), 1);
    expect_close(product(lower, triangle(lu, lesser_extent(), a.columns, true, 0)), a, "L U");
    expect_info(&made, place + 1);
}

static void a_regular_lu_finds_what_is_singular(void) {
    matrices a = hermitian();
    for (int row = 0; row < a.rows; row++) AT(a, a.count - 1, row, a.rows / 2) = 0;

    AUTO_FACTORS(made);
    if (succeeds(library_regular_lu(uploaded(a), &made))) expect_info(&made, a.rows / 2 + 1);
}

static void lu_solves(void) {
    // Its large elements lie off the diagonal, so it needs its pivots.
    matrices a = random_matrices(tested.count, tested.rows, tested.rows);
    EACH_PLACE (a)
        if (column == (row + 1) % a.rows) AT(a, i, row, column) = 2 * a.rows;
    AUTO_FACTORS(made);
    if (!succeeds(library_regular_lu(uploaded(a), &made))) return;

    for (int is_vector = 0; is_vector < 2; is_vector++) {
        matrices b = random_matrices(a.count, a.rows, is_vector ? 1 : 2 * tested.columns);
        LW_AUTO(lw_array) *x = library_lu_solve(made.left, made.pivots, uploaded(b));
        if (expect(x, lw_error_message())) expect_close(product(a, fetched(x)), b, "a x");
    }
}

static void cholesky_reads_one_triangle(void) {
    matrices a = hermitian();
    for (int is_upper = 0; is_upper < 2; is_upper++) {
        AUTO_FACTORS(made);
        lw_array *half = uploaded(triangle(a, a.rows, a.rows, is_upper, NAN));
        if (!succeeds(library_cholesky(half, is_upper, &made))) return;

        matrices lower = is_upper ? adjoint(fetched(made.left)) : fetched(made.left);
        expect_close(lower, triangle(lower, a.rows, a.rows, false, 0), "the zeros of L");
        expect_close(product(lower, adjoint(lower)), a, "L L^H");
        expect_info(&made, 0);
    }
}

static void triangles_solve(void) {
    for (int variant = 0; variant < 4; variant++) {
        bool is_upper = variant & 1;
        bool is_unit = variant & 2;
        matrices a = random_matrices(tested.count, tested.rows, tested.rows);
        EACH_PLACE (a) AT(a, i, row, column) = row == column ? 2 : AT(a, i, row, column) / 64;
        matrices b = random_matrices(a.count, a.rows, tested.columns);

        AUTO_FACTORS(made);
        lw_array *half = uploaded(triangle(a, a.rows, a.rows, is_upper, NAN));
        if (!succeeds(library_triangular_solve(half, uploaded(b), is_upper, is_unit, &made)))
            return;

        matrices used = with_diagonal(triangle(a, a.rows, a.rows, is_upper, 0), is_unit ? 1 : 2);
        expect_close(product(used, fetched(made.left)), b, "a x");
    }
}

static void qr_multiplies_back(void) {
    matrices a = random_matrices(tested.count, tested.rows, tested.columns);
    for (vectors_wanted wanted = REDUCED_VECTORS; wanted <= COMPLETE_VECTORS; wanted++) {
        AUTO_FACTORS(made);
        if (!succeeds(library_qr(uploaded(a), wanted, &made))) return;

        matrices q = fetched(made.left);
        matrices r = fetched(made.right);
        int width = wanted == COMPLETE_VECTORS ? a.rows : lesser_extent();
        if (!expect(q.columns == width && r.rows == width, "the shapes")) return;
        expect_orthonormal(q, "Q^H Q");
        expect_close(product(q, r), a, "Q R");
        expect_close(r, triangle(r, width, a.columns, true, 0), "the zeros of R");

        AUTO_FACTORS(bare);
        if (wanted == REDUCED_VECTORS && succeeds(library_qr(uploaded(a), NO_VECTORS, &bare)))
            expect_close(fetched(bare.right), r, "R alone");
    }
}

static void eigh_reads_one_triangle(void) {
    matrices a = with_hard_ones(hermitian());
    AUTO_FACTORS(made);
    lw_array *lower = uploaded(triangle(scaled(a, 1), a.rows, a.rows, false, NAN));
    if (!succeeds(library_eigh(lower, false, true, &made))) return;

    matrices vectors = fetched(made.left);
    matrices values = scaled(fetched(made.values), -1);
    expect_orthonormal(vectors, "V^H V");
    expect_close(product(a, vectors), product(vectors, diagonal(values, a.rows, a.rows)), "a V");
    expect_ordered(values, 1);
    expect_info(&made, 0);

    AUTO_FACTORS(bare);
    lw_array *upper = uploaded(triangle(a, a.rows, a.rows, true, NAN));
    if (succeeds(library_eigh(upper, true, false, &bare)))
        expect_close(fetched(bare.values), values, "the values alone");
}

static void eig_gives_unit_vectors(void) {
    matrices a = random_matrices(tested.count, tested.rows, tested.rows);
    AUTO_FACTORS(made);
    if (!succeeds(library_eig(uploaded(a), true, &made))) return;

    matrices vectors = fetched(made.left);
    matrices values = fetched(made.values);
    expect_close(product(a, vectors), product(vectors, diagonal(values, a.rows, a.rows)), "a V");
    matrices products = product(adjoint(vectors), vectors);
    expect_close(products, with_diagonal(product(adjoint(vectors), vectors), 1), "the lengths");
    expect_info(&made, 0);

    // The values may come in another order.
    AUTO_FACTORS(bare);
    if (!succeeds(library_eig(uploaded(a), false, &bare))) return;
    matrices alone = fetched(bare.values);
    expect_close(product(alone, adjoint(alone)), product(values, adjoint(values)),
                 "the values alone");
}

static void svd_multiplies_back(void) {
    matrices a = with_hard_ones(random_matrices(tested.count, tested.rows, tested.columns));
    AUTO_FACTORS(bare);
    if (!succeeds(library_svd(uploaded(a), NO_VECTORS, &bare))) return;

    for (vectors_wanted wanted = REDUCED_VECTORS; wanted <= COMPLETE_VECTORS; wanted++) {
        AUTO_FACTORS(made);
        if (!succeeds(library_svd(uploaded(scaled(a, 1)), wanted, &made))) return;

        matrices u = fetched(made.left);
        matrices values = scaled(fetched(made.values), -1);
        matrices vh = fetched(made.right);
        bool is_full = wanted == COMPLETE_VECTORS;
        expect(u.columns == (is_full ? a.rows : lesser_extent()), "the shape of U");
        expect(vh.rows == (is_full ? a.columns : lesser_extent()), "the shape of V");
        expect_orthonormal(u, "U^H U");
        expect_orthonormal(adjoint(vh), "V^H V");
        expect_close(product(product(u, diagonal(values, u.columns, vh.rows)), vh), a, "U S V^H");
        expect_close(fetched(bare.values), values, "the values alone");
        expect_ordered(values, -1);
        expect_info(&made, 0);
    }
}

static void bad_matrices_show_in_the_info(void) {
    matrices a = hermitian();
    int last = a.count - 1;
    int place = a.rows / 2;
    for (int i = 0; i < a.rows; i++) AT(a, last, i, place) = AT(a, last, place, i) = 0;
    lw_array *singular = uploaded(a);

    factors made[6] = {0};
    if (succeeds(library_cholesky(singular, false, &made[1]))) expect_info(&made[1], place + 1);
    if (succeeds(library_triangular_solve(singular, singular, true, false, &made[2])))
        expect_info(&made[2], place + 1);

    AT(a, last, place, 0) = a.rows % 2 ? NAN : INFINITY;
    lw_array *not_finite = uploaded(a);
    if (succeeds(library_lu(not_finite, &made[0]))) {
        double complex sum = 0;
        matrices lu = fetched(made[0].left);
        EACH_PLACE (lu) sum += AT(lu, i, row, column);
        expect(!isfinite(cabs(sum)), "the factors of a matrix that is not finite");
    }
    if (succeeds(library_eigh(not_finite, false, true, &made[3])))
        expect_info(&made[3], INFO_NOT_FINITE);
    if (succeeds(library_eig(not_finite, false, &made[4]))) expect_info(&made[4], INFO_NOT_FINITE);
    if (succeeds(library_svd(not_finite, REDUCED_VECTORS, &made[5])))
        expect_info(&made[5], INFO_NOT_FINITE);
    for (size_t i = 0; i < COUNT_OF(made); i++) factors_release(&made[i]);
}

// The tests

typedef struct routine_case {
    void (*check)(void);
    lw_dtype dtype;
} routine_case;

static void check_every_shape(void **state) {
    static const matrices shapes[] = {
        {1, 70, 45}, {1, 9, 14}, {1, 1, 1},   {50, 7, 7},
        {20, 8, 5},  {20, 5, 8}, {2, 40, 40}, {5, 34, 34},
    };
    const routine_case *own = *state;
    skip_unless(property("float64") || part_dtype(own->dtype) == LW_FLOAT32, "it has no float64");

    dtype = own->dtype;
    failures = 0;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        tested = shapes[i];
        own->check();
    }
    assert_int_equal(failures, 0);
}

#define IN_DTYPE(check, type)                                                                      \
    static routine_case check##_##type = {check, LW_##type};                                       \
    REGISTER_TEST(check##_##type, check_every_shape, #check " in " #type, NULL, release_kept,      \
                  &check##_##type)
#define IN_EACH_DTYPE(check)                                                                       \
    IN_DTYPE(check, FLOAT32)                                                                       \
    IN_DTYPE(check, FLOAT64) IN_DTYPE(check, COMPLEX64) IN_DTYPE(check, COMPLEX128)

TEST(a_backend_with_a_library_leaves_nothing_to_the_host) {
    skip_unless(property("cuda_memory") || property("host_memory"), "the backend has no library");

    for (lw_routine_kind kind = LW_ROUTINE_LU; kind <= LW_ROUTINE_SVD; kind++) {
        bool is_square =
            kind == LW_ROUTINE_CHOLESKY || kind == LW_ROUTINE_EIGH || kind == LW_ROUTINE_EIG;
        lw_driver_routine wanted = {0, kind, LW_FLOAT32};
        wanted.rank = is_square ? 1 : kind == LW_ROUTINE_QR_EXPAND ? 3 : 2;
        for (uint32_t axis = 0; axis < wanted.rank; axis++) wanted.extents[axis] = 9;

        for (wanted.count = 1; wanted.count <= 2; wanted.count++) {
            bool is_taken = false;
            assert_ok(routine_is_taken(stream_of(device), &wanted, &is_taken));
            if (!is_taken) fail_msg("routine %d is not taken for %d", kind, (int)wanted.count);
        }
    }
}

IN_EACH_DTYPE(lu_multiplies_back)
IN_EACH_DTYPE(a_regular_lu_finds_what_is_singular)
IN_EACH_DTYPE(lu_solves)
IN_EACH_DTYPE(cholesky_reads_one_triangle)
IN_EACH_DTYPE(triangles_solve)
IN_EACH_DTYPE(qr_multiplies_back)
IN_EACH_DTYPE(eigh_reads_one_triangle)
IN_EACH_DTYPE(svd_multiplies_back)
IN_EACH_DTYPE(eig_gives_unit_vectors)
IN_EACH_DTYPE(bad_matrices_show_in_the_info)

int main(void) {
    return run_all_tests(open_device, close_device);
}
