// The device code of every number type compiles. Results are other tests' business.
#include "tests/support/arrays.h"

#include <stdlib.h>

static const lw_dtype lacking[] = {LW_FLOAT16, LW_BFLOAT16, LW_COMPLEX64, LW_COMPLEX128};

static lw_array *one_of(lw_dtype dtype) {
    return keep(lw_empty(device, dtype, SHAPE(1)));
}

ARRAY_TEST(every_built_in_compiles_for_every_number_type) {
    for (lw_dtype dtype = LW_BOOL; dtype <= LW_COMPLEX128; dtype++) {
        lw_array *x = one_of(dtype);
        lw_array **results = scratch(lw_builtin_count(), sizeof(lw_array *));
        int32_t count = 0;

        for (int32_t i = 0; i < lw_builtin_count(); i++) {
            LW_AUTO(lw_function) *function = lw_function_find(lw_builtin_name(i));
            lw_array *result =
                lw_map(function, lw_function_arity(function), (lw_array *[]){x, x, x});
            if (!result) {
                assert_error(true, LW_ERROR_DTYPE, "is not defined for");
                continue;
            }

            // What turns integers into floats is compiled with the floats.
            bool is_float = lw_array_dtype(keep(result)) >= LW_FLOAT16;
            if (!is_float || dtype >= LW_FLOAT16) results[count++] = result;
        }

        assert_true(count >= (dtype >= LW_FLOAT16 ? 45 : 30));
        assert_ok(lw_evaluate(count, results));
    }
}

ARRAY_TEST(every_cast_of_a_type_that_c_lacks_compiles) {
    for (size_t k = 0; k < COUNT_OF(lacking); k++) {
        lw_array *x = one_of(lacking[k]);
        lw_array *results[2 * LW_COMPLEX128];
        int32_t count = 0;

        for (lw_dtype other = LW_BOOL; other <= LW_COMPLEX128; other++) {
            lw_array *both[] = {lw_astype(x, other), lw_astype(one_of(other), lacking[k])};
            for (int i = 0; i < 2; i++)
                if (both[i]) results[count++] = keep(both[i]);
        }

        assert_int_equal(count, lw_dtype_kind(lacking[k]) == LW_KIND_COMPLEX ? 15 + 3 : 15 + 13);
        assert_ok(lw_evaluate(count, results));
    }
}

ARRAY_TEST(the_declaration_of_a_struct_that_holds_such_types_compiles) {
    lw_dtype inner =
        lw_dtype_struct("inner", LIST(lw_field, {"a", LW_INT8}, {"z", LW_COMPLEX64, 2}));
    lw_dtype outer = lw_dtype_struct("outer", LIST(lw_field, {"h", LW_FLOAT16}, {"in", inner},
                                                   {"b", LW_BFLOAT16, 3}, {"z", LW_COMPLEX64}));
    char *declaration = lw_dtype_declaration(outer);
    LW_AUTO(lw_program) *program = lw_program_create_native(device, "native", declaration, NULL);
    lw_string_release(declaration);

    assert_made(program);
    assert_int_equal(lw_dtype_size(outer), 40);
}

int main(void) {
    // One element for each lane: more would only repeat the same code, at ten times the cost.
    setenv("LANEWISE_TUNING", "pack_bytes=1,packs=1", 1);

    return run_all_tests(open_device, close_device);
}
