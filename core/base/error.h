// The thread's last failure.
#ifndef LANEWISE_CORE_BASE_ERROR_H
#define LANEWISE_CORE_BASE_ERROR_H

#include <lanewise/base.h>

#include <stdbool.h>
#include <stddef.h>

typedef struct public_call public_call;

// Opens every public function that can fail: messages start with the outermost call's name. That
// call also computes in the default floating-point mode, and leaves the caller's as it was.
#define ENTER()                                                                                    \
    __attribute__((cleanup(call_leave), unused)) public_call *entered = call_enter(__func__)

// NULL within another call.
public_call *call_enter(const char *name);
void call_leave_outermost(public_call *call);

static inline void call_leave(public_call *const *entered) {
    if (*entered) call_leave_outermost(*entered);
}

// The name of the public call that this thread is in, which lives as long as the process.
const char *present_call(void);

// The present lw_error_message() without the call's name at its start.
const char *error_cause(void);

// Records a failure. The arguments may include the present lw_error_message(), whose call is then
// not named a second time. The first keeps the status and the errno, and the second drops the
// errno.
__attribute__((format(printf, 1, 2))) void error_format(const char *format, ...);
void error_set_status(lw_status status);

// Records a failure and is its status, or NULL: `return FAIL(LW_ERROR_SHAPE, "...", ...);`
#define FAIL(status, ...) (error_format(__VA_ARGS__), error_set_status(status), (lw_status)(status))
#define FAIL_NULL(status, ...) (error_format(__VA_ARGS__), error_set_status(status), NULL)

// The LW_ERROR_FILE for an errno. Its message is `what`, unless that is NULL, and the errno's text.
lw_status fail_with_errno(int code, const char *what);

// The failure for a NULL handle or a failed dtype: the earlier error, or a new one if none.
lw_status earlier_failure(void);

static inline lw_status fail_earlier(void) {
    lw_status status = earlier_failure();
    if (status == LW_OK) __builtin_unreachable(); // Lets compilers and linters follow TRY.
    return status;
}

#define FAIL_EARLIER_NULL() (fail_earlier(), NULL)

// The failure for an allocation of `size` bytes on the host.
lw_status fail_host_memory(size_t size);

// calloc, which records its failure.
void *allocate(size_t size);

// The same for malloc. It is what each operation uses, as glibc's calloc takes a lock.
void *allocate_uncleared(size_t size);

#define TRY(call)                                                                                  \
    do {                                                                                           \
        lw_status tried = (call);                                                                  \
        if (tried != LW_OK) return tried;                                                          \
    } while (0)

// TRY, in a function that returns a handle.
#define TRY_NULL(call)                                                                             \
    do {                                                                                           \
        if ((call) != LW_OK) return NULL;                                                          \
    } while (0)

// A failure that is recovered from must leave no trace: error_save before the attempt, and then
// error_restore if the call goes on, or error_discard if the new failure stands.
typedef struct saved_error {
    lw_status status;
    int system_code; // Its errno, or 0.
    char *message;
    size_t cause_start;
    bool owns_message;
} saved_error;

saved_error error_save(void);
void error_restore(saved_error saved);
void error_discard(saved_error saved);

// Ends a series of attempts whose outcome is `status`: restores on success, else discards.
lw_status error_settle(saved_error saved, lw_status status);

#endif
