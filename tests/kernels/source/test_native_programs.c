// Programs in each backend's own dialect.
#include "tests/kernels/source/raw_fixtures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *by_backend(const char *cuda, const char *opencl, const char *host) {
    if (is_backend("cuda")) return cuda;
    return is_backend("opencl") ? opencl : host;
}

#define HOST_KERNEL(name)                                                                          \
    "void " #name "(void *const *arguments, unsigned long first, unsigned long end)"

// Two kernels, of which `store` writes VALUE and `twice` doubles.
static const char *two_kernels(void) {
    return by_backend("extern \"C\" __global__ void store(int *x) { *x = VALUE; }\n"
                      "__global__ void twice(int *x) { *x *= 2; }",
                      "kernel void store(global int *x) { *x = VALUE; }\n"
                      "kernel void twice(global int *x) { *x *= 2; }",
                      HOST_KERNEL(store) " { **(int **)arguments[0] = VALUE; }\n" HOST_KERNEL(
                          twice) " { **(int **)arguments[0] *= 2; }");
}

static lw_program *native_with(const char *source, const char *option) {
    return lw_program_create_native(
        device, "native", source,
        LW_OPTIONS(lw_program_options, .compiler_option_count = 1, .compiler_options = &option));
}

static void run(lw_program *program, const char *name, lw_buffer *x, uint64_t offset) {
    LW_AUTO(lw_kernel) *kernel = lw_program_kernel(program, name, "int32_t *x");
    assert_ok(lw_kernel_launch(kernel, stream, GRID(1, 1), WITH(LW_BUFFER(x, offset))));
}

static void assert_stores(lw_program *program, int32_t value) {
    LW_AUTO(lw_buffer) *x = zeroed(4);
    run(program, "store", x, 0);
    run(program, "twice", x, 0);
    assert_holds(x, int32_t, 2 * value);
}

ARRAY_TEST(options_and_templates_decide_what_is_built) {
    LW_AUTO(lw_program) *one = native_with(two_kernels(), "-DVALUE=1");
    LW_AUTO(lw_program) *two = native_with(two_kernels(), "-DVALUE=2");
    LW_AUTO(lw_program) *three = lw_program_create_native(
        device, "native", two_kernels(),
        LW_OPTIONS(lw_program_options, .template_count = 1,
                   .templates = &(lw_template_argument){"VALUE", LW_INT32, &(int32_t){-3}}));
    assert_stores(one, 1);
    assert_stores(two, 2);
    assert_stores(three, -3);
}

ARRAY_TEST(a_binary_is_loaded_again) {
    LW_AUTO(lw_program) *built = native_with(two_kernels(), "-DVALUE=1");
    const void *binary = NULL;
    uint64_t size = 0;
    assert_ok(lw_program_binary(built, &binary, &size));

    LW_AUTO(lw_program) *loaded = lw_program_load(device, binary, size, NULL);
    assert_stores(loaded, 1);
    assert_null(lw_program_load(device, "no code of any kind", 19, NULL));
}

ARRAY_TEST(ptx_is_loaded) {
    if (!is_backend("cuda")) skip();

    static const char ptx[] = ".version 7.0\n.target sm_70\n.address_size 64\n"
                              ".visible .entry store(.param .u64 x) {\n"
                              "    .reg .u64 address;\n"
                              "    .reg .u32 value;\n"
                              "    ld.param.u64 address, [x];\n"
                              "    mov.u32 value, 42;\n"
                              "    st.u32 [address], value;\n"
                              "    ret;\n"
                              "}\n";
    LW_AUTO(lw_program) *program = lw_program_load(device, ptx, strlen(ptx), NULL);
    LW_AUTO(lw_buffer) *x = zeroed(4);
    run(program, "store", x, 0);
    assert_holds(x, int32_t, 42);
}

