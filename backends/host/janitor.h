// A small process that cleans up after a compile if this one dies meanwhile, by _exit or a signal.
// It leads the process group in which the compiler runs.
#ifndef LANEWISE_BACKENDS_HOST_JANITOR_H
#define LANEWISE_BACKENDS_HOST_JANITOR_H

#include <spawn.h>
#include <sys/types.h>

typedef struct janitor {
    pid_t process; // Zero if none could be started, which is no reason not to compile.
    int lifeline;  // A pipe to it. Once that closes, it ends its group and removes the folder.
} janitor;

janitor janitor_start(const char *folder);
void janitor_dismiss(const janitor *watching);

// glibc has this from 2.34 on, and a wheel runs on later ones than it was built with.
// NOLINTNEXTLINE(readability-redundant-declaration)
__attribute__((weak)) int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t *,
                                                                   int);

// For any child: it must not hold the application's pipes and sockets open.
static inline void close_other_files(posix_spawn_file_actions_t *files) {
    if (posix_spawn_file_actions_addclosefrom_np)
        posix_spawn_file_actions_addclosefrom_np(files, 3);
}

#endif
