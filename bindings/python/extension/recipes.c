#include "recipes.h"

#include "signature.h"

PyObject *with_recipe(PyObject *object, PyObject *recipe) {
    ((handle_object *)object)->recipe = recipe;
    if (!recipe) Py_CLEAR(object);
    return object;
}

METHOD(__reduce__, "/", "How to pickle it.") {
    return Py_NewRef(((handle_object *)call->self)->recipe);
}

PyMethodDef recipe_methods[] = {ROW(__reduce__), {0}};
