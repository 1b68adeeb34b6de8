#include "backends/host/targets.h"

#include "backends/plugin.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#ifdef __x86_64__
#include <cpuid.h>

static const char *const levels[] = {"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"};
static const char usual_targets[] = "x86-64-v3,x86-64";

static bool has_all(unsigned word, unsigned bits) {
    return (word & bits) == bits;
}

// As the psABI defines them. The built-in also asks whether the system saves the registers.
static size_t count_levels_of_processor(void) {
    unsigned basic = 0, extended = 0, later = 0, unused = 0;
    __get_cpuid(1, &unused, &unused, &basic, &unused);
    __get_cpuid(0x80000001, &unused, &unused, &extended, &unused);
    __get_cpuid_count(7, 0, &unused, &later, &unused, &unused);

    bool has_v2 = has_all(basic, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT |
                                     bit_CMPXCHG16B) &&
                  has_all(extended, bit_LAHF_LM);
    bool has_v3 = has_v2 && __builtin_cpu_supports("avx2") &&
                  has_all(basic, bit_FMA | bit_F16C | bit_MOVBE) && has_all(extended, bit_ABM) &&
                  has_all(later, bit_BMI | bit_BMI2);
    bool has_v4 = has_v3 && __builtin_cpu_supports("avx512f") &&
                  has_all(later, bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL);
    return 1U + has_v2 + has_v3 + has_v4;
}

static size_t count_levels_allowed(void) {
    const char *limit = secure_getenv("LANEWISE_VECTORS");
    if (limit && strcmp(limit, "baseline") == 0) return 1;
    return limit && strcmp(limit, "avx2") == 0 ? 3 : COUNT_OF(levels);
}

#else
#ifdef __aarch64__
static const char *const levels[] = {"armv8-a"};
static const char usual_targets[] = "armv8-a";
#else
static const char *const levels[] = {};
static const char usual_targets[] = "native";
#endif

static size_t count_levels_of_processor(void) {
    return COUNT_OF(levels);
}

static size_t count_levels_allowed(void) {
    return COUNT_OF(levels);
}
#endif

enum { LIST_SIZE = sizeof((lw_driver_targets){0}).saved, NAME_SIZE = 32 };

bool is_level(const char *target) {
    for (size_t i = 0; target && i < COUNT_OF(levels); i++)
        if (strcmp(target, levels[i]) == 0) return true;
    return false;
}

static void add_name(char list[LIST_SIZE], const char *name) {
    size_t length = strlen(list);
    snprintf(list + length, LIST_SIZE - length, "%s%s", length > 0 ? " " : "", name);
}

static void add_levels(char list[LIST_SIZE], size_t count) {
    while (count > 0) add_name(list, levels[--count]);
}

// Takes "X86_64_V3" too.
static void read_name(const char *given, size_t length, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, "%.*s", (int)length, given);
    for (char *at = name; *at; at++) *at = (char)(*at == '_' ? '-' : tolower((unsigned char)*at));
}

// `native` is NULL for a processor whose features are not known.
static lw_status list_wanted(const char *wanted, const char *native, char list[LIST_SIZE],
                             lw_driver_error *error) {
    static const char separators[] = ", \t\n";
    if (wanted[strspn(wanted, separators)] == '\0') wanted = usual_targets;

    for (size_t length; *(wanted += strspn(wanted, separators)); wanted += length) {
        char name[NAME_SIZE];
        length = strcspn(wanted, separators);
        read_name(wanted, length, name);

        if (is_level(name)) {
            add_name(list, name);
        } else if (native && strcmp(name, "native") == 0) {
            add_name(list, native);
        } else {
            char known[LIST_SIZE] = "";
            if (native) add_name(known, "native");
            add_levels(known, COUNT_OF(levels));
            return FAIL(error, LW_ERROR_ARGUMENT,
                        "kernels cannot be saved for the processor \"%.*s\": choose among %s",
                        (int)length, wanted, known);
        }
    }
    return LW_OK;
}

lw_status targets_list(const processor *own, const char *wanted, lw_driver_targets *out,
                       lw_driver_error *error) {
    char native[NAME_SIZE];
    snprintf(native, sizeof native, "native-%016" PRIx64, own->features_hash);
    bool is_known = own->features_hash != 0;

    size_t present = count_levels_of_processor();
    size_t allowed = count_levels_allowed();
    if (is_known && allowed == COUNT_OF(levels)) add_name(out->runnable, native);
    add_levels(out->runnable, present < allowed ? present : allowed);

    return list_wanted(wanted, is_known ? native : NULL, out->saved, error);
}
