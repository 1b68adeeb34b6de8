// What C leaves undefined, or its dialects do differently, has one meaning or is refused.
#include "tests/kernels/source/raw_fixtures.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Statements that return `expected`. They have these numbers, which the compiler cannot see.
typedef struct sample {
    const char *body;
    int64_t expected;
} sample;

#define NUMBERS(zero)                                                                              \
    "const int32_t zero = " zero ", one = zero + 1, least = INT32_MIN + zero, most = ~least;\n"    \
    "const int64_t wide = one; const float real = one;\n"

static lw_dtype flagged_dtype(void) {
    return lw_dtype_struct("flagged", 1, (lw_field[]){{"flag", LW_BOOL}});
}

// All samples share one kernel.
static void check_samples(const char *head, const char *numbers, const sample *samples,
                          int32_t count) {
    char *source = scratch(1 << 16, 1), *end = source;
    end += sprintf(end, "%s\n", head);
    for (int32_t i = 0; i < count; i++)
        end += sprintf(end, "int64_t sample_%d(int32_t given) { %s %s }\n", i, numbers,
                       samples[i].body);
    end += sprintf(end, "int64_t f(int32_t which, int32_t given) {\n");
    for (int32_t i = 0; i < count; i++)
        end += sprintf(end, "if (which == %d) return sample_%d(given);\n", i, i);
    sprintf(end, "return 0; }");

    lw_dtype flagged = flagged_dtype();
    LW_AUTO(lw_function) *f = lw_function_create("f", source, 1, &flagged);
    assert_made(f);
    lw_array *zeros = vector_of(LW_INT32, count, scratch(count, sizeof(int32_t)));
    lw_array *results = keep(lw_map(f, ARRAYS(counting(SHAPE(count)), zeros)));
    assert_ok(lw_evaluate(1, &results));

#ifndef COMPILE_ONLY
    const int64_t *got = elements_of(results);
    for (int32_t i = 0; i < count; i++)
        if (got[i] != samples[i].expected)
            fail_msg("`%s` gives %" PRId64 ", not %" PRId64, samples[i].body, got[i],
                     samples[i].expected);
#endif
}

#define assert_samples(head, samples)                                                              \
    check_samples(head, NUMBERS("given"), samples, COUNT_OF(samples))

static const char divide_macro[] = "#define DIVIDE(a, b) a / b\n#define OVER /\n";

static const sample divisions[] = {
    {"return 7 / zero;", 0},
    {"return 7 % zero;", 0},
    {"return 7U / zero + 7ULL % zero + wide / zero;", 0},
    {"return least / -one;", INT32_MIN},
    {"return least % -one;", 0},
    {"return least / -1;", INT32_MIN},
    {"return INT64_MIN / -wide;", INT64_MIN},
    {"return -7 / (one + one) * 10 + -7 % (one + one);", -31},
    {"return UINT32_MAX / (uint32_t)-one;", 1},
    {"return 2 * 50 / (5 * one) / 2 % (7 * one);", 3},
    {"return DIVIDE(5 + 7, zero) + 8 OVER zero;", 5},
    {"return 7 / (2 * real) * 2;", 7},
    {"int a = 7, b = 7; a /= zero; b %= zero; return a + b;", 0},
    {"int t[2] = {8, 9}, i = 0; t[i++] /= 2 * one; return 100 * t[0] + 10 * t[1] + i;", 491},
    {"int8_t a = -128; a /= -one; return a;", -128},
};

ARRAY_TEST(integer_division_by_zero_gives_zero_and_by_minus_one_wraps) {
    assert_samples(divide_macro, divisions);
}

static const char bits_helpers[] =
    "uint32_t bits(float x) { union { float f; uint32_t u; } both = {x}; return both.u; }\n";

