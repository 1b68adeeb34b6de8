// An array as text for people.
#ifndef LANEWISE_TOOLS_CLI_PRINT_ARRAY_H
#define LANEWISE_TOOLS_CLI_PRINT_ARRAY_H

#include "tools/command.h"

// Evaluates `array` and prints it as nested lists. Of a large one it prints the edges of each
// axis, and then its shape and dtype.
exit_code print_array(lw_array *array);

// A line such as "shape (2, 3), float32".
void print_description(lw_dtype dtype, int32_t ndim, const int64_t *shape);

#endif
