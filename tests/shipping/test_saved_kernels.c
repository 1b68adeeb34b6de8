// The calls that save and load kernels, on the host: which processors and users they serve.
#include "tests/shipping/folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NOBODY = 65534 };

#define NUMBER_KERNEL(number)                                                                      \
    "void get(void *const *arguments, long first, long end) { **(int **)arguments[0] = " number    \
    "; }"

static const char seven[] = NUMBER_KERNEL("7");

// Opens the device for one run of a native kernel, and gives its number, or -1 after a failure.
static int32_t run(const char *source, const char *option) {
    LW_AUTO(lw_device) *host = lw_device_open("host");
    const lw_program_options options = {sizeof options, .compiler_option_count = option != NULL,
                                        .compiler_options = &option};
    LW_AUTO(lw_program) *program = lw_program_create_native(host, "get", source, &options);
    LW_AUTO(lw_kernel) *get = lw_program_kernel(program, "get", "int32_t *x");
    LW_AUTO(lw_stream) *stream = lw_device_stream(host);
    LW_AUTO(lw_buffer) *out = lw_buffer_create(host, sizeof(int32_t));

    int32_t number = -1;
    const lw_grid grid = {sizeof grid, 1, {1}, {1}};
    if (lw_kernel_launch(get, stream, &grid, 1, &LW_BUFFER(out, 0)) == LW_OK)
        assert_ok(lw_buffer_read(out, 0, &number, sizeof number, stream));
    return number;
}

static void save(const char *source, const char *processors) {
    assert_ok(lw_save_kernels("kernels", processors));
    assert_ok(run(source, NULL) >= 0 ? LW_OK : lw_error_status());
    assert_ok(lw_use_saved_kernels("kernels"));
}

static void remove_compiler(void) {
    setenv("LANEWISE_CC", "absent", true);
}

static char *usual_compiler;

static int forget_settings(void **state) {
    setenv("LANEWISE_CC", usual_compiler, true);
    unsetenv("LANEWISE_VECTORS");
    unsetenv("LANEWISE_KERNELS");
    unsetenv("LANEWISE_SAVE_KERNELS");
    return lw_use_saved_kernels("") == LW_OK ? leave_scratch(state) : -1;
}

#define SAVING_TEST(name) FIXTURE_TEST(name, enter_scratch, forget_settings)

// Processors

#ifdef __x86_64__
static const char level_kernel[] =
    "#ifdef __AVX2__\n" NUMBER_KERNEL("3") "\n"
                                           "#else\n" NUMBER_KERNEL("1") "\n"
                                                                        "#endif\n";

SAVING_TEST(each_processor_takes_the_best_code_that_it_can_run) {
    save(level_kernel, NULL);
    remove_compiler();
    assert_int_equal(run(level_kernel, NULL), __builtin_cpu_supports("avx2") ? 3 : 1);

    setenv("LANEWISE_VECTORS", "baseline", true);
    assert_int_equal(run(level_kernel, NULL), 1);
}

SAVING_TEST(code_for_a_later_or_a_particular_processor_is_a_miss) {
    save(seven, " X86_64_V4, native");
    remove_compiler();
    assert_int_equal(run(seven, NULL), 7);

    setenv("LANEWISE_VECTORS", "avx2", true);
    assert_error(run(seven, NULL) < 0, LW_ERROR_UNAVAILABLE, "saved for another device");
    assert_non_null(strstr(lw_error_message(), "+host+x86-64-v4"));

    char later[64], earlier[64];
    (void)snprintf(later, sizeof later, "kernels/%s+host+x86-64-v4", lw_version());
    (void)snprintf(earlier, sizeof earlier, "kernels/%s+host+x86-64", lw_version());
    assert_int_equal(rename(later, earlier), 0);
    assert_error(run(seven, NULL) < 0, LW_ERROR_UNAVAILABLE, "was not saved");
}

SAVING_TEST(a_flag_that_adds_instructions_is_refused_for_a_level) {
    assert_ok(lw_save_kernels("kernels", "x86-64"));
    assert_error(run(seven, "-mavx2") < 0, LW_ERROR_ARGUMENT, "-mavx2 may not run on every x86-64");

    assert_ok(lw_save_kernels("kernels", "native"));
    assert_int_equal(run(seven, "-msse2"), 7);
}
#endif

SAVING_TEST(an_unknown_processor_is_refused_with_the_known_ones) {
    assert_ok(lw_save_kernels("kernels", "native,pentium"));
    assert_error(!lw_device_open("host"), LW_ERROR_ARGUMENT, "\"pentium\": choose among native");
}

// Sources

