// The generated functions, with each kind of parameter and of result, against formulas.
#include "checks.hpp"

using lw::array;

static array x, v, n;

static std::string expected(const char *formula) {
    return described(lw::formula(formula, {{"x", x}, {"v", v}, {"n", n}}));
}

#define assert_is(call, formula) assert_array(call, expected(formula).c_str())

static int make_operands(void **) {
    x = lw::asarray<double>({{4, 1, 2}, {1, 5, 3}, {2, 3, 9}});
    v = lw::asarray<float>({3, 1, 4, 1, 5});
    n = lw::asarray({2, 0, 2, 2, 1});
    return 0;
}

static int drop_operands(void **) {
    x = v = n = array();
    return 0;
}

static void arrays_are_made(void **) {
    assert_is(lw::zeros({}), "zeros(())");
    assert_is(lw::ones({size_t{2}, 1}, lw::int8, lw::device()), "ones((2, 1), dtype='int8')");
    assert_is(lw::full(x.shape(), 7), "full((3, 3), 7)");
    assert_is(lw::full_like(v, 2), "full_like(v, 2)");
    assert_is(lw::arange(4), "arange(4)");
    assert_is(lw::arange(1, 2, 0.25), "arange(1, 2, 0.25)");
    assert_is(lw::linspace(0, 1, 4, {}, {}, false), "linspace(0, 1, 4, endpoint=False)");
    assert_is(lw::eye(2), "eye(2)");
    assert_is(lw::eye(2, 3, 1), "eye(2, 3, k=1)");
    assert_is(lw::random_integers(0, 99, 3, 5, 1), "random_integers(0, 99, 3, seed=5, sequence=1)");
    assert_is(lw::random_permutation(6, 5), "random_permutation(6, seed=5)");
    assert_is(lw::random_choice(v, 5, 3, false), "random_choice(v, 3, False, seed=5)");
    assert_is(lw::astype(x, lw::int16), "astype(x, 'int16')");
    assert_true(lw::result_type({v, 1.0}) == lw::float32);
}

static void axes_are_one_several_or_none(void **) {
    assert_is(lw::sum(x), "sum(x)");
    assert_is(lw::sum(x, -1, true, lw::float32), "sum(x, -1, 'float32', keepdims=True)");
    assert_is(lw::max(x, {0, 1}), "max(x)");
    assert_is(lw::sum(x, std::vector<int>()), "x");
    assert_is(lw::std(x, 0, 1), "std(x, 0, ddof=1)");
    assert_is(lw::cumsum(x), "cumsum(x)");
    assert_is(lw::cumulative_sum(x, 1), "cumsum(x, 1)");
    assert_is(lw::concat({x, x(lw::slice(0, 1))}), "concat([x, x[:1]])");
    assert_is(lw::concat({x, v}, {}), "concat([x, v], None)");
    assert_is(lw::roll(x, {1, -1}, {0, 1}), "roll(x, (1, -1), (0, 1))");
    assert_is(lw::tensordot(x, x), "tensordot(x, x)");
    assert_is(lw::tensordot(x, lw::triu(x), {{0}, {1}}), "tensordot(x, triu(x), ((0,), (1,)))");
    assert_is(lw::tensordot(x, lw::triu(x), {0, 1}), "tensordot(x, triu(x), ((0,), (1,)))");
}

static void words_lists_and_operators_are_read(void **) {
    assert_is(lw::reshape(x, {-1, 1}), "reshape(x, (-1, 1))");
    assert_is(lw::pad(x, 1), "pad(x, 1)");
    assert_is(lw::pad(x, {0, 1}, "wrap"), "pad(x, (0, 1), 'wrap')");
    assert_is(lw::pad(x, {{0, 1}, {2, 0}}, "edge"), "pad(x, ((0, 1), (2, 0)), 'edge')");
    assert_is(lw::einsum("ij,j", {x, x(0)}), "x @ x[0]");
    assert_is(lw::quantile(v, 0.3, {}, "lower"), "quantile(v, 0.3, method='lower')");
    assert_is(lw::isclose(v, v + 1e-6), "isclose(v, v + 1e-6)");
    assert_is(lw::sort(v, -1, true), "sort(v, descending=True)");
    assert_is(lw::scan("sum", v, {}, false, true, false, 10), "10 + cumsum(v[::-1])[::-1]");
    assert_is(lw::bincount(n, {}, 4), "bincount(n, minlength=4)");
    assert_is(lw::fft::fftn(x, {2, 2}, {}, "ortho"), "fft.fftn(x, s=(2, 2), norm='ortho')");
    assert_is(lw::fft::rfft(v), "fft.rfft(v)");
    assert_is(lw::linalg::norm(x), "linalg.norm(x)");
    assert_is(lw::linalg::norm(x, 1), "linalg.norm(x, 1)");
    assert_is(lw::linalg::matrix_norm(x), "linalg.matrix_norm(x)");
}

