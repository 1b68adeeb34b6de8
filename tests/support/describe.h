// A small array of numbers as one line, so that a test can state all of it at once.
#ifndef LANEWISE_TESTS_DESCRIBE_H
#define LANEWISE_TESTS_DESCRIBE_H

#include "tests/support/harness.h"

// As in "int32[2,2] 1 2 3 4", with floats to six digits; for NULL, the last error's message.
// Valid until the next call.
const char *describe(lw_array *array);

#endif
