#include "core/base/error.h"

#include "core/base/float_mode.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct public_call {
    const char *name; // NULL between calls.
    bool has_own_mode;
    femode_t callers_mode;
};

// While an error is saved, the saved copy owns the message and this one only borrows it.
static _Thread_local saved_error last;
static _Thread_local public_call outermost;

static pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static bool has_exit_key;

static char message_without_memory[] = "the host is out of memory";

static void replace_last(saved_error error) {
    if (last.owns_message) free(last.message);
    last = error;
}

static void forget_last(__attribute__((unused)) void *value) {
    replace_last((saved_error){0});
}

static void create_exit_key(void) {
    has_exit_key = pthread_key_create(&exit_key, forget_last) == 0;
}

static void forget_last_at_thread_exit(void) {
    pthread_once(&exit_key_once, create_exit_key);
    if (has_exit_key) pthread_setspecific(exit_key, &last);
}

public_call *call_enter(const char *name) {
    if (outermost.name) return NULL;

    outermost.name = name;
    outermost.has_own_mode = !float_mode_is_default();
    if (outermost.has_own_mode) {
        fegetmode(&outermost.callers_mode);
        fesetmode(FE_DFL_MODE);
    }
    return &outermost;
}

void call_leave_outermost(public_call *call) {
    call->name = NULL;
    if (call->has_own_mode) fesetmode(&call->callers_mode);
}

const char *present_call(void) {
    return outermost.name;
}

lw_status lw_error_status(void) {
    return last.status;
}

const char *lw_error_message(void) {
    return last.message ? last.message : "";
}

int32_t lw_error_errno(void) {
    return last.system_code;
}

const char *error_cause(void) {
    return lw_error_message() + last.cause_start;
}

// Where `cause` quotes the last message, cuts the call's name out of the quotation.
static void drop_quoted_call(char *cause) {
    char *quotation = last.cause_start ? strstr(cause, last.message) : NULL;
    if (!quotation) return;

    const char *rest = quotation + last.cause_start;
    memmove(quotation, rest, strlen(rest) + 1);
}

// Takes over `cause`, and puts the outermost call's name before it if there is memory for that.
static saved_error error_with_cause(char *cause) {
    saved_error error = {last.status, last.system_code, .message = cause, .owns_message = true};

    char *named = NULL;
    if (outermost.name && asprintf(&named, "%s: %s", outermost.name, cause) >= 0) {
        error.message = named;
        error.cause_start = strlen(named) - strlen(cause);
        free(cause);
    }
    return error;
}

void error_format(const char *format, ...) {
    char *cause = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&cause, format, arguments);
    va_end(arguments);

    if (length < 0) {
        replace_last((saved_error){.status = last.status, .message = message_without_memory});
        return;
    }

    drop_quoted_call(cause);
    replace_last(error_with_cause(cause));
    forget_last_at_thread_exit();
}

void error_set_status(lw_status status) {
    last.status = status;
    last.system_code = 0;
}

lw_status fail_with_errno(int code, const char *what) {
    error_format("%s%s%s", what ? what : "", what ? ": " : "", strerror(code));
    last.status = LW_ERROR_FILE;
    last.system_code = code;
    return LW_ERROR_FILE;
}

lw_status lw_error_set(lw_status status, const char *message) {
    if (status == LW_OK) {
        forget_last(NULL);
        return LW_OK;
    }

    last.cause_start = 0; // A quotation of the last message keeps its call's name.
    return FAIL(status, "%s", message ? message : "");
}

lw_status earlier_failure(void) {
    if (last.status != LW_OK) return last.status;
    return FAIL(LW_ERROR_ARGUMENT, "an argument is NULL, or is the result of a call that failed");
}

lw_status fail_host_memory(size_t size) {
    return FAIL(LW_ERROR_MEMORY, "the host is out of memory: %zu bytes were asked for", size);
}

void *allocate(size_t size) {
    void *memory = calloc(1, size ? size : 1);
    if (!memory) fail_host_memory(size);
    return memory;
}

void *allocate_uncleared(size_t size) {
    void *memory = malloc(size ? size : 1);
    if (!memory) fail_host_memory(size);
    return memory;
}

saved_error error_save(void) {
    saved_error saved = last;
    last.owns_message = false;
    return saved;
}

void error_restore(saved_error saved) {
    replace_last(saved);
}

void error_discard(saved_error saved) {
    if (!saved.owns_message) return;

    if (saved.message == last.message) {
        last.owns_message = true;
    } else {
        free(saved.message);
    }
}

lw_status error_settle(saved_error saved, lw_status status) {
    if (status == LW_OK) {
        error_restore(saved);
    } else {
        error_discard(saved);
    }
    return status;
}
