// Operator, by which reduces, scans and scatters combine elements.
#include "arguments.h"
#include "recipes.h"

PyTypeObject *operator_type;

CONSTRUCTOR(
    Operator, "combine, identity, /, *, commutative=False",
    "An associative Function `T combine(T a, T b)`, in which `a` is the earlier element, with\n"
    "the element that changes no other: a number, or a tuple for a struct. Saying that it is\n"
    "commutative allows a faster reduce.\n\n"
    "The names 'sum', 'prod', 'min' and 'max' serve wherever an Operator does.") {
    PyObject *combine, *given;
    int32_t commutes = false;
    READ(OBJECT(combine), OBJECT(given), FLAG(commutes));
    if (!Py_IS_TYPE(combine, function_type)) return expected("a Function", combine), NULL;

    lw_function *function = handle_of(combine);
    OWNED *identity = CONVERT("item_bytes", "ON", given, dtype_object(lw_function_dtype(function)));
    if (!identity) return NULL;

    uint32_t flags = commutes ? LW_COMMUTATIVE : 0;
    PyObject *made = WRAP(operator_type, lw_operator,
                          lw_operator_create(function, PyBytes_AsString(identity), flags));
    if (!made) return NULL;

    return with_recipe(made, CONVERT("operator_recipe", "OOi", combine, identity, commutes));
}

static PyObject *get_dtype(PyObject *self, UNUSED void *closure) {
    return dtype_object(lw_operator_dtype(handle_of(self)));
}

bool as_operator(PyObject *given, lw_dtype dtype, lw_operator **out) {
    const char *name;
    if (Py_IS_TYPE(given, operator_type))
        *out = lw_operator_retain(handle_of(given));
    else if (!PyUnicode_Check(given))
        return expected("an Operator or the name of one", given);
    else if (as_text(given, &name) && !(*out = lw_operator_find(name, dtype)))
        raise_failure();
    return *out != NULL;
}

bool add_operator_type(PyObject *module) {
    static PyGetSetDef attributes[] = {{"dtype", get_dtype, NULL, "What it combines."}, {0}};
    static PyType_Slot slots[] = {
        CONSTRUCTOR_SLOTS(Operator),
        {Py_tp_getset, attributes},
        {Py_tp_methods, recipe_methods},
        {0},
    };

    return add_type(module, "lanewise.Operator", 0, slots, &operator_type);
}
