// Each kernel here stores which tier has run it.
#include "core/device/device.h"
#include "core/program/stand_in.h"
#include "tests/core/fixtures.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INTERPRETED = 1, COMPILED = 2, PATIENCE_MILLISECONDS = 100 * 1000 };

// A launch of so many groups is hot before it has run.
enum { MANY_GROUPS = 100 * 1000 };

#define AWAIT(condition)                                                                           \
    for (int waited = 0; !(condition); waited++) {                                                 \
        assert_true(waited < PATIENCE_MILLISECONDS);                                               \
        usleep(1000);                                                                              \
    }

static void interpret(__attribute__((unused)) const void *data, void *const *arguments,
                      uint64_t first, __attribute__((unused)) uint64_t end) {
    if (first == 0) **(int32_t **)arguments[0] = INTERPRETED;
}

static void write_source(const void *comment, text *source) {
    text_format(source,
                "%s\n// %s\n#define PARAMETERS(X, COMMA) X(0, LW_GLOBAL int32_t *, out)\n"
                "LW_KERNEL(pass, 1, PARAMETERS) { if (lw_group_id() == 0) *out = %d; }\n",
                device_prelude(device), (const char *)comment, COMPILED);
}

static int32_t tier_of(const char *key, uint64_t groups) {
    kernel_request request = {key, 1, "pass"};
    LW_AUTO(kernel) *found = NULL;
    assert_ok(kernel_add_stand_in(device, &request,
                                  &(stand_in){interpret, (void *)key, NULL, write_source}, &found));

    LW_AUTO(lw_buffer) *word = buffer_of_words(4, 0, stream_of(device));
    assert_ok(launch(stream_of(device), found, &(launch_shape){{groups, 1, 1}, {1, 1, 1}}, 1,
                     &(launch_argument){.buffer = word, .written = true}));
    return first_word(word, stream_of(device));
}

static int count_in(const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, NULL);
    for (int i = 0; i < count; i++) free(entries[i]);
    free(entries);
    return count - 2;
}

static bool exists(const char *name) {
    return access(scratch_path(name), F_OK) == 0;
}

static void open_host(const char *capabilities) {
    close_device(NULL);
    setenv("LANEWISE_CAPABILITIES", capabilities, 1);
    assert_made(device = lw_device_open("host"));
}

// The script runs in the scratch folder, with the source on its standard input.
static void use_compiler(const char *script) {
    FILE *file = fopen(scratch_path("compiler"), "we");
    assert_non_null(file);
    fprintf(file, "#!/bin/sh\ncd \"${0%%/*}\"\n%s\n", script);
    fclose(file);
    chmod(scratch_path("compiler"), S_IRWXU);
    setenv("LANEWISE_CC", scratch_path("compiler"), 1);
    open_host("compute_units=1");
}

static void start_endless_compile(void) {
    use_compiler("touch \"$TMPDIR/litter\" started; exec sleep 1000");
    assert_int_equal(tier_of("a", MANY_GROUPS), INTERPRETED);
    AWAIT(exists("started"));
}

