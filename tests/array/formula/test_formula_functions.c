// A formula's functions. Where NumPy has the function, the expected value is its own.
#include "tests/array/formula/examples.h"

#include <stdio.h>

TEST(every_built_in_function_is_reachable) {
    static const char *const operands[] = {"", "m", "m, m", "m, m, m"};

    assert_true(lw_builtin_count() > 0);
    for (int32_t i = 0; i < lw_builtin_count(); i++) {
        LW_AUTO(lw_function) *function = lw_function_find(lw_builtin_name(i));
        int32_t arity = lw_function_arity(function);
        assert_in_range(arity, 1, COUNT_OF(operands) - 1);

        char formula[64];
        (void)snprintf(formula, sizeof formula, "%s(%s)", lw_builtin_name(i), operands[arity]);
        LW_AUTO(lw_array) *m = evaluate("m");
        LW_AUTO(lw_array) *expected = lw_map(function, arity, (lw_array *[]){m, m, m});
        LW_AUTO(lw_array) *result = evaluate(formula);
        assert_made(result);
        assert_int_equal(lw_array_dtype(result), lw_array_dtype(expected));
    }
}

TEST(functions_of_elements_take_numpys_options) {
    const example examples[] = {
        {"clip(m, 2, 4)", "int32[2,3] 2 2 3 4 4 4"},
        {"m.clip(max=2.5)", "float64[2,3] 1 2 2.5 2.5 2.5 2.5"},
        {"clip(m, a_min=-2 ** 40, a_max=None)", "int32[2,3] 1 2 3 4 5 6"},
        {"clip(x, 2)", "float32[3] 2 4 9"},
        {"round(x / 7, 2)", "float32[3] 0.14 0.57 1.29"},
        {"round(m * 7, -1)", "int32[2,3] 10 10 20 30 40 40"},
        {"x.copy().astype(result_type(x, int8))", "float32[3] 1 4 9"},
    };
    assert_examples(examples);
}

TEST(arrays_are_created_on_the_device) {
    const example examples[] = {
        {"arange(4)", "int64[4] 0 1 2 3"},
        {"arange(2, 9, 3)", "int64[3] 2 5 8"},
        {"arange(0, 1, 0.5, float32)", "float32[2] 0 0.5"},
        {"arange(k.max())", "int64[3] 0 1 2"},
        {"linspace(0, 1, 4, endpoint=False)", "float64[4] 0 0.25 0.5 0.75"},
        {"linspace(-1, 1, 4, dtype=int)", "int64[4] -1 -1 0 1"},
        {"zeros(2)", "float64[2] 0 0"},
        {"ones((1, 2), int)", "int64[1,2] 1 1"},
        {"full(2, 7)", "int64[2] 7 7"},
        {"empty((0, 2))", "float64[0,2]"},
        {"empty_like(x).shape[0]", "int64[] 3"},
        {"zeros_like(x, bool)", "bool[3] 0 0 0"},
        {"ones_like(x)", "float32[3] 1 1 1"},
        {"full_like(m, 2.5)", "int32[2,3] 2 2 2 2 2 2"},
        {"eye(2, 3, 1)", "float64[2,3] 0 1 0 0 0 1"},
        {"identity(2)", "float64[2,2] 1 0 0 1"},
        {"tril(m)", "int32[2,3] 1 0 0 4 5 0"},
        {"triu(m, 1)", "int32[2,3] 0 2 3 0 0 6"},
        {"meshgrid(x, [0, 1])[0]", "float32[2,3] 1 4 9 1 4 9"},
        {"meshgrid(x, [0, 1], indexing='ij')[0]", "float32[3,2] 1 1 4 4 9 9"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"zeros(2, 3)", LW_ERROR_ARGUMENT, "the call is zeros(shape, dtype=None)"},
        {"arange()", LW_ERROR_SYNTAX, "stop is missing"},
        {"meshgrid(x, indexing='yx')", LW_ERROR_ARGUMENT, "must be 'xy' or 'ij'"},
    };
    assert_mistakes(mistakes);
}

