#include "signature.h"

#include <string.h>

// Taking a signature apart

static const char *read_name(const char *text, char name[NAME_ROOM]) {
    size_t length = strcspn(text, "(),=");
    memcpy(name, text, length);
    name[length] = '\0';
    return text + length;
}

static bool read_signature(const char *doc, parsed_signature *out) {
    parsed_signature read = {0};
    const char *text = read_name(doc, read.function) + 1;
    const char *slash = memchr(text, '/', strcspn(text, ")"));

    for (bool is_after_star = false; *text != ')'; text += strspn(text, ", ")) {
        formal next = {NULL, !is_after_star, !slash || text > slash, .has_star = *text == '*'};
        is_after_star |= next.has_star;

        char name[NAME_ROOM];
        text = read_name(text + next.has_star, name);
        next.has_default = *text == '=';
        next.defaults_to_none = strncmp(text, "=None", strlen("=None")) == 0;
        text += strcspn(text, ",)");

        // These are no parameters: a bare "*", "/" and "$self".
        if (!name[0] || name[0] == '/' || name[0] == '$') continue;
        if (read.count == MAX_PARAMETERS)
            return PyErr_Format(PyExc_SystemError, "%s() has too many parameters", read.function);
        if (!(next.name = PyUnicode_InternFromString(name))) return false;
        read.formals[read.count++] = next;
    }

    *out = read;
    return true;
}

// The forms of arguments

PyObject *tuple_of(Py_ssize_t count, PyObject *const *objects) {
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t i = 0; tuple && i < count; i++)
        PyTuple_SetItem(tuple, i, Py_NewRef(objects[i]));
    return tuple;
}

PyObject *positional_of(const python_call *call) {
    if (!*call->positional) *call->positional = tuple_of(call->count, call->arguments);
    return *call->positional;
}

PyObject *enter_with_tuple(call_entry *entry, PyObject *self, PyObject *positional,
                           PyObject *keywords) {
    Py_ssize_t count = PyTuple_Size(positional);
    Py_ssize_t keyword_count = keywords ? PyDict_Size(keywords) : 0;
    OWNED *kept = keyword_count ? PyDict_Copy(keywords) : NULL;
    OWNED *names = kept ? PySequence_Tuple(kept) : NULL;
    if (keyword_count && !names) return NULL;

    PyObject **arguments = PyMem_Calloc((size_t)(count + keyword_count), sizeof(PyObject *));
    if (!arguments) return PyErr_NoMemory();

    for (Py_ssize_t i = 0; i < count; i++) arguments[i] = PyTuple_GetItem(positional, i);
    for (Py_ssize_t i = count, cursor = 0; i < count + keyword_count; i++)
        PyDict_Next(kept, &cursor, NULL, &arguments[i]);

    PyObject *result = entry(self, arguments, count, names);
    PyMem_Free(arguments);
    return result;
}

// Matching arguments to a signature

typedef struct matching {
    const python_call *call;
    const char *function;
    Py_ssize_t next_position;
    Py_ssize_t keyword_count, keywords_left;
    bool came_by_keyword[MAX_PARAMETERS];
} matching;

// Puts the function and the parameter before the message of a TypeError or an OverflowError.
static void blame(const matching *state, const formal *wanted) {
    if (!PyErr_ExceptionMatches(PyExc_TypeError) && !PyErr_ExceptionMatches(PyExc_OverflowError))
        return;

    OWNED *kind = NULL, *value = NULL, *traceback = NULL;
    PyErr_Fetch(&kind, &value, &traceback);
    PyErr_NormalizeException(&kind, &value, &traceback);
    const char *public_name = state->function + strspn(state->function, "_");
    PyErr_Format(kind, "%s() argument '%U': %S", public_name, wanted->name, value);
}

static bool is_named(PyObject *keyword, const formal *wanted) {
    return keyword == wanted->name ||
           (PyUnicode_Check(keyword) && PyUnicode_Compare(keyword, wanted->name) == 0);
}

