// The calls that write .npy files, whole or by rows.
#include "array/array.h"
#include "array/exchange/npy/input.h"
#include "array/exchange/npy/output.h"
#include "array/exchange/npy/output_file.h"
#include "array/primitives/cast.h"
#include "core/base/error.h"

#include <lanewise/view.h>

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

static lw_status check_saveable(const lw_array *array, const char *path) {
    TRY(npy_check_saveable(array));
    return path ? LW_OK : FAIL(LW_ERROR_ARGUMENT, "the path is NULL");
}

static lw_status write_header(const lw_io *to, const lw_array *array) {
    AUTO_TEXT(header);
    TRY(npy_make_header(array, &header));
    return io_write(to, header.data, (int64_t)header.length);
}

static lw_status write_elements(const lw_io *to, lw_array *array) {
    __attribute__((cleanup(npy_output_end))) npy_output output;
    TRY(npy_output_begin(array, &output));

    for (int64_t size = 1; size > 0;) {
        const char *piece = NULL;
        TRY(npy_output_next(&output, &piece, &size));
        TRY(io_write(to, piece, size));
    }
    return LW_OK;
}

// Whole files

static lw_status write_file(lw_array *array, const char *path, bool is_zero) {
    AUTO_OUTPUT_FILE(file);
    TRY(output_file_open(path, &file));

    lw_io io = open_file_io(&file.contents);
    TRY(write_header(&io, array));
    TRY(is_zero ? output_file_extend(&file, array_bytes(array)) : write_elements(&io, array));
    return output_file_commit(&file);
}

lw_status lw_save(lw_array *array, const char *path) {
    ENTER();
    TRY(check_saveable(array, path));
    TRY(lw_evaluate(1, &array));
    return io_blame(write_file(array, path, false), "save", path);
}

lw_status lw_save_to(lw_array *array, const lw_io *io) {
    ENTER();
    lw_io own;
    TRY(npy_check_saveable(array));
    TRY(io_accept(io, true, &own));
    TRY(lw_array_check(array));
    TRY(io_blame(write_header(&own, array), "save", own.name));
    return io_blame(write_elements(&own, array), "save", own.name);
}

lw_status lw_npy_create(const char *path, lw_dtype dtype, int32_t ndim, const int64_t *shape) {
    ENTER();
    TRY(dtype_check(dtype));
    void *zero = allocate(dtype_of(dtype)->size);
    LW_AUTO(lw_array) *element = zero ? lw_scalar(dtype, zero) : NULL;
    free(zero);

    LW_AUTO(lw_array) *zeros = lw_broadcast_to(element, ndim, shape);
    TRY(check_saveable(zeros, path));
    return io_blame(write_file(zeros, path, true), "save", path);
}

// Rows of a file

static lw_status check_fit(const npy_header *header, const lw_array *rows, int64_t first) {
    lw_dtype dtype = lw_array_dtype(rows);
    if (!are_alike(header->element.dtype, dtype))
        return FAIL(LW_ERROR_DTYPE, "it holds %s, not %s", dtype_of(header->element.dtype)->name,
                    dtype_of(dtype)->name);
    if (header->fortran_order || !npy_element_is_native(&header->element))
        return FAIL(LW_ERROR_FORMAT, "its elements are not in the order and the form that lw_save "
                                     "gives them: load and save it first");

    const int64_t *shape = lw_array_shape(rows);
    int32_t ndim = lw_array_ndim(rows);
    if (ndim == 0 || ndim != header->ndim ||
        memcmp(shape + 1, header->shape + 1, (ndim - 1) * sizeof *shape) != 0)
        return FAIL(LW_ERROR_SHAPE, "its rows have another shape than the array's");
    return npy_check_rows(header, first, shape[0]);
}

// Without the lock, an NFS client would write back whole pages, with its neighbours' rows in them.
static lw_status write_rows(lw_array *rows, const char *path, int64_t first) {
    __attribute__((cleanup(open_file_close))) open_file file;
    TRY(open_file_at(AT_FDCWD, path, O_RDWR, &file));
    if (!file.is_regular) return FAIL(LW_ERROR_FILE, "it is no regular file");

    AUTO_NPY_INPUT(existing);
    lw_io io = open_file_io(&file);
    TRY(npy_read_magic(&io, NULL));
    TRY(npy_read_header(&io, LW_BFLOAT16, &existing));
    TRY(npy_measure(&existing));
    TRY(check_fit(&existing.header, rows, first));

    TRY(npy_move(&existing, first * npy_row_step(&existing.header)));
    TRY(open_file_lock(&file, array_bytes(rows)));
    TRY(write_elements(&io, rows));
    return open_file_flush(&file);
}

lw_status lw_save_rows(lw_array *rows, const char *path, int64_t first) {
    ENTER();
    TRY(check_saveable(rows, path));
    TRY(lw_evaluate(1, &rows));
    return io_blame(write_rows(rows, path, first), "save", path);
}
