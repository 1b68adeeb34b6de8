// Formulas. The expected values are NumPy's for the same text.
#include "tests/array/formula/examples.h"

#include <stdlib.h>
#include <string.h>

static char *repeat(const char *start, const char *part, int times) {
    char *formula = malloc(strlen(start) + strlen(part) * times + 1);
    char *end = stpcpy(formula, start);
    for (int i = 0; i < times; i++) end = stpcpy(end, part);
    return formula;
}

TEST(operators_bind_as_in_python) {
    const example examples[] = {
        {"1 + 2 * 3", "int64[] 7"},       {"10 - 3 - 2", "int64[] 5"},
        {"-2 ** 2", "int64[] -4"},        {"2 ** 3 ** 2", "int64[] 512"},
        {"2 ** -1 * 3", "float64[] 1.5"}, {"1 << 2 + 1", "int64[] 8"},
        {"0 << 200", "int64[] 0"},        {"1 | 6 ^ 3 & 5", "int64[] 7"},
        {"1 | 2 == 3", "bool[] 1"},       {"~-+3", "int64[] 2"},
        {"(1 < 2) < 3", "bool[] 1"},      {"-x ** 2 + 1", "float32[3] 0 -15 -80"},
    };
    assert_examples(examples);
}

TEST(numbers_are_written_as_in_python) {
    const example examples[] = {
        {"1_000 + 0x_fF + 0o17 + 0B11 + 00", "int64[] 1273"},
        {"1. + .5 + 1e2 + 2.5E-1 + 1_0.0_0e+0_1", "float64[] 201.75"},
        {"0xe+1", "int64[] 15"},
        {"1e999", "float64[] inf"},
        {"-9223372036854775808", "int64[] -9223372036854775808"},
        {"pi + np.e", "float64[] 5.85987"},
        {"inf - inf != nan", "bool[] 1"},
    };
    assert_examples(examples);
}

TEST(arithmetic_among_numbers_is_pythons) {
    const example examples[] = {
        {"7 / 2", "float64[] 3.5"},    {"-7 // 2", "int64[] -4"},
        {"7 % -2", "int64[] -1"},      {"-7.5 // 2", "float64[] -4"},
        {"-7.5 % 2", "float64[] 0.5"}, {"inf // 2", "float64[] inf"},
        {"1 // 0.1", "float64[] 9"},   {"2 ** 64 - 1", "uint64[] 18446744073709551615"},
        {"-5 >> 200", "int64[] -1"},   {"True + True", "int64[] 2"},
        {"True & False", "bool[] 0"},  {"2 ** 53 + 1 > 2.0 ** 53", "bool[] 1"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"x + 1 / 0", LW_ERROR_ARGUMENT, "column 7: division by zero"},
        {"2 ** 64", LW_ERROR_OVERFLOW, "64 bits"},
        {"9 ** 9 ** 9", LW_ERROR_OVERFLOW, "too large"},
        {"1 << -1", LW_ERROR_ARGUMENT, "negative"},
        {"2.0 ^ 3", LW_ERROR_DTYPE, "a power is written **"},
    };
    assert_mistakes(mistakes);
}

TEST(numbers_stay_weak_until_a_function_takes_them) {
    const example examples[] = {
        {"x * (1 / 4 + 1)", "float32[3] 1.25 5 11.25"},
        {"x * (weak + 1)", "float32[3] 1.5 6 13.5"},
        {"x * sqrt(4)", "float64[3] 2 8 18"},
        {"maximum(1, 2.5)", "float64[] 2.5"},
        {"2 * typed", "int8[] 6"},
        {"typed", "int8[] 3"},
        {"weak", "float64[] 0.5"},
        {"float32(1 / 4)", "float32[] 0.25"},
        {"sum(3)", "int64[] 3"},
    };
    assert_examples(examples);
}

