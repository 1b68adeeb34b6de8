// Holds each elementary function of one argument to its bound, for every float32.
//
//     every_float32 [STRIDE]
//
// takes every STRIDEth magnitude, with both signs, on the device that LANEWISE_BACKEND names. The C
// library's float64 function judges each result, and MPFR each that may be the worst so far. There
// is a process for each processor, so that none waits for another's device.
#include "tests/array/ops/elementwise/reference.h"

#include <float.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BLOCK = 1 << 15 };

typedef struct worst {
    double error;
    float x;
} worst;

typedef struct findings {
    worst of[REFERENCE_COUNT];
} findings;

static bool is_nearest(float got, double value) {
    float nearest = (float)value;
    return (got == nearest && !signbit(got) == !signbit(nearest)) || (isnan(got) && isnan(value));
}

// About the error in ulp and never much less, for a result that is not the nearest.
static double quick_error(float got, double value, double least) {
    if (least == 0 && !signbit(got) != !signbit(value)) return INFINITY;

    // Just under a power of two the ulp is smaller, and `value` may have been rounded up to it.
    double magnitude = fabs(value) * (1 - 0x1p-40), floor = least > 0 ? least : FLT_MIN;
    union {
        double value;
        uint64_t bits;
    } power = {magnitude > floor ? magnitude : floor};
    power.bits &= UINT64_C(0x7ff) << 52;

    double error = fabs(got - value) / (power.value * FLT_EPSILON);
    return isnan(error) ? INFINITY : error;
}

static void judge(const reference *function, float x, float got, double value, worst *so_far) {
    if (quick_error(got, value, least_magnitude(function, x)) <= so_far->error) return;

    double error = error_in_ulp(function, LW_FLOAT32, x, 0, got);
    if (error > so_far->error) *so_far = (worst){error, x};
}

// The arguments are magnitudes, each followed by its negative.
static void judge_block(const reference *function, const float *x, const float *got, worst *out) {
    for (int i = 0; i < BLOCK; i += 2) {
        double value = function->quick(x[i]);
        double mirrored = function->parity == ODD    ? -value
                          : function->parity == EVEN ? value
                                                     : function->quick(x[i + 1]);
        if (!is_nearest(got[i], value)) judge(function, x[i], got[i], value, out);
        if (!is_nearest(got[i + 1], mirrored)) judge(function, x[i + 1], got[i + 1], mirrored, out);
    }
}

static bool check_block(lw_device *device, uint64_t block, uint64_t stride, findings *out) {
    static float x[BLOCK], got[BLOCK];
    for (uint32_t i = 0; i < BLOCK; i++) {
        uint32_t bits = ((block * BLOCK + i) / 2 * stride & INT32_MAX) | i << 31;
        memcpy(&x[i], &bits, sizeof bits);
    }

    LW_AUTO(lw_array) *arguments = lw_from_host(device, LW_FLOAT32, 1, (int64_t[]){BLOCK}, x);
    for (int row = 0; row < REFERENCE_COUNT; row++) {
        if (!references[row].of_one) continue;

        LW_AUTO(lw_array) *results = references[row].of_one(arguments);
        if (lw_array_read(results, got, sizeof got) != LW_OK) return false;
        judge_block(&references[row], x, got, &out->of[row]);
    }
    return true;
}

static int check_share(int share, int shares, uint64_t stride, findings *out) {
    setenv("LANEWISE_THREADS", "1", true);
    LW_AUTO(lw_device) *device = lw_device_open(NULL);

    for (uint64_t block = (uint64_t)share; block * BLOCK * stride <= UINT32_MAX; block += shares) {
        if (device && check_block(device, block, stride, out)) continue;

        (void)fprintf(stderr, "every_float32: %s\n", lw_error_message());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

static bool check_all(int shares, uint64_t stride, findings *found) {
    for (int share = 0; share < shares; share++) {
        pid_t child = fork();
        if (child < 0) return false;
        if (child == 0) exit(check_share(share, shares, stride, &found[share]));
    }

    bool have_ended_well = true;
    for (int status; wait(&status) > 0;) have_ended_well &= status == 0;
    return have_ended_well;
}

static bool report(int shares, const findings *found) {
    bool are_within = true;
    for (int row = 0; row < REFERENCE_COUNT; row++) {
        if (!references[row].of_one) continue;

        worst most = found[0].of[row];
        for (int share = 1; share < shares; share++)
            if (found[share].of[row].error > most.error) most = found[share].of[row];

        bool is_within = most.error < references[row].bound;
        if (most.error == 0)
            printf("%-7s correctly rounded\n", references[row].name);
        else
            printf("%-7s %.4f ulp at %a%s\n", references[row].name, most.error, most.x,
                   is_within ? "" : ": beyond its bound");
        are_within &= is_within;
    }
    return are_within;
}

int main(int count, char **words) {
    char *end = "";
    long stride = count > 1 ? strtol(words[1], &end, 10) : 1;
    if (count > 2 || *end || stride < 1 || stride > INT32_MAX) {
        (void)fputs("Usage: every_float32 [STRIDE], with a positive STRIDE\n", stderr);
        return EXIT_FAILURE;
    }

    cpu_set_t processors;
    int shares = sched_getaffinity(0, sizeof processors, &processors) ? 1 : CPU_COUNT(&processors);
    findings *found = mmap(NULL, shares * sizeof *found, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (found == MAP_FAILED || !check_all(shares, (uint64_t)stride, found)) {
        (void)fputs("every_float32: not all numbers were checked\n", stderr);
        return EXIT_FAILURE;
    }
    return report(shares, found) ? EXIT_SUCCESS : EXIT_FAILURE;
}