ARRAY_TEST(an_option_may_contain_a_space) {
    LW_AUTO(lw_program) *defined = native_with(two_kernels(), "-DVALUE=(unsigned char)257 + 2");
    LW_AUTO(lw_program) *apart = lw_program_create_native(
        device, "native", two_kernels(),
        LW_OPTIONS(lw_program_options, .compiler_option_count = 2,
                   .compiler_options = (const char *[]){"-D", "VALUE=1 + 3"}));
    assert_stores(defined, 3);
    assert_stores(apart, 4);

    char folder[] = "/tmp/lanewise headers XXXXXX", path[64], option[64], source[512];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/value.h", folder);
    snprintf(option, sizeof option, "-I %s", folder);
    snprintf(source, sizeof source, "#include \"value.h\"\n%s", two_kernels());

    FILE *header = fopen(path, "w");
    assert_non_null(header);
    fputs("#define VALUE 5\n", header);
    fclose(header);
    LW_AUTO(lw_program) *included = native_with(source, option);
    unlink(path);
    rmdir(folder);
    assert_stores(included, 5);
}

ARRAY_TEST(a_buffer_is_passed_from_any_offset) {
    LW_AUTO(lw_program) *program = native_with(two_kernels(), "-DVALUE=1");
    LW_AUTO(lw_buffer) *x = zeroed(8192);
    run(program, "store", x, 4096);
    run(program, "store", x, 4);

    LW_AUTO(lw_kernel) *twice = lw_program_kernel(program, "twice", "int32_t *x");
    LW_AUTO(lw_launch) *prepared = lw_launch_create(twice, GRID(1, 1), WITH(LW_BUFFER(x, 4)));
    assert_ok(lw_launch_run(prepared, stream));
    assert_ok(lw_launch_run(prepared, stream));
    int32_t expected[1025] = {[1] = 4, [1024] = 1};
    assert_holds_at(x, expected, sizeof expected);
}

// It reads back what it has written, and so shows whether its pointers alias.
static lw_program *chain_program(void) {
#define CHAIN "{ a[0] += 10; b[1] += b[0]; a[2] = c[1]; }"
    return lw_program_create_native(
        device, "native",
        by_backend(
            "__global__ void chain(int *a, int *b, const int *c) " CHAIN,
            "// chain(a, b, c) {\n"
            "kernel void chain(global int *const a, /* ), */ volatile global int b[4],\n"
            "                  global const int *c __attribute__((unused)))\n" CHAIN,
            "static void body(int *a, int *b, const int *c) " CHAIN "\n" HOST_KERNEL(
                chain) " { int **const *p = (void *)arguments; body(*p[0], *p[1], *p[2]); }"),
        NULL);
}

static lw_array *three_from(lw_array *x, int64_t start) {
    return keep(lw_slice(x, 0, start, start + 3, 1));
}

static void assert_first_ten(lw_array *x, const int32_t *expected) {
#ifdef COMPILE_ONLY
    (void)expected;
    assert_ok(lw_evaluate(1, &x));
#else
    assert_elements_at(x, expected, 10 * sizeof *expected);
#endif
}