SAVING_TEST(a_source_that_includes_files_is_loaded_only_where_it_cannot_be_compiled) {
    char *folder = getcwd(NULL, 0), source[512];
    (void)snprintf(source, sizeof source, "#include \"%s/number.h\"\n" NUMBER_KERNEL("N"), folder);
    free(folder);

    write_file("number.h", "#define N 1", 11);
    save(source, "native");
    write_file("number.h", "#define N 2", 11);
    save(source, "native");
    write_file("number.h", "#define N 3", 11);
    assert_int_equal(run(source, NULL), 3);

    remove_compiler();
    assert_int_equal(run(source, NULL), 2);
}

SAVING_TEST(a_built_in_kernel_that_is_missing_is_interpreted_and_counted) {
    assert_ok(lw_use_saved_kernels("."));
    remove_compiler();

    LW_AUTO(lw_device) *host = lw_device_open("host");
    LW_AUTO(lw_array) *total = lw_eval(host, "sum(arange(100))", 0, NULL, NULL);
    assert_ok(lw_evaluate(1, &total));

    device = host;
    assert_int_equal(counter("saved_kernel_misses"), 1);
    assert_int_equal(counter("interpreted_launches"), 1);
}

SAVING_TEST(saving_again_mends_a_damaged_kernel) {
    save(seven, "native");
    for_each_path("kernels/*/*.lanewise", flip_a_bit);
    save(seven, "native");

    remove_compiler();
    assert_int_equal(run(seven, NULL), 7);
}

// Folders

SAVING_TEST(the_folder_is_chosen_before_a_device_is_open) {
    assert_error(lw_use_saved_kernels("absent"), LW_ERROR_FILE, "absent: No such file");

    LW_AUTO(lw_device) *host = lw_device_open("host");
    assert_made(host);
    assert_error(lw_save_kernels("kernels", NULL), LW_ERROR_ARGUMENT, "a device is open");
    assert_error(lw_use_saved_kernels("."), LW_ERROR_ARGUMENT, "a device is open");
}

SAVING_TEST(the_variable_that_saves_goes_before_a_call_and_that_before_the_one_that_loads) {
    setenv("LANEWISE_KERNELS", "absent", true);
    assert_error(!lw_device_open("host"), LW_ERROR_FILE, "absent: No such file");

    setenv("LANEWISE_SAVE_KERNELS", "deep/kernels", true);
    assert_ok(lw_use_saved_kernels("not yet installed"));
    assert_int_equal(run(seven, NULL), 7);

    unsetenv("LANEWISE_SAVE_KERNELS");
    assert_ok(lw_use_saved_kernels("deep/kernels"));
    assert_int_equal(chdir("deep"), 0);
    remove_compiler();
    assert_int_equal(run(seven, NULL), 7);
}

SAVING_TEST(a_kernel_that_cannot_be_saved_is_an_error) {
    save(seven, "native");
    set_modes("kernels/*", 0777);

    assert_ok(lw_save_kernels("kernels", "native"));
    assert_error(run(NUMBER_KERNEL("8"), NULL) < 0, LW_ERROR_FILE, "written by other users");
}

SAVING_TEST(what_other_users_can_write_is_not_loaded) {
    save(seven, "native");
    remove_compiler();

    const char *const patterns[] = {"kernels", "kernels/*", "kernels/*/*.lanewise"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        set_modes(patterns[i], i % 2 ? 0775 : 0757);
        assert_error(run(seven, NULL) < 0, i == 0 ? LW_ERROR_FILE : LW_ERROR_UNAVAILABLE,
                     "can be written by other users");
        set_modes(patterns[i], 0755);
        assert_int_equal(run(seven, NULL), 7);
    }
}

static void give_to_nobody(const char *path) {
    assert_int_equal(chown(path, NOBODY, NOBODY), 0);
}

static int32_t run_as_nobody(void) {
    assert_int_equal(seteuid(NOBODY), 0);
    int32_t number = run(seven, NULL);
    assert_int_equal(seteuid(0), 0);
    return number;
}

SAVING_TEST(what_root_owns_serves_every_user_and_what_a_user_owns_serves_no_other) {
    skip_unless(geteuid() == 0 && seteuid(NOBODY) == 0 && seteuid(0) == 0,
                "only root can become another user");
    save(seven, "native");
    remove_compiler();
    set_modes(".", 0755);
    assert_int_equal(run_as_nobody(), 7);

    for_each_path("kernels/*/*.lanewise", give_to_nobody);
    assert_int_equal(run_as_nobody(), 7);
    assert_error(run(seven, NULL) < 0, LW_ERROR_UNAVAILABLE, "belongs to user 65534");
}

int main(void) {
    const char *compiler = getenv("LANEWISE_CC");
    usual_compiler = strdup(compiler ? compiler : "");

    umask(022);
    setenv("LANEWISE_CACHE_DIR", "", true);
    int failed = run_all_tests(NULL, NULL);
    free(usual_compiler);
    return failed;
}
