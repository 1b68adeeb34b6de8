// header := '{' (string ':' value ',')* '}'        A last comma is optional, here and below.
// type   := string | '[' ('(' name ',' type [',' shape] ')' ',')* ']'
// shape  := '(' (integer ',')* ')'
#include "array/npy/npy_header.h"

#include "core/error.h"
#include "core/hash.h"
#include "core/identifier.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STRING_SIZE = MAX_IDENTIFIER_LENGTH + 1 };

typedef struct parser {
    const char *start;
    const char *at;
    npy_header *header;
    int depth;
} parser;

// The grammar's pieces

static lw_status fail_expecting(const parser *in, const char *expected) {
    return FAIL(LW_ERROR_FORMAT, "the header is malformed: expected %s at its byte %td", expected,
                in->at - in->start);
}

static char peek(parser *in) {
    in->at += strspn(in->at, " \t\r\n");
    return *in->at;
}

static bool take(parser *in, const char *token) {
    peek(in);
    if (strncmp(in->at, token, strlen(token)) != 0) return false;

    in->at += strlen(token);
    return true;
}

static lw_status expect(parser *in, const char *token) {
    return take(in, token) ? LW_OK : fail_expecting(in, token);
}

// After an entry of a list: a comma, unless the list ends here.
static lw_status end_entry(parser *in, char closer) {
    return peek(in) == closer ? LW_OK : expect(in, ",");
}

static lw_status parse_string(parser *in, char out[STRING_SIZE]) {
    take(in, "u"); // Python 2.
    char quote = peek(in);
    if (quote != '\'' && quote != '"') return fail_expecting(in, "a string");

    const char *end = strchr(in->at + 1, quote);
    if (!end) return fail_expecting(in, "a closed string");

    size_t length = end - (in->at + 1);
    if (length >= STRING_SIZE) return fail_expecting(in, "a shorter string");

    // Only ASCII has a meaning here, and Latin-1 would spoil a message that quotes it.
    memcpy(out, in->at + 1, length);
    for (size_t i = 0; i < length; i++)
        if (out[i] < ' ' || out[i] > '~') out[i] = '*';
    out[length] = '\0';
    in->at = end + 1;
    return LW_OK;
}

static lw_status parse_extent(parser *in, int64_t *out) {
    if (peek(in) == '-') return FAIL(LW_ERROR_FORMAT, "a shape in the header is negative");
    if (*in->at < '0' || *in->at > '9') return fail_expecting(in, "an integer");

    for (*out = 0; *in->at >= '0' && *in->at <= '9'; in->at++)
        if (__builtin_mul_overflow(*out, 10, out) ||
            __builtin_add_overflow(*out, *in->at - '0', out))
            return FAIL(LW_ERROR_OVERFLOW, "an extent in the header does not fit in 64 bits");

    take(in, "L"); // Python 2.
    return LW_OK;
}

static lw_status parse_shape(parser *in, int32_t *ndim, int64_t shape[LW_MAX_DIMS]) {
    TRY(expect(in, "("));
    for (*ndim = 0; !take(in, ")"); ++*ndim) {
        if (*ndim == LW_MAX_DIMS)
            return FAIL(LW_ERROR_SHAPE, "the array has more than %d dimensions", LW_MAX_DIMS);

        TRY(parse_extent(in, &shape[*ndim]));
        TRY(end_entry(in, ')'));
    }
    return LW_OK;
}

// Types. Each adds its numbers to the item, at the end of what is stored so far.

static lw_status fail_item_size(void) {
    return FAIL(LW_ERROR_DTYPE, "the items are too large: the most is %d bytes", MAX_VALUE_SIZE);
}

static lw_status add_stored_bytes(npy_item *item, int64_t size) {
    if (size < 0 || size > NPY_MAX_STORED_SIZE - item->stored_size) return fail_item_size();

    item->stored_size += (int32_t)size;
    return LW_OK;
}

static lw_status add_number(npy_item *item, npy_number number) {
    if (item->number_count == MAX_VALUE_SIZE) return fail_item_size();

    item->numbers[item->number_count++] = number;
    return LW_OK;
}