TEST(operators_on_arrays_are_the_built_in_functions) {
    const example examples[] = {
        {"(m + 1) * 2 - m // 2 % 2", "int32[2,3] 4 5 7 10 12 13"},
        {"m / 2", "float64[2,3] 0.5 1 1.5 2 2.5 3"},
        {"(m << 2 >> 1 | 1) & ~4 ^ 8", "int32[2,3] 11 9 11 1 3 1"},
        {"(m > 1) & (m <= 4) & (m != 3)", "bool[2,3] 0 1 0 1 0 0"},
        {"(m < 2) | (m >= 6) | (m == 3)", "bool[2,3] 1 0 1 0 0 1"},
        {"x ** 0.5", "float32[3] 1 2 3"},
        {"m[0] ** 2.0", "float64[3] 1 4 9"},
        {"2 ** m[0]", "int32[3] 2 4 8"},
    };
    assert_examples(examples);
}

TEST(brackets_slice_and_index) {
    const example examples[] = {
        {"x[1:]", "float32[2] 4 9"},
        {"x[::-1]", "float32[3] 9 4 1"},
        {"x[:-1:]", "float32[2] 1 4"},
        {"x[None:9:2]", "float32[2] 1 9"},
        {"x[2:1]", "float32[0]"},
        {"m[-1]", "int32[3] 4 5 6"},
        {"m[1, 2 - 1]", "int32[] 5"},
        {"m[..., 0]", "int32[2] 1 4"},
        {"m[:, None, 1::-1]", "int32[2,1,2] 2 1 5 4"},
        {"m[np.newaxis, 0, ..., None]", "int32[1,3,1] 1 2 3"},
        {"m.T[2]", "int32[2] 3 6"},
        {"p['v'] - p[\"u\"][::-1]", "int8[2] -1 3"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"m[0, 3]", LW_ERROR_INDEX, "column 2"},
        {"x[0, 0]", LW_ERROR_INDEX, "subscripts for 2 axes"},
        {"m[..., ...]", LW_ERROR_INDEX, "only one"},
        {"x[1.0]", LW_ERROR_ARGUMENT, "must be an integer, not a float"},
        {"x[]", LW_ERROR_SYNTAX, "expected an index"},
    };
    assert_mistakes(mistakes);
}

TEST(complex_numbers_are_pythons) {
    const example examples[] = {
        {"((1 + 2j) * (3 - 1J) / 2).imag", "float64[] 2.5"},
        {"1j ** 2 == -1", "bool[] 1"},
        {"((-4) ** 0.5).imag", "float64[] 2"},
        {"(x * 2j).imag", "float32[3] 2 8 18"},
        {"conjugate(x + 1e1j).real", "float32[3] 1 4 9"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"1j < 2", LW_ERROR_DTYPE, "column 4: < takes no complex numbers"},
        {"1j / 0", LW_ERROR_ARGUMENT, "division by zero"},
        {"2jx", LW_ERROR_SYNTAX, "2jx is not a number"},
    };
    assert_mistakes(mistakes);
}

TEST(lists_become_arrays) {
    const example examples[] = {
        {"array([1, 2])", "int64[2] 1 2"},
        {"[[1, 2.5], [True, 3]]", "float64[2,2] 1 2.5 1 3"},
        {"[True, False]", "bool[2] 1 0"},
        {"array([[], []])", "float64[2,0]"},
        {"array([1.7, -2.2], int8)", "int8[2] 1 -2"},
        {"array([1, 2j]).imag", "float64[2] 0 2"},
        {"[x[0], 1]", "float64[2] 1 1"},
        {"m - [1, 2, 3]", "int64[2,3] 0 0 0 3 3 3"},
        {"zeros(m.shape[::-1] + (1,))", "float64[3,2,1] 0 0 0 0 0 0"},
        {"len(m.shape[1:]) + len(x)", "int64[] 4"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"[[1], [2, 3]]", LW_ERROR_SHAPE, "column 1: the lists in a list must be equally long"},
        {"[1, [2]]", LW_ERROR_SHAPE, "equally long and deep"},
        {"array([300], int8)", LW_ERROR_OVERFLOW, "300 does not fit int8"},
        {"array([1j], float32)", LW_ERROR_DTYPE, "take .real"},
        {"[1, 2] * 2", LW_ERROR_ARGUMENT, "write array([...])"},
        {"[1, None]", LW_ERROR_ARGUMENT, "not None"},
        {"m.shape[2]", LW_ERROR_INDEX, "index 2 is outside"},
    };
    assert_mistakes(mistakes);
}

