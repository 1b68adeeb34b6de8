// How the library's own cost grows with its input. Each case runs at a size and at ten times that,
// which is near its limit where it has one, on a backend that does no work. A ratio near 10 is
// linear, and one near 100 is quadratic.
//
//     scaling [CASE ...]
#include "tests/fuzz/idle_driver.h"
#include "tests/peers/scaling_cases.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TRIES = 3, FACTOR = 10, WARMING_SIZE = 2 };

typedef struct cost {
    double milliseconds; // Of the processor.
    double kibibytes;    // At the peak.
} cost;

static cost cost_so_far(void) {
    struct timespec time;
    struct rusage usage;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    getrusage(RUSAGE_SELF, &usage);
    return (cost){(double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6, (double)usage.ru_maxrss};
}

static int run_and_measure(const scaling_case *tried, int size, cost *out) {
    LW_AUTO(lw_device) *device = open_idle_device(UINT64_C(1) << 34);
    tried->run(device, WARMING_SIZE);

    cost before = cost_so_far();
    tried->run(device, size);
    cost after = cost_so_far();
    *out = (cost){after.milliseconds - before.milliseconds, after.kibibytes - before.kibibytes};

    if (lw_error_status() != LW_OK) fprintf(stderr, "%s: %s\n", tried->name, lw_error_message());
    return lw_error_status();
}

static double middle_of(double a, double b, double c) {
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

// Each try has a process of its own, since a peak and a struct dtype last as long as that does.
static cost median_cost(const scaling_case *tried, int size) {
    size_t bytes = TRIES * sizeof(cost);
    cost *each = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (each == MAP_FAILED) exit(EXIT_FAILURE);

    for (int i = 0; i < TRIES; i++) {
        pid_t child = fork();
        if (child == 0) _exit(run_and_measure(tried, size, &each[i]));

        int status = 0;
        if (waitpid(child, &status, 0) != child || status != 0) exit(EXIT_FAILURE);
    }

    cost median = {middle_of(each[0].milliseconds, each[1].milliseconds, each[2].milliseconds),
                   middle_of(each[0].kibibytes, each[1].kibibytes, each[2].kibibytes)};
    munmap(each, bytes);
    return median;
}

static void report(const scaling_case *tried) {
    cost small = median_cost(tried, tried->size / FACTOR);
    cost large = median_cost(tried, tried->size);
    printf("%-20s %8d %9.2f %9.2f %6.1f %9.0f %9.0f\n", tried->name, tried->size,
           small.milliseconds, large.milliseconds, large.milliseconds / small.milliseconds,
           small.kibibytes, large.kibibytes);
    fflush(stdout);
}

int main(int count, char **arguments) {
    printf("%-20s %8s %9s %9s %6s %9s %9s\n", "case", "n", "ms n/10", "ms n", "ratio", "KiB n/10",
           "KiB n");
    for (const scaling_case *each = scaling_cases; each->name; each++) {
        int wanted = count == 1;
        for (int i = 1; i < count; i++) wanted |= strcmp(arguments[i], each->name) == 0;
        if (wanted) report(each);
    }
    return EXIT_SUCCESS;
}
