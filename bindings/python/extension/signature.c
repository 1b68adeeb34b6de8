#include "signature.h"

#include <string.h>

enum { NAME_ROOM = 32 };

// One entry of a signature, such as "axis=None" or "*arrays". These are no parameters: "/", a bare
// "*" and "$self".
typedef struct entry {
    char name[NAME_ROOM];
    bool has_star, has_default, defaults_to_none;
} entry;

typedef struct matching {
    char function[NAME_ROOM];
    PyObject *positional;
    Py_ssize_t next_position;
    PyObject *keywords; // Those that no parameter has taken yet, or NULL.
    PyObject **adapted;
    bool takes_positions, takes_keywords;
} matching;

static const char *read_name(const char *text, char name[NAME_ROOM]) {
    size_t length = strcspn(text, "(),=");
    memcpy(name, text, length);
    name[length] = '\0';
    return text + length;
}

static const char *read_entry(const char *text, entry *out) {
    out->has_star = *text == '*';
    text = read_name(text + out->has_star, out->name);
    out->has_default = *text == '=';
    out->defaults_to_none = strncmp(text, "=None", strlen("=None")) == 0;

    text += strcspn(text, ",)");
    return text + strspn(text, ", ");
}

// Puts the function and the parameter before the message of a TypeError or an OverflowError.
static void blame(const matching *state, const entry *wanted) {
    if (!PyErr_ExceptionMatches(PyExc_TypeError) && !PyErr_ExceptionMatches(PyExc_OverflowError))
        return;

    OWNED *kind = NULL, *value = NULL, *traceback = NULL;
    PyErr_Fetch(&kind, &value, &traceback);
    PyErr_NormalizeException(&kind, &value, &traceback);
    const char *public_name = state->function + strspn(state->function, "_");
    PyErr_Format(kind, "%s() argument '%s': %S", public_name, wanted->name, value);
}

// A new reference, or NULL if there is no such argument or after an exception.
static PyObject *take_argument(matching *state, const entry *wanted) {
    Py_ssize_t position = state->next_position, count = PyTuple_Size(state->positional);
    if (wanted->has_star) {
        state->next_position = count;
        return PyTuple_GetSlice(state->positional, position, count);
    }

    if (state->takes_positions && position < count)
        return Py_NewRef(PyTuple_GetItem(state->positional, state->next_position++));
    if (!state->takes_keywords || !state->keywords) return NULL;

    PyObject *given = Py_XNewRef(PyDict_GetItemString(state->keywords, wanted->name));
    if (given && PyDict_DelItemString(state->keywords, wanted->name) < 0) Py_CLEAR(given);
    return given;
}

static bool convert(const matching *state, PyObject *given, const parameter *to) {
    if (!to->adapt) return to->convert(given, to->out);

    OWNED *own = to->adapt(given, state->function, state->positional);
    if (!own || !to->convert(own, to->out)) return false;
    if (own == given) return true;

    if (!*state->adapted) *state->adapted = PyList_New(0);
    return *state->adapted && PyList_Append(*state->adapted, own) == 0;
}

static bool read_argument(matching *state, const entry *wanted, const parameter *to) {
    OWNED *given = take_argument(state, wanted);
    if (!given && PyErr_Occurred()) return false;
    if (!given && !wanted->has_default && !wanted->has_star) {
        PyErr_Format(PyExc_TypeError, "%s() lacks its %s argument '%s'", state->function,
                     state->takes_keywords ? "required" : "positional", wanted->name);
        return false;
    }

    bool is_default = !given || (given == Py_None && wanted->defaults_to_none);
    if (is_default && !to->converts_default) return true;
    if (convert(state, given ? given : Py_None, to)) return true;

    blame(state, wanted);
    return false;
}

static bool check_none_left(const matching *state) {
    PyObject *name;
    if (state->next_position < PyTuple_Size(state->positional))
        PyErr_Format(PyExc_TypeError, "%s() takes at most %zd positional arguments, not %zd",
                     state->function, state->next_position, PyTuple_Size(state->positional));
    else if (state->keywords && PyDict_Next(state->keywords, &(Py_ssize_t){0}, &name, NULL))
        PyErr_Format(PyExc_TypeError, "%s() got an unexpected or repeated keyword argument %R",
                     state->function, name);
    else
        return true;
    return false;
}

static bool match(matching *state, const char *text, const parameter *parameters) {
    const char *slash = memchr(text, '/', strcspn(text, ")"));
    while (*text != ')') {
        entry wanted;
        state->takes_keywords = !slash || text > slash;
        text = read_entry(text, &wanted);

        bool is_parameter = wanted.name[0] && wanted.name[0] != '/' && wanted.name[0] != '$';
        if (is_parameter && !read_argument(state, &wanted, parameters++)) return false;
        if (wanted.has_star) state->takes_positions = false;
    }
    return check_none_left(state);
}

bool read_arguments(const python_call *call, const parameter *parameters) {
    matching state = {
        .positional = call->positional, .adapted = call->adapted, .takes_positions = true};
    if (call->keywords && !(state.keywords = PyDict_Copy(call->keywords))) return false;

    bool matched = match(&state, read_name(call->doc, state.function) + 1, parameters);
    Py_XDECREF(state.keywords);
    return matched;
}
