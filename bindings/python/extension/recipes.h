// Pickling an object by what it was made from, which its handle cannot give back.
#ifndef LANEWISE_PYTHON_RECIPES_H
#define LANEWISE_PYTHON_RECIPES_H

#include "binding.h"

// Gives `object`, whose __reduce__ is then `recipe`. Takes over both, and fails for a NULL recipe.
PyObject *with_recipe(PyObject *object, PyObject *recipe);

// The methods of a type of such objects.
extern PyMethodDef recipe_methods[];

#endif
