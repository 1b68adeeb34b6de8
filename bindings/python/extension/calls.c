// Leaving Python for a call of the library, and raising its failures.
#include "binding.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

static pthread_rwlock_t arrays_lock = PTHREAD_RWLOCK_INITIALIZER;

// Held while that is awaited, or readers that overlap would keep a writer out for ever.
static pthread_mutex_t turnstile = PTHREAD_MUTEX_INITIALIZER;

// A deleter or a signal's handler may run Python code, and so further calls, from within a call.
static _Thread_local bool has_arrays_lock, has_turnstile;

static PyObject *compile_error;

// Signals

// What a signal's handler has raised within a call, until it is raised again outside.
static _Thread_local struct { PyObject *type, *value, *traceback; } interruption;

static int raise_interruption(UNUSED void *nothing) {
    if (!interruption.type) return 0;

    PyErr_Restore(interruption.type, interruption.value, interruption.traceback);
    interruption.type = NULL;
    return -1;
}

// The library's check for an interrupt. Python runs handlers in its main thread alone.
static int32_t run_signal_handlers(void) {
    if (interruption.type || gettid() != getpid()) return interruption.type != NULL;

    PyGILState_STATE state = PyGILState_Ensure();
    if (!PyErr_Occurred() && PyErr_CheckSignals() < 0) {
        PyErr_Fetch(&interruption.type, &interruption.value, &interruption.traceback);
        Py_AddPendingCall(raise_interruption, NULL); // For a call that succeeds all the same.
    }
    PyGILState_Release(state);
    return interruption.type != NULL;
}

// The GIL

_Thread_local open_call *innermost_call;

// The library's hook. A deleter may run next, which must not see an exception on its way up.
static void give_up_gil(void) {
    open_call *call = innermost_call;
    if (!call || call->thread) return;

    PyErr_Fetch(&call->kind, &call->value, &call->traceback);
    call->thread = PyEval_SaveThread();
}

void take_gil_back(open_call *call) {
    PyEval_RestoreThread(call->thread);
    if (call->kind) PyErr_Restore(call->kind, call->value, call->traceback);
}

// The lock

static struct timespec a_tenth_of_a_second_from_now(void) {
    enum { BILLION = 1000 * 1000 * 1000 };
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_nsec += BILLION / 10;
    return (struct timespec){time.tv_sec + time.tv_nsec / BILLION, time.tv_nsec % BILLION};
}

static int lock_turnstile_by(UNUSED array_use use, const struct timespec *deadline) {
    return pthread_mutex_timedlock(&turnstile, deadline);
}

static int lock_arrays_by(array_use use, const struct timespec *deadline) {
    return use == READS_ARRAYS ? pthread_rwlock_timedrdlock(&arrays_lock, deadline)
                               : pthread_rwlock_timedwrlock(&arrays_lock, deadline);
}

// False if a signal's handler raises an exception first.
static bool take(int (*lock_by)(array_use, const struct timespec *), array_use use) {
    struct timespec deadline = {0};
    while (lock_by(use, &deadline) != 0) {
        if (deadline.tv_sec && use != RELEASES_ARRAYS && run_signal_handlers()) return false;
        deadline = a_tenth_of_a_second_from_now();
    }
    return true;
}

static bool take_arrays_lock(array_use use) {
    if (has_turnstile) return take(lock_arrays_by, use);
    if (!take(lock_turnstile_by, use)) return false;

    has_turnstile = true;
    bool is_taken = take(lock_arrays_by, use);
    has_turnstile = false;
    pthread_mutex_unlock(&turnstile);
    return is_taken;
}

// The lock is never awaited with the GIL, so a deleter may await the GIL with the lock.
paused python_pause(array_use use) {
    paused state = {PyEval_SaveThread(), use != NO_ARRAYS && !has_arrays_lock};
    if (!state.has_lock) return state;

    has_arrays_lock = state.has_lock = take_arrays_lock(use);
    state.is_interrupted = !state.has_lock;
    return state;
}

void python_resume(paused state) {
    if (state.has_lock) {
        has_arrays_lock = false;
        pthread_rwlock_unlock(&arrays_lock);
    }
    PyEval_RestoreThread(state.thread);
}

// Forks

static _Thread_local bool has_lock_for_fork;

// Waits for a call that writes. Those that read may be waiting for a pipe, and a writer behind them
// with the turnstile, so this waits for neither.
static PyObject *before_fork(UNUSED PyObject *self, UNUSED PyObject *nothing) {
    if (has_arrays_lock) Py_RETURN_NONE;

    PyThreadState *thread = PyEval_SaveThread();
    pthread_rwlock_rdlock(&arrays_lock);
    has_arrays_lock = has_lock_for_fork = true;
    PyEval_RestoreThread(thread);
    Py_RETURN_NONE;
}

