// An array as nested lists, for people.
#include "array/array.h"
#include "array/exchange/element_text.h"
#include "core/base/error.h"
#include "core/base/options.h"
#include "core/types/dtype.h"

#include <lanewise/shape.h>
#include <lanewise/view.h>

#include <locale.h>
#include <stdlib.h>

enum { USUAL_LINE_WIDTH = 80 };

typedef struct printer {
    const lw_array *array;
    lw_text_options options;
    const char *next; // Among the elements that are shown, which lie in C order.
    int width;        // Of the widest number.
    int64_t per_line;
    text *out;
} printer;

static bool is_abridged(const lw_array *x, int32_t axis) {
    return lw_array_size(x) > LW_MAX_WHOLE_TEXT && x->layout.shape[axis] > 2L * EDGE_ENTRIES;
}

// The elements that are shown. Pending work is done for these alone.
static lw_array *excerpt(lw_array *x) {
    lw_array *shown = lw_array_retain(x);
    for (int32_t axis = 0; axis < x->layout.ndim; axis++) {
        if (!is_abridged(x, axis)) continue;

        LW_AUTO(lw_array) *whole = shown;
        LW_AUTO(lw_array) *head = lw_slice(whole, axis, 0, EDGE_ENTRIES, 1);
        LW_AUTO(lw_array) *tail = lw_slice(whole, axis, -EDGE_ENTRIES, INT64_MAX, 1);
        shown = lw_concat(LW_ARRAYS(head, tail), axis);
    }
    return shown;
}

// Numbers share one width, and as many as fit share a line. A struct has a line of its own.
static lw_status plan_columns(printer *state, int64_t count) {
    const dtype_info *type = dtype_of(state->array->dtype);
    state->per_line = 1;
    if (type->kind == LW_KIND_STRUCT) return LW_OK;

    for (int64_t i = 0; i < count; i++) {
        AUTO_TEXT(number);
        text_add_element(&number, state->array->dtype, state->next + i * type->size,
                         &state->options);
        TRY(text_check(&number));
        if ((int)number.length > state->width) state->width = (int)number.length;
    }

    int64_t line = state->options.line_width ? state->options.line_width : USUAL_LINE_WIDTH;
    int64_t fit = (line - state->options.indent - state->array->layout.ndim) / (state->width + 2);
    if (fit > 1) state->per_line = fit;
    return LW_OK;
}

static void add_next_element(printer *state) {
    AUTO_TEXT(element);
    text_add_element(&element, state->array->dtype, state->next, &state->options);
    text_format(state->out, "%*s", state->width, text_string(&element));
    state->out->failed |= element.failed;
    state->next += dtype_of(state->array->dtype)->size;
}

// Before entry number `position` of a list: a row gets a line, and each further axis a blank one.
static void add_separator(printer *state, int32_t axis, int64_t position) {
    int32_t inner_axes = state->array->layout.ndim - 1 - axis;
    if (inner_axes == 0 && position % state->per_line != 0) {
        text_add(state->out, ", ");
        return;
    }

    text_add(state->out, ",\n");
    for (int32_t i = 1; i < inner_axes; i++) text_add(state->out, "\n");
    text_format(state->out, "%*s", state->options.indent + axis + 1, "");
}

static void add_axis(printer *state, int32_t axis) {
    if (axis == state->array->layout.ndim) {
        add_next_element(state);
        return;
    }

    bool has_gap = is_abridged(state->array, axis);
    int64_t count = has_gap ? 2 * EDGE_ENTRIES + 1 : state->array->layout.shape[axis];

    text_add(state->out, "[");
    for (int64_t position = 0; position < count; position++) {
        if (position > 0) add_separator(state, axis, position);
        if (has_gap && position == EDGE_ENTRIES)
            text_add(state->out, "...");
        else
            add_axis(state, axis + 1);
    }
    text_add(state->out, "]");
}

// In the C locale, as the caller's may write a comma for the decimal point.
static lw_status add_elements(printer *state, int64_t count) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return fail_host_memory(sizeof plain);

    locale_t callers = uselocale(plain);
    lw_status status = plan_columns(state, count);
    if (status == LW_OK) add_axis(state, 0);
    uselocale(callers);
    freelocale(plain);
    return status;
}

static lw_status add_array(printer *state, lw_array *array) {
    LW_AUTO(lw_array) *shown = excerpt(array);
    if (!shown) return fail_earlier();

    uint64_t size = (uint64_t)array_bytes(shown);
    char *elements = allocate_uncleared(size);
    if (!elements) return LW_ERROR_MEMORY;

    state->next = elements;
    lw_status status = lw_array_read(shown, elements, size);
    if (status == LW_OK) status = add_elements(state, lw_array_size(shown));
    free(elements);
    return status;
}

char *lw_array_text(lw_array *array, const lw_text_options *options) {
    ENTER();
    if (!array) return FAIL_EARLIER_NULL();

    AUTO_TEXT(out);
    printer state = {.array = array, .out = &out};
    TRY_NULL(options_read(&state.options, sizeof state.options, options));
    if (state.options.indent < 0 || state.options.indent > INT16_MAX)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the indent is %d, not from 0 to %d",
                         state.options.indent, INT16_MAX);

    if (lw_array_size(array) == 0)
        text_add(&out, "[]");
    else
        TRY_NULL(add_array(&state, array));
    return text_take(&out);
}
