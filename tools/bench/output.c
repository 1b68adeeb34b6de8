#include "tools/bench/output.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

void print_heading(const request *asked, int name_width) {
    printf("%s, %s, N = 2^%" PRId64 "\n\n", lw_device_name(asked->device),
           lw_device_model(asked->device), asked->log2_size);
    printf("%-*s %10s %9s %6s", name_width, "case", "ms", "GB/s", "share");
}

void print_speed(const char *name, int name_width, const measurement *measured,
                 const measurement *copy) {
    printf("%-*s %10.3f %9.1f %6.2f", name_width, name, measured->seconds * 1e3,
           gigabytes_per_second(measured), share_of(measured, copy));
}

void print_json_member(const char *name, double number) {
    if (isfinite(number)) {
        printf(", \"%s\": %.12g", name, number);
    } else {
        printf(", \"%s\": null", name);
    }
}

static void print_json_speed(const measurement *measured) {
    printf("\"ms\": %.6g, \"bytes\": %.0f, \"gb_per_s\": %.6g", measured->seconds * 1e3,
           measured->bytes, gigabytes_per_second(measured));
}

void open_json_device(const lw_device *device) {
    printf("{\n  \"device\": ");
    print_json_string(lw_device_name(device));
    printf(",\n  \"model\": ");
    print_json_string(lw_device_model(device));
}

void open_json_run(const request *asked, const measurement *copy) {
    open_json_device(asked->device);
    printf(",\n  \"items\": %" PRId64 ",\n  \"copy\": {", (int64_t)1 << asked->log2_size);
    print_json_speed(copy);
    printf("},\n  \"cases\": [\n");
}

void open_json_case(const char *name, const measurement *measured, const measurement *copy) {
    printf("    {\"name\": \"%s\", ", name);
    print_json_speed(measured);
    printf(", \"share\": %.4g", share_of(measured, copy));
}

void close_json_case(bool passed, bool is_last) {
    printf(", \"passed\": %s}%s\n", passed ? "true" : "false", is_last ? "" : ",");
}

void close_json_run(void) {
    puts("  ]\n}");
}
