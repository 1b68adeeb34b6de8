// Facts about number types, and which of them the functions take and give.
#include "tests/support/arrays.h"

#include <float.h>
#include <string.h>

static lw_array *one_of(lw_dtype dtype) {
    return keep(lw_empty(device, dtype, SHAPE(1)));
}

ARRAY_TEST(limits_are_those_of_c_and_numpy) {
    static const lw_float_info floats[] = {
        [LW_FLOAT16] = {sizeof *floats, LW_FLOAT16, 16, 10, 0x1p-10, -65504, 65504, 0x1p-14},
        [LW_BFLOAT16] = {sizeof *floats, LW_BFLOAT16, 16, 7, 0x1p-7, -0xffp120, 0xffp120, FLT_MIN},
        [LW_COMPLEX64] = {sizeof *floats, LW_FLOAT32, 32, 23, FLT_EPSILON, -FLT_MAX, FLT_MAX,
                          FLT_MIN},
        [LW_FLOAT64] = {sizeof *floats, LW_FLOAT64, 64, 52, DBL_EPSILON, -DBL_MAX, DBL_MAX,
                        DBL_MIN},
    };
    for (lw_dtype dtype = 0; dtype < (lw_dtype)COUNT_OF(floats); dtype++) {
        lw_float_info got = {sizeof got};
        if (floats[dtype].size == 0) continue;

        assert_ok(lw_finfo(dtype, &got));
        assert_memory_equal(&got, &floats[dtype], sizeof got);
    }

    lw_integer_info whole = {sizeof whole};
    assert_ok(lw_iinfo(LW_INT16, &whole));
    assert_true(whole.bits == 16 && whole.min == INT16_MIN && whole.max == INT16_MAX);
    assert_ok(lw_iinfo(LW_UINT64, &whole));
    assert_true(whole.bits == 64 && whole.min == 0 && whole.max == UINT64_MAX);

    assert_error(lw_iinfo(LW_BOOL, &whole), LW_ERROR_DTYPE, "bool is not an integer type");
    assert_error(lw_finfo(LW_INT8, &(lw_float_info){0}), LW_ERROR_DTYPE, "int8 is not a float");
    assert_error(lw_finfo(LW_FLOAT32, &(lw_float_info){0}), LW_ERROR_ARGUMENT, "sizeof");
    assert_error(lw_iinfo(LW_INT8, &(lw_integer_info){UINT32_MAX}), LW_ERROR_ARGUMENT, "sizeof");
    assert_error(lw_iinfo(LW_INT8, NULL), LW_ERROR_ARGUMENT, "NULL");
}

ARRAY_TEST(a_newer_callers_further_facts_are_zero) {
    struct {
        lw_integer_info known;
        int64_t further;
    } newer = {{sizeof newer}, -1};

    assert_ok(lw_iinfo(LW_UINT8, &newer.known));
    assert_true(newer.known.size == sizeof newer && newer.known.max == 255 && newer.further == 0);
}

