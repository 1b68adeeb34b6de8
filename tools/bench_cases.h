// The benchmark cases: the work of each, and the same work on the host in float64.
#ifndef LANEWISE_TOOLS_BENCH_CASES_H
#define LANEWISE_TOOLS_BENCH_CASES_H

#include "bench_inputs.h"

enum { MIN_LOG2_SIZE = 12, MAX_LOG2_SIZE = 30, MAX_COLUMNS = 1 << (MAX_LOG2_SIZE / 2) };

// How a case sees its inputs of N items. All extents are powers of two.
typedef enum form {
    FORM_FLAT,
    FORM_SQUARE,       // With twice as many columns as rows, if N is no square.
    FORM_NARROW,       // (N / 4, 4)
    FORM_SMALL_NARROW, // (N / 64, 4)
    FORM_ROWS_OF_4096,
} form;

typedef struct operands {
    lw_array *x;
    lw_array *y;
    inputs *shared;
} operands;

// The host's state as it goes through a result. A flat input is one row.
typedef struct reference {
    int64_t rows;
    int64_t columns;
    double kept[MAX_COLUMNS]; // Zero at the start.
} reference;

typedef struct bench_case {
    const char *name;
    input x;
    input y;
    form form;
    lw_array *(*work)(const operands *in);

    // The result's number at `index`. Called for each in turn, with a struct's fields in order.
    double (*expected)(reference *state, int64_t index);
    double tolerance; // Of the largest relative error.
} bench_case;

extern const bench_case bench_cases[];
extern const int bench_case_count;

#endif
