#include "kernels/source/snippet/words.h"

#include "core/base/count_of.h"
#include "core/types/dtype.h"
#include "kernels/source/elementary.h"
#include "kernels/source/snippet/tokens.h"

#include "functions.text.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

static const char keywords[] =
    "break case char const continue default do else enum false for goto if inline register "
    "restrict return signed sizeof static struct switch true typedef union void while";

// Free in C, but keywords, types or macros in C++, CUDA, OpenCL C or GNU C.
static const char dialect_words[] =
    "alignas alignof and and_eq bitand bitor catch char16_t char32_t char8_t class compl concept "
    "const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export friend "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
    "reinterpret_cast requires static_assert static_cast template this thread_local throw try "
    "typeid typename using virtual wchar_t xor xor_eq "
    "assert blockDim blockIdx dim3 gridDim threadIdx warpSize "
    "complex constant event_t generic global half image1d_t image2d_t image3d_t imaginary kernel "
    "local pipe quad read_only read_write sampler_t uchar uint ulong uniform ushort vec_step "
    "write_only CHAR_BIT HUGE_VAL HUGE_VALF LONG_MAX LONG_MIN MAXFLOAT NULL ULONG_MAX "
    "linux typeof unix";

// With a width after them, these are the vector types of OpenCL C and CUDA.
static const char vector_stems[] =
    "char uchar short ushort int uint long ulong longlong ulonglong half float double";

// A variable of one of these names would hide the function that an lw_ macro expands to.
static const char math_names[] = "ceil copysign fabs floor fma fmod nextafter rint sqrt trunc";

static const struct {
    const char *words;
    const char *objection;
} objections[] = {
    {"long", "its width differs between backends; use int64_t or uint64_t"},
    {"size_t uintptr_t uintmax_t", "its width differs between backends; use uint64_t"},
    {"ssize_t ptrdiff_t intptr_t intmax_t", "its width differs between backends; use int64_t"},
    {"_Bool", "use bool"},
    {"auto", "it means something else in C++; name the type"},
    {"extern", "a snippet is linked with nothing; define all that it uses"},
    {"volatile", "a snippet shares no memory; leave it out"},
    {"asm", "a snippet must run on every backend"},
};

static const standard_constant constants[] = {
    {"INT8_MIN", "(-128)", LW_INT32, {.bits = INT8_MIN}},
    {"INT8_MAX", "127", LW_INT32, {.bits = INT8_MAX}},
    {"UINT8_MAX", "255", LW_INT32, {.bits = UINT8_MAX}},
    {"INT16_MIN", "(-32768)", LW_INT32, {.bits = INT16_MIN}},
    {"INT16_MAX", "32767", LW_INT32, {.bits = INT16_MAX}},
    {"UINT16_MAX", "65535", LW_INT32, {.bits = UINT16_MAX}},
    {"INT32_MIN", "(-2147483647 - 1)", LW_INT32, {.bits = INT32_MIN}},
    {"INT32_MAX", "2147483647", LW_INT32, {.bits = INT32_MAX}},
    {"UINT32_MAX", "4294967295U", LW_UINT32, {.bits = UINT32_MAX}},
    {"INT64_MIN", "((int64_t)-9223372036854775807L - 1)", LW_INT64, {.bits = INT64_MIN}},
    {"INT64_MAX", "((int64_t)9223372036854775807L)", LW_INT64, {.bits = INT64_MAX}},
    {"UINT64_MAX", "((uint64_t)18446744073709551615UL)", LW_UINT64, {.bits = UINT64_MAX}},
    {"INT_MIN", "(-2147483647 - 1)", LW_INT32, {.bits = INT_MIN}},
    {"INT_MAX", "2147483647", LW_INT32, {.bits = INT_MAX}},
    {"UINT_MAX", "4294967295U", LW_UINT32, {.bits = UINT_MAX}},
    {"FLT_MIN", "0x1p-126f", LW_FLOAT32, {.real = FLT_MIN}},
    {"FLT_MAX", "0x1.fffffep127f", LW_FLOAT32, {.real = FLT_MAX}},
    {"FLT_EPSILON", "0x1p-23f", LW_FLOAT32, {.real = FLT_EPSILON}},
    {"DBL_MIN", "0x1p-1022", LW_FLOAT64, {.real = DBL_MIN}},
    {"DBL_MAX", "0x1.fffffffffffffp1023", LW_FLOAT64, {.real = DBL_MAX}},
    {"DBL_EPSILON", "0x1p-52", LW_FLOAT64, {.real = DBL_EPSILON}},
    {"INFINITY", "LW_INFINITY", LW_FLOAT32, {.real = INFINITY}},
    {"NAN", "LW_NAN", LW_FLOAT32, {.real = NAN}},
    {"M_E", "2.718281828459045", LW_FLOAT64, {.real = M_E}},
    {"M_PI", "3.141592653589793", LW_FLOAT64, {.real = M_PI}},
};