static void assert_nothing_is_left(void) {
    assert_int_equal(count_in(scratch_path("work")), 0);
    assert_true(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

static int set_up(void **state) {
    if (create_scratch(state) != 0 || mkdir(scratch_path("work"), S_IRWXU) != 0) return -1;
    return setenv("TMPDIR", scratch_path("work"), 1) |
           setenv("LANEWISE_CACHE_DIR", scratch_path("cache"), 1) | unsetenv("LANEWISE_COMPILE");
}

static int tear_down(void **state) {
    return close_device(state) | unsetenv("TMPDIR") | unsetenv("LANEWISE_CC") |
           unsetenv("LANEWISE_COMPILE") | remove_scratch(state);
}

#define TIERS_TEST(name) FIXTURE_TEST(name, set_up, tear_down)

TIERS_TEST(a_hot_kernel_is_compiled_and_later_found_on_disk_before_it_runs) {
    open_host("");
    assert_int_equal(tier_of("a", MANY_GROUPS), INTERPRETED);
    AWAIT(tier_of("a", 1) == COMPILED);

    int64_t interpreted = counter("interpreted_launches");
    assert_int_equal(tier_of("a", 1), COMPILED);
    assert_int_equal(counter("interpreted_launches"), interpreted);
    assert_int_equal(counter("launches"), interpreted + 2);
    assert_int_equal(counter("compiles"), 1);
    assert_nothing_is_left();

    open_host("");
    assert_int_equal(tier_of("a", MANY_GROUPS), COMPILED);
    assert_int_equal(counter("compiles"), 0);
    assert_int_equal(counter("disk_cache_hits"), 1);
}

TIERS_TEST(brief_launches_add_up) {
    open_host("hot_microseconds=10");
    AWAIT(tier_of("a", 1) == COMPILED);
}

TIERS_TEST(a_kernel_that_is_not_hot_starts_no_compiler) {
    open_host("hot_microseconds=1000000000");
    for (int i = 0; i < 100; i++) assert_int_equal(tier_of("a", 1), INTERPRETED);
    assert_nothing_is_left();
    assert_int_equal(counter("compiles"), 0);
}

TIERS_TEST(the_variable_chooses_the_tiers) {
    setenv("LANEWISE_COMPILE", "never", 1);
    open_host("interpreted_launches=1");
    for (int i = 0; i < 3; i++) assert_int_equal(tier_of("a", MANY_GROUPS), INTERPRETED);

    setenv("LANEWISE_COMPILE", "always", 1);
    open_host("");
    assert_false(takes_stand_ins(device));

    close_device(NULL);
    setenv("LANEWISE_COMPILE", "often", 1);
    assert_error(!lw_device_open("host"), LW_ERROR_ARGUMENT, "hot, never or always");
}

TIERS_TEST(a_test_can_say_when_kernels_switch) {
    open_host("interpreted_launches=2");
    for (int i = 0; i < 4; i++) assert_int_equal(tier_of("a", 1), i < 2 ? INTERPRETED : COMPILED);
}

TIERS_TEST(the_hottest_goes_first_and_a_broken_compiler_is_given_up) {
    use_compiler("touch started; until [ -e go ]; do sleep 0.01; done\n"
                 "sed -n 's|^// \\(.\\)$|\\1|p' | tr -d '\\n' >>order; exit 1");
    tier_of("a", MANY_GROUPS);
    AWAIT(exists("started"));

    static const char *const keys[] = {"b", "c", "d", "e"};
    for (uint64_t i = 0; i < COUNT_OF(keys); i++) tier_of(keys[i], (i + 1) * MANY_GROUPS);
    mkdir(scratch_path("go"), S_IRWXU);

    struct stat facts;
    AWAIT(stat(scratch_path("order"), &facts) == 0 && facts.st_size == 3);
    AWAIT(count_in(scratch_path("work")) == 0);
    lw_error_set(LW_OK, NULL);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        assert_int_equal(tier_of(keys[i], MANY_GROUPS), INTERPRETED);
    assert_int_equal(lw_error_status(), LW_OK);
    close_device(NULL);

    char order[8] = "";
    FILE *file = fopen(scratch_path("order"), "re");
    assert_true(file && fgets(order, sizeof order, file));
    fclose(file);
    assert_string_equal(order, "aed");
}

TIERS_TEST(without_a_compiler_a_hot_kernel_stays_interpreted) {
    setenv("LANEWISE_CC", "absent-cc", 1);
    open_host("");
    for (int i = 0; i < 10; i++) assert_int_equal(tier_of("a", MANY_GROUPS), INTERPRETED);
}

TIERS_TEST(closing_the_device_stops_a_compile) {
    start_endless_compile();
    close_device(NULL);
    assert_nothing_is_left();
}

TIERS_TEST(evicting_a_kernel_stops_its_compile) {
    use_compiler("touch started; exec sleep 1000");
    open_host("loaded_modules=1,hot_microseconds=100000");
    tier_of("a", MANY_GROUPS);
    AWAIT(exists("started"));

    tier_of("b", 1);
    AWAIT(count_in(scratch_path("work")) == 0);
}

// ThreadSanitizer lets no child of a process with threads start one.
#ifndef __SANITIZE_THREAD__

static int status_of_child(void (*ending)(int)) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        start_endless_compile();
        ending(0);
    }

    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

TIERS_TEST(an_exit_stops_a_compile) {
    assert_int_equal(status_of_child(exit), 0);
    assert_nothing_is_left();
}

TIERS_TEST(a_sudden_end_leaves_no_files_either) {
    assert_int_equal(status_of_child(_exit), 0);
    AWAIT(count_in(scratch_path("work")) == 0);
}

TIERS_TEST(a_forked_child_and_its_parent_each_get_the_kernel) {
    use_compiler("touch started; until [ -e go ]; do sleep 0.01; done; exec cc \"$@\"");
    tier_of("a", MANY_GROUPS);
    AWAIT(exists("started"));

    pid_t child = fork();
    if (child == 0) setenv("CMOCKA_TEST_ABORT", "1", 1);
    mkdir(scratch_path("go"), S_IRWXU);
    AWAIT(tier_of("a", MANY_GROUPS) == COMPILED);
    if (child == 0) _exit(close_device(NULL));

    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_nothing_is_left();
}

#endif

int main(void) {
    return run_all_tests(NULL, NULL);
}
