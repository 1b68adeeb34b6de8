// Plugin files and registered tables, sound and faulty.
#include "tests/core/fixtures.h"
#include "tests/core/lazy_driver.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Empty where the host backend was not built.
static char host_plugin[PATH_MAX];

static void find_host_plugin(void) {
    const char *folders = getenv("LANEWISE_PLUGIN_PATH");
    if (!folders) return;

    (void)snprintf(host_plugin, sizeof host_plugin, "%.*s/lanewise-host.so",
                   (int)strcspn(folders, ":"), folders);
    if (access(host_plugin, R_OK) != 0) host_plugin[0] = '\0';
}

static int set_up(void **state) {
    find_host_plugin();
    unsetenv("LANEWISE_CAPABILITIES");
    if (create_scratch(state) != 0) return -1;
    return setenv("LANEWISE_PLUGIN_PATH", scratch_path(""), 1);
}

static void link_host_plugin_as(const char *file) {
    if (!host_plugin[0]) {
        print_message("skipped: lanewise-host.so is not in LANEWISE_PLUGIN_PATH\n");
        skip();
    }
    assert_int_equal(symlink(host_plugin, scratch_path(file)), 0);
}

static void create_text_file(const char *name) {
    FILE *file = fopen(scratch_path(name), "w");
    assert_non_null(file);
    assert_true(fputs("not a library\n", file) >= 0);
    assert_int_equal(fclose(file), 0);
}

static bool is_listed(const char *name) {
    for (int32_t i = 0; i < lw_backend_count(); i++) {
        if (strcmp(lw_backend_name(i), name) == 0) return true;
    }
    return false;
}

TEST(the_standard_backends_are_listed_even_when_missing) {
    assert_int_equal(lw_backend_count(), 3);
    assert_true(is_listed("cuda") && is_listed("opencl") && is_listed("host"));
    assert_error(!lw_backend_name(3), LW_ERROR_INDEX, "there are 3 backends");

    assert_error(!lw_device_open("cuda"), LW_ERROR_UNAVAILABLE,
                 "lanewise-cuda.so was not found in");
    assert_non_null(strstr(lw_error_message(), scratch_path("")));
}

TEST(only_files_with_a_plugins_name_are_listed) {
    const char *files[] = {"lanewise-.so", "lanewise-Loud.so", "lanewise-old.so.1", "other.so"};
    int32_t count = lw_backend_count();
    for (size_t i = 0; i < COUNT_OF(files); i++) create_text_file(files[i]);
    assert_int_equal(lw_backend_count(), count);

    create_text_file("lanewise-extra.so");
    assert_true(is_listed("extra"));
}

TEST(the_working_directory_is_never_searched) {
    create_text_file("lanewise-local.so");
    assert_int_equal(chdir(scratch_path("")), 0);
    setenv("LANEWISE_PLUGIN_PATH", ":.:./::", 1);

    assert_error(!lw_device_open("local"), LW_ERROR_UNAVAILABLE, "there is no backend \"local\"");

    setenv("LANEWISE_PLUGIN_PATH", scratch_path(""), 1);
    assert_int_equal(chdir("/"), 0);
}

TEST(a_file_that_does_not_load_is_reported_by_its_path) {
    create_text_file("lanewise-text.so");
    assert_error(!lw_device_open("text"), LW_ERROR_UNAVAILABLE, "/lanewise-text.so: ");
}

TEST(a_library_that_is_no_plugin_is_reported) {
    Dl_info library;
    char path[PATH_MAX];
    assert_true(dladdr(dlsym(RTLD_DEFAULT, "gnu_get_libc_version"), &library));
    assert_non_null(realpath(library.dli_fname, path));
    assert_int_equal(symlink(path, scratch_path("lanewise-c.so")), 0);

    assert_error(!lw_device_open("c"), LW_ERROR_UNAVAILABLE, "does not export lw_plugin_init");
}

TEST(a_plugin_under_another_name_is_reported) {
    link_host_plugin_as("lanewise-guest.so");
    assert_error(!lw_device_open("guest"), LW_ERROR_UNAVAILABLE, "calls itself \"host\"");
}

TEST(a_sound_plugin_works_beside_faulty_ones) {
    create_text_file("lanewise-broken.so");
    link_host_plugin_as("lanewise-host.so");
    assert_error(!lw_device_open("broken"), LW_ERROR_UNAVAILABLE, "Usable: host:0");

    LW_AUTO(lw_device) *host = lw_device_open("host");
    assert_made(host);
}

TEST(a_faulty_table_is_refused_with_its_reason) {
    lw_driver driver = lazy_driver("faulty");
    driver.abi = LW_DRIVER_ABI - 1;
    assert_error(lw_backend_register(&driver), LW_ERROR_UNAVAILABLE, "too old: it has ABI 0");

    driver.abi = LW_DRIVER_ABI + 1;
    assert_error(lw_backend_register(&driver), LW_ERROR_UNAVAILABLE, "too new");

    driver = lazy_driver("faulty");
    driver.size = offsetof(lw_driver, launch);
    assert_error(lw_backend_register(&driver), LW_ERROR_UNAVAILABLE, "too old: its table has");

    driver = lazy_driver("faulty");
    driver.memory_fill = NULL;
    assert_error(lw_backend_register(&driver), LW_ERROR_UNAVAILABLE, "lacks the slot memory_fill");

    driver = lazy_driver("Faulty:0");
    assert_error(lw_backend_register(&driver), LW_ERROR_ARGUMENT, "lower-case");
    assert_error(lw_backend_register(NULL), LW_ERROR_ARGUMENT, "NULL");
    assert_false(is_listed("faulty"));
}

TEST(a_table_with_slots_of_a_later_release_works) {
    struct {
        lw_driver driver;
        void *later_slots[4];
    } longer = {lazy_driver("longer")};
    longer.driver.size = sizeof longer;
    assert_ok(lw_backend_register(&longer.driver));

    LW_AUTO(lw_device) *opened = lw_device_open("longer");
    assert_made(opened);
}

TEST(a_table_replaces_a_plugin_but_no_loaded_backend) {
    create_text_file("lanewise-replaced.so");
    assert_null(lw_device_open("replaced"));

    lw_driver driver = lazy_driver("replaced");
    assert_ok(lw_backend_register(&driver));
    assert_error(lw_backend_register(&driver), LW_ERROR_ARGUMENT, "loaded already");

    driver = (lw_driver){0};
    LW_AUTO(lw_device) *opened = lw_device_open("replaced");
    assert_made(opened);
}

int main(void) {
    return run_all_tests(set_up, remove_scratch);
}
