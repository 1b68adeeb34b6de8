// The snippet language: what runs alike on every backend, and what is refused on all.
#include "tests/support/describe.h"

#include <string.h>

typedef struct refusal {
    const char *source;
    const char *fragment;
} refusal;

static lw_dtype pair_dtype(void) {
    return lw_dtype_struct("pair", 2, (lw_field[]){{"low", LW_INT32}, {"exp", LW_INT32}});
}

static lw_array *apply(const char *source, lw_array *x, int32_t count, const lw_dtype *structs) {
    LW_AUTO(lw_function) *function = lw_function_create("f", source, count, structs);
    return lw_map(function, 1, &x);
}

static lw_array *one_two_three(void) {
    return lw_from_host(device, LW_INT32, 1, (int64_t[]){3}, (int32_t[]){1, 2, 3});
}

// Built with COMPILE_ONLY for the mock CUDA driver, under which kernels compile but do nothing.
static void assert_gives(lw_array *y, __attribute__((unused)) const char *expected) {
    assert_ok(lw_evaluate(1, &y));
#ifndef COMPILE_ONLY
    assert_string_equal(describe(y), expected);
#endif
}

static void assert_maps_to(const char *source, const char *expected) {
    LW_AUTO(lw_array) *x = one_two_three();
    LW_AUTO(lw_array) *y = apply(source, x, 0, NULL);
    assert_gives(y, expected);
}

static void assert_refused(const refusal *cases, size_t count) {
    lw_dtype pair = pair_dtype();
    for (size_t i = 0; i < count; i++)
        assert_error(!lw_function_create("f", cases[i].source, 1, &pair), LW_ERROR_SYNTAX,
                     cases[i].fragment);
}

TEST(file_scope_holds_helpers_types_tables_and_macros) {
    assert_maps_to("#define SQUARE(table) ((table) * \\\n"
                   "                       (table))\n"
                   "enum { TENS = 10, COUNT = 4 };\n"
                   "typedef struct box { int table, twice; } box;\n"
                   "static const int table[COUNT] = {0, 100, 200, 300}, one = 1;\n"
                   "static inline int twice(int);\n"
                   "int f(int x) {\n"
                   "    static const int signs[2] = {1, -1};\n"
                   "    box b = {table[x], twice(x)}, *p = &b;\n"
                   "    return b.table + p->twice * TENS + SQUARE(x) * signs[one];\n"
                   "}\n"
                   "int twice(int x) { return 2 * x; }\n",
                   "int32[3] 119 236 351");
}

TEST(words_that_only_a_dialect_has_taken_stay_free) {
    assert_maps_to("struct class { int local; };\n"
                   "int min(int new, int half) { return new < half ? new : half; }\n"
                   "float f(register int kernel) {\n"
                   "    struct class this = {kernel};\n"
                   "    int global = 2, float4 = 1, uint = 0;\n"
                   "    float exp = lw_exp(0.0f);\n"
                   "    return min(this.local, global) + float4 + uint + exp * lw_exp(0.0f);\n"
                   "}\n",
                   "float32[3] 3 4 4");
}

TEST(text_may_come_from_any_editor) {
    assert_maps_to("\xEF\xBB\xBF// größe: it's long {\r\n"
                   "/* \" } */ int f(int x) {\r\n"
                   "\treturn x + '}' + ('\\'' - 39); // \\\r\n"
                   "   still the comment\r\n"
                   "} // no newline",
                   "int32[3] 126 127 128");
}

TEST(standard_limits_and_wide_literals_are_the_same_everywhere) {
    assert_maps_to("const float bounds[] = {-INFINITY, FLT_MAX, NAN};\n"
                   "uint64_t f(int x) {\n"
                   "    if (x == 1) return (0ULL - 1) >> 60;\n"
                   "    if (x == 2) return UINT64_MAX - INT64_MAX;\n"
                   "    return bounds[0] < -bounds[1] && bounds[2] != bounds[2];\n"
                   "}\n",
                   "uint64[3] 15 9223372036854775808 1");
}

