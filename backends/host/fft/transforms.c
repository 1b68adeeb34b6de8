// The axes are transformed in turn, and the threads share the lines along each in blocks. These
// follow from the extents alone, so the number of threads changes no bit.
#include "backends/host/fft/transforms.h"

#include "backends/host/fft/pocketfft.h"
#include "backends/host/load.h"
#include "backends/host/stream.h"
#include "backends/plugin.h"

#include <limits.h>
#include <stdlib.h>

// A block has about so many elements. But PocketFFT takes up to four lines in a vector, and columns
// should fill whole lines of the cache.
enum { BLOCK_ELEMENTS = 1 << 15, VECTOR_LINES = 4, FEWEST_COLUMNS = 16 };

typedef struct transform_plan {
    lw_driver_plan base;
    lw_driver_routine routine;
} transform_plan;

// The transforms along one axis.
typedef struct sweep {
    fft_lines whole;
    size_t block_rows, block_columns, blocks_across;
    atomic_bool *has_failed;
} sweep;

static __typeof__(lanewise_pocketfft) *pocketfft;

// The module lies beside this plugin.
static void load_once(void) {
    Dl_info plugin;
    const char *slash = dladdr(&pocketfft, &plugin) ? strrchr(plugin.dli_fname, '/') : NULL;
    if (!slash) return;

    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s/pocketfft.so", (int)(slash - plugin.dli_fname),
             plugin.dli_fname);
    (void)find_symbols(open_library(path), 1, &(wanted_symbol){"lanewise_pocketfft", &pocketfft});
}

static size_t lesser(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t rounded_up(size_t count, size_t unit) {
    return (count + unit - 1) / unit * unit;
}

// The bytes from the start of one side to a row and a column.
static size_t offset_of(const fft_lines *whole, bool is_signal, size_t row, size_t column) {
    size_t part_size = whole->is_double ? sizeof(double) : sizeof(float);
    size_t length = whole->is_real && !is_signal ? whole->length / 2 + 1 : whole->length;
    return (row * length * whole->pitch + column) * part_size *
           (whole->is_real && is_signal ? 1 : 2);
}

static void transform_blocks(const void *context, uint64_t first, uint64_t end) {
    const sweep *work = context;
    const fft_lines *whole = &work->whole;

    for (uint64_t block = first; block < end; block++) {
        size_t row = block / work->blocks_across * work->block_rows;
        size_t column = block % work->blocks_across * work->block_columns;

        fft_lines part = *whole;
        part.rows = lesser(work->block_rows, whole->rows - row);
        part.columns = lesser(work->block_columns, whole->columns - column);
        part.input = (const char *)whole->input + offset_of(whole, !whole->is_inverse, row, column);
        part.output = (char *)whole->output + offset_of(whole, whole->is_inverse, row, column);
        if (!pocketfft(&part)) *work->has_failed = true;
    }
}

static lw_status transform_lines(workers *pool, const fft_lines *whole, lw_driver_error *error) {
    size_t lines = BLOCK_ELEMENTS / whole->length + 1;
    if (whole->rows * whole->columns > VECTOR_LINES) lines = rounded_up(lines, VECTOR_LINES);

    atomic_bool has_failed = false;
    sweep work = {*whole, .has_failed = &has_failed};
    work.block_columns = rounded_up(lines, FEWEST_COLUMNS);
    work.block_rows = (lines - 1) / whole->columns + 1;
    work.blocks_across = (whole->columns - 1) / work.block_columns + 1;

    uint64_t block_count = work.blocks_across * ((whole->rows - 1) / work.block_rows + 1);
    TRY(workers_run(pool, block_count, transform_blocks, &work, error));
    return has_failed ? OUT_OF_HOST_MEMORY(error) : LW_OK;
}

static double scale_of(const lw_driver_routine *routine) {
    double size = 1;
    for (uint32_t axis = 0; axis < routine->rank; axis++) size *= (double)routine->extents[axis];
    return routine->options & LW_ROUTINE_NORMALISED ? 1 / size : 1;
}

static fft_lines lines_along(const lw_driver_routine *routine, uint32_t axis, const void *input,
                             void *output) {
    uint32_t last = routine->rank - 1;
    bool is_real = routine->kind != LW_ROUTINE_FFT;
    fft_lines lines = {
        .is_double = routine->dtype == LW_FLOAT64 || routine->dtype == LW_COMPLEX128,
        .is_inverse =
            routine->kind == LW_ROUTINE_FFT_TO_REAL || routine->options & LW_ROUTINE_INVERSE,
        .is_real = is_real && axis == last,
        .rows = routine->count,
        .length = routine->extents[axis],
        .columns = 1,
        .scale = axis == last ? scale_of(routine) : 1,
        .input = input,
        .output = output,
    };
    for (uint32_t i = 0; i < axis; i++) lines.rows *= routine->extents[i];
    for (uint32_t i = axis + 1; i <= last; i++)
        lines.columns *= is_real && i == last ? routine->extents[i] / 2 + 1 : routine->extents[i];
    lines.pitch = lines.columns;
    return lines;
}

// The last axis leads from the input to the output. The others are transformed in the spectrum.
static lw_status transform_axes(workers *pool, const lw_driver_routine *routine, void *input,
                                void *output, lw_driver_error *error) {
    bool ends_real = routine->kind == LW_ROUTINE_FFT_TO_REAL;
    void *spectrum = ends_real ? input : output;
    uint32_t last = routine->rank - 1;

    for (uint32_t step = 0; step <= last; step++) {
        uint32_t axis = ends_real ? step : last - step;
        fft_lines lines = axis == last ? lines_along(routine, axis, input, output)
                                       : lines_along(routine, axis, spectrum, spectrum);
        TRY(transform_lines(pool, &lines, error));
    }
    return LW_OK;
}

// It runs to its end before this returns, since only then is it known to have had its memory.
static lw_status run(lw_driver_stream *stream, lw_driver_plan *plan,
                     const lw_driver_operands *operands, lw_driver_error *error) {
    TRY(stream_take_turn(stream, operands->is_interrupted, error));

    const lw_driver_operand *at = operands->at;
    lw_status status = transform_axes(stream->pool, &((transform_plan *)plan)->routine,
                                      address_of(at[0].memory, at[0].offset),
                                      address_of(at[1].memory, at[1].offset), error);
    stream_end_turn(stream);
    return status;
}

static void destroy(lw_driver_plan *plan) {
    free(plan);
}

lw_status transforms_plan(UNUSED lw_driver_device *device, const lw_driver_routine *routine,
                          lw_driver_plan **plan, UNUSED uint64_t *workspace_bytes,
                          lw_driver_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    if (!pocketfft)
        return FAIL(error, LW_ERROR_UNSUPPORTED, "Lanewise was built without PocketFFT");

    transform_plan *made = malloc(sizeof *made);
    if (!made) return OUT_OF_HOST_MEMORY(error);

    *made = (transform_plan){{run, destroy}, *routine};
    *plan = &made->base;
    return LW_OK;
}
