#include "tools/command.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 1, 0))) static void complain(const char *format, va_list arguments) {
    (void)fputs("lanewise: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputs("\n", stderr);
}

exit_code report_failure(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    return EXIT_FAILED;
}

exit_code report_usage(const command *misused, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);

    if (misused) {
        (void)fprintf(stderr, "usage: lanewise %s %s\n", misused->name, misused->arguments);
    } else {
        (void)fputs("Try lanewise --help.\n", stderr);
    }
    return EXIT_USAGE;
}

exit_code report_library_failure(void) {
    return report_failure("%s", library_failure());
}

const char *library_failure(void) {
    const char *message = lw_error_message();
    const char *separator = strstr(message, ": ");
    return separator && strncmp(message, "lw_", 3) == 0 ? separator + 2 : message;
}

void print_json_string(const char *string) {
    putchar('"');
    for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
        if (*at < ' ') {
            printf("\\u%04x", *at);
        } else {
            printf("%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
        }
    }
    putchar('"');
}
