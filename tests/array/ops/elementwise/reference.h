// The elementary functions, with their bounds in docs/numbers.md and their values by MPFR.
#ifndef LANEWISE_TESTS_ARRAY_OPS_ELEMENTWISE_REFERENCE_H
#define LANEWISE_TESTS_ARRAY_OPS_ELEMENTWISE_REFERENCE_H

#include <lanewise/lanewise.h>

#include <mpfr.h>

typedef enum parity { NEITHER, ODD, EVEN } parity;

// It has the members for one argument, or those for two.
typedef struct reference {
    const char *name;
    double bound; // Errors are below so many ulp.

    lw_array *(*of_one)(lw_array *);
    int (*exact_of_one)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    double (*quick)(double); // The C library's, which is good enough to judge a float32.
    parity parity;

    lw_array *(*of_two)(lw_array *, lw_array *);
    int (*exact_of_two)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} reference;

enum { REFERENCE_COUNT = 28 };
extern const reference references[REFERENCE_COUNT];

// Where a sum cancels, the ulp is that of a result of at least 1. Elsewhere this is 0.
double least_magnitude(const reference *function, double x);

// How many ulp of float32 or float64 `got` is from the function's value. It is infinite if just one
// of them is NaN, if their signs differ, or if the value is a float and `got` is another.
double error_in_ulp(const reference *function, lw_dtype dtype, double x, double y, double got);

#endif