ARRAY_TEST(kinds_have_the_names_of_the_standard) {
    static const char *const rows[][2] = {
        {"bool", "100000000000000"},          {"signed integer", "011110000000000"},
        {"integral", "011111111000000"},      {"unsigned integer", "000001111000000"},
        {"real floating", "000000000111100"}, {"complex floating", "000000000000011"},
        {"numeric", "011111111111111"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (lw_dtype dtype = LW_BOOL; dtype <= LW_COMPLEX128; dtype++)
            assert_int_equal(lw_isdtype(dtype, rows[i][0]), rows[i][1][dtype - LW_BOOL] - '0');
        assert_int_equal(lw_isdtype(affine_dtype(), rows[i][0]), 0);
    }
    assert_error(lw_isdtype(LW_INT8, "int") == -1, LW_ERROR_ARGUMENT, "signed integer");
}

// In NumPy's letters, with E for bfloat16.
ARRAY_TEST(every_pair_promotes_as_in_numpy) {
    static const char letters[] = "?bhilBHILeEfdFD";
    static const char *const table[] = {
        "?bhilBHILeEfdFD", "bbhilhildeEfdFD", "hhhilhildfffdFD", "iiiiliildddddDD",
        "lllllllldddddDD", "BhhilBHILeEfdFD", "HiiilHHILfffdFD", "IllllIIILddddDD",
        "LddddLLLLddddDD", "eefddefddeffdFD", "EEfddEfddfEfdFD", "fffddffddfffdFD",
        "dddddddddddddDD", "FFFDDFFDDFFFDFD", "DDDDDDDDDDDDDDD",
    };
    for (lw_dtype a = LW_BOOL; a <= LW_COMPLEX128; a++) {
        for (lw_dtype b = LW_BOOL; b <= LW_COMPLEX128; b++) {
            int64_t common = LW_BOOL + strchr(letters, table[a - LW_BOOL][b - LW_BOOL]) - letters;
            assert_int_equal(lw_promote_types(a, b), common);
            assert_int_equal(lw_result_type(ARRAYS(one_of(a), one_of(b))), common);
            assert_int_equal(lw_can_cast(a, b), common == b);
        }
    }

    assert_int_equal(lw_can_cast(affine_dtype(), affine_dtype()), 1);
    assert_int_equal(lw_can_cast(LW_INT8, affine_dtype()), 0);
    assert_error(lw_can_cast(LW_INT8, 40) == -1, LW_ERROR_DTYPE, "40");
    assert_error(lw_promote_types(affine_dtype(), LW_INT8) == LW_DTYPE_FAILED, LW_ERROR_DTYPE,
                 "no common type");
}

ARRAY_TEST(functions_give_the_documented_types) {
    static const struct {
        const char *formula;
        lw_dtype x, result;
    } rows[] = {
        {"sqrt(x)", LW_BOOL, LW_FLOAT16},
        {"erf(x)", LW_UINT8, LW_FLOAT16},
        {"exp(x) * 2.5", LW_BFLOAT16, LW_BFLOAT16},
        {"reciprocal(x)", LW_INT8, LW_FLOAT64},
        {"signbit(x)", LW_INT32, LW_BOOL},
        {"abs(x)", LW_COMPLEX64, LW_FLOAT32},
        {"imag(x)", LW_COMPLEX128, LW_FLOAT64},
        {"imag(x)", LW_INT8, LW_INT8},
        {"x / 2.5", LW_COMPLEX64, LW_COMPLEX64},
        {"make_complex(x, 1.5)", LW_FLOAT16, LW_COMPLEX64},
        {"make_complex(x, x)", LW_INT32, LW_COMPLEX128},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        lw_dtype got = lw_array_dtype(formula(rows[i].formula, one_of(rows[i].x), NULL));
        if (got != rows[i].result) fail_msg("%s gives %s", rows[i].formula, lw_dtype_name(got));
    }
}

ARRAY_TEST(a_weak_complex_number_keeps_the_precision_of_floats) {
    static const lw_dtype rows[][2] = {
        {LW_BOOL, LW_COMPLEX128},   {LW_INT8, LW_COMPLEX128},    {LW_BFLOAT16, LW_COMPLEX64},
        {LW_FLOAT32, LW_COMPLEX64}, {LW_FLOAT64, LW_COMPLEX128}, {LW_COMPLEX64, LW_COMPLEX64},
    };
    lw_array *z = keep(lw_complex(0, 0.1));
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(lw_array_dtype(keep(lw_add(one_of(rows[i][0]), z))), rows[i][1]);

    assert_elements(keep(lw_full(device, LW_COMPLEX64, SHAPE(1), z)), float, 0, 0.1F);
    assert_elements(keep(lw_full(device, LW_BOOL, SHAPE(1), z)), uint8_t, 1);
    assert_error(!lw_full(device, LW_FLOAT32, SHAPE(1), z), LW_ERROR_DTYPE, "take real, imag");
}

ARRAY_TEST(complex_numbers_have_no_order_and_keep_their_imaginary_part) {
    lw_array *z = one_of(LW_COMPLEX64);
    lw_array *real = one_of(LW_FLOAT32);

    assert_error(!lw_less(real, z), LW_ERROR_DTYPE, "complex64, which has no order");
    assert_error(!lw_maximum(z, z), LW_ERROR_DTYPE, "no order");
    assert_error(!lw_clip(z, z, z), LW_ERROR_DTYPE, "no order");
    assert_error(!lw_min(z, ALL_AXES, NULL), LW_ERROR_DTYPE, "no order");
    assert_error(!lw_floor(z), LW_ERROR_DTYPE, "floor is not defined for complex64");
    assert_error(!lw_make_complex(z, real), LW_ERROR_DTYPE, "not defined for complex64");
    assert_error(!lw_astype(z, LW_FLOAT32), LW_ERROR_DTYPE, "take real, imag or abs");
    assert_error(!lw_astype(z, LW_INT32), LW_ERROR_DTYPE, "take real, imag or abs");
    assert_error(lw_assign(real, z), LW_ERROR_DTYPE, "take real, imag or abs");
}

ARRAY_TEST(bounds_never_change_the_kind) {
    lw_array *clipped = keep(lw_clip(one_of(LW_UINT8), one_of(LW_INT64), keep(lw_int(1000))));
    assert_int_equal(lw_array_dtype(clipped), LW_UINT8);
    assert_error(!lw_clip(one_of(LW_INT32), keep(lw_float(0.5)), keep(lw_int(2))), LW_ERROR_DTYPE,
                 "takes int32, not float64");
}

ARRAY_TEST(internal_functions_are_not_listed) {
    assert_error(!lw_function_find("differs"), LW_ERROR_ARGUMENT, "no built-in function");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
