// The lanewise command: picks a command by its name, and sees that its output arrived.
#include "tools/command.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const command *const commands[] = {&devices_command, &eval_command,  &list_command,
                                          &bench_command,   &check_command, &trace_command,
                                          &ship_command};

static const command *find_command(const char *name) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i]->name, name) == 0) return commands[i];
    return NULL;
}

static exit_code print_help(void) {
    puts("Lanewise runs array work on whichever device is there.\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const command *listed = commands[i];
        printf("  lanewise %s %s\n      %.*s\n", listed->name, listed->arguments,
               (int)strcspn(listed->help, "\n"), listed->help);
    }

    puts("  lanewise COMMAND --help\n"
         "  lanewise --version\n\n"
         "LANEWISE_BACKEND picks the device: cuda, opencl:1, host. Unset, it is the best one.");
    return EXIT_OK;
}

static exit_code run(int count, char **arguments) {
    if (count < 1) return report_usage(NULL, "a command is missing");

    const char *name = arguments[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        return print_help();
    if (strcmp(name, "--version") == 0) {
        printf("lanewise %s\n", lw_version());
        return EXIT_OK;
    }

    const command *chosen = find_command(name);
    if (!chosen) return report_usage(NULL, "there is no command \"%s\"", name);

    for (int i = 1; i < count && strcmp(arguments[i], "--") != 0; i++) {
        if (strcmp(arguments[i], "--help") != 0) continue;

        printf("usage: lanewise %s %s\n\n%s\n", chosen->name, chosen->arguments, chosen->help);
        return EXIT_OK;
    }
    return chosen->run(count - 1, arguments + 1);
}

int main(int count, char **arguments) {
    // A file that outgrows its limit is then an error that can be reported.
    (void)signal(SIGXFSZ, SIG_IGN);

    exit_code code = run(count - 1, arguments + 1);
    if (fflush(stdout) != 0)
        code = report_failure("cannot write to standard output: %s", strerror(errno));
    else if (ferror(stdout))
        code = report_failure("cannot write to standard output");
    return (int)code;
}
