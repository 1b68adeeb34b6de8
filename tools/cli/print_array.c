#include "tools/cli/print_array.h"

#include <inttypes.h>
#include <stdio.h>

enum { LINE_WIDTH = 100 };

void print_description(lw_dtype dtype, int32_t ndim, const int64_t *shape) {
    printf("shape (");
    for (int32_t axis = 0; axis < ndim; axis++) printf("%s%" PRId64, axis ? ", " : "", shape[axis]);
    printf("%s), %s\n", ndim == 1 ? "," : "", lw_dtype_name(dtype));
}

exit_code print_array(lw_array *array) {
    if (lw_evaluate(1, &array) != LW_OK) return report_library_failure();

    int32_t ndim = lw_array_ndim(array); // As many brackets may close a line.
    char *elements =
        lw_array_text(array, LW_OPTIONS(lw_text_options, .line_width = LINE_WIDTH - ndim));
    if (!elements) return report_library_failure();

    puts(elements);
    lw_string_release(elements);
    if (lw_array_size(array) == 0 || lw_array_size(array) > LW_MAX_WHOLE_TEXT)
        print_description(lw_array_dtype(array), ndim, lw_array_shape(array));
    return EXIT_OK;
}
