// The commands, and how they report. Each takes the arguments after its name.
#ifndef LANEWISE_TOOLS_COMMAND_H
#define LANEWISE_TOOLS_COMMAND_H

#include "core/base/count_of.h"

#include <lanewise/lanewise.h>

#include <stdbool.h>
#include <stddef.h>

// Returns the library's last error from the caller if `call` fails.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        if ((call) != LW_OK) return lw_error_status();                                             \
    } while (0)

typedef enum exit_code {
    EXIT_OK = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2, // The command line itself is wrong.
} exit_code;

typedef struct command {
    const char *name;
    const char *arguments;
    const char *help; // Its first line is the summary.
    exit_code (*run)(int count, char **arguments);
} command;

extern const command devices_command;
extern const command eval_command;
extern const command list_command;
extern const command bench_command;
extern const command check_command;
extern const command trace_command;
extern const command ship_command;

// Each of these writes a message to stderr and returns the code to exit with.
__attribute__((format(printf, 1, 2))) exit_code report_failure(const char *format, ...);
__attribute__((format(printf, 2, 3))) exit_code report_usage(const command *misused,
                                                             const char *format, ...);
exit_code report_library_failure(void);

// The library's last error, without the name of the C function that met it.
const char *library_failure(void);

void print_json_string(const char *string);

// 0 if the device has no such property.
static inline int64_t property_of(const lw_device *device, const char *name) {
    int64_t value = 0;
    return lw_device_property(device, name, &value) == LW_OK ? value : 0;
}

#endif
