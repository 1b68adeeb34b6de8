// Leaving Python for a call of the library, and raising its failures.
#include "binding.h"

#include <string.h>
#include <unistd.h>

static PyObject *compile_error, *matrix_error;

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

    PyGILState_STATE state = enter_python();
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
void give_up_gil(void) {
    open_call *call = innermost_call;
    if (!call || call->thread) return;

    PyErr_Fetch(&call->kind, &call->value, &call->traceback);
    call->thread = PyEval_SaveThread();
}

void take_gil_back(open_call *call) {
    PyEval_RestoreThread(call->thread);
    if (call->kind) PyErr_Restore(call->kind, call->value, call->traceback);
}

// The call is taken not to have the GIL from here on, so that nothing which the callback does can
// give it up on the call's behalf.
PyGILState_STATE enter_python(void) {
    give_up_gil();
    return PyGILState_Ensure();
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
    case LW_ERROR_MATRIX: return matrix_error;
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
    lw_set_interrupt_check(run_signal_handlers);
    lw_set_wait_hook(give_up_gil);

    compile_error = PyErr_NewExceptionWithDoc(
        "lanewise.CompileError", "The device's compiler refused a snippet or a program.",
        PyExc_RuntimeError, NULL);
    if (PyModule_AddObjectRef(module, "CompileError", compile_error) < 0) return false;

    matrix_error = PyErr_NewExceptionWithDoc(
        "lanewise.LinAlgError", "An array comes from a singular, indefinite or non-finite matrix.",
        PyExc_ValueError, NULL);
    return PyModule_AddObjectRef(module, "LinAlgError", matrix_error) == 0;
}