// A new reference, or NULL if there is no such argument or after an exception.
static PyObject *take_argument(matching *state, int index) {
    const python_call *call = state->call;
    const formal *wanted = &call->signature->formals[index];
    Py_ssize_t position = state->next_position;
    if (wanted->has_star) {
        state->next_position = call->count;
        return tuple_of(call->count - position, call->arguments + position);
    }

    if (wanted->takes_position && position < call->count)
        return Py_NewRef(call->arguments[state->next_position++]);
    if (!wanted->takes_keyword || state->keywords_left == 0) return NULL;

    for (Py_ssize_t i = 0; i < state->keyword_count; i++) {
        if (!is_named(PyTuple_GetItem(call->keywords, i), wanted)) continue;

        state->came_by_keyword[index] = true;
        state->keywords_left--;
        return Py_NewRef(call->arguments[call->count + i]);
    }
    return NULL;
}

static bool convert(const matching *state, PyObject *given, const parameter *to) {
    if (!to->adapt || (is_array(given) && !to->adapts_arrays)) return to->convert(given, to->out);

    PyObject *positional = positional_of(state->call);
    OWNED *own = positional ? to->adapt(given, state->function, positional) : NULL;
    if (!own || !to->convert(own, to->out)) return false;
    if (own == given) return true;

    PyObject **kept = state->call->adapted;
    if (!*kept) *kept = PyList_New(0);
    return *kept && PyList_Append(*kept, own) == 0;
}

static bool read_argument(matching *state, int index, const parameter *to) {
    const formal *wanted = &state->call->signature->formals[index];
    OWNED *given = take_argument(state, index);
    if (!given && wanted->has_star) return false;
    if (!given && !wanted->has_default) {
        PyErr_Format(PyExc_TypeError, "%s() lacks its %s argument '%U'", state->function,
                     wanted->takes_keyword ? "required" : "positional", wanted->name);
        return false;
    }

    bool is_default = !given || (given == Py_None && wanted->defaults_to_none);
    if (is_default && !to->converts_default) return true;
    if (convert(state, given ? given : Py_None, to)) return true;

    blame(state, wanted);
    return false;
}

bool read_again(const python_call *call, int index, PyObject *given, const parameter *to) {
    matching state = {call, call->signature->function};
    if (convert(&state, given, to)) return true;

    blame(&state, &call->signature->formals[index]);
    return false;
}

static bool was_taken(const matching *state, PyObject *keyword) {
    const parsed_signature *own = state->call->signature;
    for (int i = 0; i < own->count; i++)
        if (state->came_by_keyword[i] && is_named(keyword, &own->formals[i])) return true;
    return false;
}

static bool check_none_left(const matching *state) {
    if (state->next_position < state->call->count)
        return PyErr_Format(PyExc_TypeError, "%s() takes at most %zd positional arguments, not %zd",
                            state->function, state->next_position, state->call->count);

    for (Py_ssize_t i = 0; state->keywords_left > 0 && i < state->keyword_count; i++) {
        PyObject *name = PyTuple_GetItem(state->call->keywords, i);
        if (!was_taken(state, name))
            return PyErr_Format(PyExc_TypeError,
                                "%s() got an unexpected or repeated keyword argument %R",
                                state->function, name);
    }
    return true;
}

bool read_arguments(const python_call *call, const parameter *parameters) {
    parsed_signature *own = call->signature;
    if (!own->function[0] && !read_signature(call->doc, own)) return false;

    Py_ssize_t keyword_count = call->keywords ? PyTuple_Size(call->keywords) : 0;
    matching state = {call, own->function, 0, keyword_count, keyword_count};
    for (int i = 0; i < own->count; i++)
        if (!read_argument(&state, i, &parameters[i])) return false;
    return check_none_left(&state);
}
