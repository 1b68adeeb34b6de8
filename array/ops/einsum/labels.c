#include "array/ops/einsum/labels.h"

#include "core/base/error.h"

#include <inttypes.h>
#include <string.h>

label_set set_of_labels(const label_list *labels) {
    label_set all = 0;
    for (int32_t axis = 0; axis < labels->count; axis++) all |= only_label(labels->at[axis]);
    return all;
}

double size_of_labels(const equation *e, label_set labels) {
    double size = 1;
    for (int first = 0; first < LABEL_COUNT; first += 64)
        for (uint64_t left = (uint64_t)(labels >> first); left; left &= left - 1)
            size *= (double)e->extents[first + __builtin_ctzll(left)];
    return size;
}

// The text

// The subscripts of one array, as they are written.
typedef struct written {
    label_list letters;
    int32_t ellipsis_at; // The number of letters before it, or -1 if there is none.
} written;

static bool is_letter(int code) {
    return (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z');
}

static bool starts_with(const char *at, const char *start) {
    return strncmp(at, start, strlen(start)) == 0;
}

// Moves `*cursor` to the next comma or arrow, or to the end.
static lw_status read_written(const char **cursor, written *out) {
    *out = (written){.ellipsis_at = -1};

    for (const char *at = *cursor; *at && *at != ',' && !starts_with(at, "->"); *cursor = ++at) {
        if (is_letter(*at)) {
            if (out->letters.count == LW_MAX_DIMS)
                return FAIL(LW_ERROR_SHAPE, "an array has at most %d axes to label", LW_MAX_DIMS);
            out->letters.at[out->letters.count++] = (label)*at;
        } else if (starts_with(at, "...") && out->ellipsis_at < 0) {
            out->ellipsis_at = out->letters.count;
            at += 2;
        } else if (*at != ' ') {
            return FAIL(LW_ERROR_ARGUMENT,
                        "the subscripts go wrong at \"%s\": each array has letters, and at most "
                        "one \"...\"",
                        at);
        }
    }
    return LW_OK;
}

static label_list spelled_out(const written *given, int32_t ellipsis_axes) {
    label_list all = {0};
    for (int32_t i = 0; i <= given->letters.count; i++) {
        if (i == given->ellipsis_at)
            for (int32_t k = ellipsis_axes - 1; k >= 0; k--) all.at[all.count++] = (label)k;
        if (i < given->letters.count) all.at[all.count++] = given->letters.at[i];
    }
    return all;
}

// The operands

static lw_status label_operand(const written *given, int32_t number, const layout *shape,
                               label_list *out) {
    int32_t left = shape->ndim - given->letters.count;
    if (left < 0 || (left > 0 && given->ellipsis_at < 0))
        return FAIL(LW_ERROR_SHAPE, "operand %d has shape %s, but %d subscripts%s", number,
                    SHAPE_TEXT(shape), given->letters.count,
                    left > 0 ? ": \"...\" stands for the other axes" : "");

    *out = spelled_out(given, left);
    return LW_OK;
}

static lw_status fail_extents(label which, int32_t number, int64_t extent, int64_t earlier) {
    return FAIL(LW_ERROR_SHAPE,
                "\"%s\" has extent %" PRId64 " in operand %d, against %" PRId64 " before that",
                is_letter(which) ? (char[]){(char)which, '\0'} : "...", extent, number, earlier);
}

// The axes of a diagonal are not broadcast with each other.
static lw_status add_extents(equation *e, int32_t number, const layout *shape) {
    const label *labels = e->operands[number].at;
    for (int32_t axis = 0; axis < shape->ndim; axis++) {
        int64_t extent = shape->shape[axis], *common = &e->extents[labels[axis]];
        for (int32_t earlier = 0; earlier < axis; earlier++)
            if (labels[earlier] == labels[axis] && shape->shape[earlier] != extent)
                return fail_extents(labels[axis], number, extent, shape->shape[earlier]);

        if (*common == 1) *common = extent;
        if (extent != 1 && extent != *common)
            return fail_extents(labels[axis], number, extent, *common);
    }
    return LW_OK;
}

// The result

// The labels that the operands have: at all, and more than once.
typedef struct census {
    label_set used, repeated;
    int32_t ellipsis_axes;
} census;

static void count_labels(census *found, const label_list *labels) {
    for (const label *each = labels->at; each < labels->at + labels->count; each++) {
        found->repeated |= found->used & only_label(*each);
        found->used |= only_label(*each);
        if (!is_letter(*each) && *each >= found->ellipsis_axes) found->ellipsis_axes = *each + 1;
    }
}

static lw_status fail_result_axes(void) {
    return FAIL(LW_ERROR_SHAPE, "the result would have more than %d axes", LW_MAX_DIMS);
}

static lw_status imply_result(const census *found, written *out) {
    *out = (written){.ellipsis_at = 0};
    for (int letter = 'A'; letter <= 'z'; letter++) {
        if (!has_label(found->used & ~found->repeated, (label)letter)) continue;
        if (out->letters.count == LW_MAX_DIMS) return fail_result_axes();

        out->letters.at[out->letters.count++] = (label)letter;
    }
    return LW_OK;
}

static lw_status read_result(const char *cursor, const census *found, written *out) {
    TRY(read_written(&cursor, out));
    if (*cursor)
        return FAIL(LW_ERROR_ARGUMENT, "there is one result, which \"%s\" follows", cursor);
    if (found->ellipsis_axes > 0 && out->ellipsis_at < 0)
        return FAIL(LW_ERROR_SHAPE, "the result needs a \"...\" too, for %d axes of the operands",
                    found->ellipsis_axes);

    label_set left = found->used;
    for (const label *each = out->letters.at; each < out->letters.at + out->letters.count; each++) {
        if (!has_label(left, *each))
            return FAIL(LW_ERROR_ARGUMENT, "the result has \"%c\"%s", *each,
                        has_label(found->used, *each) ? " twice" : ", which no operand has");
        left &= ~only_label(*each);
    }
    return LW_OK;
}

static lw_status check_operand_count(const char *subscripts, int32_t count) {
    int64_t lists = 1;
    for (const char *at = subscripts; *at && !starts_with(at, "->"); at++) lists += *at == ',';
    if (lists != count)
        return FAIL(LW_ERROR_ARGUMENT, "the subscripts are for %" PRId64 " operands, not for %d",
                    lists, count);
    if (count <= LW_MAX_EINSUM_OPERANDS) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT, "there are %d operands, and at most %d fit: use several calls",
                count, LW_MAX_EINSUM_OPERANDS);
}

lw_status read_equation(const char *subscripts, int32_t count, lw_array *const *operands,
                        equation *out) {
    if (!subscripts) return FAIL(LW_ERROR_ARGUMENT, "the subscripts are NULL");
    TRY(check_operand_count(subscripts, count));
    for (int each = 0; each < LABEL_COUNT; each++) out->extents[each] = 1;

    written given;
    census found = {0};
    const char *cursor = subscripts;
    for (int32_t i = 0; i < count; i++) {
        cursor += i > 0;
        TRY(read_written(&cursor, &given));
        TRY(label_operand(&given, i, &operands[i]->layout, &out->operands[i]));
        TRY(add_extents(out, i, &operands[i]->layout));
        count_labels(&found, &out->operands[i]);
    }

    TRY(*cursor ? read_result(cursor + strlen("->"), &found, &given)
                : imply_result(&found, &given));
    if (given.letters.count + found.ellipsis_axes > LW_MAX_DIMS) return fail_result_axes();

    out->result = spelled_out(&given, found.ellipsis_axes);
    return LW_OK;
}