static lw_status refuse_type(const char *type, char letter) {
    static const struct {
        const char *letters;
        const char *explanation;
    } refusals[] = {
        {"O", "Python objects, which only pickle can read; save numbers instead"},
        {"f", "floats of a width that is not supported; convert them with astype(np.float32)"},
        {"c", "complex numbers that are too wide; convert them with astype(np.complex128)"},
        {"V", "raw bytes; if they are bfloat16, save their view(np.uint16) or astype(np.float32)"},
        {"SUa", "strings, which are not supported"},
        {"Mm", "dates or times, which are not supported; save their view(np.int64) instead"},
    };

    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        if (letter && strchr(refusals[i].letters, letter))
            return FAIL(LW_ERROR_DTYPE, "dtype '%s' holds %s", type, refusals[i].explanation);
    return FAIL(LW_ERROR_DTYPE, "dtype '%s' is not supported", type);
}

// The number type of a string such as "f4"; else LW_INFER.
static lw_dtype number_dtype(const char *code) {
    if (strcmp(code, "?") == 0) return LW_BOOL;

    for (lw_dtype dtype = LW_BOOL; dtype < END_OF_NUMBERS; dtype++) {
        const dtype_info *info = dtype_of(dtype);
        char spelling[16];
        (void)snprintf(spelling, sizeof spelling, "%c%d", npy_kind_letter(info->kind), info->size);
        if (dtype != LW_BFLOAT16 && strcmp(code, spelling) == 0) return dtype;
    }
    return LW_INFER;
}

// A field with no name and a type such as "|V4" is padding, which gives LW_INFER.
static lw_status parse_type_string(parser *in, bool may_be_padding, lw_dtype *out) {
    char type[STRING_SIZE];
    TRY(parse_string(in, type));

    npy_item *item = &in->header->item;
    const char *code = type + (strspn(type, "<>|=") > 0);
    *out = number_dtype(code);
    if (may_be_padding && code[0] == 'V')
        return add_stored_bytes(item, strtoll(code + 1, NULL, 10));
    if (*out == LW_INFER) return refuse_type(type, code[0]);

    for (int part = 0; part < (is_complex(*out) ? 2 : 1); part++) {
        TRY(add_number(item, (npy_number){item->stored_size, .is_swapped = type[0] == '>'}));
        TRY(add_stored_bytes(item, dtype_of(part_dtype(*out))->size));
    }
    return LW_OK;
}

// Makes what was added since `first` and `start` the first of an array of `length`.
static lw_status repeat_field(npy_item *item, int32_t first, int32_t start, int32_t length) {
    int32_t end = item->number_count;
    int32_t stride = item->stored_size - start;

    for (int32_t k = 1; k < length; k++) {
        TRY(add_stored_bytes(item, stride));
        for (int32_t i = first; i < end; i++) {
            npy_number number = item->numbers[i];
            number.stored_offset += k * stride;
            TRY(add_number(item, number));
        }
    }
    return LW_OK;
}

static lw_status parse_field_length(parser *in, lw_field *field) {
    int32_t ndim = 0;
    int64_t shape[LW_MAX_DIMS];
    TRY(parse_shape(in, &ndim, shape));
    if (ndim == 0) return LW_OK;

    if (ndim > 1 || shape[0] == 0)
        return FAIL(LW_ERROR_DTYPE,
                    "field \"%s\" is an array that is empty or has several axes; give it one axis",
                    field->name);
    if (shape[0] > MAX_VALUE_SIZE) return fail_item_size();

    field->length = (int32_t)shape[0];
    return LW_OK;
}

// A name may come as (title, name).
static lw_status parse_field_name(parser *in, char name[STRING_SIZE]) {
    if (!take(in, "(")) return parse_string(in, name);

    TRY(parse_string(in, name));
    TRY(expect(in, ","));
    TRY(parse_string(in, name));
    return expect(in, ")");
}

static lw_status parse_type(parser *in, const char *name, bool may_be_padding, lw_dtype *out);

