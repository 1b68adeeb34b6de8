// The host backend, its cache and files, among other processes, users, paths and locales.
#include "tests/process/children.h"

#include <glob.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534, READ_ONLY = S_IRUSR | S_IXUSR };

static const char *only_entry(void) {
    static char path[PATH_MAX];
    glob_t found;
    assert_int_equal(glob("cache/*.lanewise", 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);

    (void)snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

// Other processes

static bool stops_in_a_store;

// Takes the C library's place, in the last step of a store.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): its names are reserved.
LW_API int renameat(int from_folder, const char *from, int to_folder, const char *to) {
    if (stops_in_a_store) raise(SIGSTOP);
    return renameat2(from_folder, from, to_folder, to, 0);
}

static void stops_before_its_entry_is_whole(void) {
    stops_in_a_store = true;
    compiles_sample();
}

static void computes_sample(void) {
    LW_AUTO(lw_array) *result = sample();
    EXPECT(is_right(result));
}

CACHE_TEST(sixteen_processes_share_a_cold_cache_though_one_dies_in_a_store) {
    int status = 0;
    pid_t victim = start_child(stops_before_its_entry_is_whole);
    assert_int_equal(waitpid(victim, &status, WUNTRACED), victim);
    assert_true(WIFSTOPPED(status));

    pid_t others[15];
    for (size_t i = 0; i < COUNT_OF(others); i++) others[i] = start_child(computes_sample);
    assert_int_equal(kill(victim, SIGKILL), 0);
    assert_int_equal(waitpid(victim, &status, 0), victim);

    for (size_t i = 0; i < COUNT_OF(others); i++) assert_child_succeeds(others[i]);
    in_child(finds_sample_cached);
    assert_int_equal(count_entries("cache"), 2); // The entry, and the victim's draft.
}

static void assert_entry_is_replaced(void) {
    in_child(compiles_sample);
    in_child(finds_sample_cached);
}

CACHE_TEST(an_entry_that_is_emptied_halved_or_flipped_costs_one_compile) {
    in_child(compiles_sample);
    size_t size = 0;
    char *bytes = read_file(only_entry(), &size);
    bytes[size / 2] ^= 1;

    const size_t sizes[] = {0, size / 2, size};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        write_file(only_entry(), bytes, sizes[i]);
        assert_entry_is_replaced();
    }
    free(bytes);
}

CACHE_TEST(code_that_others_could_have_written_is_not_loaded) {
    in_child(compiles_sample);
    assert_int_equal(chmod(only_entry(), S_IRUSR | S_IWOTH), 0);
    assert_entry_is_replaced();

    assert_int_equal(chmod("cache", S_IRWXU | S_IWOTH | S_ISVTX), 0);
    in_child(compiles_sample);
}

// What is read-only. Root may write anywhere, so these children become another user.

static void give_up_root(void) {
    if (geteuid() != 0) return;

    if (chown(".", NOBODY, NOBODY) != 0 || setgid(NOBODY) != 0 || setuid(NOBODY) != 0)
        skip_child("root cannot become another user here");
}

static void reopen_device(void) {
    close_device(NULL);
    EXPECT(open_device(NULL) == 0);
}

static void uses_a_read_only_cache(void) {
    give_up_root();
    EXPECT(mkdir("cache", READ_ONLY) == 0);
    compiles_sample();
    EXPECT(count_entries("cache") == 0);

    reopen_device();
    EXPECT(chmod("cache", S_IRWXU) == 0);
    compiles_sample();

    reopen_device();
    EXPECT(chmod(only_entry(), S_IRUSR) == 0 && chmod("cache", READ_ONLY) == 0);
    finds_sample_cached();
    EXPECT(chmod("cache", S_IRWXU) == 0);
}

CACHE_TEST(a_read_only_cache_gives_what_it_has_and_takes_nothing) {
    in_child(uses_a_read_only_cache);
}

static void has_a_read_only_home(void) {
    give_up_root();
    EXPECT(mkdir("home", READ_ONLY) == 0);

    unsetenv("LANEWISE_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    setenv("HOME", "/proc/self/cwd/home", 1);
    setenv("TMPDIR", "home", 1);
    compiles_sample();
    EXPECT(count_entries("home") == 0);
}

CACHE_TEST(a_home_and_a_temporary_folder_that_are_read_only_cost_only_a_compile) {
    in_child(has_a_read_only_home);
}

static void meets_forbidden_files(void) {
    give_up_root();
    LW_AUTO(lw_array) *x = lw_from_host(device, LW_INT8, 1, (int64_t[]){1}, (int8_t[]){7});
    EXPECT(mkdir("folder", S_IRWXU) == 0);
    write_file("folder/old.npy", "old", 3);

    EXPECT(chmod("folder", READ_ONLY) == 0);
    EXPECT(failed_with(lw_save(x, "folder/new.npy"), LW_ERROR_FILE, "Permission denied"));
    EXPECT(failed_with(lw_save(x, "folder/old.npy"), LW_ERROR_FILE, "Permission denied"));
    EXPECT(chmod("folder", S_IRWXU) == 0);

    EXPECT(lw_save(x, "closed.npy") == LW_OK && chmod("closed.npy", 0) == 0);
    EXPECT(failed_with(!lw_load(device, "closed.npy"), LW_ERROR_FILE, "Permission denied"));
    EXPECT(failed_with(lw_save_rows(x, "closed.npy", 0), LW_ERROR_FILE, "Permission denied"));
}

CACHE_TEST(a_file_that_the_user_may_not_touch_is_an_error_and_stays) {
    in_child(meets_forbidden_files);
    assert_file_holds("folder/old.npy", "old");
    assert_int_equal(count_entries("folder"), 1);
}

// Text

#define ODD_NAME "-o ü 数 'a\" $b;%s\\\n\xff"

static void enter_odd_folders(void) {
    setenv("LANEWISE_CACHE_DIR", ODD_NAME "/not yet/../made//", 1);
    setenv("TMPDIR", ODD_NAME, 1);
}

static void saves_in_odd_folders(void) {
    enter_odd_folders();
    compiles_sample();

    LW_AUTO(lw_array) *result = sample();
    EXPECT(lw_save(result, ODD_NAME "/" ODD_NAME) == LW_OK);
}

static void loads_in_odd_folders(void) {
    enter_odd_folders();
    finds_sample_cached();

    LW_AUTO(lw_array) *loaded = lw_load(device, ODD_NAME "/" ODD_NAME);
    EXPECT(is_right(loaded));
}

CACHE_TEST(odd_paths_serve_the_cache_the_compiler_and_files) {
    assert_int_equal(mkdir(ODD_NAME, S_IRWXU), 0);
    in_child(saves_in_odd_folders);
    in_child(loads_in_odd_folders);
}

static void has_overlong_paths(void) {
    static char path[2 * PATH_MAX];
    memset(path, 'a', sizeof path - 1);
    setenv("LANEWISE_CACHE_DIR", path, 1);
    setenv("TMPDIR", path, 1);
    compiles_sample();

    LW_AUTO(lw_array) *result = sample();
    EXPECT(failed_with(lw_save(result, path), LW_ERROR_FILE, "too long"));
    EXPECT(failed_with(!lw_load(device, path), LW_ERROR_FILE, "too long"));
}

CACHE_TEST(a_path_that_is_too_long_is_never_cut_short) {
    in_child(has_overlong_paths);
    assert_int_equal(count_entries("."), 0);
}

// Floats reach source as a formula's numbers, a snippet's literals and a template's constants.
static void builds_with_floats(void) {
    computes_sample();

    const lw_template_argument factor = {"FACTOR", LW_FLOAT32, &(float){0.25F}};
    LW_AUTO(lw_program) *program = lw_program_create(
        device, "scale", "lw_kernel void f(float *x) { x[0] = x[0] * FACTOR + 1234.5f; }",
        LW_OPTIONS(lw_program_options, .template_count = 1, .templates = &factor));
    LW_AUTO(lw_kernel) *kernel = lw_program_kernel(program, "f", NULL);
    LW_AUTO(lw_array) *x =
        lw_from_host(device, LW_FLOAT32, 1, (int64_t[]){2}, (float[]){2, 1235.5F});

    const lw_grid *one_thread = LW_OPTIONS(lw_grid, .groups = {1}, .group_size = {1});
    EXPECT(lw_kernel_apply(kernel, one_thread, 1, &x) == LW_OK && is_right(x));
}

static void builds_with_a_decimal_comma(void) {
    setenv("LOCPATH", LOCALE_FOLDER, 1);
    if (!setlocale(LC_NUMERIC, "comma")) skip_child("localedef has made no locale");

    EXPECT(strcmp(localeconv()->decimal_point, ",") == 0);
    builds_with_floats();
    EXPECT(counter("compiles") == 2);
}

static void finds_floats_cached(void) {
    builds_with_floats();
    EXPECT(counter("compiles") == 0);
}

CACHE_TEST(a_decimal_comma_changes_no_number_and_no_source) {
    in_child(builds_with_a_decimal_comma);
    in_child(finds_floats_cached);
}

int main(void) {
    return run_all_tests(NULL, NULL);
}
