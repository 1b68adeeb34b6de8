// Whoever starts a set-user-ID or set-group-ID program cannot give it kernels. The program is a
// copy of this one, which links the core, as the loader would not search its run path.
#include "core/driver/shipping.h"
#include "tests/support/files.h"

#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534, OTHER_GROUP = 65533 };

// The bits of the copy's exit status.
enum { IS_PRIVILEGED = 1, READS_VARIABLES = 2, TAKES_USERS = 4, TAKES_ROOTS = 8, DID_NOT_RUN = 16 };

static int look_around(void) {
    int found = getauxval(AT_SECURE) ? IS_PRIVILEGED : 0;
    if (shipping_is_in_use()) found |= READS_VARIABLES;

    unsetenv("LANEWISE_SAVE_KERNELS");
    if (lw_use_saved_kernels("users") == LW_OK) found |= TAKES_USERS;
    if (lw_use_saved_kernels("roots") == LW_OK) found |= TAKES_ROOTS;
    return found;
}

static int run_copy_as_nobody(mode_t mode) {
    assert_int_equal(chmod("copy", mode), 0);
    pid_t child = fork();
    if (child == 0) {
        char *const variables[] = {"LANEWISE_KERNELS=roots", "LANEWISE_SAVE_KERNELS=users", NULL};
        if (setgid(NOBODY) == 0 && setuid(NOBODY) == 0)
            execle("./copy", "copy", "look", NULL, variables);
        _exit(DID_NOT_RUN);
    }

    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

FILE_TEST(a_privileged_program_ignores_the_variables_and_its_users_folder) {
    size_t size = 0;
    char *program = read_file("/proc/self/exe", &size);
    write_file("copy", program, size);
    free(program);
    skip_unless(geteuid() == 0 && chown("copy", 0, OTHER_GROUP) == 0, "only root can set this up");

    assert_int_equal(chmod(".", 0755) | mkdir("roots", 0755) | mkdir("users", 0755), 0);
    assert_int_equal(chown("users", NOBODY, NOBODY), 0);
    int ordinary = run_copy_as_nobody(0755), privileged = run_copy_as_nobody(S_ISGID | 0755);
    skip_unless(privileged & IS_PRIVILEGED, "no program gains privileges here");

    assert_int_equal(ordinary, READS_VARIABLES | TAKES_USERS | TAKES_ROOTS);
    assert_int_equal(privileged, IS_PRIVILEGED | TAKES_ROOTS);
}

int main(int count, __attribute__((unused)) char **arguments) {
    if (count > 1) _exit(look_around()); // A leak checker cannot run in such a process.

    umask(022);
    return run_all_tests(NULL, NULL);
}