static void check_views(lw_program *program, bool must_copy) {
    LW_AUTO(lw_kernel) *chain = lw_program_kernel(program, "chain", "int *a, int *b, const int *c");
    lw_array *x = counting(SHAPE(10)), *view = three_from(x, 1);
    assert_ok(lw_kernel_apply(chain, GRID(1, 1), ARRAYS(view, view, view)));
    assert_first_ten(x, (int32_t[]){0, 11, 13, 13, 4, 5, 6, 7, 8, 9});

    x = counting(SHAPE(10));
    assert_ok(lw_kernel_apply(chain, GRID(1, 1),
                              ARRAYS(three_from(x, 1), three_from(x, 4), three_from(x, 7))));
    assert_first_ten(x, (int32_t[]){0, 11, 2, 8, 4, 9, 6, 7, 8, 9});

    x = counting(SHAPE(10));
    lw_status status = lw_kernel_apply(
        chain, GRID(1, 1), ARRAYS(three_from(x, 2), three_from(x, 1), three_from(x, 1)));
    if (must_copy) {
        assert_error(status, LW_ERROR_UNSUPPORTED, "writes memory that `a` and `b` share");
        assert_first_ten(x, (int32_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
    } else {
        assert_ok(status);
        assert_first_ten(x, (int32_t[]){0, 1, 13, 3, 13, 5, 6, 7, 8, 9});
    }
}

ARRAY_TEST(views_at_any_offset_are_written_and_alias) {
    LW_AUTO(lw_program) *built = chain_program();
    check_views(built, false);

    const void *binary = NULL;
    uint64_t size = 0;
    assert_ok(lw_program_binary(built, &binary, &size));
    LW_AUTO(lw_program) *loaded = lw_program_load(device, binary, size, NULL);
    check_views(loaded, is_backend("opencl"));
}

ARRAY_TEST(vectors_are_passed_by_value_and_from_any_offset) {
#define SCALE "{ x->x *= by.x; x->y *= by.y; x->z *= by.z; x->w = shift.x + 2 * shift.y; }"
    const char *heads[] = {
        "extern \"C\" __global__ void __launch_bounds__(32)\n"
        "scale(float4 *__restrict__ x, float3 by, const float2 shift)",
        "__kernel __attribute__((vec_type_hint(float4)))\n"
        "void scale(__global float4 *restrict x, float3 by, const float2 shift)",
        "static void body(float4 *x, float3 by, const float2 shift)",
    };
    const char *head = by_backend(heads[0], heads[1], heads[2]);
    char source[1024];
    snprintf(source, sizeof source, "%s%s " SCALE "\n%s",
             by_backend("", "",
                        "typedef struct { _Alignas(16) float x; float y, z, w; } float4;\n"
                        "typedef struct { float x, y, z; } float3;\n"
                        "typedef struct { float x, y; } float2;\n"),
             head,
             by_backend("", "",
                        HOST_KERNEL(scale) "{ float4 *x = *(float4 **)arguments[0];\n"
                                           "if ((long)x % 16 == 0) body(x, *(float3 *)arguments[1],"
                                           "*(float2 *)arguments[2]); }"));
    LW_AUTO(lw_program) *program = lw_program_create_native(device, "native", source, NULL);
    LW_AUTO(lw_kernel) *scale = lw_program_kernel(program, "scale", head);

    lw_dtype triple = lw_dtype_struct("triple", 1, &(lw_field){"v", LW_FLOAT32, 3});
    const float numbers[] = {2, 3, 4};
    LW_AUTO(lw_buffer) *x = HOLDING(float, 1, 2, 3, 4, 5, 6);
    assert_ok(lw_kernel_launch(
        scale, stream, GRID(1, 1),
        WITH(LW_BUFFER(x, 4), LW_VALUE(triple, numbers), LW_VALUE(LW_COMPLEX64, numbers))));
    assert_holds(x, float, 1, 4, 9, 16, 8, 6);

    assert_error(lw_kernel_launch(scale, stream, GRID(1, 1),
                                  WITH(LW_BUFFER(x, 0), LW_VALUE(LW_FLOAT32, numbers),
                                       LW_VALUE(LW_COMPLEX64, numbers))),
                 LW_ERROR_DTYPE, "a struct dtype of 3 float32, not float32");
}

ARRAY_TEST(vectors_of_three_lie_as_the_dialect_has_them) {
    LW_AUTO(lw_program) *program = lw_program_create_native(
        device, "native",
        by_backend("__global__ void add(float3 *x) { x[1].x += 1, x[1].y += 2, x[1].z += 3; }",
                   "kernel void add(global float3 *x) { x[1] += (float3)(1, 2, 3); }",
                   HOST_KERNEL(add) "{ float *x = *(float **)arguments[0];"
                                    "x[3] += 1, x[4] += 2, x[5] += 3; }"),
        NULL);
    LW_AUTO(lw_kernel) *add = lw_program_kernel(program, "add", "float3 *x");
    bool is_padded = is_backend("opencl");

    LW_AUTO(lw_buffer) *x = zeroed(9 * sizeof(float));
    assert_ok(lw_kernel_launch(add, stream, GRID(1, 1), WITH(LW_BUFFER(x, 4))));
    if (is_padded)
        assert_holds(x, float, 0, 0, 0, 0, 0, 1, 2, 3);
    else
        assert_holds(x, float, 0, 0, 0, 0, 1, 2, 3, 0);

    lw_argument misfit = LW_BUFFER(x, 0);
    misfit.dtype = lw_dtype_struct("misfit", 1, &(lw_field){"v", LW_FLOAT32, is_padded ? 3 : 4});
    assert_error(lw_kernel_launch(add, stream, GRID(1, 1), 1, &misfit), LW_ERROR_DTYPE,
                 "a struct dtype of");
}

ARRAY_TEST(a_signature_is_read_as_people_write_it) {
    enum { VALUE = LW_PARAMETER_VALUE, READ, WRITTEN, LOCAL };
    static const struct {
        const char *text;
        lw_parameter_kind kind;
        lw_dtype dtype;
    } forms[] = {
        {"__global const uint *restrict x", READ, LW_UINT32},
        {"float const * const __restrict__ x // The input, or {}.", READ, LW_FLOAT32},
        {"/* a, b */ volatile global\r\n unsigned long long int *const x", WRITTEN, LW_UINT64},
        {"__constant uchar16 *x", READ, LW_UINT8},
        {"__local double2 *x", LOCAL, LW_FLOAT64},
        {"const __half2 x[]", READ, LW_FLOAT16},
        {"__nv_bfloat16 x[4]", WRITTEN, LW_BFLOAT16},
        {"char *x __attribute__((unused))", WRITTEN, LW_INT8},
        {"const void *x", READ, LW_INFER},
        {"const cuda::std::complex<double> *x", READ, LW_COMPLEX128},
        {"float _Complex x", VALUE, LW_COMPLEX64},
        {"const std::size_t x = 0", VALUE, LW_UINT64},
        {"short unsigned x", VALUE, LW_UINT16},
        {"[[maybe_unused]] bool x", VALUE, LW_BOOL},
        {"(long x)", VALUE, LW_INT64},
        {"kernel void store(constant int *x) {\n", READ, LW_INT32},
        {"template <class A, int B> __global__ void store(unsigned x);", VALUE, LW_UINT32},
    };
    LW_AUTO(lw_program) *program = native_with(two_kernels(), "-DVALUE=1");
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        LW_AUTO(lw_kernel) *kernel = lw_program_kernel(program, "store", forms[i].text);
        const char *name = NULL;
        lw_parameter_kind kind = 0;
        lw_dtype dtype = 0;
        assert_ok(lw_kernel_parameter(kernel, 0, &name, &kind, &dtype));
        assert_int_equal(lw_kernel_parameter_count(kernel), 1);
        assert_string_equal(name, "x");
        assert_int_equal(kind, forms[i].kind);
        assert_int_equal(dtype, forms[i].dtype);
    }

    static const char *const refused[][2] = {
        {"real x", "`real` in the signature is no dtype"},
        {"float5 *x", "no dtype"},
        {"GLOBAL_MEM float *x", "write out any macros"},
        {"long double x", "is not known"},
        {"float *", "and a name"},
        {"unsigned long", "and a name"},
        {"float *__restrict__", "and a name"},
        {"int x,", "and a name"},
        {"float **x", "point at elements"},
        {"float &x", "point at elements"},
        {"float x[4][4]", "point at elements"},
        {"void f(int x) { } void g(float x)", "without a body"},
        {"int x\n#if WIDE\n, int y\n#endif", "no directives"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_error(!lw_program_kernel(program, "store", refused[i][0]), LW_ERROR_SYNTAX,
                     refused[i][1]);
}

ARRAY_TEST(a_missing_kernel_or_signature_is_refused) {
    LW_AUTO(lw_program) *program = native_with(two_kernels(), "-DVALUE=1");
    assert_error(!lw_program_kernel(program, "free", "int32_t *x"), LW_ERROR_ARGUMENT, "\"free\"");
    assert_error(!lw_program_kernel(program, "store", NULL), LW_ERROR_ARGUMENT,
                 "needs its signature");
}

ARRAY_TEST(the_log_has_the_users_lines_and_survives_the_caches) {
    assert_error(!native_with("\n\nint broken = absent;", "-DA"), LW_ERROR_COMPILE,
                 by_backend("native(3)", "native:3", "native:3"));

    char source[512];
    snprintf(source, sizeof source, "#warning mind_the_gap\n%s", two_kernels());
    lw_program_release(native_with(source, "-DVALUE=1"));
    LW_AUTO(lw_program) *from_disk = native_with(source, "-DVALUE=1");
    LW_AUTO(lw_program) *from_memory = native_with(source, "-DVALUE=1");
    assert_made(from_disk);
    assert_string_equal(lw_program_log(from_memory), lw_program_log(from_disk));

    // OpenCL drivers have caches of their own, which keep no log.
    if (!is_backend("opencl")) assert_non_null(strstr(lw_program_log(from_disk), "mind_the_gap"));
}

ARRAY_TEST(an_included_file_is_never_stale) {
    char path[] = "/tmp/lanewise-header-XXXXXX";
    int file = mkstemp(path);
    char source[512];
    snprintf(source, sizeof source, "#include \"%s\"\n%s", path, two_kernels());

    lw_program *programs[2];
    int64_t compiles = counter("compiles");
    for (int i = 0; i < 2; i++) {
        dprintf(file, "#undef VALUE\n#define VALUE %d\n", 5 + i);
        programs[i] = lw_program_create_native(device, "native", source, NULL);
    }
    close(file);
    unlink(path);

    for (int i = 0; i < 2; i++) {
        assert_stores(programs[i], 5 + i);
        lw_program_release(programs[i]);
    }
    assert_int_equal(counter("compiles"), compiles + 2);
}

ARRAY_TEST(a_byte_a_pointer_and_a_value_aligned_to_16_all_arrive) {
#define QUAD "typedef struct __attribute__((aligned(16))) { int v[4]; } four;\n"
#define ECHO "{ out[0] = byte; for (int i = 0; i < 4; i++) out[1 + i] = given.v[i]; }"
    const char *source = by_backend(
        "struct __align__(16) four { int v[4]; };\n"
        "__global__ void echo(unsigned char byte, int *out, four given) " ECHO,
        QUAD "kernel void echo(uchar byte, global int *out, four given) " ECHO,
        QUAD "static void body(unsigned char byte, int *out, four given) " ECHO "\n" HOST_KERNEL(
            echo) " {\n"
                  "    body(*(char *)arguments[0], *(int **)arguments[1], *(four *)arguments[2]);\n"
                  "}");
    lw_dtype four = lw_dtype_struct("four", 1, &(lw_field){"v", LW_INT32, 4});
    LW_AUTO(lw_program) *program = lw_program_create_native(
        device, "native", source,
        LW_OPTIONS(lw_program_options, .struct_count = 1, .structs = &four));
    LW_AUTO(lw_kernel) *echo =
        lw_program_kernel(program, "echo", "uint8_t byte, int *out, four given");

    const int32_t given[] = {10, 20, 30, 40};
    LW_AUTO(lw_buffer) *out = zeroed(20);
    assert_ok(lw_kernel_launch(
        echo, stream, GRID(1, 1),
        WITH(LW_VALUE(LW_UINT8, &(uint8_t){7}), LW_BUFFER(out, 0), LW_VALUE(four, given))));
    assert_holds(out, int32_t, 7, 10, 20, 30, 40);
}

ARRAY_TEST(a_struct_must_have_its_dtypes_layout_on_the_device) {
    lw_dtype inner = lw_dtype_struct(
        "inner", 3, (lw_field[]){{"a", LW_INT8}, {"b", LW_FLOAT64}, {"c", LW_INT16}});
    lw_dtype outer =
        lw_dtype_struct("outer", 2, (lw_field[]){{"tag", LW_BOOL}, {"parts", inner, 2}});
    const lw_program_options *options =
        LW_OPTIONS(lw_program_options, .struct_count = 1, .structs = &outer);

    char source[8192];
    char *declarations[] = {lw_dtype_declaration(inner), lw_dtype_declaration(outer)};
    snprintf(source, sizeof source, "%s%s#define VALUE sizeof(outer)\n%s", declarations[0],
             declarations[1], two_kernels());
    lw_string_release(declarations[0]);
    lw_string_release(declarations[1]);
    LW_AUTO(lw_program) *program = lw_program_create_native(device, "native", source, options);
    assert_stores(program, 56);

    const char *swapped = "typedef struct { short c; double b; signed char a; } inner;\n"
                          "typedef struct { unsigned char tag; inner parts[2]; } outer;";
    assert_error(!lw_program_create_native(device, "native", swapped, options), LW_ERROR_COMPILE,
                 "inner_must_have_a_at_0");
    assert_error(!lw_dtype_declaration(LW_INT8), LW_ERROR_DTYPE, "not a struct");
}

// The C library has a `step` too.
ARRAY_TEST(globals_are_found_by_name) {
    const char *source =
        by_backend("__constant__ int step;\n"
                   "__device__ int total = 5;\n"
                   "__global__ void advance() { total += step; }",
                   "kernel void advance() {}",
                   "int step, total = 5;\n" HOST_KERNEL(advance) " { total += step; }");
    LW_AUTO(lw_program) *program = lw_program_create_native(device, "native", source, NULL);
    LW_AUTO(lw_buffer) *step = lw_program_global(program, "step");
    if (is_backend("opencl")) {
        assert_error(!step, LW_ERROR_UNSUPPORTED, "pass a buffer");
        return;
    }

    LW_AUTO(lw_stream) *other = lw_stream_create(device);
    LW_AUTO(lw_kernel) *advance = lw_program_kernel(program, "advance", "");
    assert_ok(lw_buffer_write(step, 0, &(int32_t){3}, 4, stream));
    assert_ok(lw_kernel_launch(advance, other, GRID(1, 1), 0, NULL));

    LW_AUTO(lw_buffer) *total = lw_program_global(program, "total");
    assert_ok(lw_kernel_launch(advance, other, GRID(1, 1), 0, NULL));
    assert_holds(total, int32_t, 11);
    assert_error(!lw_program_global(program, "absent"), LW_ERROR_ARGUMENT, "\"absent\"");
}

ARRAY_TEST(cuda_takes_plain_dynamic_local_memory) {
    if (!is_backend("cuda")) skip();

    LW_AUTO(lw_program) *program =
        lw_program_create_native(device, "native",
                                 "__global__ void last(int *x, int n) {\n"
                                 "    extern __shared__ volatile int tile[];\n"
                                 "    tile[n - 1] = n;\n"
                                 "    *x = tile[n - 1];\n"
                                 "}",
                                 NULL);
    LW_AUTO(lw_kernel) *last = lw_program_kernel(program, "last", "int *x, int n");
    int32_t count = (int32_t)kernel_property(last, "max_dynamic_local_bytes") / 4;

    LW_AUTO(lw_buffer) *x = zeroed(4);
    const lw_grid *grid =
        LW_OPTIONS(lw_grid, .groups = {1}, .group_size = {1}, .local_bytes = 4ULL * count);
    assert_ok(lw_kernel_launch(last, stream, grid, WITH(LW_BUFFER(x, 0), INT32(count))));
    assert_holds(x, int32_t, count);
}

ARRAY_TEST(a_kernels_handle_goes_out_and_comes_back) {
    LW_AUTO(lw_program) *program = native_with(two_kernels(), "-DVALUE=1");
    LW_AUTO(lw_kernel) *store = lw_program_kernel(program, "store", "int32_t *x");
    void *native = NULL;
    lw_status status = lw_kernel_native(store, &native);
    if (is_backend("host")) {
        assert_error(status, LW_ERROR_UNSUPPORTED, "no native kernel handles");
        return;
    }

    LW_AUTO(lw_buffer) *x = zeroed(4);
    lw_kernel *wrapped = lw_kernel_from_native(device, native, "int32_t *x", NULL);
    assert_ok(lw_kernel_launch(wrapped, stream, GRID(1, 1), WITH(LW_BUFFER(x, 0))));
    lw_kernel_release(wrapped);
    assert_holds(x, int32_t, 1);
    assert_stores(program, 1);
}

int main(void) {
    return run_all_tests(open_stream, close_stream);
}