static void several_results_are_given(void **) {
    auto [sign, logarithm] = lw::linalg::slogdet(x);
    assert_is(logarithm, "linalg.slogdet(x)[1]");
    assert_is(lw::unique_all(n).counts, "unique_counts(n)[1]");
    assert_is(lw::unique_counts(n).counts, "unique_counts(n)[1]");
    assert_is(lw::unique_inverse(n).inverse_indices, "unique_inverse(n)[1]");
    assert_is(lw::unique_values(n), "unique_values(n)");
    assert_is(lw::top_k(v, 2).second, "top_k(v, 2)[1]");
    assert_is(lw::meshgrid({v, n}).at(1), "meshgrid(v, n)[1]");
    assert_is(lw::gradient(x).at(1), "gradient(x)[1]");
    assert_is(lw::nonzero(x > 3).at(1), "nonzero(x > 3)[1]");
    assert_is(lw::unstack(lw::triu(x), -1).at(2), "x[:, 2]");
    assert_true(lw::broadcast_shapes({{2, 1}, 3}) == (std::vector<int64_t>{2, 3}));

    array count;
    assert_is(lw::filter(v, v > 2), "v[v > 2]");
    assert_is(lw::filter(v, v > 2, {}, 2, &count), "v[v > 2][:2]");
    assert_array(count, "int64 3");
    assert_array(lw::reduce_by_key("sum", v, n, {}, 9, &count).first(0), "int32 2");
    assert_array(count, "int64 4");

    array totals = lw::zeros(3, lw::float32);
    lw::scatter(totals, n, v, {}, "sum");
    assert_array(totals, "float32 [1.0, 5.0, 8.0]");
}

static void histograms_take_counts_or_edges(void **) {
    assert_is(lw::histogram(v).first, "histogram(v)[0]");
    assert_is(lw::histogram(v, 2, {0, 4}).second, "histogram(v, 2, (0, 4))[1]");
    assert_is(lw::histogram(v, lw::asarray({0, 2, 9})).first, "histogram(v, [0, 2, 9])[0]");
    assert_is(lw::histogram2d(v, n, {2, 3}, {{0, 4}, {0, 3}})[0],
              "histogram2d(v, n, (2, 3), ((0, 4), (0, 3)), dtype='int64')[0]");
    assert_is(lw::histogramdd({v, n}, 2).second.at(1), "histogramdd((v, n), 2)[1][1]");
}

static void wrong_arguments_are_refused(void **) {
    assert_throws(lw::cumulative_sum(x), LW_ERROR_ARGUMENT, "a 2-d array needs an axis");
    assert_throws(lw::sum(x, int64_t{1} << 32), LW_ERROR_INDEX, "4294967296");
    assert_throws(lw::zeros(std::vector<int>(33, 1)), LW_ERROR_ARGUMENT, "not 33");
    assert_throws(lw::filter(v, v > 2, {}, -1), LW_ERROR_ARGUMENT, "cannot be -1");
    assert_throws(lw::convolve(v, v, "half"), LW_ERROR_ARGUMENT, "'half' must be 'full'");
    assert_throws(lw::tensordot(x, x, {{0, 1}, {0}}), LW_ERROR_ARGUMENT, "equally many");
    assert_throws(lw::histogram(v, v, {0, 1}), LW_ERROR_ARGUMENT, "not both");
    assert_throws(lw::histogram2d(v, v, {1, 2, 3}), LW_ERROR_ARGUMENT, "one for each axis");
    assert_throws(lw::reduce({}, v), LW_ERROR_ARGUMENT, "the operation has no value");
    assert_throws(lw::linalg::qr(v), LW_ERROR_SHAPE, "lw_qr");
    assert_throws(lw::gradient(x, {}, {0, 5}), LW_ERROR_INDEX, "5");
}

int test_functions() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(arrays_are_made),
        cmocka_unit_test(axes_are_one_several_or_none),
        cmocka_unit_test(words_lists_and_operators_are_read),
        cmocka_unit_test(several_results_are_given),
        cmocka_unit_test(histograms_take_counts_or_edges),
        cmocka_unit_test(wrong_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, make_operands, drop_operands);
}