static const sample extremes[] = {
    {"return 10 * min(one, 5) + lw_max(-one, 7);", 17},
    {"return min(-one, (uint32_t)one);", -1},
    {"return max(-one, (uint32_t)one);", 1},
    {"return min((uint32_t)-one, most) == most;", 1},
    {"return max(UINT64_MAX - zero, -1) == UINT64_MAX && min(UINT64_MAX, -wide) == -1;", 1},
    {"return min((uint32_t)-one, 31) - 32 > 0;", 1},
    {"return max(least, (int8_t)-one) + sizeof min(one, wide);", 7},
    {"return 4 * max(one, 1.5f);", 6},
    {"return bits(min(real * NAN, real)) == 0x7fc00000 && lw_isnan(max(real, -NAN));", 1},
    {"float z = zero; return bits(min(z, -z)) == bits(-z) && bits(max(-z, z)) == 0;", 1},
    {"int a = one; int b = min(a++, 5); return 10 * a + b;", 21},
    {"int min = one, max = 2, ldexp = 3; return lw_max(min, max) + ldexp;", 5},
};

static const sample namesakes[] = {{"return min(one, 2) + max(one, 2) + ldexp(one);", 115}};

ARRAY_TEST(min_and_max_compare_exactly_and_give_way_to_the_sources_own) {
    assert_samples(bits_helpers, extremes);
    assert_samples("int min(int a, int b) { return a + b; }\n#define max(a, b) 12\n"
                   "int ldexp(int a) { return 100 * a; }",
                   namesakes);
}

static const sample bit_counts[] = {
    {"return lw_count_leading_zeros(zero) + 100 * lw_count_trailing_zeros(zero);", 3232},
    {"return lw_count_leading_zeros(wide - 1) + 100 * lw_count_trailing_zeros(wide - 1);", 6464},
    {"uint8_t z = zero; return lw_count_leading_zeros(z) + 100 * lw_count_trailing_zeros(z);", 808},
    {"return lw_count_leading_zeros((int16_t)-one) + lw_count_leading_zeros((int16_t)one);", 15},
    {"return lw_count_trailing_zeros(least) + 100 * lw_count_leading_zeros(most);", 131},
    {"int n = 0; for (int i = 0; i < 64; i++) n += lw_count_leading_zeros(wide << i) == 63 - i &&"
     "lw_count_trailing_zeros(-wide << i) == i; return n;",
     64},
};

ARRAY_TEST(bits_are_counted_at_the_width_of_their_type) {
    assert_samples("", bit_counts);
}

static const sample scalings[] = {
    {"return ldexp(3 * real, 4) + lw_ldexp(8 * real, -2);", 50},
    {"return bits(ldexp(real, -149));", 1},
    {"return bits(ldexp(real, -150)) + 10 * bits(ldexp(1.5f * real, -150));", 10},
    {"return bits(ldexp(0x1.7ffffep0f * real, -149));", 1},
    {"return ldexp(0x1p-149f * real, 276) == 0x1p127f;", 1},
    {"return bits(ldexp(FLT_MAX * real, -277));", 1},
    {"return ldexp(real, most) == INFINITY && ldexp(-real, UINT64_MAX) == -INFINITY;", 1},
    {"return bits(ldexp(-FLT_MAX * real, INT64_MIN));", 0x80000000},
    {"return ldexp(real - 1, INT64_MAX) == 0 && ldexp(real * INFINITY, least) == INFINITY;", 1},
};

static const sample wide_scalings[] = {
    {"return ldexp(one, 40);", INT64_C(1) << 40},
    {"return ldexp(ldexp(1.0 * one, -1074), 2097) == 0x1p1023 && ldexp(DBL_MAX, least) == 0;", 1},
};

ARRAY_TEST(ldexp_rounds_once_and_takes_any_exponent) {
    assert_samples(bits_helpers, scalings);
    if (property("float64")) assert_samples("", wide_scalings);
}

static const sample unrolled_loops[] = {
    {"int n = 0;\n#pragma unroll\nfor (int i = 0; i < 4; i++) n += i * one; return n;", 6},
    {"int n = 0;\n#pragma unroll 2 * TWO\nwhile (n < 7 * one) n++; return n;", 7},
    {"int n = 0; if (zero)\n#pragma unroll(2)\ndo n++; while (n < 3); return n;", 0},
    {"int n = 0;\n#pragma unroll 2\nfor (;;) if (++n > one) return n;", 2},
    {"int n = 0;\n#pragma unroll\nEACH(i)\n#pragma unroll 1\nEACH(j) n += one; return n;", 4},
};