TEST(arrays_and_lists_index_as_in_numpy) {
    const example examples[] = {
        {"x[[2, 0]]", "float32[2] 9 1"},
        {"x[x > 1]", "float32[2] 4 9"},
        {"x[[]]", "float32[0]"},
        {"m[(0, 1)]", "int32[] 2"},
        {"m[[0, 1]]", "int32[2,3] 1 2 3 4 5 6"},
        {"m[:, [0, -1]]", "int32[2,2] 1 3 4 6"},
        {"m[nonzero(m > 4)]", "int32[2] 5 6"},
        {"x[argmax(x)]", "float32[] 9"},
        {"x[:argmax(x)]", "float32[2] 1 4"},
        {"m.mT[0]", "int32[2] 1 4"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"x[[1.0]]", LW_ERROR_DTYPE, "column 2: indices must be integers"},
    };
    assert_mistakes(mistakes);
}

TEST(folds_take_numpys_arguments) {
    const example examples[] = {
        {"sum(m)", "int64[] 21"},
        {"sum(m, 0)", "int64[3] 5 7 9"},
        {"np.sum(m, axis=-1, keepdims=True)", "int64[2,1] 6 15"},
        {"m.prod(axis=(0, 1), dtype=np.float32)", "float32[] 720"},
        {"amax(m, axis=None) - m.min()", "int32[] 5"},
        {"cumsum(m)", "int64[6] 1 3 6 10 15 21"},
        {"m.cumprod(1)", "int64[2,3] 1 2 6 4 20 120"},
        {"cumulative_sum(x, include_initial=True)", "float32[4] 0 1 5 14"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"cumulative_sum(m)", LW_ERROR_ARGUMENT, "needs axis="},
        {"cumsum(m, axis=(0, 1))", LW_ERROR_ARGUMENT, "one axis"},
        {"1 + sum(m, axis=2)", LW_ERROR_INDEX, "column 5: sum: "},
        {"sum(m, axis=2 ** 32)", LW_ERROR_INDEX, "no axis 4294967296"},
    };
    assert_mistakes(mistakes);
}

TEST(shapes_and_dtypes_can_be_changed) {
    const example examples[] = {
        {"reshape(m, (3, -1))", "int32[3,2] 1 2 3 4 5 6"},
        {"m.reshape(1, 6,)", "int32[1,6] 1 2 3 4 5 6"},
        {"m.transpose(1, 0).ravel()", "int32[6] 1 4 2 5 3 6"},
        {"flip(m, axis=0)", "int32[2,3] 4 5 6 1 2 3"},
        {"broadcast_to(x, m.shape)", "float32[2,3] 1 4 9 1 4 9"},
        {"squeeze(expand_dims(x, [0, 2]), 0)", "float32[3,1] 1 4 9"},
        {"x.astype(int8)", "int8[3] 1 4 9"},
        {"astype(x, 'int8')", "int8[3] 1 4 9"},
        {"x.astype(m.dtype)", "int32[3] 1 4 9"},
        {"m.size + m.ndim * m.shape[-1]", "int64[] 12"},
    };
    assert_examples(examples);
}

TEST(functions_have_numpys_names_too) {
    const example examples[] = {
        {"where(x > 1, absolute(-x), 0)", "float32[3] 0 4 9"},
        {"mod(power(m[0], 3), 5)", "int32[3] 1 3 2"},
        {"numpy.arctan2(x, x) * 4", "float32[3] 3.14159 3.14159 3.14159"},
    };
    assert_examples(examples);
}