TEST(random_numbers_are_the_librarys_for_the_seed) {
    const lw_random_options *options =
        LW_OPTIONS(lw_random_options, .sequence = 2, .first_item = 5);
    const int64_t shape[] = {3};
    LW_AUTO(lw_array) *low = lw_int(1);
    LW_AUTO(lw_array) *high = lw_int(1000);

    const struct {
        const char *formula;
        lw_array *expected;
    } draws[] = {
        {"random_bits(3, seed=2 ** 64 - 1)",
         lw_random_bits(device, LW_INFER, 1, shape, UINT64_MAX, NULL)},
        {"random_uniform(3, seed=7, sequence=2, first_item=5)",
         lw_random_uniform(device, LW_INFER, 1, shape, 7, options)},
        {"random_normal(size=3, seed=7, dtype=float32)",
         lw_random_normal(device, LW_FLOAT32, 1, shape, 7, NULL)},
        {"random_integers(1, 1000, 3, seed=7, endpoint=True)",
         lw_random_integers(device, LW_INFER, 1, shape, 7, low, high, 1, NULL)},
    };
    for (size_t i = 0; i < COUNT_OF(draws); i++) {
        LW_AUTO(lw_array) *expected = draws[i].expected;
        assert_made(expected);

        char elements[128];
        (void)snprintf(elements, sizeof elements, "%s", describe(expected));
        check_examples(&(example){draws[i].formula, elements}, 1);
    }

    const mistake mistakes[] = {
        {"random_uniform(3)", LW_ERROR_SYNTAX, "seed is missing"},
        {"random_uniform(3, seed=-1)", LW_ERROR_OVERFLOW, "from 0 to"},
    };
    assert_mistakes(mistakes);
}

TEST(arrays_are_rearranged_joined_and_split) {
    const example examples[] = {
        {"moveaxis(m, 0, -1)", "int32[3,2] 1 4 2 5 3 6"},
        {"swapaxes(m, 0, 1)", "int32[3,2] 1 4 2 5 3 6"},
        {"matrix_transpose(m)", "int32[3,2] 1 4 2 5 3 6"},
        {"diagonal(m, 1)", "int32[2] 2 6"},
        {"m.trace()", "int64[] 6"},
        {"unstack(m, axis=1)[2]", "int32[2] 3 6"},
        {"broadcast_arrays(m, x)[1]", "float32[2,3] 1 4 9 1 4 9"},
        {"zeros(broadcast_shapes((2, 1), 2))", "float64[2,2] 0 0 0 0"},
        {"concatenate([m, m], axis=1)", "int32[2,6] 1 2 3 1 2 3 4 5 6 4 5 6"},
        {"concat((m, [7]), axis=None)", "int64[7] 1 2 3 4 5 6 7"},
        {"concat(m)", "int32[6] 1 2 3 4 5 6"},
        {"stack([x, x], -1)", "float32[3,2] 1 1 4 4 9 9"},
        {"vstack([x, x])", "float32[2,3] 1 4 9 1 4 9"},
        {"hstack([x, x[0]])", "float32[4] 1 4 9 1"},
        {"hstack([m, m])", "int32[2,6] 1 2 3 1 2 3 4 5 6 4 5 6"},
        {"tile(x, 2)", "float32[6] 1 4 9 1 4 9"},
        {"repeat(m, 2)", "int32[12] 1 1 2 2 3 3 4 4 5 5 6 6"},
        {"repeat(x, [1, 0, 2])", "float32[3] 1 9 9"},
        {"roll(m, 1)", "int32[2,3] 6 1 2 3 4 5"},
        {"roll(m, 1, (0, 1))", "int32[2,3] 6 4 5 3 1 2"},
        {"diff(x, 2)", "float32[1] 2"},
        {"diff(x, prepend=0, append=[1])", "float64[4] 1 3 5 -8"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"concat(x, x)", LW_ERROR_ARGUMENT, "the call is concat(arrays, axis=0)"},
        {"moveaxis(m, (0, 1), 0)", LW_ERROR_ARGUMENT, "equally many"},
        {"roll(m, (1, 2))", LW_ERROR_ARGUMENT, "one for each axis"},
    };
    assert_mistakes(mistakes);
}