static PyObject *after_fork(UNUSED PyObject *self, UNUSED PyObject *nothing) {
    if (!has_lock_for_fork) Py_RETURN_NONE;

    has_arrays_lock = has_lock_for_fork = false;
    pthread_rwlock_unlock(&arrays_lock);
    Py_RETURN_NONE;
}

// Of the threads that held them, only this one is in the child.
static void renew_locks_in_child(void) {
    pthread_rwlock_init(&arrays_lock, NULL);
    pthread_mutex_init(&turnstile, NULL);
    if (has_arrays_lock) pthread_rwlock_wrlock(&arrays_lock);
    if (has_turnstile) pthread_mutex_lock(&turnstile);
}

// The wait is in a hook of Python's, because it must let go of the GIL.
static bool watch_for_forks(void) {
    static PyMethodDef before = {"before_fork", before_fork, METH_NOARGS};
    static PyMethodDef after = {"after_fork", after_fork, METH_NOARGS};
    pthread_atfork(NULL, NULL, renew_locks_in_child);

    OWNED *os = PyImport_ImportModule("os");
    OWNED *function = os ? PyObject_GetAttrString(os, "register_at_fork") : NULL;
    if (!function) return false;

    OWNED *hooks = Py_BuildValue("{sNsNsN}", "before", PyCFunction_New(&before, NULL),
                                 "after_in_parent", PyCFunction_New(&after, NULL), "after_in_child",
                                 PyCFunction_New(&after, NULL));
    OWNED *none = hooks ? PyTuple_New(0) : NULL;
    OWNED *result = none ? PyObject_Call(function, none, hooks) : NULL;
    return result != NULL;
}

// Failures

static PyObject *exception_for(lw_status status) {
    switch (status) {
    case LW_ERROR_ARGUMENT:
    case LW_ERROR_SHAPE:
    case LW_ERROR_FORMAT: return PyExc_ValueError;
    case LW_ERROR_DTYPE: return PyExc_TypeError;
    case LW_ERROR_INDEX: return PyExc_IndexError;
    case LW_ERROR_OVERFLOW: return PyExc_OverflowError;
    case LW_ERROR_SYNTAX: return PyExc_SyntaxError;
    case LW_ERROR_COMPILE: return compile_error;
    case LW_ERROR_MEMORY: return PyExc_MemoryError;
    case LW_ERROR_FILE: return PyExc_OSError;
    case LW_ERROR_UNSUPPORTED: return PyExc_NotImplementedError;
    default: return PyExc_RuntimeError;
    }
}

static PyObject *failure_message(void) {
    bool quotes_source =
        lw_error_status() == LW_ERROR_SYNTAX || lw_error_status() == LW_ERROR_COMPILE;
    OWNED *message = text_object(lw_error_message());
    return message ? CONVERT("in_python_terms", "Oi", message, quotes_source) : NULL;
}

PyObject *raise_failure_as(PyObject *exception) {
    if (raise_interruption(NULL) < 0) return NULL;

    int cause = lw_error_errno(); // OSError picks its subclass by it.
    PyObject *message = failure_message();
    if (!message) return NULL;

    OWNED *arguments = cause ? Py_BuildValue("iN", cause, message) : message;
    if (arguments) PyErr_SetObject(exception, arguments);
    return NULL;
}

PyObject *raise_failure(void) {
    return raise_failure_as(exception_for(lw_error_status()));
}

bool succeeded(lw_status status) {
    if (status != LW_OK) raise_failure();
    return status == LW_OK;
}

PyObject *none_unless_failed(lw_status status) {
    return succeeded(status) ? Py_NewRef(Py_None) : NULL;
}

PyObject *text_object(const char *text) {
    if (!text) return raise_failure();

    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "backslashreplace");
}

PyObject *take_text(char *text) {
    PyObject *made = text_object(text);
    lw_string_release(text);
    return made;
}

bool add_calls(PyObject *module) {
    if (!watch_for_forks()) return false;
    lw_set_interrupt_check(run_signal_handlers);
    lw_set_wait_hook(give_up_gil);

    compile_error = PyErr_NewExceptionWithDoc(
        "lanewise.CompileError", "The device's compiler refused a snippet or a program.",
        PyExc_RuntimeError, NULL);
    return compile_error && PyModule_AddObjectRef(module, "CompileError", compile_error) == 0;
}