TEST(ones_are_counted_at_the_width_of_the_type) {
    assert_maps_to("int f(int x) {\n"
                   "    if (x == 1) return lw_count_ones((int8_t)-x);\n"
                   "    return x == 2 ? lw_count_ones(-x) : lw_count_ones(-(int64_t)x);\n"
                   "}\n",
                   "int32[3] 8 31 63");
}

TEST(two_snippets_in_one_kernel_keep_their_names_apart) {
    LW_AUTO(lw_array) *x = one_two_three();
    LW_AUTO(lw_array) *y = apply("#define K 10\nint g(int x) { return x * K; }\n"
                                 "int f(int x) { return g(x); }",
                                 x, 0, NULL);
    LW_AUTO(lw_array) *z = apply("enum { K = 5 };\nint g(int x) { return x + K; }\n"
                                 "int f(int x) { return g(x); }",
                                 y, 0, NULL);
    assert_gives(z, "int32[3] 15 25 35");
}

TEST(struct_dtypes_and_those_inside_them_go_by_their_names) {
    lw_dtype outer = lw_dtype_struct("outer", 1, (lw_field[]){{"pair", pair_dtype(), 2}});
    LW_AUTO(lw_array) *x = one_two_three();
    LW_AUTO(lw_array) *y = apply("struct outer f(int x) {\n"
                                 "    pair p = {x, 0};\n"
                                 "    outer o = {{p, p}};\n"
                                 "    o.pair[1].exp = -x;\n"
                                 "    return o;\n"
                                 "}\n",
                                 x, 1, &outer);
    LW_AUTO(lw_array) *pairs = lw_array_field(y, "pair");
    LW_AUTO(lw_array) *exponents = lw_array_field(pairs, "exp");
    assert_gives(exponents, "int32[3,2] 0 -1 0 -2 0 -3");
}

static lw_array *apply_to_whole(const char *source, lw_array *whole) {
    lw_dtype pair = pair_dtype();
    LW_AUTO(lw_function) *function = lw_function_create("f", source, 1, &pair);
    LW_AUTO(lw_array) *x = one_two_three();
    return lw_map(function, 2, (lw_array *[]){x, whole});
}

TEST(short_floats_and_complex_numbers_can_be_named) {
    LW_AUTO(lw_array) *x = one_two_three();
    LW_AUTO(lw_array) *y = apply("typedef lw_float16 T;\n"
                                 "lw_complex64 f(T x) {\n"
                                 "    float fma = lw_float16_to_float(x);\n"
                                 "    lw_bfloat16 rounded = lw_bfloat16_from_float(256 + fma);\n"
                                 "    lw_complex64 z = {lw_fma(fma, fma, 1.0f), 0};\n"
                                 "    z.imag = lw_bfloat16_to_float(rounded);\n"
                                 "    return z;\n"
                                 "}\n",
                                 x, 0, NULL);
    LW_AUTO(lw_array) *z =
        apply("int f(lw_complex64 z) { return 1000 * (int)z.real + (int)z.imag; }", y, 0, NULL);
    assert_gives(z, "int32[3] 2256 5258 10260");
}

TEST(helpers_parse_a_whole_array_of_bytes) {
    LW_AUTO(lw_array) *bytes = lw_from_host(device, LW_UINT8, 1, (int64_t[]){10}, "7,120,,905");
    LW_AUTO(lw_array) *numbers =
        apply_to_whole("typedef uint8_t byte;\n"
                       "typedef lw_items(byte) text;\n"
                       "int number_at(lw_items(unsigned char) in, int i) {\n"
                       "    int number = 0;\n"
                       "    while (i < lw_length(in) && lw_at(in, i) != ',')\n"
                       "        number = 10 * number + lw_at(in, i++) - '0';\n"
                       "    return number;\n"
                       "}\n"
                       "int f(int field, const text in) {\n"
                       "    int i = 0;\n"
                       "    while (field > 0) field -= lw_at(in, i++) == ',';\n"
                       "    return number_at(in, i);\n"
                       "}\n",
                       bytes);
    assert_gives(numbers, "int32[3] 120 0 905");
}

