#include "tests/backends/mock/mock_lapack.h"

#include "backends/host/linalg/lapack.h"
#include "backends/host/linalg/libraries.h"

#include <stdlib.h>

// In place of the host backend's, which also looks after its streams.
lw_status library_find(const wanted_library *wanted, lw_driver_error *error) {
    void *library = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
    if (!find_symbols(library, wanted->symbol_count, wanted->symbols)) return LW_OK;
    return FAIL(error, LW_ERROR_UNSUPPORTED, "libopenblas.so.0 is missing");
}

void mock_routine(lw_routine_kind kind, lw_dtype dtype, uint32_t options, const int extents[3],
                  const void *const operands[LW_ROUTINE_OPERANDS]) {
    lw_driver_routine routine = {sizeof routine, kind, dtype, options, .count = 1};
    for (; routine.rank < 3 && extents[routine.rank] > 0; routine.rank++)
        routine.extents[routine.rank] = (uint64_t)extents[routine.rank];

    lapack_room room;
    if (lapack_measure(&routine, &room, &(lw_driver_error){0}) != LW_OK) abort();

    char *workspace = malloc(room.bytes + 1);
    lapack_run(&routine, (char *const *)operands, &room, workspace);
    free(workspace);
}

void mock_copy(lw_dtype dtype, bool is_adjoint, int rows, int columns, const void *from, int pitch,
               void *to) {
    size_t size = product_element_size(dtype);
    unsigned char *element = to;
    for (size_t column = 0; column < (size_t)columns; column++) {
        for (size_t row = 0; row < (size_t)rows; row++, element += size) {
            size_t index = is_adjoint ? column + row * pitch : row + column * pitch;
            memcpy(element, (const char *)from + index * size, size);

            // The last byte has the sign of the imaginary part.
            if (is_adjoint && dtype >= LW_COMPLEX64) element[size - 1] ^= 0x80;
        }
    }
}