static const struct {
    const char *spelling;
    lw_dtype dtype;
} number_types[] = {
    {"bool", LW_BOOL},
    {"int8_t", LW_INT8},
    {"int16_t", LW_INT16},
    {"int32_t", LW_INT32},
    {"int64_t", LW_INT64},
    {"uint8_t", LW_UINT8},
    {"uint16_t", LW_UINT16},
    {"uint32_t", LW_UINT32},
    {"uint64_t", LW_UINT64},
    {"float", LW_FLOAT32},
    {"double", LW_FLOAT64},
    {"lw_float16", LW_FLOAT16},
    {"lw_bfloat16", LW_BFLOAT16},
    {"lw_complex64", LW_COMPLEX64},
    {"lw_complex128", LW_COMPLEX128},
    {"signed char", LW_INT8},
    {"short", LW_INT16},
    {"short int", LW_INT16},
    {"int", LW_INT32},
    {"signed int", LW_INT32},
    {"unsigned char", LW_UINT8},
    {"unsigned short", LW_UINT16},
    {"unsigned short int", LW_UINT16},
    {"unsigned", LW_UINT32},
    {"unsigned int", LW_UINT32},
};

lw_dtype dtype_spelled(const char *spelling) {
    for (size_t i = 0; i < COUNT_OF(number_types); i++)
        if (strcmp(number_types[i].spelling, spelling) == 0) return number_types[i].dtype;
    return LW_INFER;
}

const char *snippet_type_name(lw_dtype dtype) {
    const dtype_info *type = dtype_of(dtype);
    return type->kind == LW_KIND_STRUCT || type->kind == LW_KIND_BOOL ? type->name : type->c_name;
}

bool is_keyword(const char *word) {
    return is_one_of(word, keywords) || dtype_spelled(word) != LW_INFER;
}

bool is_float_literal(const char *number) {
    bool is_hexadecimal = number[0] == '0' && (number[1] == 'x' || number[1] == 'X');
    return strpbrk(number, is_hexadecimal ? "pP" : ".eE") != NULL;
}

static bool starts_with(const char *string, const char *start) {
    return strncmp(string, start, strlen(start)) == 0;
}

// The next lw_ function or macro that kernels/math/device/functions.h defines on a line after `at`;
// NULL if there is none.
static const char *next_library_function(const char *at) {
    while ((at = strchr(at, '\n'))) {
        at++;
        if (starts_with(at, "#define lw_")) return strchr(at, ' ') + 1;
        if (!starts_with(at, "LW_FUNCTION ")) continue;

        const char *name = strchr(at, '(');
        while (name[-1] != ' ') name--;
        if (starts_with(name, "lw_")) return name;
    }
    return NULL;
}

bool is_library_function(const char *word) {
    size_t length = strlen(word);
    for (const char *at = next_library_function(functions_text); at; at = next_library_function(at))
        if (strncmp(at, word, length) == 0 && at[length] == '(') return true;
    return starts_with(word, "lw_") && find_elementary(word + strlen("lw_"));
}

void list_library_functions(text *out) {
    for (const char *at = next_library_function(functions_text); at; at = next_library_function(at))
        text_format(out, " %.*s", (int)strcspn(at, "("), at);
    for (const elementary *each = elementary_functions; each->name; each++)
        text_format(out, " lw_%s", each->name);
}

const char *word_objection(const char *word) {
    for (size_t i = 0; i < COUNT_OF(objections); i++)
        if (is_one_of(word, objections[i].words)) return objections[i].objection;

    if (strncmp(word, "LW_", 3) == 0) return "names that start with LW_ are reserved";

    bool is_the_compilers =
        word[0] == '_' && (word[1] == '_' || (word[1] >= 'A' && word[1] <= 'Z'));
    if (is_the_compilers && strcmp(word, "__VA_ARGS__") != 0)
        return "such names belong to the compiler, which differs between backends";
    return NULL;
}

const standard_constant *find_standard_constant(const char *word) {
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        if (strcmp(constants[i].name, word) == 0) return &constants[i];
    return NULL;
}

static bool is_vector_type(const char *word) {
    char stem[16] = {0};
    size_t length = strcspn(word, "0123456789");
    if (length >= sizeof stem) return false;

    memcpy(stem, word, length);
    return is_one_of(stem, vector_stems) && is_one_of(word + length, "1 2 3 4 8 16");
}

void add_portable_name(text *out, const char *name) {
    text_add(out, name);
    if (is_one_of(name, dialect_words) || is_vector_type(name) || is_one_of(name, math_names))
        text_add(out, "_lw");
}

void generate_snippet_library(text *out) {
    text_add(out, functions_text);
}