static lw_status parse_field(parser *in, const char *struct_name, char name[STRING_SIZE],
                             lw_field *out) {
    npy_item *item = &in->header->item;
    int32_t first = item->number_count;
    int32_t start = item->stored_size;

    *out = (lw_field){.name = name};
    TRY(expect(in, "("));
    TRY(parse_field_name(in, name));
    TRY(expect(in, ","));

    char type_name[2 * STRING_SIZE];
    size_t length = snprintf(type_name, sizeof type_name, "%s_%s", struct_name, name);
    if (length > MAX_IDENTIFIER_LENGTH)
        (void)snprintf(type_name, sizeof type_name, "record_%016" PRIx64,
                       hash_bytes(type_name, length));
    TRY(parse_type(in, type_name, name[0] == '\0', &out->dtype));

    if (take(in, ",") && peek(in) != ')') TRY(parse_field_length(in, out));
    TRY(expect(in, ")"));
    return repeat_field(item, first, start, out->length);
}

// Each field adds a number, so the entry after the most that an item can hold is the last read.
typedef struct field_list {
    lw_field fields[MAX_VALUE_SIZE + 1];
    char names[MAX_VALUE_SIZE + 1][STRING_SIZE];
} field_list;

static lw_status parse_struct(parser *in, const char *name, field_list *list, lw_dtype *out) {
    int32_t count = 0;
    while (!take(in, "]")) {
        TRY(parse_field(in, name, list->names[count], &list->fields[count]));
        TRY(end_entry(in, ']'));
        count += list->fields[count].dtype != LW_INFER;
    }

    *out = lw_dtype_struct(name, count, list->fields);
    return *out == LW_DTYPE_FAILED ? FAIL(LW_ERROR_DTYPE, "%s", error_cause()) : LW_OK;
}

static lw_status parse_type(parser *in, const char *name, bool may_be_padding, lw_dtype *out) {
    if (!take(in, "[")) return parse_type_string(in, may_be_padding, out);
    if (in->depth == NPY_MAX_STRUCT_DEPTH)
        return FAIL(LW_ERROR_DTYPE, "structs nest more than %d deep", NPY_MAX_STRUCT_DEPTH);

    field_list *list = allocate(sizeof *list);
    if (!list) return LW_ERROR_MEMORY;

    in->depth++;
    lw_status status = parse_struct(in, name, list, out);
    in->depth--;

    free(list);
    return status;
}

// The dict

static lw_status parse_descr(parser *in) {
    lw_dtype dtype = LW_INFER;
    TRY(parse_type(in, "record", false, &dtype));

    npy_item_set_dtype(&in->header->item, dtype);
    return LW_OK;
}

static lw_status parse_order(parser *in) {
    in->header->fortran_order = take(in, "True");
    if (in->header->fortran_order || take(in, "False")) return LW_OK;
    return fail_expecting(in, "True or False");
}

static lw_status parse_array_shape(parser *in) {
    return parse_shape(in, &in->header->ndim, in->header->shape);
}

static const struct {
    const char *name;
    lw_status (*parse)(parser *in);
} keys[] = {{"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_array_shape}};

enum { KEY_COUNT = sizeof keys / sizeof *keys };

static lw_status parse_entry(parser *in, bool seen[KEY_COUNT]) {
    char key[STRING_SIZE];
    TRY(parse_string(in, key));
    TRY(expect(in, ":"));

    for (int i = 0; i < KEY_COUNT; i++) {
        if (strcmp(key, keys[i].name) != 0) continue;
        if (seen[i]) return FAIL(LW_ERROR_FORMAT, "the header has '%s' twice", key);

        seen[i] = true;
        return keys[i].parse(in);
    }
    return FAIL(LW_ERROR_FORMAT, "the header has the unknown key '%s'", key);
}

lw_status npy_header_parse(const char *source, npy_header *out) {
    *out = (npy_header){0};
    parser in = {.start = source, .at = source, .header = out};
    bool seen[KEY_COUNT] = {false};

    TRY(expect(&in, "{"));
    while (!take(&in, "}")) {
        TRY(parse_entry(&in, seen));
        TRY(end_entry(&in, '}'));
    }
    if (peek(&in) != '\0') return fail_expecting(&in, "nothing more");

    for (int i = 0; i < KEY_COUNT; i++)
        if (!seen[i]) return FAIL(LW_ERROR_FORMAT, "the header lacks '%s'", keys[i].name);
    return LW_OK;
}