TEST(a_binary_search_takes_any_length_and_an_empty_array) {
    static const char search[] = "int64_t f(float x, lw_items(float) sorted) {\n"
                                 "    int64_t low = 0, high = lw_length(sorted);\n"
                                 "    while (low < high) {\n"
                                 "        int64_t middle = (low + high) / 2;\n"
                                 "        if (lw_at(sorted, middle) < x) low = middle + 1;\n"
                                 "        else high = middle;\n"
                                 "    }\n"
                                 "    return low;\n"
                                 "}\n";
    static const float sorted[] = {0, 1, 1.5f, 2.5f, 2.75f};
    static const char *const expected[] = {
        [0] = "int64[3] 0 0 0", [1] = "int64[3] 1 1 1", [5] = "int64[3] 1 3 5"};

    for (int64_t length = 0; length < (int64_t)COUNT_OF(expected); length++) {
        if (!expected[length]) continue;

        LW_AUTO(lw_array) *table = lw_from_host(device, LW_FLOAT32, 1, &length, sorted);
        LW_AUTO(lw_array) *places = apply_to_whole(search, table);
        assert_gives(places, expected[length]);
    }
}

static const char read_pairs[] =
    "int f(int i, lw_items(pair) table) {\n"
    "    pair from_end = lw_at(table, -i);\n"
    "    return 100 * from_end.low + lw_at(table, (uint8_t)(i - 1)).exp;\n"
    "}\n";

static lw_array *first_pairs(int64_t count) {
    return lw_from_host(device, pair_dtype(), 1, &count, (int32_t[]){1, 2, 3, 4, 5, 6});
}

TEST(a_table_of_structs_is_indexed_from_either_end) {
    LW_AUTO(lw_array) *table = first_pairs(3);
    LW_AUTO(lw_array) *y = apply_to_whole(read_pairs, table);
    assert_gives(y, "int32[3] 502 304 106");
}

TEST(a_whole_argument_is_converted_and_read_in_c_order_by_fused_snippets) {
    LW_AUTO(lw_array) *x = one_two_three();
    LW_AUTO(lw_array) *table =
        lw_eval(device, "(x[:, None] * 10 + x)[::-1].T", 1, (const char *[]){"x"}, &x);
    LW_AUTO(lw_array) *y =
        apply_to_whole("int f(int i, lw_items(float) t) { return lw_at(t, i); }", table);

    LW_AUTO(lw_function) *add_last = lw_function_create(
        "g", "int g(lw_items(int) t, int y) { return y + lw_at(t, -1); }", 0, NULL);
    LW_AUTO(lw_array) *z = lw_map(add_last, 2, (lw_array *[]){table, y});
    assert_gives(z, "int32[3] 34 24 45");
}

static void assert_out_of_range(const char *source, int64_t pair_count) {
    LW_AUTO(lw_array) *table = first_pairs(pair_count);
    LW_AUTO(lw_array) *y = apply_to_whole(source, table);
    assert_ok(lw_evaluate(1, &y));
#ifndef COMPILE_ONLY
    int32_t elements[3];
    for (int round = 0; round < 2; round++)
        assert_error(lw_array_read(y, elements, sizeof elements) != LW_OK, LW_ERROR_INDEX, "range");

    int64_t total;
    LW_AUTO(lw_array) *fused = apply_to_whole(source, table);
    LW_AUTO(lw_array) *sum = lw_sum(fused, LW_ALL_AXES, NULL, NULL);
    assert_error(lw_array_read(sum, &total, sizeof total) != LW_OK, LW_ERROR_INDEX, "range");
#endif
}

TEST(an_index_out_of_range_fails_each_read_of_the_result) {
    assert_out_of_range(read_pairs, 2);
    assert_out_of_range(read_pairs, 0);
    assert_out_of_range("int f(int i, lw_items(pair) t) { return lw_at(t, UINT64_MAX).low; }", 3);
}

TEST(an_element_of_a_whole_array_cannot_be_assigned) {
    LW_AUTO(lw_array) *x = one_two_three();
    LW_AUTO(lw_array) *y =
        apply_to_whole("int f(int i, lw_items(int) all) { return lw_at(all, 0) = i; }", x);
    assert_error(lw_evaluate(1, &y) != LW_OK, LW_ERROR_COMPILE, "error");
}

