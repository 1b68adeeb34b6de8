// lanewise devices: every device, and why a backend is missing.
#include "tools/command.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// How entries are printed: a device that opens, and a backend or a device that does not.
typedef struct listing {
    const char *opening;
    const char *separator;
    const char *closing;
    void (*usable)(const lw_device *device, bool is_selected);
    void (*missing)(const char *name, const char *reason);
} listing;

static void print_usable(const lw_device *device, bool is_selected) {
    printf("%c %-10s %s (%s, %" PRId64 " compute units, %.1f GiB%s)", is_selected ? '*' : ' ',
           lw_device_name(device), lw_device_model(device),
           property_of(device, "gpu") ? "GPU" : "CPU", property_of(device, "compute_units"),
           (double)property_of(device, "memory_bytes") / 0x1p30,
           property_of(device, "float64") ? "" : ", no float64");
}

static void print_missing(const char *name, const char *reason) {
    printf("  %-10s missing: %s", name, reason);
}

static const char *json_bool(bool value) {
    return value ? "true" : "false";
}

static void print_usable_json(const lw_device *device, bool is_selected) {
    static const char *const flags[] = {"gpu", "float64"};
    static const char *const numbers[] = {"compute_units", "memory_bytes", "max_buffer_bytes",
                                          "max_group_size", "local_memory_bytes"};

    printf("  {\"name\": ");
    print_json_string(lw_device_name(device));
    printf(", \"usable\": true, \"selected\": %s, \"model\": ", json_bool(is_selected));
    print_json_string(lw_device_model(device));

    for (size_t i = 0; i < COUNT_OF(flags); i++)
        printf(", \"%s\": %s", flags[i], json_bool(property_of(device, flags[i])));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        printf(", \"%s\": %" PRId64, numbers[i], property_of(device, numbers[i]));
    printf("}");
}

static void print_missing_json(const char *name, const char *reason) {
    printf("  {\"name\": ");
    print_json_string(name);
    printf(", \"usable\": false, \"selected\": false, \"reason\": ");
    print_json_string(reason);
    printf("}");
}

static const listing text_listing = {"", "\n", "\n", print_usable, print_missing};
static const listing json_listing = {"[\n", ",\n", "\n]\n", print_usable_json, print_missing_json};

static void list_backend(const listing *style, const char *backend, const lw_device *selected) {
    int32_t count = 0;
    if (lw_backend_device_count(backend, &count) != LW_OK) {
        style->missing(backend, library_failure());
        return;
    }

    for (int32_t i = 0; i < count; i++) {
        char name[256];
        (void)snprintf(name, sizeof name, "%s:%d", backend, i);
        if (i > 0) printf("%s", style->separator);

        LW_AUTO(lw_device) *device = lw_device_open(name);
        if (device) {
            style->usable(device, selected && lw_device_equal(device, selected));
        } else {
            style->missing(name, library_failure());
        }
    }
}

static exit_code run_devices(int count, char **arguments) {
    const listing *style = &text_listing;
    for (int i = 0; i < count; i++) {
        if (strcmp(arguments[i], "--json") != 0)
            return report_usage(&devices_command, "unknown argument \"%s\"", arguments[i]);
        style = &json_listing;
    }

    // The list is most needed when no device can be selected, so it is printed then too.
    LW_AUTO(lw_device) *selected = lw_device_open(NULL);
    exit_code code = selected ? EXIT_OK : report_library_failure();

    printf("%s", style->opening);
    for (int32_t i = 0; i < lw_backend_count(); i++) {
        if (i > 0) printf("%s", style->separator);
        list_backend(style, lw_backend_name(i), selected);
    }
    printf("%s", style->closing);
    return code;
}

const command devices_command = {
    .name = "devices",
    .arguments = "[--json]",
    .help = "Lists every device, and says why a backend is missing.\n"
            "A star marks the device that the other commands use.",
    .run = run_devices,
};
