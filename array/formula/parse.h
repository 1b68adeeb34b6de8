// A formula as steps in postfix order. Each takes its operands off a stack and leaves one value,
// so a formula of any length is evaluated by a loop.
#ifndef LANEWISE_ARRAY_FORMULA_PARSE_H
#define LANEWISE_ARRAY_FORMULA_PARSE_H

#include "array/formula/lex.h"

typedef enum step_kind {
    STEP_NUMBER,
    STEP_STRING,
    STEP_NAME,
    STEP_NUMPY_NAME, // After "np.", where the caller's names do not count.
    STEP_NONE,
    STEP_ELLIPSIS,
    STEP_OPERATOR,
    STEP_TUPLE,
    STEP_LIST,
    STEP_SLICE,     // Of a start, a stop and a step.
    STEP_INDEX,     // Of a value, and what stands in its brackets: one value, or a tuple.
    STEP_ATTRIBUTE, // Of one value.
    STEP_KEYWORD,   // Names one value as an argument.
    STEP_CALL,
    STEP_METHOD, // Of an object, and then the arguments.
    STEP_DEFINE, // Gives one value a local name, and leaves nothing.
    STEP_UNPACK, // The same for its entries, and the names up to the '='.
} step_kind;

typedef struct formula_step {
    step_kind kind;
    int32_t operand_count;
    const lexeme *source; // Gives the column, and the name, the string or the number.
    formula_operator which;
} formula_step;

typedef struct parsed_formula {
    lexemes lexemes;
    formula_step *steps;
    int32_t step_count;
} parsed_formula;

// `out` must be freed after a failure too.
lw_status parse_formula(const char *formula, parsed_formula *out);
void parsed_formula_free(parsed_formula *in);

#endif
