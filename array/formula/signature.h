// A formula's functions, and how a call's arguments are matched to their parameters by Python's
// rules. The functions themselves are generated from api/functions.
#ifndef LANEWISE_ARRAY_FORMULA_SIGNATURE_H
#define LANEWISE_ARRAY_FORMULA_SIGNATURE_H

#include "array/formula/value.h"

enum { MAX_PARAMETERS = 16 };

typedef struct parameter {
    const char *name;
    enum { REQUIRED, OPTIONAL, NONE_BY_DEFAULT } presence;
} parameter;

// What the last positional parameter takes.
typedef enum last_rule {
    TAKES_ONE,
    GATHERS, // A tuple of all the arguments that are left, as `*arrays` does.
    SPREADS, // A tuple, or its entries one by one, as in x.reshape(2, 3).
} last_rule;

typedef struct formula_call {
    const struct callable *function;
    lw_device *device;
    const formula_value *arguments[MAX_PARAMETERS]; // NULL where the default holds.
} formula_call;

typedef struct callable {
    const char *name;
    const char *signature; // For messages.
    lw_status (*run)(const formula_call *call, formula_value *out);
    int32_t positional; // So many parameters may be given without their names.
    last_rule last_rule;
    int32_t count;
    const parameter *parameters;
} callable;

// Ends with a row of zeros.
extern const callable callables[];

lw_status call_callable(lw_device *device, const callable *function, const formula_value *arguments,
                        int32_t count, formula_value *out);

// An argument on its way into a variable.
typedef struct argument {
    const formula_value *given;
    const char *name;
    lw_device *device;
    void *variable;
} argument;

typedef lw_status argument_reader(const argument *in);

typedef struct reading {
    argument_reader *read;
    void *variable;
} reading;

// There is one of `readings` for each parameter. A variable keeps its value where the default
// holds.
lw_status read_arguments(const formula_call *call, const reading *readings);

#define READ(...) TRY(read_arguments(call, (const reading[]){__VA_ARGS__}))

#endif
