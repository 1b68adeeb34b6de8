#include "core/types/dtype.h"
#include "tests/core/fixtures.h"

#include <string.h>

static lw_dtype struct_of_one(const char *name, lw_field field) {
    return lw_dtype_struct(name, 1, &field);
}

#define assert_refused(dtype, status, fragment)                                                    \
    assert_error((dtype) == LW_DTYPE_FAILED, status, fragment)

TEST(numbers_are_found_by_name) {
    for (lw_dtype dtype = LW_BOOL; dtype < END_OF_NUMBERS; dtype++) {
        assert_int_equal(lw_dtype_find(lw_dtype_name(dtype)), dtype);
        assert_int_equal(lw_dtype_alignment(dtype), lw_dtype_size(part_dtype(dtype)));
        assert_int_equal(lw_dtype_field_count(dtype), 0);
    }

    assert_int_equal(lw_dtype_size(lw_dtype_find("uint16")), 2);
    assert_int_equal(lw_dtype_kind(lw_dtype_find("uint16")), LW_KIND_UNSIGNED);
    assert_refused(lw_dtype_find("float"), LW_ERROR_DTYPE, "float32, float64");
    assert_refused(lw_dtype_find(NULL), LW_ERROR_ARGUMENT, "NULL");
}

TEST(a_dtype_that_does_not_exist_has_no_facts) {
    const lw_dtype absent[] = {-2, FIRST_STRUCT_DTYPE - 1, 9999, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < COUNT_OF(absent); i++) {
        assert_error(!lw_dtype_name(absent[i]), LW_ERROR_DTYPE, "there is no dtype");
        assert_int_equal(lw_dtype_size(absent[i]), -1);
    }
    assert_error(lw_dtype_kind(LW_INFER) == -1, LW_ERROR_DTYPE, "LW_INFER");
}

TEST(a_struct_is_laid_out_as_c_lays_it_out) {
    typedef struct inner {
        int8_t a;
        double b;
        int16_t c;
    } inner;
    typedef struct outer {
        uint8_t tag[3];
        inner elements[2];
        float last;
    } outer;

    lw_dtype inner_dtype = lw_dtype_struct(
        "inner", 3, (lw_field[]){{"a", LW_INT8}, {"b", LW_FLOAT64}, {"c", LW_INT16}});
    lw_dtype outer_dtype = lw_dtype_struct(
        "outer", 3,
        (lw_field[]){{"tag", LW_UINT8, 3}, {"elements", inner_dtype, 2}, {"last", LW_FLOAT32}});

    assert_int_equal(lw_dtype_size(inner_dtype), sizeof(inner));
    assert_int_equal(lw_dtype_size(outer_dtype), sizeof(outer));
    assert_int_equal(lw_dtype_alignment(outer_dtype), _Alignof(outer));
    assert_true(dtype_of(outer_dtype)->has_float64);

    const int64_t offsets[] = {offsetof(outer, tag), offsetof(outer, elements),
                               offsetof(outer, last)};
    for (int32_t i = 0; i < 3; i++) {
        int64_t offset = -1;
        assert_ok(lw_dtype_field(outer_dtype, i, NULL, &offset));
        assert_int_equal(offset, offsets[i]);
    }
    assert_error(lw_dtype_field(outer_dtype, 3, NULL, NULL), LW_ERROR_INDEX, "outer has 3 fields");
}

TEST(a_description_is_copied) {
    char name[] = "copied";
    lw_dtype dtype = struct_of_one(name, (lw_field){name, LW_INT32, 2});
    name[0] = 'X';

    lw_field field;
    assert_ok(lw_dtype_field(dtype, 0, &field, NULL));
    assert_string_equal(lw_dtype_name(dtype), "copied");
    assert_string_equal(field.name, "copied");
    assert_true(field.dtype == LW_INT32 && field.length == 2);
}

TEST(only_equal_descriptions_share_a_dtype) {
    lw_dtype first = struct_of_one("cell", (lw_field){"x", LW_UINT8});
    assert_int_equal(struct_of_one("cell", (lw_field){"x", LW_UINT8}), first);

    const lw_dtype others[] = {
        struct_of_one("other", (lw_field){"x", LW_UINT8}),
        struct_of_one("cell", (lw_field){"y", LW_UINT8}),
        struct_of_one("cell", (lw_field){"x", LW_BOOL}),
        struct_of_one("cell", (lw_field){"x", LW_UINT8, 1}),
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_int_equal(lw_dtype_kind(others[i]), LW_KIND_STRUCT);
        assert_string_not_equal(dtype_of(others[i])->c_name, dtype_of(first)->c_name);
    }
}