TEST(local_names_stand_for_any_value) {
    const example examples[] = {
        {"d = x - 1; d * d", "float32[3] 0 9 64"},
        {"x = x + 1;\n x = x * 2;\n x;", "float32[3] 4 10 20"},
        {"half = 1 / 2; x * half", "float32[3] 0.5 2 4.5"},
        {"pi = 3; np.pi > pi", "bool[] 1"},
        {"axis = 1; type = int8; sum(m, axis=axis, dtype=type)", "int8[2] 6 15"},
        {"rows, columns = m.shape; rows * 10 + columns", "int64[] 23"},
        {"least, where_ = min_and_index(k); where_ - least", "int64[] 1"},
        {"a, b = m; a, b = (b, a); a - b", "int32[3] 3 3 3"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"x = 1", LW_ERROR_SYNTAX, "column 6: a formula ends with its result"},
        {"d = x;", LW_ERROR_SYNTAX, "a formula ends with its result"},
        {"d = x\nd", LW_ERROR_SYNTAX, "expected an operator or ';'"},
        {"d = d; d", LW_ERROR_SYNTAX, "column 5: there is no name \"d\""},
        {"total = x; totl", LW_ERROR_SYNTAX, "total, True"},
        {"x[0] = 1; x", LW_ERROR_SYNTAX, "a local name is defined as in"},
        {"a, b = x; a", LW_ERROR_SHAPE, "there are 2 names for 3 values"},
        {"a, b = 1; a", LW_ERROR_ARGUMENT, "not an integer"},
    };
    assert_mistakes(mistakes);
}

TEST(variables_go_by_their_own_names) {
    LW_SCOPE;
    struct {
        lw_array *y, *z;
    } all[] = {{lw_int(20), lw_int(300)}}, *first = all;
    lw_array *x = lw_int(1), **w = &x;

    int sum = 0;
    assert_ok(
        LW_READ(LW_EVAL(device, "w + x + y + z", x, first->y, all[(void)1, 0].z, *w), &sum, 1));
    assert_int_equal(sum, 322);
    assert_made(lw_eval_named(device, "x + y", " x ,\ny ", LW_ARRAYS(x, x)));
    assert_made(lw_eval_named(device, "1", "", 0, NULL));

    assert_error(!LW_EVAL(device, "x", x, lw_int(2)), LW_ERROR_ARGUMENT,
                 "\"lw_int(2)\" does not end in a name");
    assert_error(!LW_EVAL(device, "y", first->y, all->y), LW_ERROR_ARGUMENT, "given twice");
    assert_error(!lw_eval_named(device, "x", "x y", LW_ARRAYS(x, x)), LW_ERROR_ARGUMENT,
                 "has 1 names, but there are 2 arrays");
}