ARRAY_TEST(an_unrolled_loop_does_the_same) {
    assert_samples("#define TWO 2\n#define EACH(i) for (int i = 0; i < TWO; i++)", unrolled_loops);

    static const char *const refused[][2] = {
        {"int f(int x) {\n#pragma unroll\nreturn x; }", "line 2: #pragma unroll must stand"},
        {"int f(int x) { return x; }\n#pragma unroll", "right before a loop"},
        {"int f(int x) {\n#pragma unroll x\nwhile (x) x--; return x; }", "a constant integer"},
        {"int f(int x) {\n#pragma unroll 0\nwhile (x) x--; return x; }", "from 1 to 1024"},
        {"#pragma once\nint f(int x) { return x; }", "the only directives"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_error(!lw_function_create("f", refused[i][0], 0, NULL), LW_ERROR_SYNTAX,
                     refused[i][1]);
}

static const sample overflows[] = {
    {"return most + one > most;", 0},
    {"return most * 2 / 2;", -1},
    {"return least - one;", INT32_MAX},
    {"return -least < 0;", 1},
    {"return most + one + wide;", INT32_MIN + 1},
    {"return (INT64_MAX - 1 + wide) + 1 < 0;", 1},
    {"return (uint16_t)-one * (uint16_t)-one;", -131071},
    {"int a = most, b = a++; return (a < b) + (--a == b);", 2},
    {"int n = 0; for (int i = most - 2; i > 0; i++) n++; return n;", 3},
    {"int a = most; a *= 2; return a / 2;", -1},
    {"return one << 31;", INT32_MIN},
    {"return 1 << 32 * one;", 0},
    {"return (one << 33) + (one << -one) + (wide << 64 * one) + (one << (wide << 32));", 0},
    {"return (uint8_t)one << 8 * one;", 256},
    {"return -8 >> 40 * one;", -1},
    {"return UINT32_MAX >> 32 * one;", 0},
    {"int a = 5, b = -5; a <<= 32 * one; b >>= 99; return a + b;", -1},
};

ARRAY_TEST(signed_integers_wrap_and_long_shifts_lose_every_bit) {
    assert_samples("", overflows);
}

static const char takes_int[] = "int same(int x) { return x; } int cut(float x) { return x; }";

static const sample conversions[] = {
    {"return (int32_t)(3e9f * real);", INT32_MAX},
    {"return (uint8_t)(300 * real) + (uint32_t)-real;", 255},
    {"return (int8_t)(-300 * real);", -128},
    {"return (int)(NAN * real);", 0},
    {"return (int)(-2.75f * real);", -2},
    {"return INFINITY * real;", INT64_MAX},
    {"return (uint64_t)(1e30f * real) == UINT64_MAX;", 1},
    {"int a = 3e9f * real, b; b = -3e9f * real; return (int64_t)a - b;", UINT32_MAX},
    {"return (int64_t)same(3e9f * real) + cut(3e9f * real);", 2LL * INT32_MAX},
    {"int a = 2; a *= 3e9f * real; return a;", INT32_MAX},
    {"struct { float a; int16_t b[2]; } s = {wide, 1e6f * real, 2}; return s.b[0];", INT16_MAX},
    {"flagged s = {256 * one}; s.flag += 255; return s.flag;", 1},
    {"return 0.5f * real ? 1 : 2;", 1},
};

ARRAY_TEST(floats_saturate_wherever_they_become_integers) {
    assert_samples(takes_int, conversions);
}

ARRAY_TEST(constants_have_the_same_arithmetic) {
    check_samples(divide_macro, NUMBERS("0"), divisions, COUNT_OF(divisions));
    check_samples("", NUMBERS("0"), overflows, COUNT_OF(overflows));
    check_samples(takes_int, NUMBERS("0"), conversions, COUNT_OF(conversions));
}

ARRAY_TEST(math_takes_integers_and_mixed_types) {
    static const sample samples[] = {
        {"return lw_abs(-9007199254740993 * wide);", 9007199254740993},
        {"return lw_abs(least);", INT32_MIN},
        {"return lw_abs((int8_t)(-128 * one)) + (int64_t)lw_abs(-1U * one);", 128LL + UINT32_MAX},
        {"return lw_floor(INT64_MAX * wide) - lw_round(INT64_MAX - wide);", 1},
        {"return lw_pow(3 * real, 2) + 0.5f;", 9},
        {"return 10 * sizeof lw_pow(real, 2) + sizeof lw_pow(2, real);", 44},
        {"return lw_isnan(one) + lw_isinf(wide) + lw_isfinite(INT64_MAX * wide);", 1},
        {"return lw_count_ones(one ? (int8_t)-1 : (int8_t)0);", 32},
    };
    static const sample with_doubles[] = {
        {"return lw_sqrt(16777217 * wide * 16777217);", 16777217},
        {"return lw_fma(real, 16777217.0, zero);", 16777217},
        {"return lw_copysign(real, -1e-300);", -1},
    };
    assert_samples("", samples);
    if (property("float64")) assert_samples("", with_doubles);
}

ARRAY_TEST(tables_variables_and_order_are_defined) {
    static const char head[] = "const int table[] = {10, 20, 30}, grid[2][2] = {1, 2, 3, 4};\n"
                               "typedef struct { int a, b[2]; } two;\n"
                               "int get(const int *, int);\n"
                               "int via(int t[], int i) { return get(t, i); }\n"
                               "int get(const int *t, int i) { return t[i]; }\n"
                               "int next(int *state) { return ++*state; }\n"
                               "int digits(int a, int b) { return 10 * a + b; }\n"
                               "int sign(int x) { if (x < 0) return -1; }\n"
                               "two maybe(int x) { two made = {5}; if (x < 0) return made; }\n";
    static const sample samples[] = {
        {"return table[most] + table[least] + table[3];", 70},
        {"return grid[wide << 40][-one];", 3},
        {"int t[3] = {0}; t[most] = 7; return t[2];", 7},
        {"two s = {1, {2, 3}}, *p = &s; return p->b[most];", 3},
        {"int t[3] = {1, 2, 3}, *p = t; return 10 * via(t, most) + p[least];", 31},
        {"int t[3] = {1, 2, 3}, *p = t; p++; return 10 * p[-one] + get(t + 2, -one);", 12},
        {"int a = 5, t[2] = {1, 2}, *p = &a, **q = &p; *q = t; return p[one];", 2},
        {"int a = 5, t[2] = {1, 2}, *p = &a; p = t; return p[most] + get(&a, most);", 7},
        {"int t[2][2] = {1, 2, 3, 4}; return get(t[0], 3 * one);", 4},
        {"int t[3]; return &t[3 * one] - &(t[0]);", 3},
        {"int a; two s; if (!one) a = s.a = 9; return a + s.a;", 0},
        {"return sign(one) + maybe(one).a;", 0},
        {"int s = zero; return digits(next(&s), next(&s));", 12},
        {"int s = one; return 6 * next(&s) / next(&s) - s;", 1},
        {"int s = zero; return lw_isnan(real * next(&s)) + s;", 1},
        {"int t[2] = {0}, i = zero; t[i] = ++i; return t[1];", 1},
    };
    assert_samples(head, samples);
}

ARRAY_TEST(an_address_may_be_just_past_its_table) {
    static const char head[] = "#define GRID int m[2][2] = {{1, 2}, {3, 4}}, s = 0\n"
                               "typedef struct { int v[2]; } row;\n";
    static const sample samples[] = {
        {"GRID; for (int r = 0; r < 2; r++) for (int *p = m[r]; p < m[r + 1]; p++) s += *p;"
         "return s;",
         10},
        {"GRID; int (*p)[2] = m; return (p[2 * one] - m[0]) + (*(m + 2) - (m[0]));", 8},
        {"GRID; int *end = m[2 * one]; return end[-1];", 4},
        {"row q[3], *p = q; return (q[3 * one].v - q[0].v) + ((p + 3)->v - p->v);", 12},
        {"row q[3], *p = q; return (p[most].v - q[0].v) + ((p + most)->v - p->v);", 12},
        {"int t[3]; return ((&t)[one] - t) + (&*(t + 3 * one) - t);", 6},
        {"int a = 1, t[2] = {5, 6}, *p, **q = 0, s = 0;"
         "for (int i = 0; i < 2; i++) { p = &a; if (q) { *q = t; s = p[one]; } q = &p; }"
         "return s;",
         6},
    };
    assert_samples(head, samples);
}

ARRAY_TEST(a_computed_pointer_stays_in_its_table) {
    static const char head[] = "#define TABLES int t[3] = {1, 2, 3}, m[2][2] = {{4, 5}, {6, 7}}\n"
                               "const int table[] = {10, 20, 30};\n"
                               "typedef struct { int a, v[2]; } two;\n"
                               "int get(const int *p, int i) { return p[i]; }\n";
    static const sample samples[] = {
        {"TABLES; int *p = one ? t : m[0], *q = zero ? t : m[0]; return 10 * p[most] + q[most];",
         37},
        {"TABLES; int *p = m[one]; return 100 * p[most] + 10 * p[-one] + p[least];", 754},
        {"TABLES; return 100 * *m[most] + 10 * (m[most])[0] + get(m[most], 0);", 767},
        {"uint16_t t[2] = {0x101, 0x202}; return ((uint8_t *)t)[most] + ((uint8_t *)t)[2];", 4},
        {"TABLES; return *(table + most) + *(t + most) + *(most + t - 1) + *(t - most);", 37},
        {"TABLES; int *p = &t[one]; *(p + most) = 9; return 10 * t[2] + get(p + 1, least);", 91},
        {"TABLES; int *p = t; p = p + p[least]; p = m[0] + p[most]; return *p;", 7},
        {"TABLES; int i = 0, *p = t + i++; return 10 * *p + i;", 11},
        {"two q[2] = {{1}, {2, {3, 4}}}; return 10 * (q + most)->a + get(q[one].v, most);", 24},
    };
    assert_samples(head, samples);
}

ARRAY_TEST(rarer_forms_of_c_are_taken) {
    static const char head[] =
        "typedef struct { int a, b; } two;\n"
        "typedef union { struct { int x, y; }; int v[2]; } point;\n"
        "typedef struct { int tag; union { float real; int whole; }; struct { int c, d; }; } box;\n"
        "int add(const two *p) { return p->a + p->b; }\n"
        "int last(int n, const int v[n]) { return v[n - 1]; }\n"
        "int first(void *any) { int *p = any; return *p; }\n";
    static const sample samples[] = {
        {"point p = {.y = 2, .x = one}; return 10 * p.v[0] + p.v[1];", 12},
        {"box b = {.whole = 2, 3}; return b.tag + b.whole + 10 * b.c;", 32},
        {"box b = {.d = 4, .tag = one, .c = 3}; return 100 * b.tag + 10 * b.c + b.d;", 134},
        {"two t[2] = {[1].a = one, 2, [0].b = 3}; return 100 * t[0].b + 10 * t[1].a + t[1].b;",
         312},
        {"two *p = &(two){one, 2}; p->b++; return 10 * add(p) + add(&(two){.b = 5});", 45},
        {"int t[3] = {1, 2, 3}; return 10 * 1[t] + most[t];", 23},
        {"int t[3] = {1, 2, 3}; return 10 * last(2, t) + last(most, t);", 23},
        {"int t[2] = {7, 8}, *p; void *any = t; p = any; return first(t) + last(2, any) + *p;", 22},
    };
    assert_samples(head, samples);
}

ARRAY_TEST(what_only_some_dialects_have_works_in_all) {
    static const char head[] = "#define SUM(first, ...) (first + add(__VA_ARGS__))\n"
                               "#define NEGATIVE -one\n"
                               "#define CALL(name) name(1, 2)\n"
                               "int add(int a, int b) { return a + b; }\n"
                               "#define add(a, b) (10 * add(a, b))\n"
                               "typedef enum shade { DARK, LIGHT = 12 / 4 << 1, PALE } shade;\n"
                               "typedef struct { int a, b; } two;\n"
                               "const int count = PALE % 4, twice = 2 * count;\n"
                               "const float third = 1 / 3.0f, whole = 3 * third;\n"
                               "const int sparse[] = {[3] = twice / 2, [1] = (int)2.5f, 9};\n";
    static const sample samples[] = {
        {"return SUM(1, 2, 3) + CALL(add)-NEGATIVE;", 82},
        {"shade s = zero; s++; return s - 2 < 0;", 1},
        {"const int n = 2; int t[n * count]; return sizeof t / sizeof *t;", 6},
        {"switch (6 * one) { case count: return 1; case twice: return 2; } return 3;", 2},
        {"return sizeof 'a' + sizeof(one < 2) + sizeof(shade) + '\\xff';", 11},
        {"return 100 * sparse[one] + 10 * sparse[2 * one] + sparse[3 * one] + whole;", 294},
        {"two p = {.b = one, .a = 2}, q = {.b = 3}; return 100 * p.a + 10 * q.b + q.a;", 230},
        {"two p; p = (two){one, 2}; return p.a + (two){.b = 4}.b;", 5},
        {"union { float real; int bits; } u = {.bits = one << 30}; return u.real;", 2},
        {"if (one) goto end; two p; int a; end: return 1;", 1},
    };
    assert_samples(head, samples);
}

ARRAY_TEST(any_byte_but_zero_is_a_true_element) {
    lw_dtype flagged = flagged_dtype();
    LW_AUTO(lw_function) *f =
        lw_function_create("f",
                           "int f(int i, lw_items(bool) flags, lw_items(flagged) rows) {\n"
                           "    return 10 * lw_at(flags, i) + lw_at(rows, i).flag;\n"
                           "}",
                           1, &flagged);
    lw_array *y = keep(lw_map(f, ARRAYS(INT32S(0, 1, 2), VECTOR(LW_BOOL, uint8_t, 255, 0, 2),
                                        VECTOR(flagged, uint8_t, 0, 4, 255))));
    assert_ok(lw_evaluate(1, &y));
#ifndef COMPILE_ONLY
    assert_elements(y, int32_t, 10, 1, 11);
#endif
}

ARRAY_TEST(raw_kernels_have_the_same_guards) {
    const lw_template_argument constants[] = {{"YES", LW_BOOL, &(uint8_t){2}},
                                              {"N", LW_INT32, &(int32_t){8}}};
    LW_AUTO(lw_kernel) *f =
        kernel_of("#define PLACE place\n"
                  "int place(int axis) { return lw_group_size(axis); }\n"
                  "lw_kernel void f(int32_t *out, bool *flags, bool given, int32_t zero) {\n"
                  "    lw_local int32_t shared[N / 4];\n"
                  "    shared[0] = 9;\n"
                  "    out[0] /= zero;\n"
                  "    out[1] = shared[0] %= zero;\n"
                  "    out[2] += 3e9f;\n"
                  "    out[3] = flags[0] + flags[1] + given + YES;\n"
                  "    out[4] = flags[1] &= 1;\n"
                  "    out[5] = PLACE(zero + 1000000);\n"
                  "}",
                  LW_OPTIONS(lw_program_options, .template_count = 2, .templates = constants));

    LW_AUTO(lw_buffer) *out = HOLDING(int32_t, 7, 7, 7, 7, 7, 7);
    LW_AUTO(lw_buffer) *flags = HOLDING(uint8_t, 255, 2);
    assert_ok(lw_kernel_launch(
        f, stream, GRID(1, 1),
        WITH(LW_BUFFER(out, 0), LW_BUFFER(flags, 0), LW_VALUE(LW_BOOL, &(uint8_t){4}), INT32(0))));
    assert_holds(out, int32_t, 0, 0, INT32_MAX, 4, 1, 1);
}

ARRAY_TEST(the_largest_group_of_a_kernel_with_large_variables_runs) {
    if (property("gpu") && !is_real_gpu()) {
        print_message("a CPU that is said to be a GPU gets no limit for its stack\n");
        skip();
    }

    LW_AUTO(lw_kernel) *f = kernel_of("lw_kernel void f(int32_t *x) {\n"
                                      "    int32_t own[2048];\n"
                                      "    for (int i = 0; i < 2048; i++) own[i] = i + x[1];\n"
                                      "    lw_barrier();\n"
                                      "    if (lw_item_id(0) == 0) x[0] = own[x[1]];\n"
                                      "}",
                                      NULL);
    int64_t most = kernel_property(f, "max_group_size");
    LW_AUTO(lw_buffer) *x = HOLDING(int32_t, 0, 5);
    assert_ok(lw_kernel_launch(f, stream, GRID(1, most), WITH(LW_BUFFER(x, 0))));
    assert_holds(x, int32_t, 10, 5);
    assert_int_not_equal(lw_kernel_launch(f, stream, GRID(1, most + 1), WITH(LW_BUFFER(x, 0))),
                         LW_OK);
}

ARRAY_TEST(what_no_guard_can_mend_is_refused) {
    static const char *const cases[][2] = {
        {"int g(int); int f(int x) { return g(x); }\nint g(int x) { return f(x); }",
         "calls itself"},
        {"#define AGAIN f\nint f(int x) { return AGAIN(x); }", "line 2: `f` calls itself"},
        {"int g(int); int f(int x) { return g(x); }", "never defined"},
        {"int f(int x) { int (*p)(int) = f; return x; }", "pointers to functions"},
        {"int f(int x) { return f != 0; }", "can only be called"},
        {"int f(int x) { int t[x]; return x; }", "must be a constant"},
        {"int f(int x) { int t[1 << 22]; return t[x]; }", "the most is 131072"},
        {"int g(int x) { int t[20000]; return t[x]; }\n"
         "int f(int x) { int t[20000]; return g(t[x]); }",
         "`f` and its helpers"},
        {"int f(int x) { x + 1; }", "no return statement"},
        {"int f(int x) { if (x) return; return 1; }", "needs a value"},
        {"int f(int x) { struct { int a : 3; } s; return x; }", "bit-fields"},
        {"const int t[] = {1}; int f(int x) { const int *p = t; return *p; }", "index the table"},
        {"int f(int x) { float *p = &x; return *p; }", "cast it"},
        {"const float k = lw_sqrt(2.0f); int f(int x) { return k; }", "at file scope"},
        {"int f(bool x) { return ++x; }", "does not take a bool"},
        {"int f(int x) { uint32_t w[2]; lw_random_block(1, 2, 3, w); return x; }", "16 bytes"},
        {"#define A(x) x x x x x x x x\n#define B(x) A(A(A(x)))\nB(B(B(;)))", "too much text"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_error(!lw_function_create("f", cases[i][0], 0, NULL), LW_ERROR_SYNTAX, cases[i][1]);

    static const char *const kernels[][2] = {
        {"lw_kernel void f(int *x) { lw_local int t[1 << 22]; }", "bytes of local memory"},
        {"lw_kernel void f(int *x) { int *p = x; }", "`lw_global T *`"},
        {"lw_kernel void f(int *x) { int y = 0; lw_atomic_add(&y, 1); }", "into a buffer"},
        {"lw_kernel void f(float *x) { lw_atomic_min(x, 1); }", "atomics take integers"},
        {"void g(void); void h(void) { g(); } void g(void) { h(); } lw_kernel void f(int *x) {}",
         "calls itself"},
    };
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        assert_error(!lw_program_create(device, "test", kernels[i][0], NULL), LW_ERROR_SYNTAX,
                     kernels[i][1]);
}

ARRAY_TEST(an_extension_of_one_compiler_compiles_nowhere) {
    assert_error(!lw_program_create(device, "mine",
                                    "lw_kernel void f(int *x) {\n *x = ({ 1 / *x; }); }", NULL),
                 LW_ERROR_COMPILE, is_backend("cuda") ? "mine(2)" : "mine:2");
}

int main(void) {
    return run_all_tests(open_stream, close_stream);
}
