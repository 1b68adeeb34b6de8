// Functions whose signature is written once: Python shows it, and arguments are matched to it.
//
//     FUNCTION(tril, "x, /, *, k=0", "The matrices in x, with zeros above diagonal k.") {
//         lw_array *x;
//         int64_t k = 0;
//         READ(ARRAY(x), INTEGER(k));
//         ...
//
// A variable keeps its value if its argument is left out, or is a None that is also its default.
#ifndef LANEWISE_PYTHON_SIGNATURE_H
#define LANEWISE_PYTHON_SIGNATURE_H

#include "binding.h"

// Gives false after an exception.
typedef bool converter(PyObject *given, void *out);

// Turns an argument of `function`, which stands among the tuple `arguments`, into the object that
// is converted. Gives a new reference, or NULL after an exception.
typedef PyObject *adapter(PyObject *given, const char *function, PyObject *arguments);

typedef struct parameter {
    converter *convert;
    void *out;
    bool converts_default; // Its None is converted like any other argument.
    adapter *adapt;        // May be NULL.
} parameter;

typedef struct python_call {
    const char *doc; // Starts with "name(signature)".
    PyObject *self, *positional, *keywords;
    PyObject **adapted; // A list, or NULL: keeps what adapters have made until the call ends.
} python_call;

// There is one of `parameters` for each in the signature. `*name` is given a tuple.
bool read_arguments(const python_call *call, const parameter *parameters);

#define READ(...)                                                                                  \
    do {                                                                                           \
        if (!read_arguments(call, (parameter[]){__VA_ARGS__})) return NULL;                        \
    } while (0)

#define DEFINE_CALLABLE(c_name, head, text)                                                        \
    static const char c_name##_doc[] = head "\n--\n\n" text;                                       \
    static PyObject *c_name##_body(const python_call *call);                                       \
    static PyObject *c_name##_entry(PyObject *self, PyObject *positional, PyObject *keywords) {    \
        OWNED *adapted = NULL;                                                                     \
        return c_name##_body(&(python_call){c_name##_doc, self, positional, keywords, &adapted});  \
    }                                                                                              \
    static PyObject *c_name##_body(UNUSED const python_call *call)

#define FUNCTION(name, signature, text) DEFINE_CALLABLE(py_##name, #name "(" signature ")", text)
#define METHOD(name, signature, text)                                                              \
    DEFINE_CALLABLE(py_##name, #name "($self, " signature ")", text)

// A row of a PyMethodDef table, for either of those.
#define ROW(name) ROW_WITH(name, 0)
#define ROW_WITH(name, flags)                                                                      \
    {                                                                                              \
#name, (PyCFunction)(void (*)(void))py_##name##_entry,                                     \
            METH_VARARGS | METH_KEYWORDS | (flags), py_##name##_doc                                \
    }

// A type's constructor, and the slots of a type of handle objects that has it.
#define CONSTRUCTOR(name, signature, text) FUNCTION(name, signature, text)
#define CONSTRUCTOR_SLOTS(name)                                                                    \
    {Py_tp_new, py_##name##_entry}, {Py_tp_doc, (void *)py_##name##_doc}, {                        \
        Py_tp_dealloc, handle_object_destroy                                                       \
    }

#endif
