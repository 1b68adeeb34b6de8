"""The linalg namespace against NumPy, on both sides of the size up to which matrices are small."""

import numpy as np
import pytest
from costs import cost_of

import lanewise as lw
from lanewise import linalg

DTYPES = ["float32", "float64", "complex64", "complex128"]
SMALL, LARGE = 3, 11

# Each kernel must be compiled on other devices, so those take a sample.
IS_HOST = lw.Device().name.startswith("host")
CASES = [("float32", 1), ("float64", 3), ("complex64", 2), ("float32", 8), ("complex128", LARGE)]
if IS_HOST:
    CASES = [(dtype, order) for dtype in DTYPES for order in [*range(10), 33]]


def draw(shape, dtype="float64", seed=0):
    real, imag = np.random.default_rng(seed).standard_normal((2, *shape))
    return (real + 1j * imag if "complex" in dtype else real).astype(dtype)


def adjoint(x):
    return np.conj(np.swapaxes(x, -1, -2))


def regular(batch, order, dtype="float64"):
    """Well conditioned, but in need of pivoting."""
    columns = np.linalg.qr(draw((*batch, order, order), dtype))[0]
    return (columns * np.linspace(1, 2, order)).astype(dtype)


def definite(batch, order, dtype="float64"):
    x = regular(batch, order, dtype)
    return x @ adjoint(x)


def assert_close(found, expected):
    found, expected = np.asarray(found.tolist(), str(found.dtype)).reshape(found.shape), expected
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    tolerance = 1000 * np.finfo(expected.dtype).eps
    scale = np.max(np.abs(expected), initial=1, where=np.isfinite(expected))
    np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance * scale)


@pytest.fixture(scope="module")
def library():
    try:
        linalg.svdvals(lw.eye(2))
    except RuntimeError as error:
        pytest.skip(str(error))


@pytest.fixture(autouse=True)
def library_for_large_orders(request):
    spec = getattr(request.node, "callspec", None)
    if spec and not 1 <= spec.params.get("order", SMALL) <= 8:
        request.getfixturevalue("library")


# Square matrices


@pytest.mark.parametrize(("dtype", "order"), CASES)
def test_square_matrices_give_what_numpy_does(dtype, order):
    x, sides = regular((5,), order, dtype), draw((5, order, 2), dtype)
    assert_close(linalg.det(x), np.linalg.det(x))
    assert_close(linalg.slogdet(x).sign, np.linalg.slogdet(x).sign)
    assert_close(linalg.slogdet(x).logabsdet, np.linalg.slogdet(x).logabsdet)
    assert_close(linalg.inv(x), np.linalg.inv(x))
    assert_close(linalg.solve(x, sides), np.linalg.solve(x, sides))


@pytest.mark.parametrize(("dtype", "order"), CASES)
@pytest.mark.parametrize("upper", [False, True])
def test_cholesky_reads_one_triangle(dtype, order, upper):
    x = definite((5,), order, dtype)
    is_read = np.tri(order, dtype=bool).T if upper else np.tri(order, dtype=bool)
    found = linalg.cholesky(np.where(is_read, x, np.nan), upper=upper)
    assert_close(found, np.linalg.cholesky(x, upper=upper))