TEST(a_compile_error_gives_the_snippets_name_and_line) {
    LW_AUTO(lw_array) *x = one_two_three();
    LW_AUTO(lw_function) *broken = lw_function_create("broken",
                                                      "#define TWO \\\n 2\n"
                                                      "/* a\n b */ int broken(int x) {\n"
                                                      "    return x + missing;\n"
                                                      "}\n",
                                                      0, NULL);
    LW_AUTO(lw_array) *y = lw_map(broken, 1, &x);
    assert_error(lw_evaluate(1, &y) != LW_OK, LW_ERROR_COMPILE, "missing");

    const char *message = lw_error_message();
    if (!strstr(message, "broken:5:") && !strstr(message, "broken(5)")) fail_msg("%s", message);
}

TEST(a_compile_error_comes_without_warnings) {
    LW_AUTO(lw_array) *x = one_two_three();
    LW_AUTO(lw_array) *y = apply("unsigned g(unsigned x) { return x < 0 ? 0 : x; }\n"
                                 "unsigned f(int x) { return g(x) + missing; }",
                                 x, 0, NULL);
    assert_error(lw_evaluate(1, &y) != LW_OK, LW_ERROR_COMPILE, "missing");
    if (strstr(lw_error_message(), "warning")) fail_msg("%s", lw_error_message());
}

TEST(the_signature_gives_the_dtypes) {
    static const struct {
        const char *source;
        lw_dtype result;
    } cases[] = {
        {"bool f(int x) { return x; }", LW_BOOL},
        {"static inline unsigned f(const int x) { return x; }", LW_UINT32},
        {"unsigned char f(int x) { return x; }", LW_UINT8},
        {"short f(int64_t x) { return x; }", LW_INT16},
        {"lw_bfloat16 f(lw_float16 x) { return lw_bfloat16_from_float(1); }", LW_BFLOAT16},
        {"typedef float real; typedef real same; same f(real x) { return x; }", LW_FLOAT32},
        {"#define T int64_t\nT f(T x) { return x; }", LW_INT64},
    };

    LW_AUTO(lw_array) *x = one_two_three();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        LW_AUTO(lw_array) *y = apply(cases[i].source, x, 0, NULL);
        assert_made(y);
        assert_int_equal(lw_array_dtype(y), cases[i].result);
    }
}

TEST(what_differs_between_backends_is_refused_with_a_way_out) {
    static const refusal cases[] = {
        {"\n#include <math.h>\n", "snippet \"f\", line 2: remove the #include"},
        {"#include \"mine.h\"\n", "remove the #include"},
        {"#ifdef A\n#endif\n", "only directives are #define, #undef"},
        {"#define JOIN(a, b) a##b\n", "'##' cannot be used"},
        {"int f(int x) {\n long y = x; return y; }", "line 2: `long` cannot be used"},
        {"#define WIDE long long\n", "use int64_t"},
        {"int f(size_t x) { return x; }", "use uint64_t"},
        {"int f(char x) { return x; }", "use uint8_t or int8_t"},
        {"float f(float x) { return x * 2.0L; }", "long double"},
        {"float f(float x) { return sqrtf(x); }", "lw_sqrt"},
        {"int f(int x) { lw_barrier(); return x; }", "`lw_barrier` is not defined"},
        {"int f(int x) { return get_global_id(0); }", "`get_global_id` is not defined"},
        {"int f(int x) { return __popc(x); }", "belong to the compiler"},
        {"int f(int x) { return x ? f(x - 1) : 0; }", "calls itself"},
        {"int calls = 0;", "must be const"},
        {"int f(int x) { static int calls; return calls; }", "must be const"},
        {"const int *p = 0;", "pointer at file scope"},
        {"int lw_mine(int x) { return x; }", "reserved"},
        {"int f(int lw_x) { return 1; }", "reserved"},
        {"#define float double\n", "`float` is built in"},
        {"typedef struct { int a; } pair;", "declared for you"},
    };
    assert_refused(cases, COUNT_OF(cases));
}

