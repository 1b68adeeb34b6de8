#include "tools/cli/print_array.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WHOLE_SIZE = 1000, EDGE_ITEMS = 3, LINE_WIDTH = 100, PART_SIZE = 32, NUMBER_SIZE = 72 };

// The items that will be shown, in C order.
typedef struct excerpt {
    lw_dtype dtype;
    int32_t ndim;
    const int64_t *shape;
    bool is_abridged;
    const char *next; // The item to print next.
    int width;        // Of the widest number.
} excerpt;

// Numbers

static double read_float(const lw_float_info *type, const char *item) {
    union {
        uint16_t bits;
        float float32;
        double float64;
    } number;
    memcpy(&number, item, type->bits / 8);
    if (type->bits > 16) return type->bits == 32 ? number.float32 : number.float64;

    int one = 1 << type->fraction_bits;
    int exponent = (number.bits & 0x7fff) / one;
    double fraction = number.bits % one * type->eps;
    double magnitude =
        type->smallest_normal * (exponent ? ldexp(1 + fraction, exponent - 1) : fraction);
    if (magnitude > type->max) magnitude = fraction > 0 ? NAN : INFINITY;
    return number.bits >> 15 ? -magnitude : magnitude;
}

static double parse_float(const lw_float_info *type, const char *digits) {
    if (type->bits > 16) return type->bits == 32 ? strtof(digits, NULL) : strtod(digits, NULL);

    double wide = strtod(digits, NULL);
    double step = ldexp(type->eps, ilogb(fmax(fabs(wide), type->smallest_normal)));
    return rint(wide / step) * step;
}

// The fewest digits that read back as the same number, laid out as Python does it.
static void format_float(const lw_float_info *type, const char *item, char out[PART_SIZE]) {
    double value = read_float(type, item);
    if (!isfinite(value)) {
        (void)snprintf(out, PART_SIZE, "%s%s", value < 0 ? "-" : "", isnan(value) ? "nan" : "inf");
        return;
    }

    int decimals = 0;
    for (;; decimals++) {
        (void)snprintf(out, PART_SIZE, "%.*e", decimals, value);
        if (parse_float(type, out) == value) break;
    }

    int exponent = (int)strtol(strchr(out, 'e') + 1, NULL, 10);
    if (exponent >= -4 && exponent < 16)
        (void)snprintf(out, PART_SIZE, "%.*f", decimals > exponent ? decimals - exponent : 1,
                       strtod(out, NULL));
}

// A float, or a complex number as "1.0-2.5j".
static void format_floating(lw_dtype dtype, const char *item, char out[NUMBER_SIZE]) {
    lw_float_info part = {sizeof part};
    (void)lw_finfo(dtype, &part);
    format_float(&part, item, out);
    if (part.dtype == dtype) return;

    char imag[PART_SIZE];
    size_t length = strlen(out);
    format_float(&part, item + part.bits / 8, imag);
    (void)snprintf(out + length, NUMBER_SIZE - length, "%s%sj", imag[0] == '-' ? "" : "+", imag);
}

static void format_number(lw_dtype dtype, const char *item, char out[NUMBER_SIZE]) {
    lw_kind kind = lw_dtype_kind(dtype);
    if (kind == LW_KIND_FLOAT || kind == LW_KIND_COMPLEX) {
        format_floating(dtype, item, out);
        return;
    }

    uint64_t bits = 0;
    memcpy(&bits, item, lw_dtype_size(dtype));
    int unused_bits = 64 - 8 * (int)lw_dtype_size(dtype);

    if (kind == LW_KIND_BOOL)
        (void)snprintf(out, NUMBER_SIZE, bits ? "True" : "False");
    else if (kind == LW_KIND_UNSIGNED)
        (void)snprintf(out, NUMBER_SIZE, "%" PRIu64, bits);
    else
        (void)snprintf(out, NUMBER_SIZE, "%" PRId64, (int64_t)(bits << unused_bits) >> unused_bits);
}

// A struct is a tuple of its fields.
static void print_item(lw_dtype dtype, const char *item, int width) {
    if (lw_dtype_kind(dtype) != LW_KIND_STRUCT) {
        char number[NUMBER_SIZE];
        format_number(dtype, item, number);
        printf("%*s", width, number);
        return;
    }

    lw_field field;
    int64_t offset = 0;
    for (int32_t i = 0; i < lw_dtype_field_count(dtype); i++) {
        (void)lw_dtype_field(dtype, i, &field, &offset);
        printf("%s%s", i ? ", " : "(", field.length ? "[" : "");
        for (int32_t k = 0; k == 0 || k < field.length; k++) {
            if (k > 0) printf(", ");
            print_item(field.dtype, item + offset + k * lw_dtype_size(field.dtype), 0);
        }
        if (field.length) printf("]");
    }
    printf(")");
}

