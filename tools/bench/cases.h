// The benchmark cases: the work of each, and the same work on the host in float64.
#ifndef LANEWISE_TOOLS_BENCH_CASES_H
#define LANEWISE_TOOLS_BENCH_CASES_H

#include "tools/bench/inputs.h"

enum { MIN_LOG2_SIZE = 12, MAX_LOG2_SIZE = 30, MAX_COLUMNS = 1 << (MAX_LOG2_SIZE / 2) };

// How a case sees its inputs of N elements. All extents are powers of two.
typedef enum form {
    FORM_FLAT,
    FORM_SQUARE,       // With twice as many columns as rows, if N is no square.
    FORM_NARROW,       // (N / 4, 4)
    FORM_SMALL_NARROW, // (N / 64, 4)
    FORM_ROWS_OF_4096,
    FORM_CENTRES, // (CENTRE_COUNT, 4)
} form;

typedef struct operand {
    input input;
    form form;
} operand;

typedef struct operands {
    lw_array *x;
    lw_array *y;
    lw_operator *composition;
    lw_array **second; // Receives the second result of a case that has two.
} operands;

// Of an input. A flat one is a single column.
typedef struct extents {
    int64_t rows;
    int64_t columns;
} extents;

// A stretch of a reference that stands for whole rows of the input. A struct counts as its fields.
typedef struct slab {
    extents input;
    int64_t first;
    int64_t count;
    double *numbers;
} slab;

// What becomes of the rows of numbers that a case expects.
typedef enum row_rule {
    ROWS_APART,   // They are the result.
    ROWS_SUMMED,  // The result is the total of each column.
    ROWS_SCANNED, // The result is the running totals of each column.
} row_rule;

typedef struct answer {
    int64_t rows; // Of x.
    lw_array *result;
    lw_array *second;
} answer;

// Gives the relative error of an answer; for an exact one, 0 or infinity.
typedef lw_status judgement(const answer *given, double *error);

typedef struct bench_case {
    const char *name;
    lw_array *(*work)(const operands *in);
    operand x;
    operand y;
    double tolerance; // Of the largest relative error.

    // A case either expects rows of numbers or has a judge.
    void (*expect)(const slab *out);
    row_rule rows;
    void (*finish)(const slab *out); // Optional: turns running totals into the result.
    judgement *judge;
} bench_case;

extern const bench_case bench_cases[];
extern const int bench_case_count;

#endif
