#include "core/types/identifier.h"

#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <string.h>

#define DIGITS "0123456789"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define IDENTIFIER_CHARACTERS DIGITS CAPITALS "abcdefghijklmnopqrstuvwxyz_"

// Each word has a space on either side.
static const struct {
    const char *meaning;
    const char *words;
} reserved[] = {
    {"a keyword of C",
     " asm auto bool break case char const continue default do double else enum extern false float"
     " for goto if inline int long register restrict return short signed sizeof static struct"
     " switch true typedef typeof typeof_unqual union unsigned void volatile while "},
    {"a keyword of C++, in which CUDA kernels are compiled",
     " alignas alignof and and_eq bitand bitor catch char8_t char16_t char32_t class co_await"
     " co_return co_yield compl concept const_cast consteval constexpr constinit decltype delete"
     " dynamic_cast explicit export friend mutable namespace new noexcept not not_eq nullptr"
     " operator or or_eq private protected public reinterpret_cast requires static_assert"
     " static_cast template this thread_local throw try typeid typename using virtual wchar_t xor"
     " xor_eq "},
    {"a keyword of OpenCL C",
     " constant generic global half image1d_t image1d_array_t image1d_buffer_t image2d_t"
     " image2d_array_t image2d_depth_t image2d_array_depth_t image3d_t kernel local pipe read_only"
     " read_write vec_step write_only "},
    {"a type in device code",
     " int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uchar ushort uint ulong"
     " size_t ptrdiff_t intptr_t uintptr_t event_t sampler_t "},
    {"a macro in device code",
     " NULL NAN INFINITY MAXFLOAT HUGE_VAL HUGE_VALF CHAR_BIT CHAR_MIN CHAR_MAX SCHAR_MIN SCHAR_MAX"
     " UCHAR_MAX SHRT_MIN SHRT_MAX USHRT_MAX INT_MIN INT_MAX UINT_MAX LONG_MIN LONG_MAX ULONG_MAX"
     " M_E M_PI M_E_F M_PI_F M_PI_2 M_PI_4 M_1_PI M_2_PI M_LN2 M_LN10 M_LOG2E M_LOG10E M_SQRT2"
     " M_SQRT1_2 M_2_SQRTPI defined linux unix "},
};

static const char *const reserved_prefixes[] = {"lw_", "LW_",  "__",   "cl_",
                                                "CL_", "CLK_", "FLT_", "DBL_"};

static bool is_identifier(const char *name) {
    bool starts_well = name[0] != '\0' && !strchr(DIGITS, name[0]);
    return starts_well && name[strspn(name, IDENTIFIER_CHARACTERS)] == '\0';
}

static bool is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *at = strstr(words, word); at; at = strstr(at + 1, word)) {
        if (at[-1] == ' ' && at[length] == ' ') return true;
    }
    return false;
}

// The length of the start of `name` that compilers or Lanewise keep for themselves, or zero.
static size_t reserved_prefix_length(const char *name) {
    if (name[0] == '_' && strspn(name + 1, CAPITALS) > 0) return 2;

    for (size_t i = 0; i < COUNT_OF(reserved_prefixes); i++) {
        size_t length = strlen(reserved_prefixes[i]);
        if (strncmp(name, reserved_prefixes[i], length) == 0) return length;
    }
    return 0;
}

// What `name` is to some compiler, or NULL.
static const char *reserved_meaning(const char *name) {
    if (name[0] == '\0') return NULL;

    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (is_among(name, reserved[i].words)) return reserved[i].meaning;
    return NULL;
}

bool is_usable_identifier(const char *name) {
    return is_identifier(name) && strlen(name) <= MAX_IDENTIFIER_LENGTH &&
           reserved_prefix_length(name) == 0 && !reserved_meaning(name);
}

lw_status identifier_check(const char *role, const char *name) {
    if (!name) return FAIL(LW_ERROR_ARGUMENT, "the name of a %s is NULL", role);
    if (!is_identifier(name)) {
        return FAIL(LW_ERROR_ARGUMENT, "the %s name \"%s\" is not a C identifier", role, name);
    }
    if (strlen(name) > MAX_IDENTIFIER_LENGTH) {
        return FAIL(LW_ERROR_ARGUMENT, "the %s name \"%.20s...\" is longer than %d characters",
                    role, name, MAX_IDENTIFIER_LENGTH);
    }

    size_t prefix_length = reserved_prefix_length(name);
    if (prefix_length > 0) {
        return FAIL(LW_ERROR_ARGUMENT, "the %s name \"%s\" starts with \"%.*s\", which is reserved",
                    role, name, (int)prefix_length, name);
    }

    const char *meaning = reserved_meaning(name);
    return meaning ? FAIL(LW_ERROR_ARGUMENT, "the %s name \"%s\" is %s", role, name, meaning)
                   : LW_OK;
}

// The runs of identifier characters in `name`, joined by underscores.
static void add_words(text *out, const char *name) {
    while (*(name += strcspn(name, IDENTIFIER_CHARACTERS))) {
        size_t length = strspn(name, IDENTIFIER_CHARACTERS);
        if (out->length > 0) text_add(out, "_");
        text_add_bytes(out, name, length);
        name += length;
    }
}

static bool is_free(const text *name, const name_table *taken) {
    return is_usable_identifier(text_string(name)) && !name_table_find(taken, text_string(name));
}

char *identifier_for_field(const char *name, int32_t index, const name_table *taken) {
    AUTO_TEXT(words);
    add_words(&words, name);
    if (reserved_meaning(text_string(&words))) text_add(&words, "_");
    TRY_NULL(text_check(&words));
    if (is_free(&words, taken)) return text_take(&words);

    AUTO_TEXT(made);
    if (words.length > 0) text_format(&made, "field_%s", text_string(&words));
    for (int32_t attempt = 0; !made.failed && !is_free(&made, taken); attempt++) {
        text_free(&made);
        text_format(&made, attempt ? "field%d_%d" : "field%d", index, attempt);
    }
    return text_take(&made);
}
