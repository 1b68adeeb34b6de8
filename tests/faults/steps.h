// How the programs that meet failures are written: as steps, and the values that arrays must have.
//
// When a step fails, its error is checked, and so is each value that has been declared. After a
// single failure the step is then tried again. While failures go on, the program returns.
#ifndef LANEWISE_TESTS_FAULTS_STEPS_H
#define LANEWISE_TESTS_FAULTS_STEPS_H

#include "tests/support/arrays.h"

typedef enum outcome { STEP_DONE, STEP_AGAIN, STEP_GIVE_UP } outcome;

outcome step_end(bool has_succeeded, const char *file, int line);

#define STEP(succeeds)                                                                             \
    for (outcome ended; (ended = step_end(succeeds, __FILE__, __LINE__)) != STEP_DONE;)            \
        if (ended == STEP_GIVE_UP) return

#define DO(call) STEP((call) == LW_OK)
#define MAKE(type, name, call)                                                                     \
    LW_AUTO(type) *name = NULL;                                                                    \
    STEP((name = (call)) != NULL)
#define ARRAY(name, call) MAKE(lw_array, name, call)

// A step that the library must refuse, unless a failure comes first.
#define REFUSED(failed, status) STEP(was_refused(failed, status))
bool was_refused(bool has_failed, lw_status status);

// A call of the test's own, in which nothing fails.
#define UNDISTURBED(call) (allow_failures(false), call, allow_failures(true))
void allow_failures(bool are_allowed);

// A fact that is not about an array's elements.
#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
void expect(bool holds, const char *condition, const char *file, int line);

// From now on the array has these elements, or comes from an index that was out of range. It is
// kept until the program has returned, and is then read once more.
#define HOLDS(array, type, ...)                                                                    \
    declare(array, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), __FILE__, __LINE__)
#define HOLDS_INT32(array, ...) HOLDS(array, int32_t, __VA_ARGS__)
#define IS_FAULTY(array) declare(array, NULL, 0, __FILE__, __LINE__)
void declare(lw_array *array, const void *elements, size_t size, const char *file, int line);

// A new 1-d array, and the declaration of its elements.
#define INPUT(name, ...)                                                                           \
    ARRAY(name, lw_from_host(device, LW_INT32, SHAPE(COUNT_OF(((int32_t[]){__VA_ARGS__}))),        \
                             (int32_t[]){__VA_ARGS__}));                                           \
    HOLDS_INT32(name, __VA_ARGS__)

// Reads a declared array, as a step.
#define READ(array) STEP(read_declared(array))
bool read_declared(lw_array *array);

// A formula in x and y.
lw_array *eval(const char *text, lw_array *x, lw_array *y);

// For the sweep

// One run of a program, in which the calls of one kind fail from some point on.
typedef struct trial {
    struct countdown *timer; // NULL if nothing fails.
    lw_status status;        // What a failure is to be reported as,
    const char *words;       // and what its message is to say.
    int64_t first_failure;
} trial;

// Runs `program` on the backend `name`, or on `device` if that is open, and releases all that it
// has made. False if it gave up.
bool run_trial(const trial *conditions, const char *name, void (*program)(void));

// Fails the test, and says in which trial.
__attribute__((format(printf, 3, 4))) void fail_trial(const char *file, int line,
                                                      const char *format, ...);

#endif