TEST(statistics_take_numpys_arguments) {
    const example examples[] = {
        {"mean(m, 0)", "float64[3] 2.5 3.5 4.5"},
        {"m.var(ddof=1)", "float64[] 3.5"},
        {"std(x, correction=1)", "float32[] 4.04145"},
        {"argmax(m)", "int64[] 5"},
        {"argmin(m, 1, keepdims=True)", "int64[2,1] 0 0"},
        {"any(m > 5, axis=1)", "bool[2] 0 1"},
        {"all(k)", "bool[] 0"},
        {"count_nonzero(k)", "int64[] 4"},
        {"stack(mean_and_var(x))", "float32[2] 4.66667 10.8889"},
        {"stack(min_and_index(k))", "int64[2] 0 1"},
        {"stack(max_and_index(k))", "int64[2] 3 0"},
    };
    assert_examples(examples);
}

TEST(scans_and_reduces_take_segments) {
    const example examples[] = {
        {"cumulative_max(-k)", "int64[5] -3 0 0 0 0"},
        {"cumulative_min(k, offsets=[0, 2])", "int64[5] 3 0 3 1 1"},
        {"cumulative_prod(x)", "float32[3] 1 4 36"},
        {"cumsum(k, flags=k == 3)", "int64[5] 3 3 3 4 5"},
        {"cumsum(k, keys=k, reverse=True)", "int64[5] 3 0 3 2 1"},
        {"cumsum(k, initial=10, exclusive=True)", "int64[5] 10 13 13 16 17"},
        {"reduce_by_offsets(m, [0, 1, 3], axis=1)", "int64[2,2] 1 5 4 11"},
        {"reduce_by_flags(k, k == 0, 'min')", "int64[2] 3 0"},
        {"stack(reduce_by_key(k, k))", "int64[2,4] 3 0 3 1 3 0 3 2"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"cumsum(k, keys=k, flags=k > 1)", LW_ERROR_ARGUMENT, "only one of"},
        {"reduce_by_key(k, k, 'mean')", LW_ERROR_ARGUMENT, "sum, prod, min and max"},
    };
    assert_mistakes(mistakes);
}

TEST(elements_are_taken_and_chosen) {
    const example examples[] = {
        {"take(m, [0, 5])", "int32[2] 1 6"},
        {"take(m, 1, axis=1)", "int32[2] 2 5"},
        {"take_along_axis(m, array([[2], [0]]), 1)", "int32[2,1] 3 4"},
        {"compress(k > 1, k)", "int64[2] 3 3"},
        {"k.compress([0, 1, 0, 0, 1])", "int64[2] 0 1"},
        {"compress(k > 1, k, capacity=3)", "int64[3] 3 3 0"},
        {"partition_by_mask(k, k < 2)", "int64[5] 0 1 1 3 3"},
        {"nonzero(m > 4)[1]", "int64[2] 1 2"},
        {"where(m > 4)[0]", "int64[2] 1 1"},
        {"flatnonzero(m > 4)", "int64[2] 4 5"},
        {"argwhere(m > 4)", "int64[2,2] 1 1 1 2"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"where(x, 1)", LW_ERROR_SYNTAX, "a condition and two values"},
        {"nonzero(k)", LW_ERROR_ARGUMENT, "pick an entry, as with [0]"},
    };
    assert_mistakes(mistakes);
}

TEST(a_scatter_gives_an_updated_copy) {
    const example examples[] = {
        {"scatter(k, [0, 0], [5, 6]) - k", "int64[5] 3 0 0 0 0"},
        {"scatter(k, [0, 0], [5, 6], op='sum')", "int64[5] 14 0 3 1 1"},
        {"scatter(k, [0, 99], 7, mask=[True, False])", "int64[5] 7 0 3 1 1"},
        {"scatter(k, k > 1, -1)", "int64[5] -1 0 -1 1 1"},
        {"scatter(m, ([0, 1], [1, 2]), 0)", "int32[2,3] 1 0 3 4 5 0"},
        {"scatter(m, 1, 0, axis=1)", "int32[2,3] 1 0 3 4 0 6"},
        {"scatter_along_axis(m, [[2], [0]], 0)", "int32[2,3] 1 2 0 0 5 6"},
    };
    assert_examples(examples);
}