TEST(typeset_text_means_what_it_shows) {
    const example examples[] = {
        {"\u22122\u00a0\u00d7\u00a03 \u2264 \u20136", "bool[] 1"},
        {"\ufeffp[\u201cu\u201d]\r\n", "int8[2] 1 3"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {"x \u2212 y", LW_ERROR_SYNTAX, "column 5: there is no name \"y\""},
    };
    assert_mistakes(mistakes);
}

TEST(syntax_errors_give_the_column_and_a_way_out) {
    const mistake mistakes[] = {
        {" ", LW_ERROR_SYNTAX, "the formula is empty"},
        {"x +", LW_ERROR_SYNTAX, "lw_eval: column 4: expected a value"},
        {"(x + 1", LW_ERROR_SYNTAX, "column 7: expected ',' or ')'"},
        {"x x", LW_ERROR_SYNTAX, "column 3: expected an operator"},
        {"0 < x < 1", LW_ERROR_SYNTAX, "column 7: comparisons of arrays"},
        {"x > 0 & x < 1", LW_ERROR_SYNTAX, "(a < b) & (b < c)"},
        {"x and x", LW_ERROR_SYNTAX, "write (a) & (b)"},
        {"not x", LW_ERROR_SYNTAX, "write ~(a)"},
        {"x if x else x", LW_ERROR_SYNTAX, "where("},
        {"2x", LW_ERROR_SYNTAX, "2x is not a number"},
        {"1__0", LW_ERROR_SYNTAX, "not a number"},
        {"0x", LW_ERROR_SYNTAX, "not a number"},
        {"010", LW_ERROR_SYNTAX, "leading zero"},
        {"[i for i in x]", LW_ERROR_SYNTAX, "there are no loops"},
        {"p['u]", LW_ERROR_SYNTAX, "never closed"},
        {"x; x", LW_ERROR_SYNTAX, "column 4: the value before ';' has no name"},
    };
    assert_mistakes(mistakes);
}

TEST(wrong_names_and_calls_say_what_there_is) {
    const mistake mistakes[] = {
        {"y", LW_ERROR_SYNTAX, "The names are x, m, p, "},
        {"np.x", LW_ERROR_SYNTAX, "no name \"x\""},
        {"frob(x)", LW_ERROR_SYNTAX, "docs/formulas.md lists them"},
        {"cummsum(x)", LW_ERROR_SYNTAX, "cumsum, cumprod"},
        {"np.random.rand(3)", LW_ERROR_SYNTAX, "give a seed to random_uniform"},
        {"put(x, 1, 2)", LW_ERROR_SYNTAX, "scatter(x, index, values)"},
        {"x.sum", LW_ERROR_SYNTAX, "x.sum()"},
        {"sqrt(x, x)", LW_ERROR_SYNTAX, "sqrt: it takes 1 argument, not 2"},
        {"sum()", LW_ERROR_SYNTAX, "x is missing"},
        {"sum(m, dim=0)", LW_ERROR_SYNTAX, "sum(x, axis=None, dtype=None, *, keepdims=False)"},
        {"sum(m, 0, axis=0)", LW_ERROR_SYNTAX, "axis is given twice"},
        {"sum(m, keepdims=True, 0)", LW_ERROR_SYNTAX, "follows one with a name"},
        {"max(m, 0, True)", LW_ERROR_SYNTAX, "too many arguments"},
        {"astype(x)", LW_ERROR_SYNTAX, "dtype is missing"},
        {"max(x, x)", LW_ERROR_ARGUMENT, "an axis must be an integer, not an array"},
        {"x + None", LW_ERROR_ARGUMENT, "not None"},
        {"(1, 2)", LW_ERROR_ARGUMENT, "the result is a tuple of 2"},
        {"x + m.T", LW_ERROR_SHAPE, "column 3: "},
    };
    assert_mistakes(mistakes);
}

TEST(length_and_nesting_are_bounded) {
    char *deep = repeat("", "(", 5000);
    char *signs = repeat("", "-", 5000);
    char *long_sum = repeat("0", "+1", 10000);
    char *too_long = repeat("0", "+1", 20000);

    const example examples[] = {
        {long_sum, "int64[] 10000"},
    };
    assert_examples(examples);

    const mistake mistakes[] = {
        {deep, LW_ERROR_SYNTAX, "nests"},
        {signs, LW_ERROR_SYNTAX, "nests"},
        {too_long, LW_ERROR_SYNTAX, "40001 bytes"},
    };
    assert_mistakes(mistakes);
    free(deep);
    free(signs);
    free(long_sum);
    free(too_long);
}

TEST(the_callers_names_are_checked_and_hide_the_constants) {
    LW_AUTO(lw_array) *two = lw_int(2);
    lw_array *arrays[] = {two, two};

    LW_AUTO(lw_array) *sum = lw_eval(device, "e + α", 2, (const char *[]){"e", "α"}, arrays);
    assert_string_equal(describe(sum), "int64[] 4");

    assert_error(!lw_eval(device, "a", 2, (const char *[]){"a", "a"}, arrays), LW_ERROR_ARGUMENT,
                 "given twice");
    assert_error(!lw_eval(device, "1", 1, (const char *[]){"a-b"}, arrays), LW_ERROR_ARGUMENT,
                 "cannot be a name");
    assert_error(!lw_eval(device, NULL, 0, NULL, NULL), LW_ERROR_ARGUMENT, "NULL");
}

TEST(a_failed_argument_keeps_its_own_error) {
    lw_array *missing = lw_load(device, "/no/such/file.npy");
    assert_error(!lw_eval(device, "a", 1, (const char *[]){"a"}, &missing), LW_ERROR_FILE,
                 "lw_load");
}

TEST(a_formula_is_deferred_and_fused) {
    int64_t before = counter("launches");
    LW_AUTO(lw_array) *result = evaluate("cumsum(where(x > 2, x * x, 0)) * 0.5");
    assert_int_equal(counter("launches"), before);

    assert_string_equal(describe(result), "float32[3] 0 8 48.5");
    assert_int_equal(counter("launches"), before + 1);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