TEST(a_signature_that_cannot_be_mapped_is_refused) {
    static const refusal cases[] = {
        {"", "does not define a function `f`"},
        {"int f(int x);", "does not define a function `f`"},
        {"int g(int x) { return x; }", "it defines g"},
        {"void f(int x) {}", "not void"},
        {"int f(void) { return 1; }", "at least one parameter"},
        {"int f() { return 1; }", "at least one parameter"},
        {"int f(const int *x) { return *x; }", "not through a pointer"},
        {"int f(int x[2]) { return x[0]; }", "not an array"},
        {"int f(int) { return 1; }", "a type and a name"},
        {"int f(int x,) { return 1; }", "a type and a name"},
        {"int f(triple x) { return 1; }", "`triple` in the signature is no dtype"},
        {"#define A A\nA f(int x) { return 1; }", "`A` in the signature is no dtype"},
        {"int f(int a, int b, int c, int d, int e, int g, int h, int i, int j, int k, int l,"
         "      int m, int n, int o, int p, int q, int r) { return a; }",
         "more than 16 parameters"},
    };
    assert_refused(cases, COUNT_OF(cases));
}

TEST(a_whole_array_is_only_read_through_its_accessors) {
    static const refusal cases[] = {
        {"int f(lw_items(int) x) { return x.lw_first[0]; }", "`lw_first`: names that start"},
        {"#define N(x) (x).lw_count\nint f(lw_items(int) x) { return N(x); }", "`lw_count`"},
        {"int f(lw_items(int) x) { const int *p = &(lw_at(x, 0)); return *p; }", "no address"},
        {"lw_items(int) f(lw_items(int) x) { return x; }", "must return one element"},
        {"int f(lw_items() x) { return 1; }", "give the elements' type"},
        {"int f(lw_items x) { return 1; }", "`lw_items`"},
        {"int f(lw_items(int)) { return 1; }", "a type and a name"},
        {"int f(lw_items(int) *x) { return 1; }", "not through a pointer"},
        {"int f(lw_items(triple) x) { return 1; }", "`triple` in the signature is no dtype"},
        {"int f(lw_items(lw_items(int)) x) { return 1; }", "is no dtype"},
    };
    assert_refused(cases, COUNT_OF(cases));
}

TEST(broken_text_is_refused_at_its_line) {
    static const refusal cases[] = {
        {"\nint f(int x) {\n return x;", "line 2: '{' is never closed"},
        {"int f(int x) { return x; }\n}", "line 2: '}' closes nothing"},
        {"int f(int x) {\n return (x; }", "'}' does not close the '(' of line 2"},
        {"\r\n\r\n/* open", "line 3: a comment is never closed"},
        {"const int a = 1", "a ';' is missing"},
        {"int f(int x) { return 'x; }", "never closed"},
        {"int f(int x) { return \"x\"[0]; }", "no strings"},
        {"int f(int x) { return x − 1; }", "plain ASCII"},
        {"#define\n", "a name is missing"},
    };
    assert_refused(cases, COUNT_OF(cases));
}

TEST(bad_arguments_are_refused) {
    const char *source = "int f(int x) { return x; }";
    lw_dtype twins[] = {pair_dtype(), lw_dtype_struct("pair", 1, (lw_field[]){{"a", LW_INT8}})};

    assert_error(!lw_function_create(NULL, source, 0, NULL), LW_ERROR_ARGUMENT, "NULL");
    assert_error(!lw_function_create("f", NULL, 0, NULL), LW_ERROR_ARGUMENT, "NULL");
    assert_error(!lw_function_create("f g", source, 0, NULL), LW_ERROR_ARGUMENT, "identifier");
    assert_error(!lw_function_create("f", source, 1, NULL), LW_ERROR_ARGUMENT, "NULL");
    assert_error(!lw_function_create("f", source, 1, (lw_dtype[]){LW_INT8}), LW_ERROR_DTYPE,
                 "int8");
    assert_error(!lw_function_create("f", source, 2, twins), LW_ERROR_DTYPE, "both called pair");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