@pytest.mark.parametrize("order", [SMALL, LARGE])
@pytest.mark.parametrize(("lower", "unit"), [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_triangular_solves_read_one_triangle(order, lower, unit):
    x, sides = definite((2,), order, "complex128"), draw((order, 2))
    is_read = np.tri(order, k=-unit, dtype=bool)
    is_read = is_read if lower else is_read.T
    found = linalg.solve_triangular(
        np.where(is_read, x, np.nan), sides, lower=bool(lower), unit_diagonal=bool(unit)
    )
    assert_close(found, np.linalg.solve(x * is_read + unit * np.eye(order), sides))


@pytest.mark.parametrize("order", [SMALL, LARGE])
@pytest.mark.parametrize(
    ("batch", "sides"),
    [((), ()), ((4,), ()), ((), (2, 1)), ((2, 1), (3, 2)), ((0,), (1,)), ((2,), (0,))],
)
def test_solves_broadcast(order, batch, sides):
    x, given = regular(batch, order), draw((*sides[:-1], order, *sides[-1:]))
    assert_close(linalg.solve(x, given), np.linalg.solve(x, given))


@pytest.mark.parametrize("order", [SMALL, 8, LARGE])
@pytest.mark.parametrize(
    "view",
    [
        lambda x: x.mT,
        lambda x: x[::-1, ::-1, ::-1],
        lambda x: (x.mT * 2)[1],
        lambda x: x + x[0] / 9,
    ],
    ids=["transposed", "flipped", "one of pending", "broadcast"],
)
def test_views_and_pending_work_are_taken(order, view):
    x = regular((3,), order)
    assert_close(linalg.inv(view(lw.asarray(x))), np.linalg.inv(view(x)))


def test_a_small_result_is_an_array_like_any_other():
    x = regular((4,), SMALL, "complex128")
    found, expected = linalg.inv(x), np.linalg.inv(x)
    assert_close(lw.imag(found)[:, 1, 2], expected.imag[:, 1, 2])
    assert_close(linalg.inv(found), x)
    found[1, :, 0] = expected[1, :, 0] = 7
    assert_close(lw.reshape(found, (-1,)), expected.ravel())
    assert_close(linalg.det(found), np.linalg.det(expected))


def test_other_numbers_become_floats():
    x = [[2, 1], [1, 1]]
    for dtype, working in (lw.int8, lw.float64), (lw.float16, lw.float32):
        inverse = linalg.inv(lw.asarray(x, dtype=dtype))
        assert (inverse.dtype, inverse.tolist()) == (working, [[1, -1], [-1, 2]])
    assert linalg.solve(lw.asarray(x, dtype=lw.float32), lw.asarray([1j, 0])).dtype == lw.complex128


@pytest.mark.parametrize("order", [4, LARGE])
def test_a_determinant_leaves_the_range_only_if_it_must(order):
    x = np.diag([2.0**900, 2.0**900, 2.0**-900, 2.0**-900] + [1] * (order - 4))
    assert float(linalg.det(x)) == 1


@pytest.mark.parametrize("n", [-3, -1, 0, 1, 2, 7])
def test_powers(n):
    x = regular((2,), SMALL)
    assert_close(linalg.matrix_power(x, n), np.linalg.matrix_power(x, n))


def test_a_power_keeps_integers_and_is_no_view():
    x = lw.asarray([[1, 1], [1, 0]])
    assert linalg.matrix_power(x, 90)[0, 1].item() == 2880067194370816120
    linalg.matrix_power(x, 1)[0, 0] = 5
    assert x.tolist() == [[1, 1], [1, 0]]


def banded(lower, diagonal, upper):
    rows = np.arange(diagonal.shape[-1])
    x = np.zeros((*diagonal.shape, len(rows)), diagonal.dtype)
    x[..., rows, rows], x[..., rows[1:], rows[:-1]], x[..., rows[:-1], rows[1:]] = (
        diagonal,
        lower,
        upper,
    )
    return x


@pytest.mark.parametrize("dtype", DTYPES if IS_HOST else DTYPES[:1])
@pytest.mark.parametrize("length", [0, 1, 2, 3, 8, 37] if IS_HOST else [7])
def test_tridiagonal_systems_are_solved(dtype, length):
    lower, upper = draw((2, max(length - 1, 0)), dtype)
    diagonal, sides = draw((3, length), dtype, 1), draw((length, 2), dtype, 2)
    x = banded(lower, diagonal, upper)
    assert_close(linalg.solve_tridiagonal(lower, diagonal, upper, sides), np.linalg.solve(x, sides))


def test_a_tridiagonal_system_needs_no_diagonal():
    ones, side = np.ones(9), draw((10,))
    expected = np.linalg.solve(banded(ones, np.zeros(10), ones), side)
    assert_close(linalg.solve_tridiagonal(ones, np.zeros(10), ones, side), expected)


# Factorisations

SHAPES = [(4, 4), (2, 5, 3), (2, 3, 5), (0, 3, 3), (3, 0)] if IS_HOST else [(2, 5, 3)]
SOME_DTYPES = ["float32", "complex128"]


@pytest.mark.parametrize("dtype", SOME_DTYPES)
@pytest.mark.parametrize("shape", SHAPES)
def test_factors_multiply_to_their_matrix(library, dtype, shape):
    x = draw(shape, dtype)
    p, lower, upper = linalg.lu(x)
    assert_close(p @ lower @ upper, x)
    assert lw.all(lw.tril(lower) == lower) and lw.all(lw.triu(upper) == upper)
    assert lw.all(lw.diagonal(lower) == 1) and lw.all(lw.sum(p, axis=-1) == 1)

    for mode in "reduced", "complete":
        q, r = linalg.qr(x, mode=mode)
        assert q.shape == np.linalg.qr(x, mode).Q.shape and lw.all(lw.triu(r) == r)
        assert_close(q @ r, x)

    u, s, vh = linalg.svd(x, full_matrices=False)
    assert_close(u * s[..., None, :] @ vh, x)
    assert_close(linalg.svdvals(x), np.linalg.svdvals(x))
    assert [each.shape for each in linalg.svd(x)] == [each.shape for each in np.linalg.svd(x)]


@pytest.mark.parametrize("dtype", SOME_DTYPES)
def test_eigenvectors_belong_to_their_values(library, dtype):
    x = draw((2, 5, 5), dtype)
    for triangle in "LU":
        assert_close(linalg.eigvalsh(x, UPLO=triangle), np.linalg.eigvalsh(x, triangle))

    for matrices, function in (x + adjoint(x), linalg.eigh), (x, linalg.eig):
        found = function(matrices)
        scaled = found.eigenvectors * found.eigenvalues[..., None, :]
        assert_close(
            scaled, np.asarray((matrices @ found.eigenvectors).tolist(), str(scaled.dtype))
        )
    assert_close(lw.sum(linalg.eigvals(x), axis=-1), np.linalg.trace(x) + 0j)


@pytest.mark.parametrize("dtype", SOME_DTYPES)
@pytest.mark.parametrize(("rows", "columns"), [(7, 4), (4, 7), (30, 4)])
def test_least_squares_see_the_rank(library, dtype, rows, columns):
    x, sides = draw((rows, 2), dtype) @ draw((2, columns), dtype, 1), draw((rows, 3), dtype, 2)
    assert linalg.matrix_rank(x).item() == 2
    assert linalg.matrix_rank(x, rtol=lw.asarray([1e-4, 0.999, 1])).tolist() == [2, 1, 0]
    assert_close(linalg.pinv(x), np.linalg.pinv(x, rtol=1e-5))

    for given in sides, sides[:, 0]:
        found, expected = linalg.lstsq(x, given), np.linalg.lstsq(x, given, 1e-5)
        assert_close(found.solution, expected[0])
        assert_close(found.residuals, np.sum(abs(x @ expected[0] - given) ** 2, axis=0))
        assert_close(found.singular_values, expected[3])
        assert found.rank.item() == 2


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_negative_tolerance_stands_for_epsilon(library, dtype):
    x, side = np.diag([2, 1e-20, 0]).astype(dtype), np.ones(3, dtype)
    found, expected = linalg.lstsq(x, side, rcond=-1), np.linalg.lstsq(x, side, rcond=-1)
    assert_close(found.solution, expected[0])
    assert found.rank.item() == expected[2] == 1


# Norms and products


@pytest.mark.parametrize("power", [2, 1, 0, np.inf, -np.inf, 3.5, -1])
def test_vector_norms(power):
    x = draw((2, 3, 4), "complex64")
    for options in {}, {"axis": (0, -1), "keepdims": True}:
        expected = np.linalg.vector_norm(x, ord=power, **options)
        assert_close(linalg.vector_norm(x, ord=power, **options), expected)


@pytest.mark.parametrize("kind", ["fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf])
def test_matrix_norms(library, kind):
    x = draw((2, 3, 4), "complex64")
    assert_close(linalg.matrix_norm(x, ord=kind), np.linalg.matrix_norm(x, ord=kind))
    assert_close(linalg.norm(x, kind, (2, 0), True), np.linalg.norm(x, kind, (2, 0), True))


def test_norms_of_few_and_of_short_numbers():
    assert float(linalg.norm([[3, 0], [0, 4]])) == 5
    assert float(linalg.vector_norm(lw.asarray(-2.0))) == 2
    assert float(linalg.vector_norm(lw.zeros(0), ord=lw.inf)) == 0
    short = linalg.norm(lw.asarray([300, 400], dtype=lw.float16))
    assert (short.dtype, float(short)) == (lw.float16, 500)


def test_cross_products():
    x1, x2 = draw((3, 1, 2)), draw((3, 4, 2), seed=1)
    assert_close(linalg.cross(x1, x2, axis=-3), np.linalg.cross(x1, x2, axis=-3))
    assert linalg.cross([[1, 0, 0], [0, 0, 1]], [0, 1, 0]).tolist() == [[0, 0, 1], [-1, 0, 0]]


def test_formulas_have_the_namespace_and_its_results(library):
    x = definite((2,), SMALL)
    assert_close(lw.formula("np.linalg.inv(x)", x=x), np.linalg.inv(x))
    assert_close(lw.formula("linalg.eigh(x, 'U').eigenvalues", x=x), np.linalg.eigvalsh(x))
    assert_close(lw.formula("linalg.trace(x)", x=x), np.linalg.trace(x))
    assert_close(lw.formula("linalg.norm(x[0], -inf)", x=x), np.linalg.norm(x[0], -np.inf))
    with pytest.raises(SyntaxError, match='"linalg." must be followed by a call of one of .* det'):
        lw.formula("linalg.determinant(x)", x=x)


# Bad input


def solve_for_ones(x):
    return linalg.solve(x, lw.ones((x.shape[-1], 2)))


def solve_upper(x):
    return linalg.solve_triangular(x, lw.ones(x.shape[-1]))


def solve_bands(x):
    diagonals = (lw.diagonal(x, offset=offset) for offset in (-1, 0, 1))
    return linalg.solve_tridiagonal(*diagonals, lw.ones(x.shape[-1]))


def spoilt(order, entry):
    x = np.tile(np.eye(order), (2, 3, 1, 1))
    x[1, 1, 1, 1] = entry
    return lw.asarray(x)


@pytest.mark.parametrize("order", [SMALL, LARGE])
@pytest.mark.parametrize(
    ("call", "name", "flaw"),
    [
        (linalg.inv, "inv", "was singular"),
        (solve_for_ones, "solve", "was singular"),
        (solve_upper, "solve_triangular", "was singular"),
        (solve_bands, "solve_tridiagonal", "was singular"),
        (linalg.cholesky, "cholesky", "was not positive definite"),
    ],
)
def test_a_flawed_matrix_is_named_at_the_read(order, call, name, flaw):
    for entry, found in (0, flaw), (np.nan, "had a NaN"), (np.inf, "had a NaN or an infinity"):
        result = call(spoilt(order, entry))
        with pytest.raises(linalg.LinAlgError, match=f"matrix 4 of the batch {found}.* in {name},"):
            lw.sum(result[0]).item()
    with pytest.raises(linalg.LinAlgError, match=f"the matrix {flaw}"):
        call(spoilt(order, 0)[1, 1]).tolist()


@pytest.mark.parametrize(
    "name", ["lu", "qr", "svd", "svdvals", "eigh", "eigvalsh", "eig", "eigvals", "pinv"]
)
def test_each_factor_reports_a_matrix_that_is_not_finite(library, name):
    results = getattr(linalg, name)(spoilt(SMALL, np.nan))
    for each in results if isinstance(results, tuple) else [results]:
        with pytest.raises(linalg.LinAlgError, match="matrix 4 of the batch had a NaN"):
            each.tolist()


@pytest.mark.parametrize("order", [SMALL, LARGE])
def test_determinants_and_right_sides_may_be_anything(order):
    assert str(linalg.det(-spoilt(order, 0))[1, 1].item()) == "0.0"
    assert [each[1, 1].item() for each in linalg.slogdet(spoilt(order, 0))] == [0, -np.inf]
    assert np.isnan(linalg.det(spoilt(order, np.nan))[1, 1].item())
    assert lw.all(lw.isnan(linalg.solve(lw.eye(order), lw.full(order, lw.nan))))


@pytest.mark.parametrize(("dtype", "scale"), [("float32", 1e-40), ("float64", 1e-310)])
def test_subnormal_pivots_are_singular_to_a_solve(library, dtype, scale):
    x = (np.ones((9, 9)) + 9 * np.eye(9)).astype(dtype) * scale
    for solve, read in (linalg.solve, x), (linalg.solve_triangular, np.triu(x)):
        with pytest.raises(linalg.LinAlgError, match="singular"):
            solve(x, read).tolist()
    assert float(linalg.det(x)) == 0


def test_the_factors_of_subnormal_numbers_are_right(host, library):
    x = (np.ones((9, 9)) + 9 * np.eye(9)) * 1e-310
    _, lower, upper = (np.asarray(each) for each in linalg.lu(lw.asarray(x, device=host)))
    assert np.allclose(lower @ upper / 1e-310, x / 1e-310)
    diagonal = lw.asarray(np.diag([1e300, 1e-310, *[1] * 7]), device=host)
    assert np.isclose(float(linalg.det(diagonal)), 1e-10, atol=0)


def test_factors_that_overflow_are_reported(library):
    with pytest.raises(linalg.LinAlgError, match="infinit"):
        linalg.lu(np.array([[1, 1e308], [-1, 1e308]]))[2].tolist()


@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_qr_takes_columns_of_any_scale(library, dtype):
    scales = np.array([3e37, 1, 1e-30], "float32")
    x = draw((2, 5, 3), dtype)
    q, r = (np.asarray(each.tolist()) for each in linalg.qr(x * scales))
    assert np.allclose(q @ (r / scales), x, atol=1e-4)


def test_a_tall_fit_keeps_a_nan_to_its_right_side(library):
    x, sides = draw((2, 30, 4)), draw((2, 30, 3), seed=1)
    sides[1, 5, 1] = np.nan
    assert_close(linalg.lstsq(x, sides).solution[..., ::2], np.linalg.pinv(x) @ sides[..., ::2])


def test_equal_rows_are_singular():
    x = draw((50, 4, 4), "complex64")
    x[:, 3] = x[:, 1]
    assert not lw.any(linalg.det(x))


def test_the_place_outlasts_many_other_checks():
    total = linalg.inv(spoilt(SMALL, 0))
    for _ in range(30):
        total = total + linalg.inv(spoilt(SMALL, 1))
        lw.evaluate(total)
    with pytest.raises(linalg.LinAlgError, match="matrix 4 of the batch was singular"):
        total.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("linalg.inv(ones((2, 3)))", r"shape \(2, 3\) must be square"),
        ("linalg.svd(ones(3)).S", "at least 2 dimensions"),
        ("linalg.solve(ones((4, 3, 3)), ones((4, 3)))", "have 3 rows.*add a last axis"),
        ("linalg.solve(ones((4, 3, 3)), ones((2, 3, 1)))", "batches of the two sides"),
        ("linalg.solve(eye(3), 1)", "0-d"),
        ("linalg.solve_tridiagonal(ones(3), ones(3), ones(2), ones(3))", "n - 1, n and n - 1"),
        ("linalg.matrix_norm(eye(3), ord=3)", "'fro', 'nuc', 1, 2, inf"),
        ("linalg.norm(ones((2, 2, 2)), 1)", "two axes of a matrix"),
        ("linalg.vector_norm(ones(2), ord=nan)", "NaN"),
        ("linalg.cross(ones(2), ones(3))", "must have 3 elements"),
        ("linalg.qr(eye(3), 'r').R", "'reduced' or 'complete'"),
    ],
)
def test_wrong_arguments_fail_at_the_call(text, message):
    with pytest.raises(ValueError, match=message):
        lw.formula(text)


# Fusion


@pytest.mark.parametrize(
    "work",
    [
        lambda x, side: linalg.solve(x + x.mT, side * 2),
        lambda x, side: linalg.inv(linalg.cholesky(x)),
        lambda x, side: lw.exp(linalg.det(x @ x)),
        lambda x, side: x @ x.mT + x,
    ],
    ids=["solve", "inv of cholesky", "det of a product", "product"],
)
def test_many_small_matrices_take_one_launch(work):
    x, side = lw.asarray(definite((5000,), SMALL)), lw.asarray(draw((5000, SMALL, 1)))
    assert cost_of(work, x, side).launches == 1


@pytest.mark.parametrize("order", [SMALL, LARGE])
def test_a_recording_replays_solves_and_their_faults(order):
    recorded = lw.record(lambda x: solve_for_ones(x * 2) + 1)
    for seed in range(3):
        x = regular((2, 3), order) + draw((order, order), seed=seed) / 50
        assert_close(recorded(lw.asarray(x)), np.linalg.solve(x * 2, np.ones((order, 2))) + 1)
    with pytest.raises(linalg.LinAlgError, match="matrix 4 of the batch was singular"):
        recorded(spoilt(order, 0)).tolist()


def test_small_matrices_need_no_compiler(host, run_python):
    source = """
        for dtype in "float32", "float64", "complex64", "complex128":
            for order in range(1, 9):
                x = lw.eye(order, dtype=dtype) * 4
                factor = lw.linalg.solve(lw.linalg.cholesky(x), lw.linalg.inv(x))
                assert lw.linalg.det(factor).item() == 8**-order
        print(lw.linalg.solve_tridiagonal([0.0] * 4, [2.0] * 5, [0.0] * 4, [4.0] * 5).tolist())
        """
    bare = {"LANEWISE_CACHE_DIR": "", "LANEWISE_CC": "", "LANEWISE_COMPILE": "", "PATH": ""}
    assert run_python(source, LANEWISE_BACKEND="host", **bare) == f"{[2.0] * 5}\n"


def test_compiled_kernels_give_the_bits_of_interpreted_ones(host, run_python):
    source = """
        for dtype, order in ("float32", 7), ("complex128", 3):
            x = lw.random_normal((2, 20, order, order), seed=1)
            x = lw.astype(x[0] + 1j * x[1] if "complex" in dtype else x[0], dtype)
            root = lw.linalg.cholesky(x + 20 * lw.eye(order, dtype=dtype))
            print(lw.linalg.solve(lw.linalg.inv(x), root).tolist(), lw.linalg.det(x).tolist())
        """
    always, never = (
        run_python(source, LANEWISE_BACKEND="host", LANEWISE_COMPILE=when)
        for when in ("always", "never")
    )
    assert always == never
