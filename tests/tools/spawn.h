// Running the program under test, in a test's scratch folder.
#ifndef LANEWISE_TESTS_TOOLS_SPAWN_H
#define LANEWISE_TESTS_TOOLS_SPAWN_H

#include "tests/support/files.h"

// The texts are valid until the next run.
typedef struct outcome {
    int code;
    char *output;
    char *errors;
} outcome;

// The program, and what it has in place of a terminal.
typedef struct launcher {
    const char *variable;    // Holds the program's path.
    const char *input;       // A file; by default none.
    const char *output;      // A file; by default the outcome's.
    const char *environment; // One "NAME=VALUE" more.
} launcher;

// `arguments` ends in NULL. A program that dies of a signal fails the test.
outcome spawn(launcher how, const char *const *arguments);
#define ARGUMENTS(...) ((const char *[]){__VA_ARGS__, NULL})

void assert_contains(const char *text, const char *fragment);

// The program succeeded, printed exactly `output` and did not complain.
void assert_prints(outcome ran, const char *output);

// The program exited with `code`, printed nothing, and complained with `fragment`.
void assert_complains(outcome ran, int code, const char *fragment);

#endif
