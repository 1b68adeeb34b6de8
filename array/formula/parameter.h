// Reads one argument into its field of a call, as its parameter's name says.
#ifndef LANEWISE_ARRAY_FORMULA_PARAMETER_H
#define LANEWISE_ARRAY_FORMULA_PARAMETER_H

#include "array/formula/functions/callable.h"

// `may_be_none` says whether None is the parameter's default.
lw_status read_parameter(const char *name, const formula_value *given, bool may_be_none, call *out);

// Releases what has been read into a call.
void call_free(call *in);

#endif
