// Functions whose signature is written once: Python shows it, and arguments are matched to it.
//
//     FUNCTION(to_shared, "x, /, *, device=None", "A copy of x in shared memory.") {
//         lw_array *x;
//         lw_device *device = NULL;
//         READ(ARRAY(x), OTHER_DEVICE(device));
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
    bool adapts_arrays;    // Otherwise an Array needs no adapting.
} parameter;

enum { NAME_ROOM = 32, MAX_PARAMETERS = 16 };

// A parameter as its signature has it, such as "axis=None" or "*arrays".
typedef struct formal {
    PyObject *name; // Interned, and never released.
    bool takes_position, takes_keyword;
    bool has_star, has_default, defaults_to_none;
} formal;

// A signature, which is taken apart once, at the function's first call.
typedef struct parsed_signature {
    char function[NAME_ROOM]; // Empty until then.
    int count;
    formal formals[MAX_PARAMETERS];
} parsed_signature;

typedef struct python_call {
    const char *doc; // Starts with "name(signature)".
    parsed_signature *signature;
    PyObject *self;
    PyObject *const *arguments; // The `count` positional ones, and then one for each keyword.
    Py_ssize_t count;
    PyObject *keywords; // A tuple of names, or NULL.

    // These are NULL until they are needed, and last until the call ends.
    PyObject **positional;
    PyObject **adapted; // A list of what adapters have made.
} python_call;

// A new tuple of borrowed objects.
PyObject *tuple_of(Py_ssize_t count, PyObject *const *objects);

// The call's positional arguments as a borrowed tuple, or NULL after an exception.
PyObject *positional_of(const python_call *call);

typedef PyObject *call_entry(PyObject *self, PyObject *const *arguments, Py_ssize_t count,
                             PyObject *keywords);

// For a type's slots, which are given a tuple and a dict.
PyObject *enter_with_tuple(call_entry *entry, PyObject *self, PyObject *positional,
                           PyObject *keywords);

// There is one of `parameters` for each in the signature. `*name` is given a tuple, which lives
// only while it is converted.
bool read_arguments(const python_call *call, const parameter *parameters);

// Converts the argument of parameter `index`, which was read as an object since the others decide
// what it is.
bool read_again(const python_call *call, int index, PyObject *given, const parameter *to);

#define READ(...)                                                                                  \
    do {                                                                                           \
        if (!read_arguments(call, (parameter[]){__VA_ARGS__})) return NULL;                        \
    } while (0)

#define DEFINE_CALLABLE(c_name, head, text)                                                        \
    static const char c_name##_doc[] = head "\n--\n\n" text;                                       \
    static PyObject *c_name##_body(const python_call *call);                                       \
    static PyObject *c_name##_entry(PyObject *self, PyObject *const *arguments, Py_ssize_t count,  \
                                    PyObject *keywords) {                                          \
        static parsed_signature parsed;                                                            \
        OWNED *positional = NULL, *adapted = NULL;                                                 \
        return c_name##_body(&(python_call){c_name##_doc, &parsed, self, arguments, count,         \
                                            keywords, &positional, &adapted});                     \
    }                                                                                              \
    static PyObject *c_name##_body(UNUSED const python_call *call)

#define FUNCTION(name, signature, text) DEFINE_CALLABLE(py_##name, #name "(" signature ")", text)
#define METHOD(name, signature, text)                                                              \
    DEFINE_CALLABLE(py_##name, #name "($self, " signature ")", text)

// A row of a PyMethodDef table, for either of those.
#define ROW(name) ROW_WITH(name, 0)
#define ROW_WITH(name, flags) NAMED_ROW(#name, name, flags)
#define NAMED_ROW(text, name, flags)                                                               \
    {                                                                                              \
        text, (PyCFunction)(void (*)(void))py_##name##_entry,                                      \
            METH_FASTCALL | METH_KEYWORDS | (flags), py_##name##_doc                               \
    }

// A function that is also py_NAME_slot, for Py_tp_new or Py_tp_call.
#define SLOT_FUNCTION(name, signature, text)                                                       \
    static call_entry py_##name##_entry;                                                           \
    static PyObject *py_##name##_slot(PyObject *self, PyObject *positional, PyObject *keywords) {  \
        return enter_with_tuple(py_##name##_entry, self, positional, keywords);                    \
    }                                                                                              \
    FUNCTION(name, signature, text)

// A type's constructor, and the slots of a type of handle objects that has it.
#define CONSTRUCTOR(name, signature, text) SLOT_FUNCTION(name, signature, text)
#define CONSTRUCTOR_SLOTS(name)                                                                    \
    {Py_tp_new, py_##name##_slot}, {Py_tp_doc, (void *)py_##name##_doc}, {                         \
        Py_tp_dealloc, handle_object_destroy                                                       \
    }

#endif