TEST(a_struct_name_that_any_backend_would_refuse_is_refused) {
    const char *names[] = {"",    "2x",    "a b",    "a;",     "é",    "int",  "class",
                           "new", "local", "global", "kernel", "half", "uint", "int32_t",
                           "NAN", "lw_x",  "__x",    "_X",     NULL};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_refused(struct_of_one(names[i], (lw_field){"x", LW_INT8}), LW_ERROR_ARGUMENT,
                       "struct");
    }
    assert_refused(struct_of_one("int32", (lw_field){"x", LW_INT8}), LW_ERROR_ARGUMENT,
                   "number type");

    char long_name[200] = {0};
    memset(long_name, 'a', sizeof long_name - 1);
    assert_refused(struct_of_one(long_name, (lw_field){"x", LW_INT8}), LW_ERROR_ARGUMENT, "longer");
}

TEST(a_field_has_any_name_and_an_identifier_of_its_own) {
    static const char *const names[][2] = {
        {"long", "long_"},        {"unit price", "unit_price"},
        {"2020", "field_2020"},   {"Größe", "Gr_e"},
        {"価格", "field4_1"},     {"a b", "field_a_b"},
        {"a-b", "field6"},        {"a_b", "a_b"},
        {"field4", "field4"},     {"__index", "field___index"},
        {"mass (kg)", "mass_kg"},
    };
    lw_field fields[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) fields[i] = (lw_field){names[i][0], LW_INT8};

    lw_dtype dtype = lw_dtype_struct("table", COUNT_OF(fields), fields);
    for (int32_t i = 0; i < (int32_t)COUNT_OF(names); i++) {
        assert_ok(lw_dtype_field(dtype, i, &fields[i], NULL));
        assert_string_equal(fields[i].name, names[i][0]);
        assert_string_equal(dtype_of(dtype)->members[i], names[i][1]);
    }
}

TEST(a_field_name_must_be_text) {
    const char *names[] = {NULL, "", "Gr\xf6\xdf", "\xc0\x80", "\xed\xa0\x80", "\xe4\xbe"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_refused(struct_of_one("s", (lw_field){names[i], LW_INT8}), LW_ERROR_ARGUMENT,
                       "field");
}

TEST(a_part_of_a_keyword_is_an_ordinary_name) {
    const char *names[] = {"in", "cast", "_x", "only", "t", "classes"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_true(struct_of_one(names[i], (lw_field){names[i], LW_INT8}) >= FIRST_STRUCT_DTYPE);
    }
}

TEST(faulty_fields_are_refused) {
    const lw_field twins[] = {{"x", LW_INT8}, {"x", LW_INT16}};
    assert_refused(lw_dtype_struct("s", 2, twins), LW_ERROR_ARGUMENT,
                   "two fields are called \"x\"");
    assert_refused(lw_dtype_struct("s", 0, twins), LW_ERROR_ARGUMENT, "0 fields");
    assert_refused(lw_dtype_struct("s", 1, NULL), LW_ERROR_ARGUMENT, "NULL");
    assert_refused(struct_of_one("s", (lw_field){"x", LW_INT8, -1}), LW_ERROR_ARGUMENT, "negative");
    assert_refused(struct_of_one("s", (lw_field){"x", lw_dtype_find("real")}), LW_ERROR_DTYPE,
                   "real");
}

TEST(an_element_has_at_most_a_mebibyte) {
    lw_dtype largest = struct_of_one("largest", (lw_field){"x", LW_INT64, 1 << 17});
    assert_int_equal(lw_dtype_size(largest), MAX_ELEMENT_SIZE);

    assert_refused(struct_of_one("s", (lw_field){"x", LW_INT8, (1 << 20) + 1}), LW_ERROR_DTYPE,
                   "1048577 bytes");
    assert_refused(struct_of_one("s", (lw_field){"x", largest, 1 << 12}), LW_ERROR_DTYPE,
                   "4294967296 bytes");
}

enum { THREADS = 4, SHARED_STRUCTS = 200 };
static lw_dtype interned[THREADS][SHARED_STRUCTS];

static bool intern_many(int number) {
    for (int32_t i = 0; i < SHARED_STRUCTS; i++) {
        interned[number][i] = struct_of_one("shared", (lw_field){"x", LW_INT8, i + 1});
        if (lw_dtype_size(interned[number][i]) != i + 1) return false;
    }
    return true;
}

TEST(threads_agree_on_the_dtype_of_a_description) {
    run_on_threads(THREADS, intern_many);
    for (int i = 1; i < THREADS; i++)
        assert_memory_equal(interned[i], interned[0], sizeof *interned);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