// Fetching

static int64_t shown_of(int64_t extent, bool is_abridged) {
    int64_t both_edges = 2 * (int64_t)EDGE_ITEMS;
    return is_abridged && extent > both_edges ? both_edges : extent;
}

static int64_t shown_size(const lw_array *array, bool is_abridged) {
    if (lw_array_size(array) == 0) return 0;

    int64_t size = 1;
    for (int32_t axis = 0; axis < lw_array_ndim(array); axis++)
        size *= shown_of(lw_array_shape(array)[axis], is_abridged);
    return size;
}

// Reads the items that will be shown to `*cursor`, and moves it past them.
static bool fetch(lw_array *array, bool is_abridged, char **cursor) {
    if (!array) return false;

    if (shown_size(array, is_abridged) == lw_array_size(array)) {
        int64_t size = lw_array_size(array) * lw_dtype_size(lw_array_dtype(array));
        *cursor += size;
        return lw_array_read(array, *cursor - size, size) == LW_OK;
    }

    int64_t shown = shown_of(lw_array_shape(array)[0], is_abridged);
    for (int64_t i = 0; i < shown; i++) {
        LW_AUTO(lw_array) *part = lw_index(array, 0, i < EDGE_ITEMS ? i : i - shown);
        if (!fetch(part, is_abridged, cursor)) return false;
    }
    return true;
}

// Layout

static int widest(lw_dtype dtype, const char *items, int64_t count) {
    if (lw_dtype_kind(dtype) == LW_KIND_STRUCT) return LINE_WIDTH;

    size_t width = 0;
    for (int64_t i = 0; i < count; i++) {
        char number[NUMBER_SIZE];
        format_number(dtype, items + i * lw_dtype_size(dtype), number);
        if (strlen(number) > width) width = strlen(number);
    }
    return (int)width;
}

// Before entry number `position` of a list: rows get a line each, and blocks a blank line too.
static void print_separator(const excerpt *shown, int32_t axis, int64_t position) {
    if (position == 0) return;

    int32_t inner_axes = shown->ndim - 1 - axis;
    int per_line = (LINE_WIDTH - 2 * shown->ndim) / (shown->width + 2);
    if (inner_axes == 0 && per_line > 0 && position % per_line != 0) {
        printf(", ");
    } else {
        printf(",\n%s%*s", inner_axes > 1 ? "\n" : "", axis + 1, "");
    }
}

static void print_axis(excerpt *shown, int32_t axis) {
    if (axis == shown->ndim) {
        print_item(shown->dtype, shown->next, shown->width);
        shown->next += lw_dtype_size(shown->dtype);
        return;
    }

    int64_t count = shown_of(shown->shape[axis], shown->is_abridged);
    bool has_gap = count < shown->shape[axis];

    printf("[");
    for (int64_t position = 0; position < count + has_gap; position++) {
        print_separator(shown, axis, position);
        if (has_gap && position == EDGE_ITEMS) {
            printf("...");
        } else {
            print_axis(shown, axis + 1);
        }
    }
    printf("]");
}

void print_description(lw_dtype dtype, int32_t ndim, const int64_t *shape) {
    printf("shape (");
    for (int32_t axis = 0; axis < ndim; axis++) printf("%s%" PRId64, axis ? ", " : "", shape[axis]);
    printf("%s), %s\n", ndim == 1 ? "," : "", lw_dtype_name(dtype));
}

exit_code print_array(lw_array *array) {
    if (lw_evaluate(1, &array) != LW_OK) return report_library_failure();

    excerpt shown = {.dtype = lw_array_dtype(array),
                     .ndim = lw_array_ndim(array),
                     .shape = lw_array_shape(array),
                     .is_abridged = lw_array_size(array) > MAX_WHOLE_SIZE};
    int64_t count = shown_size(array, shown.is_abridged);
    if (count == 0) {
        puts("[]");
        print_description(shown.dtype, shown.ndim, shown.shape);
        return EXIT_OK;
    }

    char *items = calloc(count, lw_dtype_size(shown.dtype));
    if (!items) return report_failure("there is not enough memory to print the result; use -o");

    bool fetched = fetch(array, shown.is_abridged, &(char *){items});
    if (fetched) {
        shown.next = items;
        shown.width = widest(shown.dtype, items, count);
        print_axis(&shown, 0);
        puts("");
        if (shown.is_abridged) print_description(shown.dtype, shown.ndim, shown.shape);
    }

    free(items);
    return fetched ? EXIT_OK : report_library_failure();
}