TEST(numbers_are_sorted_and_looked_up) {
    const example examples[] = {
        {"sort(k)", "int64[5] 0 1 1 3 3"},
        {"sort(k, descending=True)", "int64[5] 3 3 1 1 0"},
        {"argsort(k, kind='stable')", "int64[5] 1 3 4 0 2"},
        {"sort_by_key(k, arange(5))[1]", "int64[5] 1 3 4 0 2"},
        {"unique(k)", "int64[3] 0 1 3"},
        {"unique_values(k)", "int64[3] 0 1 3"},
        {"unique_counts(k)[1]", "int64[3] 1 2 2"},
        {"unique_inverse(k).inverse_indices", "int64[5] 2 0 2 1 1"},
        {"unique_all(k).indices", "int64[3] 1 3 0"},
        {"searchsorted(x, [4, 5], side='right')", "int64[2] 2 2"},
        {"searchsorted(k, 2, sorter=argsort(k))", "int64[] 3"},
        {"isin(k, [1, 2], invert=True)", "bool[5] 1 1 1 0 0"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"unique_counts(k).indices", LW_ERROR_SYNTAX, ".values, .counts"},
    };
    assert_mistakes(mistakes);
}

TEST(only_numpys_own_unique_merges_nans) {
    const example examples[] = {
        {"unique([nan, 1, nan])", "float64[2] 1 nan"},
        {"stack(unique([nan, 1, nan], True, False, True)[1:])", "int64[2,2] 1 0 1 2"},
        {"unique([nan, 1, nan], return_inverse=True)[1]", "int64[3] 1 0 1"},
        {"unique_values([nan, 1, nan])", "float64[3] 1 nan nan"},
    };
    assert_examples(examples);
}

TEST(histograms_take_numpys_bins) {
    const example examples[] = {
        {"bincount(k, minlength=5)", "int64[5] 1 2 0 2 0"},
        {"bincount(k, k)", "float64[4] 0 2 0 6"},
        {"histogram(x, bins=2, range=(0, 10))[0]", "int64[2] 2 1"},
        {"histogram(x, 2)[1]", "float32[3] 1 5 9"},
        {"histogram(x, [0, 2, 9], weights=x)[0]", "float32[2] 1 13"},
        {"histogram(x, 2, density=True)[0]", "float64[2] 0.166667 0.0833333"},
        {"histogram_bin_edges(k, 2)", "float64[3] 0 1.5 3"},
        {"histogram2d(x, x, (2, 1))[0]", "float64[2,1] 2 1"},
        {"histogramdd(m.T, 2)[0]", "float64[2,2] 1 0 0 2"},
        {"histogramdd([x, x], 2)[1][1]", "float32[3] 1 5 9"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"histogram(x, range=1)", LW_ERROR_ARGUMENT, "as in (0, 1)"},
        {"histogram(x, 'auto')", LW_ERROR_ARGUMENT, "a count of bins"},
    };
    assert_mistakes(mistakes);
}

TEST(products_are_numpys) {
    const example examples[] = {
        {"m @ m.T", "int32[2,2] 14 32 32 77"},
        {"1 + m @ [1, 0, 1] * 2", "int64[2] 9 21"},
        {"dot(m, m.T)", "int32[2,2] 14 32 32 77"},
        {"inner(m, m)", "int32[2,2] 14 32 32 77"},
        {"dot(k, 2)", "int64[5] 6 0 6 2 2"},
        {"vecdot(x, x)", "float32[] 98"},
        {"outer(x, x[:2])", "float32[3,2] 1 4 4 16 9 36"},
        {"tensordot(m, m)", "int32[] 91"},
        {"tensordot(m, m, axes=([1], [1]))", "int32[2,2] 14 32 32 77"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"m @ m", LW_ERROR_SHAPE, "column 3: matmul"},
        {"tensordot(m, m, ([0, 1], [0]))", LW_ERROR_ARGUMENT, "two equally long lists"},
    };
    assert_mistakes(mistakes);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
